import type { Dataset } from '../model/dataset';
import type { JobLineage } from '../model/job-lineage';
import type { ColumnOrigins } from '../model/origins';
import { count } from '../model/text';

/** A constant counts as traced: its lineage is known in full. */
export function coverage(columns: Pick<ColumnOrigins, 'gaps'>[]): string {
  const traced = columns.filter((column) => column.gaps.length === 0).length;
  return `${traced} of ${count(columns.length, 'column')} traced`;
}

export function jobCoverage(lineage: JobLineage): string {
  return coverage(lineage.outputs.flatMap((output) => output.columns));
}

/** A table without its database and schema, or a file without its folder. */
export function shortName({ kind, name }: Dataset): string {
  return name.split(kind === 'table' ? '.' : '/').at(-1) || name;
}

export function shortColumn(dataset: Dataset, column: string): string {
  return `${shortName(dataset)}${dataset.kind === 'table' ? '.' : ' › '}${column}`;
}

/** Local files all have the namespace `file`, which tells a reader nothing. */
export function withNamespace(name: string, namespace: string): string {
  return namespace === 'file' ? name : `${name} (${namespace})`;
}
