import type { Dataset, Lifecycle } from '../../model/dataset';
import type { KnownColumns } from '../../model/job-lineage';
import { isOnlyHoles } from '../../sql/holes';
import { nameFile } from '../../naming/paths';
import type { SqlRows, SqlStar, SqlWrite } from '../../sql/model';
import type { WrittenColumn } from '../context/datasets';
import { combineRows, use, type Rows } from '../flow';
import { objectsOf } from './objects';
import type { Query } from './query';
import { resultAsOne } from './whole-result';

const LIFECYCLES: Partial<Record<SqlWrite['action'], Lifecycle>> = {
  overwrite: 'OVERWRITE',
  create: 'CREATE',
  'create-view': 'CREATE',
  truncate: 'TRUNCATE',
  drop: 'DROP',
  alter: 'ALTER',
};

/** Records what an INSERT, UPDATE, MERGE, CREATE or the like writes. `driver` is the flow for whose rows it runs. */
export function recordWrite(query: Query, write: SqlWrite, driver: Partial<Rows>): void {
  const { context } = query;
  const { view } = query.options;
  const dataset = (write.action === 'create-view' && view?.dataset) || query.dataset(write.table);
  const listed = write.items.flatMap((item): SqlRows['items'] => (item.kind === 'star' && item.columns()) || [item]);
  const doubt = view?.doubt;
  const items = listed.map((item) =>
    doubt && item.kind === 'column' ? { ...item, gaps: [...item.gaps, doubt] } : item,
  );
  if (!view) noteColumns(query, dataset, { ...write, items });
  const columns = items.flatMap((item): WrittenColumn[] => {
    if (item.kind === 'star') return starColumns(query, item, write);
    // In `insert into t values ('x')` we know neither a column's name nor a source, so there is nothing to record.
    if (!item.name && !query.readsData(item)) return [];
    const name = item.name ? query.columnName(item.name) : '*';
    return [{ name, step: query.step(name, item) }];
  });
  const file = write.fromFile === undefined ? [] : [fileNamed(query, write.fromFile)];
  for (const each of file) context.datasets.read(each);
  const movesRows = !['truncate', 'drop', 'alter'].includes(write.action) && !(write.declared && columns.length === 0);
  const rows = movesRows ? combineRows([query.rowsOf(write), driver, { sources: file }]) : {};
  context.datasets.write(dataset, { columns, lifecycle: view ? undefined : LIFECYCLES[write.action], ...rows });
}

/** A `CREATE` gives the table's columns to later statements and to other jobs. After an `ALTER`, they may not be all. */
function noteColumns(query: Query, dataset: Dataset, { action, declared, items }: SqlWrite): void {
  const { walk } = query.context;
  const known = walk.temporaryTables.has(dataset.key) ? objectsOf(walk).derivedColumns : walk.findings.declaredColumns;
  if (action === 'alter') known.delete(dataset.key);
  if (!action.startsWith('create')) return;
  const parts = (declared ?? items).flatMap((item): (NonNullable<KnownColumns['madeOf']>[number] | undefined)[] => {
    if (!('tables' in item))
      return [item.name && !isOnlyHoles(item.name.text) ? query.columnName(item.name) : undefined];
    return item.isPlain ? item.tables.map((table) => ({ allOf: query.dataset(table).key })) : [undefined];
  });
  if (parts.length === 0 || !parts.every((part) => part !== undefined)) return;
  const names = parts.filter((part) => typeof part === 'string');
  const skipped = declared?.flatMap(({ name, isSkipped }) => (isSkipped ? [query.columnName(name)] : []));
  known.set(
    dataset.key,
    names.length === parts.length
      ? { names, complete: true, ...(skipped?.length && { skipped }) }
      : { names, complete: false, madeOf: parts },
  );
}

/** A query's result written to a file. */
export function recordUnload(query: Query, rows: SqlRows, file: Dataset): void {
  const whole = resultAsOne(query, '*', rows.items);
  const columns = [...(whole.members ?? [['*', whole] as const])].map(([name, step]) => ({ name, step }));
  query.context.datasets.write(file, { columns, ...query.rowsOf(rows) });
}

export function fileNamed(query: Query, path: string): Dataset {
  const { context, place } = query;
  return nameFile(context.naming, { pieces: query.piecesOf(path), place, component: context.name });
}

/** `INSERT … SELECT *`: by name where the source's columns are known, else as one `*`. */
function starColumns(query: Query, star: SqlStar, write: SqlWrite): WrittenColumn[] {
  const { context, place } = query;
  const whole = resultAsOne(query, '*', [star]);
  if (!whole.members) return [{ name: '*', step: whole }];
  const message = "The statement copies *, so the target's columns are assumed to be named like the source's.";
  const gaps = write.action.startsWith('create')
    ? undefined
    : [context.report.assumed('insert-without-columns', message, place)];
  return [...whole.members].map(([name, step]) => ({
    name,
    step: context.steps.make(name, use({ step }), { place, gaps }),
  }));
}
