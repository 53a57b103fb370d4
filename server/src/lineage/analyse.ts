import { cloneOrderOf } from '../components/clone-order';
import type { AnalysisHost } from '../components/host';
import { invocationKey, type ChildCall, type Invocation } from '../components/invocation';
import { either } from '../java/choose';
import type { Value } from '../java/value';
import { distinct } from '../model/collections';
import type { Gap } from '../model/gap';
import type { JobIdentity, JobLineage } from '../model/job-lineage';
import { placeKey } from '../model/place';
import { mergeProblems, type Problem } from '../model/problem';
import { findContext, type JobItem } from '../talend/item';
import { blankSecrets } from './blanking';
import { summariseComponents, summariseLinks } from './component-summary';
import { summariseDatasets } from './dataset-summary';
import { applyDefinitions, reportMissingDefinitions, summariseObjects } from './definitions';
import { JobWalker } from './job-walker';
import { addLayouts } from './layouts';
import type { Pausable } from './pausable';
import { summariseVariables } from './variable-summary';
import { walkViews } from './views';
import type { Walk } from './walk';

/** If a job is called in more ways than this, the rest are merged into one, with holes where their values differ. */
const MAX_INVOCATIONS = 1000;

export interface AnalysedJob {
  lineage: JobLineage;
  /** Its calls, with the values that its children are analysed with. They are plain data, but not redacted. */
  childCalls: ChildCall[];
}

/** A job's lineage, united over the ways that it is called; on its own values if nothing calls it. Never throws. */
export function* analyseJob(
  job: JobIdentity,
  item: JobItem,
  invocations: Invocation[],
  host: AnalysisHost,
): Pausable<AnalysedJob> {
  try {
    const resolver = new JobWalker(job, item, host);
    const calls = invocations.length > 0 ? distinctInvocations(resolver, invocations) : [undefined];
    const walks: Walk[] = [];
    for (const invocation of calls) walks.push(yield* resolver.resolve(invocation));
    const fallbacks = calls.flatMap((invocation) => contextFallback(item, resolver, invocation));
    walks.forEach(applyDefinitions);
    const analysed = yield* summarise(job, item, host, walks, fallbacks, []);
    for (const { walk, place } of yield* walkViews(walks)) {
      applyDefinitions(walk);
      const { lineage } = yield* summarise(walk.job, item, host, [walk], [], []);
      (analysed.lineage.views ??= []).push({
        ...lineage,
        place,
        variables: [],
        problems: [],
        contexts: { available: [], used: [] },
      });
      analysed.lineage.problems.push(
        ...lineage.problems.filter(({ code }) => /^undefined-column$|-definitions?$/.test(code)),
      );
    }
    return analysed;
  } catch (error) {
    const cause =
      error instanceof RangeError
        ? 'it is nested too deeply'
        : `of an internal ${error instanceof Error ? error.name : 'error'}`;
    const message = `The job could not be analysed, because ${cause}.`;
    const gap: Gap = { status: 'unknown', reason: 'internal-error', message, component: job.name, place: item.place };
    return yield* summarise(job, item, host, [], [{ code: 'unreadable-file', message, place: item.place }], [gap]);
  }
}

function* summarise(
  job: JobIdentity,
  item: JobItem,
  host: AnalysisHost,
  walks: Walk[],
  problems: Problem[],
  ownGaps: Gap[],
): Pausable<AnalysedJob> {
  const findings = walks.map((walk) => walk.findings);
  const gaps = distinct(
    [...ownGaps, ...findings.flatMap((each) => each.gaps)],
    (gap) => `${gap.component} ${gap.message}`,
  );
  const datasets = summariseDatasets(findings);
  addLayouts(
    datasets,
    walks.flatMap((walk) => walk.fileAccesses),
  );
  const calls = distinct(
    findings.flatMap((each) => each.calls),
    (call) => `${call.child.file} ${call.component} ${invocationKey(call.invocation)}`,
  );
  // A context that could not be loaded matters only if the job names a dataset or calls a child.
  const hasUseForValues = calls.length + datasets.inputs.length + datasets.outputs.length > 0;
  const found = findings
    .flatMap((each) => each.problems)
    .filter(({ code }) => hasUseForValues || code !== 'context-not-loaded');
  const components = yield* summariseComponents(walks, gaps);
  const columnSets = [...components.flatMap(({ flows }) => flows), ...datasets.outputs];
  const lastSteps = columnSets.flatMap(({ columns, influences }) => [
    ...columns.flatMap(({ steps }) => steps),
    ...influences.map(({ step }) => step),
  ]);
  lastSteps.push(...components.flatMap(({ messages }) => messages.flatMap(({ steps }) => steps)));
  const objects = summariseObjects(walks);
  const variables = summariseVariables(item, walks, host.secrets());
  const inServers = new Set(
    [...datasets.inputs, ...datasets.outputs].flatMap(({ dataset }) => dataset.spelling?.variables ?? []),
  );
  const lineage: JobLineage = {
    cloneOrder: cloneOrderOf(lastSteps),
    job,
    place: item.place,
    contexts: {
      available: item.contexts.map(({ name }) => name),
      used: [...new Set(walks.map((walk) => walk.variables.context.name))],
    },
    ...datasets,
    objects,
    components,
    links: summariseLinks(walks[0]?.graph),
    variables,
    serverVariables: variables.filter(({ name }) => inServers.has(name)),
    jobletFiles: [...new Set(components.flatMap(({ jobletFile }) => jobletFile ?? []))],
    calls: calls.map(({ invocation, ...call }) => ({ ...call, context: invocation.context })),
    gaps,
    problems: mergeProblems([...problems, ...found, ...reportMissingDefinitions(walks, objects)]),
    usedOverrides: distinct(
      findings.flatMap((each) => [...each.usedOverrides]),
      placeKey,
    ),
  };
  const passedDown = calls.flatMap(({ invocation }) => [...invocation.values.values()].flatMap(({ uses }) => uses));
  blankSecrets(lineage, item, [...lastSteps, ...passedDown.map(({ step }) => step)], host.secrets());
  return { lineage, childCalls: calls };
}

function distinctInvocations(resolver: JobWalker, invocations: Invocation[]): Invocation[] {
  const all = distinct(invocations, (invocation) => {
    const { name, variables } = resolver.contextFor(invocation);
    const taken = variables.filter(({ isSecret }) => !isSecret).map((variable) => variable.name);
    return invocationKey({ ...invocation, context: name }, taken);
  });
  const rest = all.splice(MAX_INVOCATIONS);
  return rest.length > 0 ? [...all, rest.reduce(mergeInvocations)] : all;
}

function mergeInvocations(a: Invocation, b: Invocation): Invocation {
  const values = new Map<string, Value>(b.values);
  for (const [name, value] of a.values) values.set(name, either(value, b.values.get(name) ?? value));
  return { ...a, values, literalRows: [...a.literalRows, ...b.literalRows] };
}

function contextFallback(item: JobItem, resolver: JobWalker, invocation: Invocation | undefined): Problem[] {
  const wanted = resolver.wantedContext(invocation);
  const { name, variables } = resolver.contextFor(invocation);
  if (findContext(item.contexts, wanted) || wanted === item.defaultContext || variables.length === 0) return [];
  const asker = invocation ? `, which ${invocation.caller.name} asks for` : '';
  const message = `The job has no context ${wanted}${asker}, so its context ${name} is used. Add the context if its values should differ.`;
  return [{ code: 'context-not-found', message, place: item.place }];
}
