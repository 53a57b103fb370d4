import type { Flow } from '../components/flow';
import type { AnalysisHost } from '../components/host';
import { invocationKey, type Invocation } from '../components/invocation';
import { BUFFER } from '../components/run';
import type { JobIdentity } from '../model/job-lineage';
import { findContext, type Context, type JobItem } from '../talend/item';
import { expandJob, type ExpandedJob } from './expand';
import { withoutPause, type Pausable } from './pausable';
import { Walk } from './walk';

export const MAX_CALL_DEPTH = 30;

/** Walks one job for each way that it is called, and the child jobs whose rows it takes. */
export class Resolver {
  readonly graph: ExpandedJob;

  constructor(
    private readonly job: JobIdentity,
    private readonly item: JobItem,
    private readonly host: AnalysisHost,
    /** The files of the jobs that wait for this one's rows. */
    private readonly callers: string[] = [],
    private readonly returnedRows = new Map<string, Flow[] | string>(),
  ) {
    this.graph = expandJob(item, host);
  }

  /** The name of the context that is asked for: the caller's choice, else the user's. */
  wantedContext(invocation: Invocation | undefined): string {
    return (invocation ? invocation.context : this.host.chosenContext()) || this.item.defaultContext;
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
    return {
      name,
      variables: [
        ...new Map([...inherited, ...(own?.variables ?? [])].map((variable) => [variable.name, variable])).values(),
      ],
    };
  }

  *resolve(invocation: Invocation | undefined): Pausable<Walk> {
    const { job, item, host, graph } = this;
    const input = {
      job,
      item,
      host,
      graph,
      invocation,
      context: this.contextFor(invocation),
      rowsFromChild: this.rowsFromChild,
    };
    const first = yield* new Walk(input).run();
    // In a loop, or with subjobs in no stated order, a component can read a global or a tHashOutput that is filled
    // further on. The job is then walked again, with what the first pass found.
    const { missed, globals, kept, hasUnsetGlobal } = first.memory;
    const needsForesight = hasUnsetGlobal || [...missed].some((key) => globals.has(key) || kept.has(key));
    return needsForesight ? yield* new Walk(input, first.memory).run() : first;
  }

  private readonly rowsFromChild = (child: JobIdentity, invocation: Invocation): Flow[] | string => {
    const callers = [...this.callers, this.job.file];
    if (callers.includes(child.file)) return `${child.name} calls itself`;
    if (callers.length > MAX_CALL_DEPTH) return `Rows are returned through more than ${MAX_CALL_DEPTH} jobs`;
    const key = child.file + invocationKey(invocation);
    let rows = this.returnedRows.get(key);
    if (rows === undefined) {
      const opened = this.host.openJob(child);
      const resolver = opened && new Resolver(child, opened.item, opened.host, callers, this.returnedRows);
      const walk = resolver && withoutPause(resolver.resolve(invocation));
      rows = walk ? (walk.memory.kept.get(BUFFER) ?? []) : `${child.name} could not be read`;
      this.returnedRows.set(key, rows);
    }
    return rows;
  };
}
