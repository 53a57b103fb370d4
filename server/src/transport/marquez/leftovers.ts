import { groupsOf } from '../../model/collections';
import { identityKey, type Identity } from '../../model/dataset';
import type { SourceCodeLocation, TalendExport } from '../../model/facets';
import { projectKey } from './fit';
import type { StoredJob, StoredLineage } from './stored';

/** A job of this emit, under the name that Marquez gives it. */
export interface SentJob extends Identity {
  /** Without a parent or an output. */
  label: string;
  origin: TalendExport;
  location?: Partial<SourceCodeLocation>;
}

/**
 * The stored jobs that were sent for these very projects, and that they no longer have. `jobs` must be all of their
 * jobs. Other teams' projects may have the same label and namespace, so a job in doubt is never among them.
 */
export async function findLeftovers(jobs: SentJob[], stored: StoredLineage): Promise<StoredJob[]> {
  const sent = new Set(jobs.map(identityKey));
  const labels = new Set(jobs.map((job) => identityKey({ ...job, name: job.label })));
  const namespaces = [...new Set(jobs.map(({ namespace }) => namespace))];
  const names = (await Promise.all(namespaces.map((each) => stored.jobsIn(each)))).flat();
  const isLabel = (namespace: string, name: string): boolean => labels.has(identityKey({ namespace, name }));
  // A name that is made of the project's own labels is a nested run of one of its jobs.
  const suspects = names.filter(
    (job) => !sent.has(identityKey(job)) && !job.name.split('.').every((part) => isLabel(job.namespace, part)),
  );
  const projects = groupsOf(jobs, ({ origin }) => projectKey(origin)).map((own) => ownerTest(own, stored));
  const ours = (await stored.readJobs(suspects)).filter((job) => projects.some((isOwner) => isOwner(job)));

  const gone = new Map<string, StoredJob>();
  const isPerOutput = jobs.some(({ name, label }) => !name.endsWith(label));
  for (const job of ours.sort((a, b) => a.name.length - b.name.length)) {
    const { namespace, parent } = job;
    const [label = '', ...output] = job.name.slice(parent ? parent.length + 1 : 0).split('.');
    const isOrphan = parent !== undefined && gone.has(identityKey({ namespace, name: parent }));
    const isOldOutput = isPerOutput && output.length > 0 && !parent;
    if (!isLabel(namespace, label) || isOrphan || isOldOutput) gone.set(identityKey(job), job);
  }
  return [...gone.values()];
}

function ownerTest(own: [SentJob, ...SentJob[]], stored: StoredLineage): (job: StoredJob) => boolean {
  const [{ origin }] = own;
  const home = own.map(({ location, origin }) => homeOf(location, origin.item)).find(Boolean);
  const itemIds = new Set(own.flatMap(({ origin }) => origin.itemId ?? []));
  const isOwnItem = ({ itemId }: Partial<TalendExport>): boolean => itemId !== undefined && itemIds.has(itemId);
  const exportIds = new Set(
    own.flatMap((job) => stored.job(job)?.designs.filter(isOwnItem) ?? []).map((each) => each.exportId),
  );
  return ({ designs: [design], sent, location }) => {
    const { project, projectId, item } = { ...sent?.origin, ...design };
    if (project !== origin.project) return false;
    // A project that was copied to start another keeps its label and its id.
    const storedHome = homeOf(location, item);
    if (home && storedHome && home !== storedHome) return false;
    if (projectId && origin.projectId) return projectId === origin.projectId;
    // Without an id: it was renamed, or was sent together with a job that the project still has.
    return !!design && (isOwnItem(design) || exportIds.has(design.exportId));
  };
}

/** The repository, and the project's folder in it. */
function homeOf({ repoUrl, path }: Partial<SourceCodeLocation> = {}, item = ''): string | undefined {
  return repoUrl && item && path?.endsWith(item) ? `${repoUrl} ${path.slice(0, -item.length)}` : undefined;
}
