/** Uses the weaker evidence of a table's columns, which other jobs and Studio's metadata give, and marks what rests on it. */
import type { KnownColumns } from '../../model/job-lineage';
import { analyseSql } from '../../sql/analyse';
import type { SqlAnalysis, SqlGap, SqlOptions, SqlRows, SqlTable, SqlText, SqlWrite } from '../../sql/model';

type Item = SqlRows['items'][number];

const PLACED: SqlGap = {
  status: 'assumed',
  reason: 'ambiguous-column',
  message:
    "A column is not qualified with its table. The other tables have no such column in the jobs that load them or in Studio's metadata, so it is taken from the remaining one.",
};

const ORDERED: SqlGap = {
  status: 'assumed',
  reason: 'insert-without-columns',
  message:
    "The order of the table's columns is taken from the job that loads it or from Studio's metadata, and not from its definition.",
};

/**
 * In `select a from t, u` the column could be either table's. If another job loads `u` and writes no `a` there, the
 * column is taken from `t`. Likewise, `insert into u select …` takes the order of that job's schema.
 */
export function analyseWithSuppositions(
  sql: string | SqlText,
  options: Omit<SqlOptions, 'columnsOf'>,
  columnsOf: (table: SqlTable) => KnownColumns | undefined,
): SqlAnalysis {
  const strict = analyseSql(sql, { ...options, columnsOf });
  const supposing = (trait: 'isLoaded' | 'isOrdered'): SqlAnalysis =>
    analyseSql(sql, {
      ...options,
      columnsOf(table) {
        const known = columnsOf(table);
        return known?.[trait] ? { ...known, complete: true } : known;
      },
    });
  const isDoubtful = ({ items }: SqlRows): boolean => items.some((item) => hasGap(item, 'ambiguous-column'));
  let { result, writes } = strict;
  if ([...(result ? [result] : []), ...writes].some(isDoubtful)) {
    const supposed = supposing('isLoaded');
    result &&= withPlacedColumns(result, supposed.result);
    if (supposed.writes.length === writes.length)
      writes = writes.map((write, at) => withPlacedColumns(write, supposed.writes[at]));
  }
  const isUnordered = (write: SqlWrite): boolean => {
    const known = write.items.some((item) => hasGap(item, 'insert-without-columns'))
      ? columnsOf(write.table)
      : undefined;
    const names = new Set(known?.names.map((name) => name.toLowerCase()));
    // Where every item is named like a column, the names are the better evidence.
    const isNamed = write.items.every(
      (item) => item.kind === 'column' && names.has(item.name?.text.toLowerCase() ?? ''),
    );
    return (
      known?.isOrdered === true && !isNamed && write.items.some((item) => item.kind === 'star' || item.uses.length > 0)
    );
  };
  if (writes.some(isUnordered)) {
    const supposed = supposing('isOrdered').writes;
    writes = writes.map((write, at) => {
      const { items = [] } = (supposed.length === writes.length && isUnordered(write) && supposed[at]) || {};
      const isBound =
        items.length === columnsOf(write.table)?.names.length &&
        !items.some((item) => hasGap(item, 'insert-without-columns'));
      return isBound
        ? {
            ...write,
            items: items.map((item) => (item.kind === 'column' ? { ...item, gaps: [...item.gaps, ORDERED] } : item)),
          }
        : write;
    });
  }
  return { ...strict, result, writes };
}

function withPlacedColumns<T extends SqlRows>(rows: T, supposed: SqlRows | undefined): T {
  if (supposed?.items.length !== rows.items.length) return rows;
  const items = rows.items.map((item, index) => {
    const settled = supposed.items[index];
    const isOpen =
      item.kind === 'column' &&
      item.gaps.every(({ reason, restsOnOrder }) => reason === 'ambiguous-column' && !restsOnOrder);
    const isSettled = isOpen && item.gaps.length > 0 && settled?.kind === 'column' && settled.gaps.length === 0;
    return isSettled ? { ...settled, name: item.name, gaps: [PLACED] } : item;
  });
  return { ...rows, items };
}

function hasGap(item: Item, reason: SqlGap['reason']): boolean {
  const { gaps } =
    item.kind === 'column'
      ? item
      : reason === 'ambiguous-column'
        ? { gaps: [] }
        : item.column({ text: '*', quoted: true });
  return gaps.some((gap) => gap.reason === reason);
}
