import { groupBy } from '../model/collections';
import type { Dataset } from '../model/dataset';
import type { EventDataset } from '../model/event';
import { PRODUCER } from '../model/facets';
import type { JobLineage, VariableSummary } from '../model/job-lineage';
import { designsOf, findDataset, type Design } from '../runs/design';
import { variablesMentionedIn } from '../views/navigation/words';
import type { Progress } from '../workspace/index/job-index';
import type { Workspace } from '../workspace/workspace';
import { groupsByContext, type ContextGroup } from './context-groups';
import { datasetsOf } from './comparison';
import { findTemplates, type Hole, type Resolve, type Template, type Templates } from './holes';
import { soleValue } from './markers';
import { sidecarPlaces, type SidecarPlace } from './places';

/** What the routine needs to know of one job. Adding a key keeps the format's version; any other change raises it. */
export interface Sidecar {
  formatVersion: 1;
  producer: string;
  project: string;
  job: string;
  namespace: string;
  /** Its name under `emit --nest`. */
  path: string;
  /** The job loads context values as it runs, so its datasets are known only at its end. */
  loadsContext: boolean;
  /** Their values are blanked out of error messages. */
  secretVariables: string[];
  runFacets: object;
  /** The routine takes the first of the run's context that fits. */
  variants: Variant[];
}

export interface Variant {
  context: string;
  /** It fits if the live context has these values. */
  when: Record<string, string>;
  /** By their text in the datasets: `{{db_host:lower}}`. */
  holes: Record<string, Hole>;
  jobFacets: object;
  inputs: SidecarDataset[];
  outputs: SidecarDataset[];
}

export interface SidecarDataset {
  /** Set if its name is a path, to be tidied once it is filled in. */
  path?: 'file' | 'key';
  /** The components whose `NB_LINE` values add up to its row count. */
  writers?: string[];
  dataset: EventDataset;
}

/** Gives what is told of the progress of indexing in a context. */
export type ProgressIn = (context: string) => Progress | undefined;

export type PlacedSidecar = SidecarPlace & { sidecar: Sidecar };

export function textOf(sidecar: Sidecar): string {
  return `${JSON.stringify(sidecar, undefined, 2)}\n`;
}

/** By the job's file. The workspace passes through every context, and has to be indexed again afterwards. */
export async function buildSidecars(
  workspace: Workspace,
  jobs: JobLineage[],
  progressIn: ProgressIn,
): Promise<Map<string, PlacedSidecar>> {
  const places = sidecarPlaces(workspace.jobs().map(({ job }) => job));
  const sidecars = new Map(
    designsOf(jobs, workspace).map((design): [string, PlacedSidecar] => {
      const { file } = design.lineage.job;
      return [file, { ...(places.get(file) as SidecarPlace), sidecar: frameOf(design) }];
    }),
  );
  const groups = groupsByContext(jobs);
  const variants = new Map<ContextGroup, Map<string, Variant[]>>();
  const probed: Probed = new Map();
  const { options } = workspace;
  // Those that the workspace serves as it is come first, since the others switch it.
  for (const group of groups.toSorted((a, b) => Number(b.isIndexed) - Number(a.isIndexed))) {
    if (!group.isIndexed) await workspace.switchContext(group.context, progressIn(group.context));
    variants.set(group, await variantsIn(workspace, group, probed));
  }
  workspace.setOptions(options);
  for (const [file, { sidecar }] of sidecars) {
    sidecar.variants = groups.flatMap((group) => variants.get(group)?.get(file) ?? []);
  }
  return sidecars;
}

/** By the job's file. */
async function variantsIn(
  workspace: Workspace,
  { context, jobs }: ContextGroup,
  probed: Probed,
): Promise<Map<string, Variant[]>> {
  const resolved: Resolved[] = [];
  for (const job of jobs) {
    resolved.push(resolveIn(workspace, job, context, probed));
    // The language server answers requests meanwhile.
    await new Promise(setImmediate);
  }
  // In batches, since types and spellings are settled across jobs.
  const designsFor = (pick: (each: Resolved) => JobLineage): Design[] => designsOf(resolved.map(pick), workspace);
  const exacts = designsFor(({ exact }) => exact);
  const wides = designsFor(({ wide }) => wide.lineage);
  const hasNarrow = resolved.some(({ narrow, wide }) => narrow !== wide);
  const narrows = hasNarrow ? designsFor(({ narrow }) => narrow.lineage) : [];
  return new Map(
    resolved.map(({ exact, narrow, wide }, index) => {
      const variants = [
        variantOf(exacts[index], exact, { holes: new Map(), pinned: [wide, narrow].flatMap(variablesOf) }),
        narrow !== wide && narrow.holes.size > 0 && variantOf(narrows[index], exact, narrow),
        wide.holes.size > 0 && variantOf(wides[index], exact, wide),
      ];
      return [exact.job.file, variants.flatMap((variant) => variant || [])];
    }),
  );
}

function frameOf({ lineage, path, job, runFacets }: Design): Sidecar {
  return {
    formatVersion: 1,
    producer: PRODUCER,
    project: lineage.job.project,
    job: lineage.job.name,
    namespace: job.namespace,
    path,
    loadsContext: lineage.components.some(({ type }) => type === 'tContextLoad'),
    secretVariables: lineage.variables.filter(({ isSecret }) => isSecret).map(({ name }) => name),
    runFacets,
    variants: [],
  };
}

/** `exact` is what `emit` gives for the stored values. */
type Resolved = Templates & { exact: JobLineage };

/** Analyses with markers, by the job and all the values that it mentions. Its contexts mostly share them. */
type Probed = Map<string, JobLineage>;

function resolveIn(workspace: Workspace, job: JobLineage, context: string, probed: Probed): Resolved {
  const resolve = (values?: Map<string, string>): JobLineage =>
    workspace.resolve(job.job.file, { context, values }) ?? job;
  const exact = resolve();
  const files = new Set([job.job.file, ...job.components.flatMap(({ jobletFile }) => jobletFile ?? [])]);
  const used = variablesMentionedIn([...files].map((file) => workspace.textOf(file)).join(''));
  const mentioned = datasetsOf(exact).length > 0 ? exact.variables.filter(({ name }) => used.has(name)) : [];
  const resolveInAny: Resolve = (values) => {
    const seen = mentioned.map(({ name, effective }) => [
      name,
      values.get(name) ?? effective.map(({ value }) => value),
    ]);
    const key = JSON.stringify([job.job.file, seen.sort()]);
    if (!probed.has(key)) probed.set(key, resolve(values));
    return probed.get(key) as JobLineage;
  };
  const variables = mentioned
    .filter((variable) => mayBeHole(variable, exact))
    .map((variable) => ({ ...variable, project: job.job.project }));
  const hasDefaultSchemas = workspace.configuration(job.job.file).defaultSchemas !== undefined;
  return { exact, ...findTemplates(exact, variables, { resolve, resolveInAny, hasDefaultSchemas }) };
}

/** What the job computes, such as a date in a file's name, stays a `*` as in the design, or each run would add a dataset. */
function mayBeHole({ isSecret, type, effective }: VariableSummary, { components }: JobLineage): boolean {
  const isLoader = (name?: string): boolean =>
    components.some((each) => each.name === name && each.type === 'tContextLoad');
  const isComputed = effective.some(
    ({ layer, value, from }) => (layer === 'java' && !isLoader(from)) || (layer === 'caller' && value.includes('*')),
  );
  return !isSecret && !isComputed && /^(?:String|Directory|File|Integer|Long|Short|List Of Value|Object)$/.test(type);
}

function variablesOf({ holes, pinned }: Template): string[] {
  return [...pinned, ...[...holes.values()].map(({ variable }) => variable)];
}

/** Undefined if a pinned variable has no single stored value to compare the live one with. */
function variantOf(
  design: Design | undefined,
  exact: JobLineage,
  { holes, pinned }: Pick<Template, 'holes' | 'pinned'>,
): Variant | undefined {
  const when = exact.variables.filter(({ name }) => pinned.includes(name)).map((each) => [each.name, soleValue(each)]);
  if (!design || when.some(([, value]) => value === undefined)) return undefined;
  // Its names would be wrong once the routine has filled the holes and tidied the paths.
  const jobFacets = { ...design.job.facets, talend_lineage: undefined };
  const body = withHoles({ jobFacets, ...datasetsIn(design) }, holes);
  return { context: exact.contexts.used[0] ?? 'Default', when: Object.fromEntries(when), ...body };
}

type Sides = Pick<Variant, 'inputs' | 'outputs'>;
type Body = Sides & Pick<Variant, 'jobFacets'>;

/** The routine cannot ask whether its server is a Marquez, which a symlink can break. */
function withoutSymlinks(dataset: EventDataset): EventDataset {
  return { ...dataset, facets: { ...dataset.facets, symlinks: undefined } };
}

function datasetsIn({ lineage, inputs, outputs }: Design): Sides {
  const repeated = repeatedComponents(lineage);
  const writingOne = new Set(lineage.components.flatMap(({ name, writes }) => (writes.length === 1 ? name : [])));
  // Of several spellings, the first counts.
  const inputsOf = groupBy(lineage.inputs, ({ dataset }) => findDataset(inputs, dataset));
  const outputsOf = groupBy(lineage.outputs, ({ dataset }) => findDataset(outputs, dataset));
  return {
    inputs: inputs.map((dataset) => ({
      path: pathKind(inputsOf.get(dataset)?.[0].dataset),
      dataset: withoutSymlinks(dataset),
    })),
    outputs: outputs.map((dataset) => {
      const output = outputsOf.get(dataset)?.[0];
      const writers = output?.components ?? [];
      // In a loop, NB_LINE holds the last round's count only.
      const isCountable = writers.every((name) => writingOne.has(name) && !repeated.has(name));
      return {
        path: pathKind(output?.dataset),
        writers: isCountable ? writers : [],
        dataset: withoutSymlinks(dataset),
      };
    }),
  };
}

function repeatedComponents({ links, components }: JobLineage): Set<string> {
  const repeated = new Set(links.filter(({ kind }) => kind === 'iterate').map(({ target }) => target));
  for (const name of repeated) {
    // It gathers the rounds into one flow, whose writer opens and closes once.
    if (components.some((each) => each.name === name && /^t(?:IterateToFlow|Unite)$/.test(each.type))) continue;
    for (const { source, target } of links) if (source === name) repeated.add(target);
  }
  return repeated;
}

function pathKind(dataset: Dataset | undefined): SidecarDataset['path'] {
  if (dataset?.kind === 'file') return /^(?:s3|gs|azure)$/.test(dataset.system) ? 'key' : 'file';
  return dataset?.kind === 'endpoint' || (dataset?.kind === 'table' && dataset.name.includes('/')) ? 'file' : undefined;
}

function withHoles(body: Body, byMarker: Map<string, Hole>): Body & Pick<Variant, 'holes'> {
  const holes: Variant['holes'] = {};
  if (byMarker.size === 0) return { holes, ...body };
  const markers = new RegExp([...byMarker.keys()].join('|'), 'g');
  const nameOf = (hole: Hole): string => {
    const parts = [hole.variable, hole.group > 1 && hole.group, hole.case, hole.isNumber && 'number'];
    const name = `{{${parts.filter(Boolean).join(':')}}}`;
    holes[name] = hole;
    return name;
  };
  const text = JSON.stringify(body, (_, value: unknown) => {
    const port = typeof value === 'number' && byMarker.get(String(value));
    return port ? nameOf({ ...port, isNumber: true }) : value;
  }).replace(markers, (marker) => nameOf(byMarker.get(marker) as Hole));
  return { holes, ...(JSON.parse(text) as Body) };
}
