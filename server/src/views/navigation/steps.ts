import { oncePerObject } from '../../model/collections';
import { columnKey, type ColumnRef } from '../../model/dataset';
import { upstreamSteps } from '../../model/explanation';
import type { JobLineage, OutputColumn, OutputDataset } from '../../model/job-lineage';
import { originsOf, type ColumnOrigins } from '../../model/origins';
import type { Place } from '../../model/place';
import type { Step } from '../../model/step';

/** The trace of a column that has a step for each way in which its job is called. */
export function originsOfAll(steps: Step[]): ColumnOrigins {
  const [first] = steps;
  if (!first) return { status: 'unknown', origins: [], gaps: [] };
  if (steps.length === 1) return originsOf(first);
  return originsOf({ ...first, source: undefined, gaps: [], uses: steps.map((step) => ({ step, kind: 'identity' })) });
}

/** Finds where each source column is read, among steps that `upstreamSteps` gave. */
export function sourcePlaces(steps: Step[]): (source: ColumnRef) => Place | undefined {
  const places = new Map<string, Place>();
  for (const { source, place } of steps.toReversed()) if (source) places.set(columnKey(source), place);
  return (source) => places.get(columnKey(source));
}

export interface Destination {
  output: OutputDataset;
  /** The columns that the value arrives in, or only helps to choose. */
  columns: { column: OutputColumn; isCondition: boolean }[];
  decidesRows: boolean;
}

/** Where the values of some steps end up among the job's outputs. */
export function destinations(lineage: JobLineage, steps: Step[]): Destination[] {
  const reached = new Set(steps);
  const carryingValue = new Set(steps);
  for (const step of stepsBehindOutputs(lineage)) {
    for (const use of step.uses) {
      if (reached.has(use.step)) reached.add(step);
      if (carryingValue.has(use.step) && use.kind !== 'conditional') carryingValue.add(step);
    }
  }
  return lineage.outputs
    .map((output) => ({
      output,
      columns: output.columns
        .filter((column) => column.steps.some((step) => reached.has(step)))
        .map((column) => ({ column, isCondition: !column.steps.some((step) => carryingValue.has(step)) })),
      decidesRows: output.influences.some(({ step }) => reached.has(step)),
    }))
    .filter(({ columns, decidesRows }) => columns.length > 0 || decidesRows);
}

export const stepsBehindOutputs = oncePerObject((lineage: JobLineage): Step[] => {
  const ends = lineage.outputs.flatMap((output) => [
    ...output.columns.flatMap((column) => column.steps),
    ...output.influences.map(({ step }) => step),
  ]);
  return upstreamSteps(ends);
});
