import { text } from '../../java/value';
import type { Gap } from '../../model/gap';
import { originsOf } from '../../model/origins';
import type { Step } from '../../model/step';
import type { Connection } from '../../naming/connection';
import { isBlank } from '../../naming/name-part';
import type { SqlColumn, SqlRows, SqlStar } from '../../sql/model';
import type { Column } from '../../talend/item';
import { fieldOf } from '../access';
import { combineRows, use } from '../flow';
import { influenceOfAll, isErrorColumn } from '../passing';
import { isStray } from '../records';
import type { Site } from '../site';
import { Query, type QueryCode } from './query';
import { resultAsOne } from './whole-result';

/** Only the query runs: an input's TABLE setting is a leftover. */
export function readDatabase(site: Site, connection: Connection): void {
  if (isStray(site)) return;
  const query = new Query(
    site,
    connection,
    wholeTableQuery(site) ??
      site.settings.text('sql') ??
      site.settings.text('query') ??
      site.settings.text('SQL_QUERY') ??
      site.settings.text('QUERY'),
  );
  query.record();
  bindRows(site, query);
}

/** Schema column n takes select item n. A star, or a dynamic column, absorbs whatever lies between the others. */
export function bindRows(site: Site, query: Query): void {
  const { result } = query.analysis;
  const columns = site.columns;
  const steps = new Map<string, Step>();
  const label = site.outputs[0]?.link.label ?? site.name;
  const unknown = result ? [] : gapsOfNoResult(query);
  columns.forEach((column, index) => {
    const name = `${label}.${column.name}`;
    const step = result
      ? boundStep(query, result, columns, index, name)
      : site.step(name, [], { place: query.place, gaps: unknown });
    steps.set(column.name, step);
    describeSource(site, column, step);
  });
  const distinct = result?.distinctStar
    ? influenceOfAll(
        site,
        'group',
        [...steps.values()].map((step) => ({ step })),
      )
    : [];
  const rows = combineRows([query.rowsOf(), { influences: distinct }, site.main]);
  site.produce(
    rows,
    (column, name) =>
      steps.get(column.name) ??
      site.step(name, isErrorColumn(column) ? [] : use(site.main.field(column.name)), { place: column.place }),
  );
}

function boundStep(query: Query, { items }: SqlRows, columns: Column[], index: number, label: string): Step {
  const column = columns[index] as Column;
  const dynamic = columns.findIndex(({ type }) => type === 'Dynamic');
  const firstStar = items.findIndex(({ kind }) => kind === 'star');
  const lastStar = items.findLastIndex(({ kind }) => kind === 'star');
  const fromEnd = items.length - (columns.length - index);
  if (index === dynamic)
    return resultAsOne(
      query,
      label,
      items.slice(firstStar < 0 ? index : Math.min(index, firstStar), Math.max(fromEnd, lastStar) + 1),
    );

  const firstOpen = items.findIndex(isOpen);
  if (firstStar < 0 && dynamic < 0 && firstOpen >= 0 && index > firstOpen && columns.length > items.length) {
    // A list that is built at run time fills every column up to the items behind it.
    const item = items[fromEnd > items.findLastIndex(isOpen) ? fromEnd : firstOpen];
    if (item?.kind === 'column') return query.step(label, item);
  }
  const isPlain = firstStar < 0 ? dynamic < 0 || index < dynamic : index < firstStar;
  const item = isPlain
    ? items[index]
    : firstStar < 0
      ? items[fromEnd]
      : afterStar(items, lastStar, fromEnd, column, columns.length);
  if (item?.kind === 'column') return query.step(label, item);
  if (firstStar < 0) return query.site.step(label, [], { place: column.place });
  return starStep(query, items.slice(firstStar, lastStar + 1), column, label);
}

function isOpen(item: SqlColumn | SqlStar): boolean {
  return item.kind === 'column' && item.isOpen === true;
}

/** Items after a star are the schema's last columns. Their own names say so best. */
function afterStar(
  items: SqlRows['items'],
  lastStar: number,
  fromEnd: number,
  column: Column,
  count: number,
): SqlColumn | SqlStar | undefined {
  const later = items.slice(items.findIndex(({ kind }) => kind === 'star'));
  const positional = fromEnd > lastStar && count >= items.length ? items[fromEnd] : undefined;
  return (
    positional ??
    later.find((item) => item.kind === 'column' && item.name?.text.toLowerCase() === column.physicalName.toLowerCase())
  );
}

function starStep(query: Query, items: SqlRows['items'], column: Column, label: string): Step {
  const stars = items.filter((item) => item.kind === 'star');
  // The stored name is spelt as this database's writer would spell it, so that the two meet.
  const quoted = query.connection.family.writersQuote === true || !/^\w+$/.test(column.physicalName);
  const name = { text: column.physicalName, quoted };
  const values = stars.map((star) => star.column(name));
  const [only] = values;
  if (only && values.length === 1) return query.step(label, { ...only, span: undefined }, column.place);
  const owners = stars.filter(({ tables }) =>
    tables.some((table) =>
      query.knownColumns(table)?.names.some((each) => each.toLowerCase() === name.text.toLowerCase()),
    ),
  );
  if (owners[0] && owners.length === 1)
    return query.step(label, { ...owners[0].column(name), span: undefined }, column.place);
  const message = `The query selects * from several tables, and does not say which of them has ${column.physicalName}.`;
  return query.site.step(label, [], {
    place: column.place,
    gaps: [query.site.gap('unknown', 'ambiguous-column', message, column.place)],
  });
}

/** A column that is read as it is tells its type. */
function describeSource(site: Site, column: Column, step: Step): void {
  const [origin, another] = originsOf(step).origins;
  if (origin?.kind !== 'identity' || another || column.type === 'Dynamic' || !step.source) return;
  site.read(origin.dataset, [fieldOf(column, origin.dataset, origin.column)]);
}

function gapsOfNoResult(query: Query): Gap[] {
  const unknown = query.gaps.filter(({ status }) => status === 'unknown');
  return unknown.length > 0
    ? unknown
    : [
        query.site.gap(
          'unknown',
          'unsupported-sql',
          'The query has no select list that its columns could come from.',
          query.place,
        ),
      ];
}

/** Snowflake, Spark's Hive reader and Cassandra's without CQL name a table, and write the query themselves. */
function wholeTableQuery(site: Site): QueryCode | undefined {
  const { settings } = site;
  const isSnowflake = settings.has('manualQuery') && !settings.isOn('manualQuery');
  const isFamily = settings.has('COLUMN_FAMILY') && !settings.has('QUERY');
  if (!isSnowflake && !isFamily && settings.value('INPUT_SOURCE') !== 'HIVE_TABLE') return undefined;
  const table = site.part('table.tableName', 'HIVE_TABLE_NAME', 'COLUMN_FAMILY');
  const condition = site.part('condition');
  const quote = isSnowflake && settings.value('convertColumnsAndTableToUppercase') === 'false' ? '"' : '';
  const list = site.columns.map(({ physicalName, type }) =>
    type === 'Dynamic' ? '*' : /^\w+$/.test(physicalName) ? quote + physicalName + quote : `"${physicalName}"`,
  );
  const where = isBlank(condition) ? [] : [...text(' where '), ...condition.pieces];
  const pieces = [...text(`select ${list.join(', ') || '*'} from ${quote}`), ...table.pieces, ...text(quote), ...where];
  return { value: { pieces, uses: [] }, place: table.place };
}
