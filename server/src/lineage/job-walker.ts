import type { Flow } from '../components/flow';
import type { AnalysisHost } from '../components/host';
import { invocationKey, type Invocation } from '../components/invocation';
import { BUFFER, type JobWalk } from '../components/job-walk';
import { keys } from '../java/environment';
import type { JobIdentity } from '../model/job-lineage';
import { findContext, type Context, type JobItem } from '../talend/item';
import { expandJob, type ExpandedJob } from './expand';
import { withoutPause, type Pausable } from './pausable';
import { Walk } from './walk';

const MAX_CALL_DEPTH = 30;

interface SharedWithChildren extends Pick<JobWalk, 'literalRows' | 'fileLayouts'> {
  /** What `rowsFromChild` has found, by child and invocation. */
  returnedRows: Map<string, Flow[] | string>;
}

/** Walks one job for each way that it is called, and the child jobs whose rows it takes. */
export class JobWalker {
  readonly graph: ExpandedJob;

  constructor(
    private readonly job: JobIdentity,
    private readonly item: JobItem,
    private readonly host: AnalysisHost,
    /** The files of the jobs that wait for this one's rows. */
    private readonly callers: string[] = [],
    private readonly shared: SharedWithChildren = {
      returnedRows: new Map(),
      literalRows: new Map(),
      fileLayouts: new Map(),
    },
  ) {
    this.graph = expandJob(item, host);
  }

  /** The name of the context that is asked for: the caller's choice, else the user's. */
  wantedContext(invocation: Invocation | undefined): string {
    const { contexts, defaultContext } = this.item;
    return (
      (invocation ? invocation.context : this.host.chosenContext(contexts.map(({ name }) => name))) || defaultContext
    );
  }

  contextFor(invocation: Invocation | undefined): Context {
    const { contexts, defaultContext } = this.item;
    const own =
      findContext(contexts, this.wantedContext(invocation)) ?? findContext(contexts, defaultContext) ?? contexts[0];
    const name = own?.name ?? defaultContext;
    const inherited = this.graph.jobletContexts.flatMap(
      (joblet) =>
        (findContext(joblet.contexts, name) ?? findContext(joblet.contexts, joblet.defaultContext))?.variables ?? [],
    );
    const byName = new Map([...inherited, ...(own?.variables ?? [])].map((variable) => [variable.name, variable]));
    return { name, variables: [...byName.values()] };
  }

  *resolve(invocation: Invocation | undefined): Pausable<Walk> {
    const { job, item, host, graph, rowsFromChild, shared } = this;
    for (const [step, rows] of invocation?.literalRows ?? []) shared.literalRows.set(step, rows);
    const input = {
      job,
      item,
      host,
      graph,
      invocation,
      context: this.contextFor(invocation),
      rowsFromChild,
      ...shared,
    };
    const first = yield* new Walk(input).run();
    // In a loop, or with subjobs in no stated order, a component can read a global or a tHashOutput that is filled
    // further on. The job is then walked again, with what the first pass found.
    const { readTooEarly, globals, bufferedRows, hasUnsetGlobal } = first.memory;
    const needsSecondPass =
      hasUnsetGlobal || [...readTooEarly].some((key) => globals.has(key) || bufferedRows.has(key));
    return needsSecondPass ? yield* new Walk(input, first.memory).run() : first;
  }

  private readonly rowsFromChild = (child: JobIdentity, invocation: Invocation): Flow[] | string => {
    const callers = [...this.callers, this.job.file];
    if (callers.includes(child.file)) return `${child.name} calls itself`;
    if (callers.length > MAX_CALL_DEPTH) return `Rows are returned through more than ${MAX_CALL_DEPTH} jobs`;
    const key = child.file + invocationKey(invocation);
    let rows = this.shared.returnedRows.get(key);
    if (rows === undefined) {
      const opened = this.host.openJob(child);
      const resolver = opened && new JobWalker(child, opened.item, opened.host, callers, this.shared);
      const walk = resolver && withoutPause(resolver.resolve(invocation));
      rows = walk ? (walk.memory.bufferedRows.get(BUFFER) ?? []) : `${child.name} could not be read`;
      if (walk?.store.get(keys.local('globalBuffer'))) rows = `${child.name} fills its buffer in Java`;
      this.shared.returnedRows.set(key, rows);
    }
    return rows;
  };
}
