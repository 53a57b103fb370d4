import type { KnownColumns } from '../../model/job-lineage';
import { analyseSql } from '../../sql/analyse';
import type { SqlAnalysis, SqlGap, SqlOptions, SqlTable, SqlValue } from '../../sql/model';

/**
 * Analyses a query. A column that could belong to several tables is then tried again, supposing that a table which
 * some job loads has no other columns than those loaded. What only that settles is marked as assumed.
 */
export function analyseWithLoadedTables(
  text: string,
  options: Omit<SqlOptions, 'columnsOf'>,
  columnsOf: (table: SqlTable) => KnownColumns | undefined,
): SqlAnalysis {
  const strict = analyseSql(text, { ...options, columnsOf });
  const { result } = strict;
  if (!result?.items.some((item) => item.kind === 'column' && isAmbiguous(item))) return strict;
  const supposed = analyseSql(text, {
    ...options,
    columnsOf(table) {
      const known = columnsOf(table);
      return known?.isLoaded ? { ...known, complete: true } : known;
    },
  }).result;
  if (supposed?.items.length !== result.items.length) return strict;
  const items = result.items.map((item, index) => {
    const settled = supposed.items[index];
    const isSettled =
      item.kind === 'column' && isAmbiguous(item) && settled?.kind === 'column' && settled.gaps.length === 0;
    return isSettled ? { ...settled, gaps: [ASSUMPTION] } : item;
  });
  return { ...strict, result: { ...result, items } };
}

const ASSUMPTION: SqlGap = {
  status: 'assumed',
  reason: 'ambiguous-column',
  message:
    'A column is not qualified with its table. The jobs that load the other tables write no such column, so it is taken from the remaining one.',
};

function isAmbiguous({ gaps }: SqlValue): boolean {
  return gaps.some(({ reason }) => reason === 'ambiguous-column');
}
