import type { Gap } from '../../model/gap';
import { originsOf } from '../../model/origins';
import type { Step } from '../../model/step';
import type { Connection } from '../../naming/connection';
import { isBlank } from '../../naming/name-part';
import type { SqlColumn, SqlRows, SqlStar } from '../../sql/model';
import type { Column } from '../../talend/item';
import { datasetColumnOf } from '../context/datasets';
import { isErrorColumn } from '../context/flows';
import type { ComponentContext } from '../context/index';
import { combineRows, Flow, use, type Field } from '../flow';
import { Query, type QueryCode } from './query';
import { sql } from './sql-text';
import { resultAsOne } from './whole-result';

/** An input component runs only its query, so its TABLE setting is ignored. */
export function readDatabase(context: ComponentContext, connection: Connection): void {
  const { settings, flows } = context;
  if (flows.isUnlinked) return;
  const code = wholeTableQuery(context) ?? settings.text('sql', 'query', 'SQL_QUERY', 'QUERY');
  const query = new Query(context, connection, code);
  query.record();
  bindRows(context, query);
}

/**
 * Fills the schema's columns from the select list by position. In `select a, t.*, z` the star takes the columns between
 * the first and the last, and a Dynamic column takes items in the same way.
 */
export function bindRows(context: ComponentContext, query: Query): void {
  const { flows, steps } = context;
  const result = query.analysis.result && withKnownStars(query.analysis.result, flows.columns);
  const row = flows.outputs[0]?.link.label ?? context.name;
  const gaps = result ? [] : gapsOfNoResult(query);
  const stepAt = result && bindingTo(query, result, flows.columns);
  const fields = flows.columns.map((column, index): Field => {
    const label = `${row}.${column.name}`;
    const step = stepAt?.(index, label) ?? steps.make(label, [], { place: query.place, gaps });
    describeSource(context, column, step);
    return { column, step };
  });
  const distinct = result?.distinctStar ? steps.influenceOfAll('group', fields) : [];
  const bound = new Flow(fields, combineRows([query.rowsOf(), { influences: distinct }, flows.main]));
  flows.send(bound, (column, label) => {
    const { name, place } = column;
    return (
      bound.field(name)?.step ?? steps.make(label, isErrorColumn(column) ? [] : use(flows.main.field(name)), { place })
    );
  });
}

/**
 * With its table's definition, a star is a list like any other, and fills the schema by position. If the schema has
 * more columns than that list, or other ones in between, the definition is stale and the names are the better guide.
 */
function withKnownStars(result: SqlRows, columns: Column[]): SqlRows {
  const items = result.items.flatMap((item): SqlRows['items'] => (item.kind === 'star' && item.columns()) || [item]);
  const isNamedAlike = (column: Column, at: number): boolean => {
    const item = items[at];
    return item?.kind === 'column' && item.name?.text.toLowerCase() === column.physicalName.toLowerCase();
  };
  const fits = items.length === columns.length || columns.every(isNamedAlike);
  return fits && !columns.some(({ type }) => type === 'Dynamic') ? { ...result, items } : result;
}

/** Gives the step of the schema's column at an index. */
function bindingTo(query: Query, { items }: SqlRows, columns: Column[]): (index: number, label: string) => Step {
  const dynamic = columns.findIndex(({ type }) => type === 'Dynamic');
  const firstStar = items.findIndex(({ kind }) => kind === 'star');
  const lastStar = items.findLastIndex(({ kind }) => kind === 'star');
  const firstOpen = items.findIndex(isOpen);
  const lastOpen = items.findLastIndex(isOpen);
  const fromFirstStar = items.slice(firstStar);
  // In `select t.*, z`, the items after the star fill the schema's last columns, or else those of their name.
  const afterStar = (fromEnd: number, { physicalName }: Column): SqlColumn | SqlStar | undefined =>
    (fromEnd > lastStar && columns.length >= items.length ? items[fromEnd] : undefined) ??
    fromFirstStar.find(
      (item) => item.kind === 'column' && item.name?.text.toLowerCase() === physicalName.toLowerCase(),
    );

  return (index, label) => {
    const column = columns[index] as Column;
    const fromEnd = items.length - (columns.length - index);
    if (index === dynamic) {
      const start = firstStar < 0 ? index : Math.min(index, firstStar);
      return resultAsOne(query, label, items.slice(start, Math.max(fromEnd, lastStar) + 1));
    }

    if (firstStar < 0 && dynamic < 0 && firstOpen >= 0 && index > firstOpen && columns.length > items.length) {
      // In `"select a, " + context.columns + ", z"`, the hole fills every column between those of `a` and `z`.
      const item = items[fromEnd > lastOpen ? fromEnd : firstOpen];
      if (item?.kind === 'column') return query.step(label, item);
    }
    const isPlain = firstStar < 0 ? dynamic < 0 || index < dynamic : index < firstStar;
    const item = isPlain ? items[index] : firstStar < 0 ? items[fromEnd] : afterStar(fromEnd, column);
    if (item?.kind === 'column') return query.step(label, item);
    if (firstStar < 0)
      return query.context.steps.make(label, [], { place: column.place, gaps: unreadParts(query, items) });
    return starStep(query, items.slice(firstStar, lastStar + 1), column, label);
  };
}

/** What could not be read may hold further select items. */
function unreadParts(query: Query, items: SqlRows['items']): Gap[] | undefined {
  const all = [...query.analysis.gaps, ...items.flatMap((item) => (item.kind === 'column' ? item.gaps : []))];
  const unread = all.find(({ reason }) => reason === 'unparsed-sql');
  return unread && [query.gap(unread)];
}

function isOpen(item: SqlColumn | SqlStar): boolean {
  return item.kind === 'column' && item.isOpen === true;
}

function starStep(query: Query, items: SqlRows['items'], column: Column, label: string): Step {
  const stars = items.filter((item) => item.kind === 'star');
  // The name is spelt as this database's output component would spell it, so that a reader and a writer agree.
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
  const gaps = [query.context.report.unknown('ambiguous-column', message, column.place)];
  return query.context.steps.make(label, [], { place: column.place, gaps });
}

/** If a schema column is a table's column unchanged, its type and comment describe that table's column. */
function describeSource({ datasets }: ComponentContext, column: Column, step: Step): void {
  const [origin, another] = originsOf(step).origins;
  if (origin?.kind !== 'identity' || another || column.type === 'Dynamic' || !step.source) return;
  datasets.read(origin.dataset, [datasetColumnOf(column, origin.dataset, origin.column)]);
}

function gapsOfNoResult(query: Query): Gap[] {
  const unknown = query.gaps.filter(({ status }) => status === 'unknown');
  const message = 'The query has no select list that its columns could come from.';
  return unknown.length > 0 ? unknown : [query.context.report.unknown('unsupported-sql', message, query.place)];
}

/** The query that Snowflake's, Hive's and Cassandra's inputs generate when they are given only a table. */
function wholeTableQuery({ settings, flows }: ComponentContext): QueryCode | undefined {
  const isSnowflake = settings.has('manualQuery') && !settings.isOn('manualQuery');
  const isFamily = settings.has('COLUMN_FAMILY') && !settings.has('QUERY');
  if (!isSnowflake && !isFamily && settings.value('INPUT_SOURCE') !== 'HIVE_TABLE') return undefined;
  const table = settings.part('table.tableName', 'HIVE_TABLE_NAME', 'COLUMN_FAMILY');
  const condition = settings.part('condition');
  const quote = isSnowflake && settings.value('convertColumnsAndTableToUppercase') === 'false' ? '"' : '';
  const list = flows.columns.map(({ physicalName, type }) =>
    type === 'Dynamic' ? '*' : /^\w+$/.test(physicalName) ? quote + physicalName + quote : `"${physicalName}"`,
  );
  const where = isBlank(condition) ? '' : sql(' where ', condition.pieces);
  const pieces = sql(`select ${list.join(', ') || '*'} from ${quote}`, table.pieces, quote, where);
  return { pieces, place: table.place };
}
