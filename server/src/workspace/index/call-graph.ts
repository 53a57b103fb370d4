import { scanUses, type ItemUses } from '../../talend/scan-item';
import { digestOfData } from '../cache/digest';
import type { ProjectSet } from '../project-set';

export interface CallOrder {
  /** Callers come before the jobs that they run. */
  order: string[];
  /** Sorted. The call that closes a cycle is left out. */
  callers: Map<string, string[]>;
}

/** Which jobs may run which, from a scan of their text. It orders the analysis, which then finds the real calls. */
export class CallGraph {
  readonly childrenOf: (file: string) => string[];
  /** Of all current jobs. */
  readonly order: () => CallOrder;

  constructor({ memos, sources, projects, jobs }: ProjectSet) {
    const jobletLabels = memos.derived((root) => {
      return new Set(projects.reach(root).flatMap((each) => [...projects.shelves(each).joblet.byLabel.keys()]));
    });
    const labelsDigest = memos.derived((root) => digestOfData(jobletLabels(root)));
    // A joblet is expanded in the project of the job that uses it.
    const usesOf = memos.derived((key): ItemUses => {
      const [root = '', file = ''] = key.split('\0');
      const labels = jobletLabels(root);
      const scan = (text: string): ItemUses => scanUses(text, labels.size > 0 ? (type) => labels.has(type) : undefined);
      return sources.factOf(file, `uses ${labelsDigest(root)}`, scan).fact ?? scan('');
    });
    this.childrenOf = memos.derived((job) => {
      const root = projects.rootOf(job);
      const [files, children] = [new Set([job]), new Set<string>()];
      for (const file of files) {
        const uses = usesOf(`${root}\0${file}`);
        for (const { type, version } of uses.components) files.add(projects.joblet(root, type, version)?.file ?? job);
        for (const reference of uses.children) children.add(jobs.find(root, reference)?.file ?? job);
      }
      children.delete(job);
      return [...children].sort();
    });
    this.order = memos.derived(() => {
      const files = projects.roots().flatMap((root) => jobs.currentIn(root));
      return orderCalls(new Map(files.map((file) => [file, this.childrenOf(file)])));
    });
  }
}

/** A depth-first walk from the jobs that nothing calls, so a cycle is broken at the call that leads back to its entry. */
export function orderCalls(children: Map<string, string[]>): CallOrder {
  const called = new Set([...children.values()].flat());
  const jobs = [...children.keys()].sort();
  const finished: string[] = [];
  const seen = new Set<string>();
  for (const start of [...jobs.filter((job) => !called.has(job)), ...jobs]) {
    const path = seen.has(start) ? [] : [{ job: start, next: 0 }];
    seen.add(start);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const child = children.get(top.job)?.[top.next++];
      if (child === undefined) {
        finished.push(top.job);
        path.pop();
      } else if (children.has(child) && !seen.has(child)) {
        seen.add(child);
        path.push({ job: child, next: 0 });
      }
    }
  }
  const order = finished.reverse();
  const rank = new Map(order.map((job, at) => [job, at]));
  const callers = new Map<string, string[]>();
  for (const job of jobs) {
    for (const child of children.get(job) ?? []) {
      if ((rank.get(child) ?? -1) <= (rank.get(job) ?? 0)) continue;
      const known = callers.get(child) ?? [];
      known.push(job);
      callers.set(child, known);
    }
  }
  return { order, callers };
}

/** The jobs and all that call them, directly or not, in order. */
export function withCallers(jobs: Set<string>, { order, callers }: CallOrder): string[] {
  if (jobs.size === order.length) return order;
  const needed = new Set(jobs);
  for (const job of needed) for (const caller of callers.get(job) ?? []) needed.add(caller);
  return order.filter((job) => needed.has(job));
}
