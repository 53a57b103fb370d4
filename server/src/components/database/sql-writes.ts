import { nameFile } from '../../naming/paths';
import type { SqlStar, SqlWrite } from '../../sql/model';
import type { Lifecycle, WrittenColumn } from '../access';
import { combineRows, use, type Rows } from '../flow';
import { dynamicSource } from '../records';
import type { Query } from './query';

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
  if (write.declared) {
    site.run.findings.declaredColumns.set(dataset.key, {
      names: write.declared.map(({ name }) => query.columnName(name)),
      complete: true,
    });
  }
  const columns = write.items.flatMap((item): WrittenColumn[] => {
    if (item.kind === 'star') return starColumns(query, item);
    const name = item.name ? query.columnName(item.name) : '*';
    const step = query.step(name, item);
    // A literal for a column that the statement does not name says nothing about any column.
    return item.name || step.source || step.uses.length > 0 ? [{ name, step }] : [];
  });
  const file =
    write.fromFile === undefined
      ? []
      : [nameFile(site, { pieces: query.piecesOf(write.fromFile), place: query.place, component: site.name })];
  for (const each of file) site.read(each);
  const movesRows = !['truncate', 'drop', 'alter'].includes(write.action) && !(write.declared && columns.length === 0);
  const rows = movesRows ? combineRows([query.rowsOf(write), driver, { sources: file }]) : {};
  site.write(dataset, { columns, lifecycle: LIFECYCLES[write.action], ...rows });
}

/** `INSERT … SELECT *`: by name where the source's columns are known, else as one `*`. */
function starColumns(query: Query, star: SqlStar): WrittenColumn[] {
  const { site } = query;
  return star.tables.flatMap((table) => {
    const whole = dynamicSource(site, query.dataset(table), '*', query.place);
    if (!whole.members) return [{ name: '*', step: whole }];
    const gaps = [
      site.gap(
        'assumed',
        'insert-without-columns',
        "The statement copies *, so the target's columns are assumed to be named like the source's.",
        query.place,
      ),
    ];
    return [...whole.members].map(([name, step]) => ({
      name,
      step: site.step(name, use({ step }), { place: query.place, gaps }),
    }));
  });
}
