import { flatten, render, type Piece } from '../../java/value';
import { fold, type DatabaseFamily } from '../../naming/databases';
import { isBlank, type NamePart } from '../../naming/name-part';
import { nameTable, tableNameOf } from '../../naming/tables';
import type { XmlElement } from '../../talend/xml';
import { fieldOf, type WrittenColumn } from '../access';
import { combineRows, Flow, type Rows } from '../flow';
import type { Edge, Node } from '../graph';
import { cells } from '../passing';
import type { Site } from '../site';
import { connectionOf } from './connection';
import { Query } from './query';
import { asQuery, clause, list, sql, withEmbeddedJava } from './sql-text';

/** An ELT output runs the statement that its map describes. We write the same SELECT and analyse that. */
export function writeEltTable(site: Site, family: DatabaseFamily | undefined): void {
  const edge = site.node.incoming.find(({ kind }) => kind === 'table');
  const table = edge && outputTableOf(edge);
  if (!edge || !table) return;
  const { settings } = site;
  const connection = connectionOf(site.run.siteOf(edge.source), family);
  const query = new Query(site, connection, asQuery(selectOf(site, edge.source, table, new Set()), table.startTag));
  query.record();
  const target = targetName(site, edge);
  const dataset = nameTable(site, connection, tableNameOf(target));
  const action = settings.value('DATA_ACTION');
  const { items } = query.result;
  const isWritten = writtenColumns(site, action);
  const entries = table.all('DBMapperTableEntries');

  const fields = site.columns.flatMap((column, index) => {
    const isSkipped = !isWritten(column.name) || index >= entries.length;
    const name = fold(connection.family, column.physicalName);
    const item = items[index];
    const place = entries[index]?.startTag ?? column.place;
    const step =
      item?.kind === 'column' ? query.step(name, item, place) : site.step(name, [], { place, gaps: query.gaps });
    return isSkipped ? [] : [{ column, step }];
  });
  const columns = fields.map(({ column, step }): WrittenColumn => ({ ...fieldOf(column, dataset, step.label), step }));
  const rows = combineRows([query.rowsOf(), whereClause(site, query, target, action)]);
  const overwrites = action === 'OVERWRITE' || /DROP|CLEAR|TRUNCATE/.test(settings.value('TABLE_ACTION'));
  site.write(dataset, { columns, lifecycle: overwrites ? 'OVERWRITE' : undefined, ...rows });
  const places = new Map(
    site.columns.flatMap(({ name }, index) => (entries[index] ? [[name, entries[index].place] as const] : [])),
  );
  site.shown.push({ name: dataset.name, role: 'written', flow: new Flow(fields, rows), places });
}

function writtenColumns(site: Site, action: string): (name: string) => boolean {
  const ticked = (table: string, cell: string): Set<string | undefined> =>
    new Set(cells(site, table, 'SCHEMA_COLUMN', cell).map((each) => each?.text));
  if (action === 'MERGE' && site.settings.has('SCHEMA_UPDATE')) {
    const updated = ticked(site.settings.isOn('USE_MERGE_UPDATE') ? 'SCHEMA_UPDATE' : '', 'UPDATE');
    const inserted = ticked(site.settings.isOn('USE_MERGE_INSERT') ? 'SCHEMA_INSERT' : '', 'INSERT');
    return (name) => updated.has(name) || inserted.has(name);
  }
  if (action !== 'UPDATE' || site.settings.table('SET_COLUMN').length === 0) return () => action !== 'DELETE';
  const set = ticked('SET_COLUMN', 'UPDATE_COLUMN');
  return (name) => set.has(name);
}

function outputTableOf({ source, link }: Edge): XmlElement | undefined {
  const tables = source.component.data?.all('OutputTables') ?? [];
  return (
    tables.find((table) => table.value('name') === link.schemaName) ??
    tables.find((table) => table.value('tableName') === link.label)
  );
}

function selectOf(site: Site, map: Node, output: XmlElement, visited: Set<Node>): Piece[] {
  const code = (element: XmlElement): Piece[] =>
    withEmbeddedJava(site, element.value('expression')?.trim() ?? '', element.startTag);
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
    const source = sql(sourceOf(site, map, table, visited), ` ${alias}`);
    if (join === 'NO_JOIN' || on.length === 0) return sql(index > 0 ? ', ' : '', source);
    return sql(` ${join.replaceAll('_', ' ')} `, source, clause('on', on, ' and '));
  });
  const filters = output.all('FilterEntries').filter((filter) => filter.value('expression')?.trim());
  const isTrailing = (filter: XmlElement): boolean =>
    filter.value('filterKind') === 'OTHER_FILTER' ||
    /^\s*(?:group\s+by|order\s+by|having|qualify)\b/i.test(filter.value('expression') ?? '');
  where.push(
    ...filters
      .filter((filter) => !isTrailing(filter))
      .map((filter) =>
        withEmbeddedJava(
          site,
          (filter.value('expression') ?? '').replace(/^\s*(?:and|or|where)\s/i, ''),
          filter.startTag,
        ),
      ),
  );
  const trailing = filters.filter(isTrailing).flatMap((filter) => sql('\n', code(filter)));
  return sql('select ', list(items, ',\n'), '\nfrom ', ...from, clause('where', where, '\nand '), trailing);
}

/** A table, or a subquery where one map feeds another. */
function sourceOf(site: Site, map: Node, table: XmlElement, visited: Set<Node>): Piece[] {
  const label = table.value('tableName') ?? '';
  const edge = map.incoming.find(({ link }) => link.label === label);
  const inner = edge && !visited.has(edge.source) ? outputTableOf(edge) : undefined;
  if (edge && inner) return sql('(', selectOf(site, edge.source, inner, new Set([...visited, map])), ')');
  const input = edge && site.run.siteOf(edge.source);
  const stored = input?.part('ELT_TABLE_NAME');
  // The link's label follows the input's setting, and is made unique where two inputs read one table.
  return input && stored && !isBlank(stored)
    ? withSchema(input, stored.pieces)
    : withEmbeddedJava(site, label, table.startTag);
}

function targetName(site: Site, { link }: Edge): NamePart {
  const stored = site.part('ELT_TABLE_NAME');
  if (site.settings.isOn('USE_DIFFERENT_TABLE')) {
    const different = site.part('DIFFERENT_TABLE_NAME');
    return { ...different, pieces: withSchema(site, different.pieces) };
  }
  const pieces = withEmbeddedJava(site, link.label, link.place);
  const [label, setting] = [pieces, stored.pieces].map((each) => render(each).toLowerCase().replace(/^.*\./, ''));
  if (setting && label !== setting) {
    const message = `The statement writes ${render(pieces)}, as its link is named, and not ${render(stored.pieces)}. Rename the link, or tick "Use different table name".`;
    site.report({ code: 'conflicting-table-name', message, place: stored.place });
  }
  return { pieces: withSchema(site, pieces), place: link.place, component: site.name };
}

function withSchema(site: Site, table: Piece[]): Piece[] {
  const schema = site.part('ELT_SCHEMA_NAME');
  return isBlank(schema) || flatten(table).includes('.') ? table : sql(schema.pieces, '.', table);
}

/** The output's own condition of an update or a delete, which reads the target. */
function whereClause(site: Site, select: Query, target: NamePart, action: string): Partial<Rows> {
  const written = site.part('WHERE_CLAUSE');
  const listed = site.settings.table(site.settings.isOn('USE_WHERE_CONDITIONS_TABLE') ? 'WHERE_CONDITIONS_TABLE' : '');
  // Which columns a condition reads does not depend on its operator.
  const conditions = [
    ...(isBlank(written) ? [] : [written.pieces]),
    ...listed.map((row) => `${row.COLUMN?.text ?? ''} is null`),
  ];
  if (!/^(?:UPDATE|DELETE)$/.test(action) || conditions.length === 0) return {};
  const statement = sql('select 1 from ', target.pieces, clause('where', conditions, ' and '));
  const query = new Query(site, select.connection, asQuery(statement, written.place));
  query.record();
  return query.rowsOf();
}
