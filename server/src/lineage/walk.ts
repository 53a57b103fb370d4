import type { Write } from '../components/access';
import { ContextVariables } from '../components/contexts';
import { loadImplicitContext } from '../components/control/context-load';
import { Flow } from '../components/flow';
import type { Edge, Node } from '../components/graph';
import type { AnalysisHost } from '../components/host';
import type { Invocation } from '../components/invocation';
import { followComponent } from '../components/registry';
import { isReloadedLookup } from '../components/rows/mapper';
import type { Findings, JobRun, RunMemory } from '../components/run';
import { Site } from '../components/site';
import { passUnseen } from '../components/unknown';
import { either } from '../java/choose';
import { isColumnKey, keys, VariableStore } from '../java/environment';
import { truthOf, type Value } from '../java/value';
import type { JobIdentity } from '../model/job-lineage';
import type { Influence } from '../model/step';
import type { Connection } from '../naming/connection';
import type { Component, Context, JobItem } from '../talend/item';
import type { ExpandedJob } from './expand';
import type { Pausable } from './pausable';
import { findSubjobs, joinsSubjob, type Subjob } from './subjobs';

export interface WalkInput {
  job: JobIdentity;
  item: JobItem;
  host: AnalysisHost;
  graph: ExpandedJob;
  context: Context;
  invocation?: Invocation;
  rowsFromChild: JobRun['rowsFromChild'];
}

/**
 * An iteration over a literal list is followed once for each value. Past these limits it is followed once, with holes.
 */
const MAX_ROUNDS = 500;
const MAX_VISITS = 20_000;

/** Follows a job in the order in which it would run, so that each setting sees the variables of its moment. */
export class Walk implements JobRun {
  readonly job: JobIdentity;
  readonly item: JobItem;
  readonly host: AnalysisHost;
  readonly graph: ExpandedJob;
  readonly variables: ContextVariables;
  readonly rowsFromChild: JobRun['rowsFromChild'];
  store = new VariableStore();
  iterationInfluences: Influence[] = [];
  isIterating = false;
  readonly memory: RunMemory = { kept: new Map(), globals: new Map(), missed: new Set() };
  readonly sharedConnections: Map<string, Connection>;
  readonly temporaryTables = new Map<string, Write[]>();
  readonly findings: Findings = {
    reads: [],
    writes: [],
    dependencies: new Set(),
    calls: [],
    gaps: [],
    problems: [],
    usedOverrides: new Set(),
    declaredColumns: new Map(),
    loadedTables: new Set(),
  };
  /** One entry for each time that a component was followed. */
  readonly visits: Site[] = [];

  private readonly subjobs: Map<Node, Subjob>;
  private readonly latest = new Map<Node, Site>();
  private readonly followed = new Set<Node>();
  private started = new Set<Subjob>();

  constructor(
    input: WalkInput,
    readonly foresight?: RunMemory,
  ) {
    ({ job: this.job, item: this.item, host: this.host, graph: this.graph, rowsFromChild: this.rowsFromChild } = input);
    this.variables = new ContextVariables(input.context, input.host);
    this.variables.initialise(this.store, input.job, input.invocation);
    this.sharedConnections = new Map(input.invocation?.connections);
    this.subjobs = findSubjobs(input.graph.nodes.values());
  }

  *run(): Pausable<this> {
    loadImplicitContext(new Site(this, this.jobAsNode()));
    const all = new Set(this.subjobs.values());
    // Subjobs that only trigger each other never run, but their lineage is still the job's design.
    for (const subjob of [...[...all].filter(({ starters }) => starters.length === 0), ...all])
      yield* this.runSubjob(subjob);
    return this;
  }

  flowOf(edge: Edge): Flow {
    this.follow(edge.source);
    return this.publishedFlow(edge) ?? Flow.EMPTY;
  }

  publishedFlow(edge: Edge): Flow | undefined {
    return this.latest.get(edge.source)?.published.get(edge);
  }

  siteOf(node: Node): Site {
    if (!this.latest.has(node) && node.component.type.endsWith('Connection')) this.follow(node);
    return this.latest.get(node) ?? new Site(this, node);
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
  private *runBranch(edge: Edge, subjob: Subjob | undefined): Pausable<void> {
    const { store } = this;
    const truth = edge.kind === 'if' ? this.truthOfCondition(edge) : false;
    const taken = (this.store = store.fork());
    yield* this.runSubjob(subjob);
    this.store = store;
    store.merge(taken, store.fork(), (then, otherwise) =>
      truth === undefined ? either(then, otherwise) : truth || otherwise.type === 'null' ? then : otherwise,
    );
  }

  private truthOfCondition({ source, link }: Edge): boolean | undefined {
    const { gaps } = this.findings;
    const count = gaps.length;
    const truth = truthOf(this.siteOf(source).evaluate(link.condition));
    // A condition feeds no column, so what is unknown in it is no gap in the lineage.
    gaps.length = count;
    return truth;
  }

  private follow(node: Node): void {
    if (this.followed.has(node)) return;
    this.followed.add(node);
    const site = new Site(this, node);
    for (const edge of site.inputs) if (edge.kind === 'main') this.follow(edge.source);
    this.latest.set(node, site);
    this.visits.push(site);
    const { store } = this;
    const own = (this.store = store.fork());
    try {
      followComponent(site);
    } catch (error) {
      passUnseen(
        site,
        'internal-error',
        `${node.component.type} could not be analysed (${error instanceof Error ? error.name : 'error'})`,
      );
    }
    this.store = store;
    // Assignments such as `row1.a = x` are dropped here, because the flows that the component sent on already hold
    // them.
    for (const [key, value] of own.changes) if (!isColumnKey(key)) store.set(key, value);
    this.setGlobals(mergeRounds(site.iteration?.rounds ?? []));
  }

  private setGlobals(values: Map<string, Value>): void {
    for (const [key, value] of values) {
      this.store.set(keys.global(key), value);
      this.memory.globals.set(key, value);
    }
  }

  private jobAsNode(): Node {
    const { place, settings } = this.item;
    const component: Component = {
      name: this.job.name,
      type: 'job',
      place,
      extent: place,
      position: { x: 0, y: 0 },
      settings,
      schemas: [],
    };
    return { name: 'implicit context load', component, scope: this.graph.scope, incoming: [], outgoing: [] };
  }
}

function triggerRank({ kind }: Edge): number {
  return ['iterate', 'ok', 'subjob-ok', 'error'].indexOf(kind === 'if' ? 'ok' : kind);
}

function mergeRounds(rounds: Map<string, Value>[]): Map<string, Value> {
  const merged = new Map<string, Value>();
  for (const round of rounds) {
    for (const [key, value] of round) merged.set(key, either(merged.get(key) ?? value, value));
  }
  return merged;
}
