import type { ShownFlow } from '../components/context/flows';
import type { ComponentContext } from '../components/context/index';
import type { JobGraph, JobNode } from '../components/graph';
import { instructionsOf } from '../components/instructions';
import { distinct } from '../model/collections';
import { columnKey, type Dataset } from '../model/dataset';
import type { Gap } from '../model/gap';
import type { ComponentLineage, FlowColumn, FlowLineage, LinkSummary, Message } from '../model/job-lineage';
import { originsOf } from '../model/origins';
import { placeKey } from '../model/place';
import type { Step } from '../model/step';
import { describeDatabase } from '../naming/connection';
import { withoutReports } from '../naming/namer';
import { connectionNamespace } from '../naming/tables';
import { redact } from '../talend/secrets';
import type { Pausable } from './pausable';
import type { Walk } from './walk';

/** What the editor shows of each component, united over all rounds of its loops and all of the job's callers. */
export function* summariseComponents(walks: Walk[], gaps: Gap[]): Pausable<ComponentLineage[]> {
  const summaries = new Map([...(walks[0]?.graph.nodes.values() ?? [])].map((node) => [node.name, emptySummary(node)]));
  const firstVisits = new Map<string, ComponentContext>();
  for (const { visits, findings } of walks) {
    for (const context of visits) {
      if (!firstVisits.has(context.name)) firstVisits.set(context.name, context);
      yield addVisit(summaries.get(context.name) as ComponentLineage, context);
    }
    for (const { component, dataset } of findings.reads) addDataset(summaries.get(component)?.reads, dataset);
    for (const { component, dataset } of findings.writes) addDataset(summaries.get(component)?.writes, dataset);
  }
  for (const gap of gaps) summaries.get(gap.component)?.gaps.push(gap);
  for (const summary of summaries.values()) {
    const context = firstVisits.get(summary.name);
    summary.instructions = context ? instructionsOf(context, { isWriter: summary.writes.length > 0 }) : [];
  }
  return [...summaries.values()];
}

export function summariseLinks(graph: JobGraph | undefined): LinkSummary[] {
  return [...(graph?.nodes.values() ?? [])]
    .flatMap((node) => node.outgoing)
    .map(({ kind, source, target, link }) => ({
      kind,
      source: source.name,
      target: target.name,
      label: link.label,
      place: link.place,
    }));
}

const MAX_SHOWN_VARIANTS = 20;

function emptySummary({ name, component, scope, jobletFile }: JobNode): ComponentLineage {
  const { type, place, extent, position, settings } = component;
  const label = settings
    .value('LABEL')
    .replace(/<[^>]*>/g, ' ')
    .trim();
  const joblet = scope.prefix.slice(0, -1) || undefined;
  const shown = label && !/__\w+__/.test(label) ? redact(label) : undefined;
  const nothingYet = { reads: [], writes: [], queries: [], flows: [], instructions: [], messages: [], gaps: [] };
  return { name, type, label: shown, joblet, jobletFile, place, extent, position, ...nothingYet };
}

function addVisit(summary: ComponentLineage, context: ComponentContext): void {
  const { flows, datasets, naming, session } = context;
  summary.usesConnection ??= session.usesConnection;
  if (session.connection && !summary.connection) {
    // A fault in the settings is reported by the components that use the connection, if any does.
    const silent = withoutReports(naming);
    summary.connection = {
      namespace: connectionNamespace(silent, session.connection),
      database: describeDatabase(session.connection),
    };
  }
  for (const query of datasets.queries) {
    if (summary.queries.length < MAX_SHOWN_VARIANTS && !summary.queries.some(({ text }) => text === query.text))
      summary.queries.push(query);
  }
  for (const message of context.messages) addMessage(summary.messages, message);
  const isFirstVisit = summary.flows.length === 0;
  flows.shown.forEach((shown, index) => {
    const earlier = isFirstVisit ? undefined : summary.flows[index];
    if (earlier) addVariant(earlier, shown);
    else summary.flows.push(summariseFlow(shown));
  });
  if (isFirstVisit) addUnusedSchemas(summary.flows, context);
}

/** Only what shows a dataset's values is kept. */
function addMessage(messages: Message[], message: Message): void {
  const steps = message.steps.filter((step) => originsOf(step).origins.length > 0);
  if (steps.length === 0 && !message.attachments?.length) return;
  const earlier = messages.find(({ place }) => placeKey(place) === placeKey(message.place));
  if (earlier) earlier.steps = distinct([...earlier.steps, ...steps], (step) => step.label + outcomeOf(step));
  else messages.push({ ...message, steps });
}

function summariseFlow({ name, role, place, flow, places }: ShownFlow): FlowLineage {
  const columns = flow.fields.map(({ column, step }): FlowColumn => {
    // The columns of a tMap's input table are declared upstream, and have their place there.
    const declared = role === 'input' ? undefined : column.place;
    const own = [declared, places?.get(column.name)].filter((each) => each !== undefined);
    return { name: column.name, type: column.type, places: own, steps: [step] };
  });
  return { name, role, place, columns, influences: flow.influences };
}

function addVariant(earlier: FlowLineage, { flow }: ShownFlow): void {
  earlier.columns.forEach((column, index) => {
    const [{ steps }, step] = [column, flow.fields[index]?.step];
    if (step && steps.length < MAX_SHOWN_VARIANTS && !steps.some((each) => outcomeOf(each) === outcomeOf(step)))
      column.steps = steps.concat(step);
  });
}

function outcomeOf(step: Step): string {
  const { status, origins } = originsOf(step);
  return status + origins.map(columnKey).join();
}

/** A schema that no link uses, such as a reject's, repeats the main one, so its columns show their namesakes. */
function addUnusedSchemas(flows: FlowLineage[], { component }: ComponentContext): void {
  const [main] = flows;
  if (!main || component.data || component.schemas.length < 2) return;
  const columns = new Map(main.columns.map((column) => [column.name, column]));
  const placed = new Set(
    flows.flatMap((flow) => flow.columns.flatMap(({ places }) => places.map(({ start }) => start))),
  );
  for (const { name, place } of component.schemas.flatMap((schema) => schema.columns)) {
    const column = columns.get(name);
    if (column && !placed.has(place.start)) column.places = column.places.concat(place);
  }
}

function addDataset(datasets: Dataset[] | undefined, dataset: Dataset): void {
  if (!datasets?.some(({ key }) => key === dataset.key)) datasets?.push(dataset);
}
