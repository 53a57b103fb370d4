import type { Sender } from './send';

interface StoredJob {
  name?: string;
  latestRun?: { facets?: Record<string, unknown> } | null;
}

const PAGE_SIZE = 100;
const MAX_PAGES = 200;
const READ_LIMIT = 64 * 1024 * 1024;

/** The jobs of a namespace whose latest run in Marquez is a real one. Empty when Marquez does not say. */
export async function jobsWithRealRuns({ client, url }: Sender, namespace: string): Promise<Set<string>> {
  const pathname = new URL(url).pathname.replace(/[^/]*$/, `namespaces/${encodeURIComponent(namespace)}/jobs`);
  const names = new Set<string>();
  try {
    for (let page = 0; page < MAX_PAGES; page++) {
      const query = { limit: String(PAGE_SIZE), offset: String(page * PAGE_SIZE) };
      const { body } = await client.get(pathname, query, READ_LIMIT);
      const { jobs = [] } = JSON.parse(body) as { jobs?: StoredJob[] };
      for (const { name, latestRun } of jobs)
        if (name && latestRun && !latestRun.facets?.talend_export) names.add(name);
      if (jobs.length < PAGE_SIZE) break;
    }
  } catch {
    // This only serves a warning, and sending will say what is wrong with the server.
  }
  return names;
}
