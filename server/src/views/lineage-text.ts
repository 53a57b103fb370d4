import type { ColumnRef } from '../model/dataset';
import type { JobLineage, OutputColumn, OutputDataset } from '../model/job-lineage';
import type { Origin } from '../model/origins';
import { describeContext } from '../model/wording';
import { describeGaps } from '../openlineage/gaps';

const ROWS = '(rows)';

/** A job's lineage for people: its datasets, and under each output a line for each column edge. */
export function lineageLines(lineage: JobLineage): string[] {
  const { job, contexts, calls, inputs, outputs } = lineage;
  const context = contexts.used.length > 0 ? `, context ${describeContext(lineage)}` : '';
  return [
    `${job.name} (${job.namespace}${context})`,
    ...new Set(calls.map((call) => `  calls   ${call.child.name}`)),
    ...inputs.map(({ dataset }) => `  reads   ${dataset.namespace} ${dataset.name}`),
    ...outputs.flatMap(outputLines),
    '',
  ];
}

function outputLines({ dataset, columns, rows }: OutputDataset): string[] {
  const width = columns.reduce((widest, column) => Math.max(widest, column.name.length), ROWS.length);
  const line = (target: string, text: string): string => `    ${target.padEnd(width)} ${text}`;
  return [
    `  writes  ${dataset.namespace} ${dataset.name}`,
    ...columns.flatMap((column) => describeColumn(column).map((text) => line(column.name, text))),
    ...rows.map((row) => line(ROWS, describeEdge(row, row.kinds))),
  ];
}

function describeColumn({ status, origins, gaps }: OutputColumn): string[] {
  if (status === 'constant') return ['   constant'];
  const doubt = status === 'assumed' ? ['assumed'] : status === 'unknown' ? ['partly unknown'] : [];
  const edges = origins.map((origin) => describeEdge(origin, [...kindsOf(origin), ...doubt]));
  return gaps.length > 0 ? [...edges, `?  ${describeGaps(gaps)}`] : edges;
}

function describeEdge({ dataset, column }: ColumnRef, notes: string[]): string {
  return `<- ${dataset.name}:${column} (${notes.join(', ')})`;
}

function kindsOf({ kind, conditional, masking }: Origin): string[] {
  return [kind, conditional && 'conditional', masking && 'masked'].filter((word) => typeof word === 'string');
}
