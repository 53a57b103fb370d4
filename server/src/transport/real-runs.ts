import { MarquezApi } from './marquez-api';
import type { Sender } from './send';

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
