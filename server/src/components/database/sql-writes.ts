import type { Dataset, Lifecycle } from '../../model/dataset';
import { nameFile } from '../../naming/paths';
import type { SqlRows, SqlStar, SqlWrite } from '../../sql/model';
import type { WrittenColumn } from '../access';
import { combineRows, use, type Rows } from '../flow';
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

/** A statement that writes gives edges like any flow. */
export function recordWrite(query: Query, write: SqlWrite, driver: Partial<Rows>): void {
  const { site } = query;
  const dataset = query.dataset(write.table);
  // What the table was created with is no longer all that it has.
  if (write.action === 'alter') site.run.findings.declaredColumns.delete(dataset.key);
  if (write.declared) {
    site.run.findings.declaredColumns.set(dataset.key, {
      names: write.declared.map(({ name }) => query.columnName(name)),
      complete: true,
    });
  }
  const columns = write.items.flatMap((item): WrittenColumn[] => {
    if (item.kind === 'star') return starColumns(query, item, write);
    // A literal for a column that the statement does not name says nothing about any column.
    if (!item.name && !query.readsData(item)) return [];
    const name = item.name ? query.columnName(item.name) : '*';
    return [{ name, step: query.step(name, item) }];
  });
  const file = write.fromFile === undefined ? [] : [fileNamed(query, write.fromFile)];
  for (const each of file) site.read(each);
  const movesRows = !['truncate', 'drop', 'alter'].includes(write.action) && !(write.declared && columns.length === 0);
  const rows = movesRows ? combineRows([query.rowsOf(write), driver, { sources: file }]) : {};
  site.write(dataset, { columns, lifecycle: LIFECYCLES[write.action], ...rows });
}

/** A query's result written to a file. */
export function recordUnload(query: Query, rows: SqlRows, file: Dataset): void {
  const whole = resultAsOne(query, '*', rows.items);
  const columns = [...(whole.members ?? [['*', whole] as const])].map(([name, step]) => ({ name, step }));
  query.site.write(file, { columns, ...query.rowsOf(rows) });
}

export function fileNamed(query: Query, path: string): Dataset {
  return nameFile(query.site, { pieces: query.piecesOf(path), place: query.place, component: query.site.name });
}

/** `INSERT … SELECT *`: by name where the source's columns are known, else as one `*`. */
function starColumns(query: Query, star: SqlStar, write: SqlWrite): WrittenColumn[] {
  const { site, place } = query;
  const whole = resultAsOne(query, '*', [star]);
  if (!whole.members) return [{ name: '*', step: whole }];
  const message = "The statement copies *, so the target's columns are assumed to be named like the source's.";
  const gaps = write.action.startsWith('create')
    ? undefined
    : [site.gap('assumed', 'insert-without-columns', message, place)];
  return [...whole.members].map(([name, step]) => ({ name, step: site.step(name, use({ step }), { place, gaps }) }));
}
