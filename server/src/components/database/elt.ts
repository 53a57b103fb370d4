import { flatten, render, type Piece } from '../../java/value';
import { textAt } from '../../model/place';
import { fold, type DatabaseFamily } from '../../naming/databases';
import { isBlank, type NamePart } from '../../naming/name-part';
import { nameTable, tableNameOf } from '../../naming/tables';
import type { XmlElement } from '../../talend/xml-element';
import { datasetColumnOf } from '../context/datasets';
import type { ComponentContext } from '../context/index';
import { combineRows, Flow, type Rows } from '../flow';
import type { JobLink, JobNode } from '../graph';
import { connectionOf } from './connection';
import { Query } from './query';
import { clause, list, sql, withEmbeddedJava } from './sql-text';

/** An ELT output runs the statement that its map describes. We write the same SELECT and analyse that. */
export function writeEltTable(context: ComponentContext, family: DatabaseFamily | undefined): void {
  const { node, walk, settings, flows, steps, datasets, naming, report } = context;
  const edge = node.incoming.find(({ kind }) => kind === 'table');
  const table = edge && outputTableOf(edge);
  if (!edge) return;
  if (!table) {
    report.unknown(
      'missing-column',
      `The ELT map has no output for the link ${edge.link.label}, so what is written is not known.`,
    );
    return;
  }
  const connection = connectionOf(walk.contextOf(edge.source), family);
  const select = selectOf(context, edge.source, table, new Set());
  const query = new Query(context, connection, { pieces: select, place: table.startTag });
  query.record();
  const target = targetName(context, edge);
  const dataset = nameTable(naming, connection, tableNameOf(target));
  const action = settings.value('DATA_ACTION');
  const { items } = query.result;
  const isWritten = writtenColumns(context, action);
  const entries = table.all('DBMapperTableEntries');

  const fields = flows.columns.flatMap((column, index) => {
    const isSkipped = !isWritten(column.name) || index >= entries.length;
    const name = fold(connection.family, column.physicalName);
    const item = items[index];
    const place = entries[index]?.startTag ?? column.place;
    const step =
      item?.kind === 'column' ? query.step(name, item, place) : steps.make(name, [], { place, gaps: query.gaps });
    return isSkipped ? [] : [{ column, step }];
  });
  const columns = fields.map(({ column, step }) => ({ ...datasetColumnOf(column, dataset, step.label), step }));
  const rows = combineRows([
    query.rowsOf(),
    action === 'MERGE' ? mergeConditions(context, query, select, target) : whereClause(context, query, target, action),
  ]);
  const overwrites = action === 'OVERWRITE' || /DROP|CLEAR|TRUNCATE/.test(settings.value('TABLE_ACTION'));
  datasets.write(dataset, { columns, lifecycle: overwrites ? 'OVERWRITE' : undefined, ...rows });
  const places = new Map(
    flows.columns.flatMap(({ name }, index) => (entries[index] ? [[name, entries[index].place] as const] : [])),
  );
  flows.shown.push({ name: dataset.name, role: 'written', flow: new Flow(fields, rows), places });
}

function writtenColumns({ settings }: ComponentContext, action: string): (name: string) => boolean {
  const ticked = (table: string, cell: string): Set<string> => new Set(settings.texts(table, 'SCHEMA_COLUMN', cell));
  if (action === 'MERGE' && settings.has('SCHEMA_UPDATE')) {
    const updated = ticked(settings.isOn('USE_MERGE_UPDATE') ? 'SCHEMA_UPDATE' : '', 'UPDATE');
    const inserted = ticked(settings.isOn('USE_MERGE_INSERT') ? 'SCHEMA_INSERT' : '', 'INSERT');
    return (name) => updated.has(name) || inserted.has(name);
  }
  if (action !== 'UPDATE' || settings.table('SET_COLUMN').length === 0) return () => action !== 'DELETE';
  const set = ticked('SET_COLUMN', 'UPDATE_COLUMN');
  return (name) => set.has(name);
}

function outputTableOf({ source, link }: JobLink): XmlElement | undefined {
  const tables = source.component.data?.all('OutputTables') ?? [];
  return (
    tables.find((table) => table.value('name') === link.schemaName) ??
    tables.find((table) => table.value('tableName') === link.label)
  );
}

function selectOf(context: ComponentContext, map: JobNode, output: XmlElement, visited: Set<JobNode>): Piece[] {
  const code = (element: XmlElement): Piece[] =>
    withEmbeddedJava(context, element.value('expression')?.trim() ?? '', element.startTag);
  const items = output
    .all('DBMapperTableEntries')
    .map((entry) => sql(code(entry).length > 0 ? code(entry) : 'null', ` as ${entry.value('name') ?? ''}`));
  const where: Piece[][] = [];
  const from = (map.component.data?.all('InputTables') ?? []).map((table, index) => {
    const alias = (table.value('name') ?? '').replace(/^.*\./, '');
    const join = index === 0 ? 'NO_JOIN' : (table.value('joinType') ?? 'NO_JOIN');
    const on: Piece[][] = [];
    for (const entry of table.all('DBMapperTableEntries')) {
      const operator = entry.value('operator')?.trim() ?? '';
      if (!operator) continue;
      const condition = sql(`${alias}.${entry.value('name') ?? ''} ${operator} `, code(entry));
      (join !== 'NO_JOIN' && entry.value('join') === 'true' ? on : where).push(condition);
    }
    const source = sql(sourceOf(context, map, table, visited), ` ${alias}`);
    if (join === 'NO_JOIN' || on.length === 0) return sql(index > 0 ? ', ' : '', source);
    return sql(` ${join.replaceAll('_', ' ')} `, source, clause('on', on, ' and '));
  });
  const filters = output.all('FilterEntries').filter((filter) => filter.value('expression')?.trim());
  const isTrailing = (filter: XmlElement): boolean =>
    filter.value('filterKind') === 'OTHER_FILTER' ||
    /^\s*(?:group\s+by|order\s+by|having|qualify)\b/i.test(filter.value('expression') ?? '');
  for (const filter of filters.filter((each) => !isTrailing(each))) {
    const condition = (filter.value('expression') ?? '').replace(/^\s*(?:and|or|where)\s/i, '');
    where.push(withEmbeddedJava(context, condition, filter.startTag));
  }
  const trailing = filters.filter(isTrailing).flatMap((filter) => sql('\n', code(filter)));
  return sql('select ', list(items, ',\n'), '\nfrom ', ...from, clause('where', where, '\nand '), trailing);
}

/** A table, or a subquery where one map feeds another. */
function sourceOf(context: ComponentContext, map: JobNode, table: XmlElement, visited: Set<JobNode>): Piece[] {
  const label = table.value('tableName') ?? '';
  const edge = map.incoming.find(({ link }) => link.label === label);
  const inner = edge && !visited.has(edge.source) ? outputTableOf(edge) : undefined;
  if (edge && inner) return sql('(', selectOf(context, edge.source, inner, new Set([...visited, map])), ')');
  const input = edge && context.walk.contextOf(edge.source);
  const stored = input?.settings.part('ELT_TABLE_NAME');
  // The input's setting is preferred to the link's label, which Studio changes when two inputs read one table.
  return input && stored && !isBlank(stored)
    ? withSchema(input, stored.pieces)
    : withEmbeddedJava(context, label, table.startTag);
}

function targetName(context: ComponentContext, { link }: JobLink): NamePart {
  const { settings, report } = context;
  const stored = settings.part('ELT_TABLE_NAME');
  if (settings.isOn('USE_DIFFERENT_TABLE')) {
    const different = settings.part('DIFFERENT_TABLE_NAME');
    return { ...different, pieces: withSchema(context, different.pieces) };
  }
  const pieces = settings.isOn('IS_TABLE_NAME_VARIABLE')
    ? settings.partOf(textAt(link.label, link.place)).pieces
    : withEmbeddedJava(context, link.label, link.place);
  const [label, setting] = [pieces, stored.pieces].map((each) => render(each).toLowerCase().replace(/^.*\./, ''));
  if (setting && label !== setting) {
    const message = `The statement writes ${render(pieces)}, as its link is named, and not ${render(stored.pieces)}. Rename the link, or tick "Use different table name".`;
    report.problem({ code: 'conflicting-table-name', message, place: stored.place });
  }
  return { pieces: withSchema(context, pieces), place: link.place, component: context.name };
}

function withSchema({ settings }: ComponentContext, table: Piece[]): Piece[] {
  const schema = settings.part('ELT_SCHEMA_NAME');
  return isBlank(schema) || flatten(table).includes('.') ? table : sql(schema.pieces, '.', table);
}

/** A merge's conditions call the map's rows `source` and the table `target`. Its keys pick rows only if it inserts none. */
function mergeConditions(
  context: ComponentContext,
  { connection }: Query,
  select: Piece[],
  target: NamePart,
): Partial<Rows> {
  const { settings, flows } = context;
  const clauses = ['UPDATE_WHERE', 'UPDATE_DELETE_WHERE', 'INSERT_WHERE']
    .filter((name) => settings.isOn(`USE_MERGE_${name.split('_')[0] ?? ''}`) && settings.isOn(`USE_MERGE_${name}`))
    .map((name) => settings.part(`MERGE_${name}_STRING`))
    .filter((part) => !isBlank(part));
  const onlyUpdates = settings.has('USE_MERGE_INSERT') && !settings.isOn('USE_MERGE_INSERT');
  const keys = flows.columns.filter(({ isKey }) => isKey && onlyUpdates);
  const conditions = [
    ...keys.map(({ name, physicalName }) => `target.${physicalName} = source.${name}`),
    ...clauses.map(({ pieces }) => sql('(', pieces, ')')),
  ];
  if (conditions.length === 0) return {};
  const readsTarget = conditions.some((each) => /\btarget\./i.test(flatten(sql(each))));
  const from = sql('(', select, ') source', readsTarget ? sql(', ', target.pieces, ' target') : '');
  const pieces = sql('select 1 from ', from, clause('where', conditions, ' and '));
  const query = new Query(context, connection, { pieces, place: clauses[0]?.place ?? target.place });
  query.record();
  return query.rowsOf();
}

/** The WHERE clause that an ELT output adds to its UPDATE or DELETE. It reads the target table. */
function whereClause(context: ComponentContext, select: Query, target: NamePart, action: string): Partial<Rows> {
  const { settings } = context;
  const written = settings.part('WHERE_CLAUSE');
  const listed = settings.table(settings.isOn('USE_WHERE_CONDITIONS_TABLE') ? 'WHERE_CONDITIONS_TABLE' : '');
  // We need only the columns that a condition reads, so any operator will do.
  const conditions = [
    ...(isBlank(written) ? [] : [written.pieces]),
    ...listed.map((row) => `${row.COLUMN?.text ?? ''} is null`),
  ];
  if (!/^(?:UPDATE|DELETE)$/.test(action) || conditions.length === 0) return {};
  const statement = sql('select 1 from ', target.pieces, clause('where', conditions, ' and '));
  const query = new Query(context, select.connection, { pieces: statement, place: written.place });
  query.record();
  return query.rowsOf();
}
