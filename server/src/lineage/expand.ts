import { carriesRows, type JobLink, type JobGraph, type JobNode, type Scope } from '../components/graph';
import type { AnalysisHost } from '../components/host';
import { builtInHandler } from '../components/registry';
import type { Component, Context, JobItem, Link } from '../talend/item';

const MAX_JOBLET_DEPTH = 20;
const MAX_NODES = 20_000;

export interface ExpandedJob extends JobGraph {
  scope: Scope;
  /** The contexts of its joblets, whose variables the job inherits. */
  jobletContexts: { contexts: Context[]; defaultContext: string }[];
}

/** Drops what is deactivated, and puts each joblet's components in the place of its use. */
export function expandJob(item: JobItem, host: AnalysisHost): ExpandedJob {
  const job: ExpandedJob = { nodes: new Map(), scope: { prefix: '', rows: new Map() }, jobletContexts: [] };
  addItem(job, item, job.scope, host, [item.file]);
  return job;
}

function addItem(job: ExpandedJob, item: JobItem, scope: Scope, host: AnalysisHost, open: string[]): JobNode[] {
  const own = new Map<string, JobNode>();
  const insides = new Map<JobNode, JobNode[]>();
  for (const component of item.components) {
    const isOff = component.settings.value('ACTIVATE') === 'false';
    if (isOff && !component.settings.isOn('DUMMY')) continue;
    const role = isOff ? 'bypassed' : component.port && 'port';
    const node: JobNode = { name: scope.prefix + component.name, component, scope, incoming: [], outgoing: [], role };
    own.set(component.name, node);
    job.nodes.set(node.name, node);
    const joblet = role ? undefined : jobletOf(component, host);
    if (!joblet) continue;
    node.refusal = refusalOf(joblet, job, open);
    if (node.refusal) continue;
    node.role = 'joblet';
    node.jobletFile = joblet.file;
    job.jobletContexts.push(joblet);
    const inner: Scope = { prefix: `${node.name}_`, parent: scope, rows: new Map() };
    insides.set(node, addItem(job, joblet, inner, host, [...open, joblet.file]));
  }
  for (const link of item.links) {
    const [source, target] = [own.get(link.source), own.get(link.target)];
    if (!link.isActive || !source || !target) continue;
    const from = outputPort(insides.get(source), link) ?? source;
    const edge = connect(link, from, inputPort(insides.get(target), target, link) ?? target);
    if (carriesRows(edge)) scope.rows.set(link.label, edge);
  }
  for (const [use, inside] of insides) startInside(use, inside);
  return [...own.values()];
}

function refusalOf(joblet: JobItem, job: ExpandedJob, open: string[]): string | undefined {
  if (open.includes(joblet.file)) return 'uses itself';
  if (open.length > MAX_JOBLET_DEPTH) return `lies deeper than the limit of ${MAX_JOBLET_DEPTH} joblets`;
  return job.nodes.size > MAX_NODES ? 'takes the job past the limit of 20,000 components' : undefined;
}

function jobletOf({ type, settings }: Component, host: AnalysisHost): JobItem | undefined {
  const mayBeJoblet = settings.value('FAMILY') === 'Joblets' || !builtInHandler(type);
  return mayBeJoblet ? host.joblet(type, settings.value('PROCESS_TYPE_VERSION') || 'Latest') : undefined;
}

function outputPort(inside: JobNode[] | undefined, link: Link): JobNode | undefined {
  const isRows = carriesRows(link);
  const ports = inside?.filter(({ component }) => component.port === (isRows ? 'output' : 'trigger-output')) ?? [];
  return ports.find(({ component }) => component.name === link.connector) ?? (isRows ? ports[0] : undefined);
}

function inputPort(inside: JobNode[] | undefined, use: JobNode, link: Link): JobNode | undefined {
  const ports = inside?.filter(({ component }) => component.port === 'input' && carriesRows(link)) ?? [];
  const named = ports.find(
    ({ component }) => use.component.settings.value(`${component.name}:CONNECTION`) === link.label,
  );
  return named ?? ports.find(({ incoming }) => incoming.length === 0);
}

/** Links a triggered joblet to the subjobs inside it, so that they run before the triggers that leave the joblet. */
function startInside(use: JobNode, inside: JobNode[]): void {
  const starts = inside.filter(
    ({ incoming, component }) =>
      incoming.length === 0 && component.port !== 'input' && !/^t(?:Pre|Post)job$|Catcher$/.test(component.type),
  );
  const isInFlow = inside.some(({ component, incoming }) => component.port === 'input' && incoming.length > 0);
  if (isInFlow || use.incoming.length === 0) return;
  const { settings, place } = use.component;
  const link: Link = {
    kind: 'ok',
    source: use.name,
    target: '',
    label: '',
    connector: '',
    schemaName: '',
    order: -1,
    isActive: true,
    settings,
    place,
  };
  for (const start of starts) connect(link, use, start);
}

function connect(link: Link, source: JobNode, target: JobNode): JobLink {
  // Rows enter a joblet's port as a main flow. The link inside the joblet says whether they are a lookup.
  const kind = link.kind === 'lookup' && target.role === 'port' ? 'main' : link.kind;
  const edge: JobLink = { link, kind, source, target };
  source.outgoing.push(edge);
  target.incoming.push(edge);
  return edge;
}
