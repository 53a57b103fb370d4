import type { JobGraph, Node } from '../components/graph';
import type { ShownFlow, Site } from '../components/site';
import { compact } from '../model/collections';
import { columnKey, type Dataset } from '../model/dataset';
import type { Gap } from '../model/gap';
import type { ComponentLineage, FlowColumn, FlowLineage, LinkSummary } from '../model/job-lineage';
import { originsOf } from '../model/origins';
import type { Step } from '../model/step';
import { describeDatabase } from '../naming/connection';
import { withoutReports } from '../naming/namer';
import { connectionNamespace } from '../naming/tables';
import { redact } from '../talend/secrets';
import type { Pausable } from './pausable';
import type { Walk } from './walk';

/**
 * What the editor shows of each component. One that ran several times, in a loop or for several callers, gets the
 * union.
 */
export function* summariseComponents(walks: Walk[], gaps: Gap[]): Pausable<ComponentLineage[]> {
  const summaries = new Map([...(walks[0]?.graph.nodes.values() ?? [])].map((node) => [node.name, emptySummary(node)]));
  for (const { visits, findings } of walks) {
    for (const site of visits) yield addVisit(summaries.get(site.name) as ComponentLineage, site);
    for (const { component, dataset } of findings.reads) addDataset(summaries.get(component)?.reads, dataset);
    for (const { component, dataset } of findings.writes) addDataset(summaries.get(component)?.writes, dataset);
  }
  for (const gap of gaps) summaries.get(gap.component)?.gaps.push(gap);
  for (const summary of summaries.values()) {
    const { reads, writes, queries, flows } = summary;
    Object.assign(summary, {
      reads: compact(reads),
      writes: compact(writes),
      queries: compact(queries),
      flows: compact(flows),
    });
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

function emptySummary({ name, component, scope, jobletFile }: Node): ComponentLineage {
  const { type, place, extent, position, settings } = component;
  const label = settings
    .value('LABEL')
    .replace(/<[^>]*>/g, ' ')
    .trim();
  const joblet = scope.prefix.slice(0, -1) || undefined;
  const shown = label && !/__\w+__/.test(label) ? redact(label) : undefined;
  return {
    name,
    type,
    label: shown,
    joblet,
    jobletFile,
    place,
    extent,
    position,
    reads: [],
    writes: [],
    queries: [],
    flows: [],
    gaps: [],
  };
}

function addVisit(summary: ComponentLineage, site: Site): void {
  summary.usesConnection ??= site.usesConnection;
  if (site.connection && !summary.connection) {
    // A fault in the settings is reported by the components that use the connection, if any does.
    const silent = withoutReports(site);
    summary.connection = {
      namespace: connectionNamespace(silent, site.connection),
      database: describeDatabase(site.connection),
    };
  }
  for (const query of site.queries) {
    if (summary.queries.length < MAX_SHOWN_VARIANTS && !summary.queries.some(({ text }) => text === query.text))
      summary.queries.push(query);
  }
  const isFirstVisit = summary.flows.length === 0;
  site.shown.forEach((shown, index) => {
    const earlier = isFirstVisit ? undefined : summary.flows[index];
    if (earlier) addVariant(earlier, shown);
    else summary.flows.push(summariseFlow(shown));
  });
  if (isFirstVisit) addUnusedSchemas(summary.flows, site);
}

function summariseFlow({ name, role, place, flow, places }: ShownFlow): FlowLineage {
  const columns = flow.fields.map(({ column, step }): FlowColumn => {
    // The columns of a tMap's input table are declared upstream, and have their place there.
    const own = [role === 'input' ? undefined : column.place, places?.get(column.name)];
    return {
      name: column.name,
      type: column.type,
      places: compact(own.filter((each) => each !== undefined)),
      steps: [step],
    };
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

/**
 * A schema that no link uses, such as a reject's, repeats the main one. A hover on its columns shows their namesakes.
 */
function addUnusedSchemas(flows: FlowLineage[], site: Site): void {
  const [main] = flows;
  if (!main || site.component.data || site.component.schemas.length < 2) return;
  const columns = new Map(main.columns.map((column) => [column.name, column]));
  const placed = new Set(
    flows.flatMap((flow) => flow.columns.flatMap(({ places }) => places.map(({ start }) => start))),
  );
  for (const { name, place } of site.component.schemas.flatMap((schema) => schema.columns)) {
    const column = columns.get(name);
    if (column && !placed.has(place.start)) column.places = column.places.concat(place);
  }
}

function addDataset(datasets: Dataset[] | undefined, dataset: Dataset): void {
  if (!datasets?.some(({ key }) => key === dataset.key)) datasets?.push(dataset);
}
