import { analyseSql } from '../../server/src/sql/analyse';
import { holeMarker } from '../../server/src/sql/holes';
import type { Dialect, SqlRows, SqlTable, SqlUse, SqlValue } from '../../server/src/sql/model';

const KINDS = { identity: '', transformation: ' (changed)', aggregation: ' (aggregated)', conditional: ' (condition)' };

/**
 * An analysis as one line for each fact: `column <- source`, `filter: sources`, `insert table`, `gap: reason`.
 * `«0»` is a hole. A star is shown by what it says of a column named `x`.
 */
export function describeSql(dialect: Dialect, sql: string, known: Record<string, string> = {}): string[] {
  const text = sql.replace(/«(\d+)»/g, (_, index) => holeMarker(Number(index)));
  const columnsOf = (table: SqlTable) => {
    const names = known[table.parts.at(-1)!.text]?.split(' ');
    return names && { names: names.filter((name) => name !== '…'), complete: !names.includes('…') };
  };
  const { reads, writes, result, unloads = [], gaps } = analyseSql(text, { dialect, columnsOf });
  const lines = [
    ...(reads.length > 0 ? [`reads ${reads.map(tableName).join(', ')}`] : []),
    ...writes.flatMap((write) => [
      `${write.action} ${tableName(write.table)}${write.fromFile ? ` from ${write.fromFile}` : ''}`,
      ...(write.declared ?? []).map(({ name, type }) => `${name.text}: ${type}`),
      ...rowLines(write),
    ]),
    ...unloads.flatMap((unload) => [`unload to ${unload.toFile}`, ...rowLines(unload)]),
    ...(result ? [...(writes.length > 0 ? ['returns'] : []), ...rowLines(result)] : []),
    ...gaps.map((gap) => `gap: ${gap.reason}`),
  ];
  return lines.map((line) => line.replaceAll('\uE000', '«').replaceAll('\uE001', '»'));
}

function rowLines({ items, influences, distinctStar }: SqlRows): string[] {
  const columns = items.flatMap((item) =>
    item.kind === 'star' ? edges('*', item.column({ text: 'x', quoted: false })) : edges(item.name?.text ?? '_', item),
  );
  const clauses = ['join', 'filter', 'group', 'window', 'sort'].flatMap((kind) => {
    const sources = influences
      .filter((influence) => influence.kind === kind)
      .flatMap((value) => [...value.uses.map(sourceName), ...gapNames(value)]);
    return sources.length > 0 ? [`${kind}: ${[...new Set(sources)].sort().join(', ')}`] : [];
  });
  return [...columns, ...clauses, ...(distinctStar ? ['group: *'] : [])];
}

function edges(name: string, value: SqlValue): string[] {
  const sources = [
    ...value.uses.map((use) => sourceName(use) + KINDS[use.kind] + (use.masking ? ' masked' : '')),
    ...gapNames(value),
  ];
  return (sources.length > 0 ? sources : ['constant']).map((source) => `${name} <- ${source}`);
}

function gapNames({ gaps }: SqlValue): string[] {
  return gaps.map((gap) => `${gap.status} ${gap.reason}`);
}

function sourceName({ source }: SqlUse): string {
  if (source.kind === 'column') return `${source.table.parts.map((part) => part.text).join('.')}.${source.column.text}`;
  return `${source.kind} ${source.index}`;
}

function tableName(table: SqlTable): string {
  return table.parts.map((part) => part.text).join('.') + (table.temporary ? ' (temporary)' : '');
}
