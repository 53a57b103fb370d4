/** What one component does with a dataset, or with one column of it. */
import { columnKey, type Dataset, type Lifecycle } from '../../model/dataset';
import { upstreamSteps } from '../../model/explanation';
import { DYNAMIC_COLUMN } from '../../model/graph';
import type { ComponentLineage, FlowColumn, JobLineage } from '../../model/job-lineage';
import { shortName } from '../../model/names';
import type { Place } from '../../model/place';
import type { Step } from '../../model/step';
import { tokensOf } from '../../model/tokens';
import type { UsageKind } from '../../model/usages';

export interface Subject {
  dataset: Dataset;
  column?: string;
}

export interface PlacedUse {
  kind: UsageKind;
  place: Place;
}

const LIFECYCLES: Record<Lifecycle, UsageKind> = {
  CREATE: 'created',
  OVERWRITE: 'emptied',
  TRUNCATE: 'emptied',
  ALTER: 'altered',
  DROP: 'dropped',
};

export function usesIn(
  lineage: JobLineage,
  component: ComponentLineage,
  { dataset, column }: Subject,
  isDropped: (column: FlowColumn) => boolean,
): PlacedUse[] {
  const own = [...component.writes, ...component.reads].find(({ key }) => key === dataset.key);
  const place = component.queries[0]?.place ?? own?.spelling?.place ?? component.place;
  const at = (kind: UsageKind): PlacedUse[] => [
    { kind, place: place.file === component.place.file ? place : component.place },
  ];
  if (!own) {
    const isDoubtful = component.gaps.some(({ status }) => status === 'unknown');
    return isDoubtful && mentions(component, shortName(dataset), column) ? at('mentioned') : [];
  }
  if (column === undefined) return usesOfDataset(lineage, component, dataset).flatMap(at);
  const named = usesOfColumn(lineage, component, { dataset, column }, isDropped);
  if (named.length > 0) return named;
  if (mentions(component, column)) return at('mentioned');
  const inStar = usesOfColumn(lineage, component, { dataset, column: DYNAMIC_COLUMN }, isDropped).length > 0;
  const isCopied = dataset.kind === 'file' && component.flows.every(({ columns }) => columns.length === 0);
  return inStar || isCopied ? at('with all columns') : [];
}

function usesOfDataset({ outputs }: JobLineage, component: ComponentLineage, { key, kind }: Dataset): UsageKind[] {
  const output = outputs.find((each) => each.dataset.key === key && each.components.includes(component.name));
  const reading: UsageKind[] = component.reads.some((each) => each.key === key) ? ['selected'] : [];
  if (!output) return reading;
  const fills = output.columns.some(({ steps }) => steps.some((step) => step.component === component.name));
  if (fills || kind !== 'table') return ['written', ...reading];
  const deletes = component.instructions.some(({ value }) => value === 'DELETE') || mentions(component, 'delete');
  return deletes ? ['rows deleted'] : [output.lifecycle ? LIFECYCLES[output.lifecycle] : 'written', ...reading];
}

function usesOfColumn(
  { outputs }: JobLineage,
  { name, flows, instructions, writes, place }: ComponentLineage,
  subject: Required<Subject>,
  isDropped: (column: FlowColumn) => boolean,
): PlacedUse[] {
  const { dataset } = subject;
  const wanted = columnKey(subject);
  const isWanted = (column: string): boolean => columnKey({ dataset, column }) === wanted;
  const isOwn = (step: Step): boolean => step.component === name;
  /** Where this component reads the column for these steps. */
  const readFor = (steps: Step[]): Step | undefined =>
    upstreamSteps(steps).find((step) => isOwn(step) && step.source && columnKey(step.source) === wanted);
  const use = (kind: UsageKind, step: Step | undefined): PlacedUse[] => (step ? [{ kind, place: step.place }] : []);

  const written = outputs.flatMap((output) => (output.dataset.key === dataset.key ? output.columns : []));
  const keys = writes.some(({ key }) => key === dataset.key)
    ? instructions.flatMap(({ branches = [] }) => branches.flatMap((branch) => branch.keys))
    : [];
  const sent = flows
    .flatMap(({ role, columns }) => (role === 'output' ? columns : []))
    .filter(({ steps }) => readFor(steps));
  const loaded = outputs.flatMap(({ columns }) => columns.flatMap(({ steps }) => steps.filter(isOwn)));
  const clauses = [...flows, ...outputs].flatMap(({ influences }) => influences.filter(({ step }) => isOwn(step)));
  const isKey = keys.some((key) => key.toLowerCase() === subject.column.toLowerCase());
  return [
    ...written.flatMap((column) => (isWanted(column.name) ? use('written', column.steps.find(isOwn)) : [])),
    ...(isKey ? [{ kind: 'key' as const, place }] : []),
    ...use('selected', readFor(loaded)),
    ...use(sent.every(isDropped) ? 'selected and dropped' : 'selected', readFor(sent.flatMap(({ steps }) => steps))),
    ...clauses.flatMap(({ kind, step }) => use(kind, readFor([step]))),
  ];
}

/** Whether one of its statements holds all of these words, outside comments and literals. */
function mentions({ queries }: ComponentLineage, ...words: (string | undefined)[]): boolean {
  return queries.some(({ text }) => {
    const lower = text.toLowerCase();
    const wanted = words.flatMap((word) => word?.toLowerCase() ?? []);
    if (!wanted.every((word) => lower.includes(word))) return false;
    const names = tokensOf(lower, 'sql').flatMap((token) =>
      token.startsWith("'") ? [] : token.replaceAll('"', '').split(/\s*\.\s*/),
    );
    return wanted.every((word) => names.includes(word));
  });
}
