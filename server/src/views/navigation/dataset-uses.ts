import { distinct, oncePerObject } from '../../model/collections';
import { columnKey, type Dataset, type DatasetColumn } from '../../model/dataset';
import { upstreamSteps } from '../../model/explanation';
import {
  withViews,
  type ComponentLineage,
  type InputDataset,
  type JobLineage,
  type OutputDataset,
} from '../../model/job-lineage';
import { fullName } from '../../model/names';
import type { Place } from '../../model/place';
import type { Step } from '../../model/step';
import type { Workspace } from '../../workspace/workspace';
import { stepsBehindOutputs } from './steps';

/** A dataset with the jobs that use it. It has no edges, so it costs far less to build than the graph. */
export interface UsedDataset {
  dataset: Dataset;
  writers: DatasetUse<OutputDataset>[];
  readers: DatasetUse<InputDataset>[];
}

export interface DatasetUse<Used = InputDataset | OutputDataset> {
  lineage: JobLineage;
  used: Used;
}

/** Where a component reads or writes a dataset, or one column of it. */
export interface Access {
  lineage: JobLineage;
  role: 'writes' | 'reads';
  component: string;
  place: Place;
  /** It names no columns, or takes whichever there are at run time. */
  isWholesale: boolean;
}

export const datasetsUsedBy = oncePerObject(collectUses);

/** The datasets of the jobs that are indexed, by key. */
export function datasetsOf(workspace: Workspace): Map<string, UsedDataset> {
  return datasetsUsedBy(workspace.jobs());
}

/** The same by their full names, which is how answers and the client name them. */
export function datasetsByName(workspace: Workspace): Map<string, UsedDataset> {
  return new Map([...datasetsOf(workspace).values()].map((each) => [fullName(each.dataset), each]));
}

/** Every column that any job names: first those that are written, in their order. */
export function columnsOf({ dataset, writers, readers }: UsedDataset): DatasetColumn[] {
  const all = [...writers, ...readers].flatMap(({ used }): DatasetColumn[] => used.columns);
  return distinct(all, ({ name }) => columnKey({ dataset, column: name }));
}

/** Writers first. It is lazy, since most callers want only the first. */
export function* accessesOf({ writers, readers }: UsedDataset, column?: string): Generator<Access> {
  for (const use of [...writers, ...readers]) yield* accessesIn(use, column);
}

/** The best place to show for a dataset or a column: where it is written, else where it is read. */
export function mainPlace(entry: UsedDataset, column?: string): Place | undefined {
  let wholesale: Place | undefined;
  for (const { place, isWholesale } of accessesOf(entry, column)) {
    if (!isWholesale) return place;
    wholesale ??= place;
  }
  return wholesale;
}

export function accessesIn({ lineage, used }: DatasetUse, column?: string): Access[] {
  const role = 'rows' in used ? 'writes' : 'reads';
  const components = lineage.components.filter(({ name }) => used.components.includes(name));
  const atComponents = (isWholesale: boolean): Access[] =>
    components.map(({ name, place }) => ({ lineage, role, component: name, place, isWholesale }));
  if (column === undefined) return atComponents(false);

  const key = columnKey({ dataset: used.dataset, column });
  const isWanted = ({ name }: DatasetColumn): boolean => columnKey({ dataset: used.dataset, column: name }) === key;
  if (!used.columns.some(isWanted)) {
    const isOpen = used.columns.length === 0 || used.columns.some(({ name }) => name === '*');
    return isOpen ? atComponents(true) : [];
  }
  const steps =
    'rows' in used
      ? used.columns.filter(isWanted).flatMap((written) => written.steps)
      : readingSteps(lineage, components).filter(({ source }) => source && columnKey(source) === key);
  if (steps.length === 0) return atComponents(false);
  return distinct(steps, ({ component }) => component).map(({ component, place }) => {
    return { lineage, role, component, place, isWholesale: false };
  });
}

/** A column that a query only filters on is behind no column of its flow, but behind one of its influences. */
function readingSteps(lineage: JobLineage, readers: ComponentLineage[]): Step[] {
  const shown = readers
    .flatMap(({ flows }) => flows)
    .flatMap((flow) => [...flow.columns.flatMap(({ steps }) => steps), ...flow.influences.map(({ step }) => step)]);
  return [...upstreamSteps(shown), ...stepsBehindOutputs(lineage)].filter(({ job }) => job === lineage.job.name);
}

function collectUses(own: JobLineage[]): Map<string, UsedDataset> {
  const jobs = withViews(own);
  const datasets = new Map<string, UsedDataset>();
  const entryOf = (dataset: Dataset): UsedDataset => {
    let entry = datasets.get(dataset.key);
    if (!entry) datasets.set(dataset.key, (entry = { dataset, writers: [], readers: [] }));
    return entry;
  };
  // As in the graph, a writer's spelling of a name wins.
  for (const lineage of jobs) for (const used of lineage.outputs) entryOf(used.dataset).writers.push({ lineage, used });
  for (const lineage of jobs) for (const used of lineage.inputs) entryOf(used.dataset).readers.push({ lineage, used });
  return datasets;
}
