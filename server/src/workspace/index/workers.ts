/** Shares a cold index among threads. They only fill the cache, so the index checks their results like any others. */
import { availableParallelism } from 'node:os';
import { alg, Graph } from '@dagrejs/graphlib';
import pMap from 'p-map';
import { pool, type Pool } from 'workerpool';
import { WORKER_SCRIPT } from '../cache/cache';
import type { WorkspaceOptions } from '../workspace';
import { withCallers, type CallOrder } from './call-graph';

/** Each thread has to compile the analysis again, which fewer jobs than this do not pay for. */
const JOBS_PER_WORKER = 500;
/** The compiler and the collector keep a second core busy anyway, so two threads gain only on a long run. */
const JOBS_FOR_TWO_WORKERS = 4000;
const MAX_WORKERS = 8;
const JOBS_PER_TASK = 100;

export interface Task {
  options: WorkspaceOptions;
  /** The jobs to analyse and all that call them, callers first, each with its own callers. */
  jobs: [file: string, callers: string[]][];
}

export type Entries = Map<string, Uint8Array>;

export function workerCountFor(jobCount: number, { workerCount }: WorkspaceOptions): number {
  const worthwhile = Math.min(Math.floor(jobCount / JOBS_PER_WORKER), availableParallelism(), MAX_WORKERS);
  const pays = worthwhile > 2 || (worthwhile === 2 && jobCount >= JOBS_FOR_TWO_WORKERS);
  return jobCount === 0 ? 0 : (workerCount ?? (pays ? worthwhile : 0));
}

export class Workers {
  private readonly threads: Pool;
  private isStopped = false;

  constructor(private readonly maxWorkers: number) {
    this.threads = pool(WORKER_SCRIPT, { maxWorkers, workerType: 'thread' });
  }

  /** A task that fails gives nothing, and its jobs are left to the index. */
  async analyse(
    files: string[],
    calls: CallOrder,
    options: WorkspaceOptions,
    onDone: (count: number) => void,
  ): Promise<Entries> {
    const entries: Entries = new Map();
    const runTask = async (own: string[]): Promise<void> => {
      const task: Task = {
        options,
        jobs: withCallers(new Set(own), calls).map((file) => [file, calls.callers.get(file) ?? []]),
      };
      for (const [id, bytes] of await this.threads.exec<(task: Task) => Entries>('analyse', [task]))
        entries.set(id, bytes);
      onDone(own.length);
    };
    // Each task is made when its turn comes, since making them all would hold up requests.
    const concurrency = 2 * this.maxWorkers;
    await pMap(tasksOf(files, calls), (own) => (this.isStopped ? undefined : runTask(own).catch(() => undefined)), {
      concurrency,
    });
    await this.stop();
    return entries;
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await this.threads.terminate(true);
  }
}

/** Jobs that call each other stay together where they fit, since a child's task analyses its callers too. */
function tasksOf(files: string[], { callers }: CallOrder): string[][] {
  const graph = new Graph();
  for (const file of files) graph.setNode(file);
  for (const file of files)
    for (const caller of callers.get(file) ?? []) if (graph.hasNode(caller)) graph.setEdge(caller, file);
  const tasks: string[][] = [[]];
  for (const family of alg.components(graph)) {
    if ((tasks.at(-1)?.length ?? 0) >= JOBS_PER_TASK) tasks.push([]);
    for (const [at, file] of family.entries()) {
      if (at > 0 && at % (4 * JOBS_PER_TASK) === 0) tasks.push([]);
      tasks.at(-1)?.push(file);
    }
  }
  return tasks;
}
