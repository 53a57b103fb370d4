import * as z from 'zod';
import type { Identity } from '../../model/dataset';
import type { LastRun } from '../../model/facets';
import type { Sender } from '../send';
import { MarquezApi, noneIfUnknown, pathOf } from './api';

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
  for (const job of names) {
    for (let index = 0; index < MAX_PAGES; index++) {
      const page = { limit: String(PAGE_SIZE), offset: String(index * PAGE_SIZE) };
      const runs = (await api.list([...pathOf('job', job), 'runs'], page, 'runs').catch(noneIfUnknown)) ?? [];
      const real = runs.flatMap((run) => lastRunOf(run) ?? []);
      found.push(...real);
      if (real.length > 0 || runs.length < PAGE_SIZE) break;
    }
  }
  return found.sort((a, b) => Date.parse(b.startTime) - Date.parse(a.startTime))[0];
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
