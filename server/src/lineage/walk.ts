import { ContextVariables } from '../components/context-variables';
import type { DatasetWrite } from '../components/context/datasets';
import { ComponentContext } from '../components/context/index';
import { loadImplicitContext } from '../components/control/context-load';
import { Flow } from '../components/flow';
import type { JobLink, JobNode } from '../components/graph';
import type { AnalysisHost } from '../components/host';
import type { Invocation } from '../components/invocation';
import type { Findings, JobWalk, WalkMemory } from '../components/job-walk';
import { followComponent } from '../components/registry';
import { isReloadedLookup } from '../components/rows/mapper';
import { passOnWithGaps } from '../components/unknown';
import { either } from '../java/choose';
import { isColumnKey, keys, VariableStore } from '../java/environment';
import { truthOf, type Value } from '../java/value';
import type { JobIdentity } from '../model/job-lineage';
import type { Place } from '../model/place';
import type { Influence } from '../model/step';
import type { Connection } from '../naming/connection';
import type { Context, JobItem } from '../talend/item';
import { Settings } from '../talend/settings';
import type { ExpandedJob } from './expand';
import { layoutsOf, type FileAccess } from './layouts';
import type { Pausable } from './pausable';
import { findSubjobs, joinsSubjob, type Subjob } from './subjobs';

interface WalkInput extends Pick<
  Walk,
  'job' | 'item' | 'host' | 'graph' | 'rowsFromChild' | 'literalRows' | 'fileLayouts'
> {
  context: Context;
  invocation?: Invocation;
}

/** An iteration over a literal list is followed for each value, but past these limits only once, with holes. */
const MAX_ROUNDS = 500;
const MAX_VISITS = 20_000;

/** Follows a job in the order in which it would run, so that each setting sees the variables of its moment. */
export class Walk implements JobWalk {
  readonly job: JobIdentity;
  readonly item: JobItem;
  readonly host: AnalysisHost;
  readonly graph: ExpandedJob;
  readonly variables: ContextVariables;
  readonly rowsFromChild: JobWalk['rowsFromChild'];
  readonly literalRows: JobWalk['literalRows'];
  readonly fileLayouts: JobWalk['fileLayouts'];
  store = new VariableStore();
  iterationInfluences: Influence[] = [];
  isIterating = false;
  readonly memory: WalkMemory = {
    bufferedRows: new Map(),
    globals: new Map(),
    readTooEarly: new Set(),
    assignedInFlow: new Set(),
  };
  readonly sharedConnections: Map<string, Connection>;
  readonly temporaryTables = new Map<string, DatasetWrite[]>();
  readonly findings: Findings = {
    reads: [],
    writes: [],
    dependencies: new Set(),
    unreadWrites: new Map(),
    calls: [],
    gaps: [],
    problems: [],
    usedOverrides: new Set(),
    declaredColumns: new Map(),
    loadedTables: new Set(),
  };
  /** One entry for each time that a component was followed. */
  readonly visits: ComponentContext[] = [];
  readonly fileAccesses: FileAccess[] = [];
  readonly scopedNames = new Map<string, string[]>();

  private readonly subjobs: Map<JobNode, Subjob>;
  private readonly latest = new Map<JobNode, ComponentContext>();
  private readonly followed = new Set<JobNode>();
  private started = new Set<Subjob>();

  constructor(
    private readonly input: WalkInput,
    readonly firstPass?: WalkMemory,
  ) {
    ({ job: this.job, item: this.item, host: this.host, graph: this.graph, rowsFromChild: this.rowsFromChild } = input);
    ({ literalRows: this.literalRows, fileLayouts: this.fileLayouts } = input);
    this.variables = new ContextVariables(input.context, input.host);
    this.variables.initialise(this.store, input.job, input.invocation);
    this.sharedConnections = new Map(input.invocation?.connections);
    this.subjobs = findSubjobs(input.graph.nodes.values());
  }

  *run(): Pausable<this> {
    loadImplicitContext(new ComponentContext(this, this.jobAsNode()));
    const all = new Set(this.subjobs.values());
    // Subjobs that only trigger each other never run, but their lineage is still the job's design.
    for (const subjob of [...[...all].filter(({ starters }) => starters.length === 0), ...all])
      yield* this.runSubjob(subjob);
    return this;
  }

  /** The one component of a view's own job, which sees this job's variables. */
  forDefinition(job: JobIdentity, name: string, place: Place): ComponentContext {
    const { component, ...rest } = this.jobAsNode();
    const settings = new Settings(undefined);
    const node = { ...rest, name, component: { ...component, name, type: 'view', place, extent: place, settings } };
    const walk = new Walk({ ...this.input, job, graph: { ...this.graph, nodes: new Map([[name, node]]) } });
    walk.store = this.store;
    const context = new ComponentContext(walk, node);
    walk.visits.push(context);
    return context;
  }

  flowOf(edge: JobLink): Flow {
    this.follow(edge.source);
    return this.sentFlow(edge) ?? Flow.EMPTY;
  }

  sentFlow(edge: JobLink): Flow | undefined {
    return this.latest.get(edge.source)?.flows.sent.get(edge);
  }

  contextOf(node: JobNode): ComponentContext {
    if (!this.latest.has(node) && node.component.type.endsWith('Connection')) this.follow(node);
    return this.latest.get(node) ?? new ComponentContext(this, node);
  }

  private *runSubjob(subjob: Subjob | undefined): Pausable<void> {
    if (!subjob || this.started.has(subjob)) return;
    this.started.add(subjob);
    const drivers = subjob.starters.filter(({ kind }) => kind === 'iterate').map(({ source }) => source);
    for (const driver of drivers) yield* this.runSubjob(this.subjobs.get(driver));
    const iterations = drivers.flatMap((driver) => this.latest.get(driver)?.iteration ?? []);

    const outer = { iterationInfluences: this.iterationInfluences, isIterating: this.isIterating };
    this.iterationInfluences = [...outer.iterationInfluences, ...iterations.flatMap(({ influences }) => influences)];
    this.isIterating ||= drivers.length > 0;
    const listed = iterations.find(({ rounds }) => rounds.length > 1)?.rounds ?? [];
    if (listed.length > 0 && listed.length <= MAX_ROUNDS && this.visits.length < MAX_VISITS)
      yield* this.runRounds(subjob, listed);
    else yield* this.runOnce(subjob);
    Object.assign(this, outer);
  }

  private *runRounds(subjob: Subjob, rounds: Map<string, Value>[]): Pausable<void> {
    const before = this.started;
    for (const round of rounds) {
      this.started = new Set(before);
      this.setGlobals(round);
      yield* this.runOnce(subjob);
    }
  }

  private *runOnce(subjob: Subjob): Pausable<void> {
    for (const node of subjob.nodes) this.followed.delete(node);
    const edges = subjob.nodes.flatMap((node) => node.outgoing);
    // Lookups are loaded before the first main row arrives.
    for (const edge of edges) if (edge.kind === 'lookup' && !isReloadedLookup(edge)) yield this.follow(edge.source);
    for (const node of subjob.nodes) yield this.follow(node);

    const triggers = edges
      .filter((edge) => !joinsSubjob(edge))
      .sort((a, b) => triggerRank(a) - triggerRank(b) || a.link.order - b.link.order);
    for (const edge of triggers) {
      const next = this.subjobs.get(edge.target);
      if (edge.kind === 'if' || edge.kind === 'error') yield* this.runBranch(edge, next);
      else yield* this.runSubjob(next);
    }
  }

  /**
   * Follows a Run if or an error trigger. What a Run if assigns holds if its condition is true, and may hold if that is
   * not known. After an error the job does not go on, so that branch only fills variables that are otherwise unset.
   */
  private *runBranch(edge: JobLink, subjob: Subjob | undefined): Pausable<void> {
    const { store } = this;
    const truth = edge.kind === 'if' ? this.truthOfCondition(edge) : false;
    const taken = (this.store = store.fork());
    yield* this.runSubjob(subjob);
    this.store = store;
    store.merge(taken, store.fork(), (then, otherwise) =>
      truth === undefined ? either(then, otherwise) : truth || otherwise.type === 'null' ? then : otherwise,
    );
  }

  private truthOfCondition({ source, link }: JobLink): boolean | undefined {
    const { gaps } = this.findings;
    const count = gaps.length;
    const truth = truthOf(this.contextOf(source).java.evaluate(link.condition));
    // A condition feeds no column, so what is unknown in it is no gap in the lineage.
    gaps.length = count;
    return truth;
  }

  private follow(node: JobNode): void {
    if (this.followed.has(node)) return;
    this.followed.add(node);
    const context = new ComponentContext(this, node);
    for (const edge of context.flows.inputs) if (edge.kind === 'main') this.follow(edge.source);
    this.latest.set(node, context);
    this.visits.push(context);
    const { store } = this;
    const own = (this.store = store.fork());
    const { reads, writes } = this.findings;
    const [readCount, writeCount] = [reads.length, writes.length];
    try {
      followComponent(context);
      this.fileAccesses.push(
        ...layoutsOf(context, { reads: reads.slice(readCount), writes: writes.slice(writeCount) }),
      );
    } catch (error) {
      const cause = error instanceof Error ? error.name : 'error';
      passOnWithGaps(context, 'internal-error', `${node.component.type} could not be analysed (${cause})`);
    }
    this.store = store;
    // Assignments such as `row1.a = x` are dropped, because the flows that were sent on already hold them.
    for (const [key, value] of own.changes) if (!isColumnKey(key)) store.set(key, value);
    this.setGlobals(mergeRounds(context.iteration?.rounds ?? []));
  }

  private setGlobals(values: Map<string, Value>): void {
    for (const [key, value] of values) {
      this.store.set(keys.global(key), value);
      this.memory.globals.set(key, value);
    }
  }

  private jobAsNode(): JobNode {
    const { place, settings } = this.item;
    const position = { x: 0, y: 0 };
    const component = { name: this.job.name, type: 'job', place, extent: place, position, settings, schemas: [] };
    return { name: 'implicit context load', component, scope: this.graph.scope, incoming: [], outgoing: [] };
  }
}

function triggerRank({ kind }: JobLink): number {
  return ['iterate', 'ok', 'subjob-ok', 'error'].indexOf(kind === 'if' ? 'ok' : kind);
}

function mergeRounds(rounds: Map<string, Value>[]): Map<string, Value> {
  const merged = new Map<string, Value>();
  for (const round of rounds) {
    for (const [key, value] of round) merged.set(key, either(merged.get(key) ?? value, value));
  }
  return merged;
}
