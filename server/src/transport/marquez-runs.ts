import { z } from 'zod';
import type { Identity } from '../model/dataset';
import type { LastRun } from '../model/facets';
import { MarquezApi, NotAList } from './marquez-api';
import type { Sender } from './send';

/** A design export counts as a run in Marquez, so the last real one can lie some way back. */
const PAGE_SIZE = 50;
const MAX_PAGES = 4;
const STATUSES = { RUNNING: 'running', COMPLETED: 'completed', FAILED: 'failed', ABORTED: 'aborted' } as const;

const realRun = z.object({
  id: z.string(),
  state: z.enum(['RUNNING', 'COMPLETED', 'FAILED', 'ABORTED']),
  startedAt: z.iso.datetime({ offset: true }),
  durationMs: z.number().nullish(),
  facets: z.object({
    talend_execution: z.object({
      context: z.string().optional(),
      durationMs: z.number().optional(),
      rowCount: z.number().optional(),
    }),
  }),
});

/** The latest run that `runs` or the routine sent to Marquez, under any of a job's names. Throws if it does not say. */
export async function storedLastRun({ client, url }: Sender, names: Identity[]): Promise<LastRun | undefined> {
  const api = new MarquezApi(client, url);
  const found: LastRun[] = [];
  for (const { namespace, name } of names) {
    for (let index = 0; index < MAX_PAGES; index++) {
      const runs = await api
        .page(['namespaces', namespace, 'jobs', name, 'runs'], PAGE_SIZE, index * PAGE_SIZE)
        .catch(noneIfUnknown);
      const real = runs.flatMap((run) => lastRunOf(run) ?? []);
      found.push(...real);
      if (real.length > 0 || runs.length < PAGE_SIZE) break;
    }
  }
  return found.sort((a, b) => Date.parse(b.startTime) - Date.parse(a.startTime))[0];
}

function noneIfUnknown(error: unknown): never[] {
  if (error instanceof NotAList && error.status === 404) return [];
  throw error;
}

function lastRunOf(stored: unknown): LastRun | undefined {
  const run = realRun.safeParse(stored).data;
  if (!run) return undefined;
  const { context, durationMs, rowCount } = run.facets.talend_execution;
  const hasEnded = run.state === 'COMPLETED' || run.state === 'FAILED';
  return {
    runId: run.id,
    status: STATUSES[run.state],
    startTime: new Date(run.startedAt).toISOString(),
    durationMs: durationMs ?? (hasEnded ? (run.durationMs ?? undefined) : undefined),
    rowCount,
    context,
  };
}

interface StoredJob {
  name?: string;
  latestRun?: { facets?: Record<string, unknown> } | null;
}

/** The jobs of a namespace whose latest run in Marquez is a real one. Empty when Marquez does not say. */
export async function jobsWithRealRuns({ client, url }: Sender, namespace: string): Promise<Set<string>> {
  // This only serves a warning, and sending will say what is wrong with the server.
  const jobs: StoredJob[] = await new MarquezApi(client, url).all(['namespaces', namespace, 'jobs']).catch(() => []);
  return new Set(
    jobs.flatMap(({ name, latestRun }) => (name && latestRun && !latestRun.facets?.talend_export ? name : [])),
  );
}
