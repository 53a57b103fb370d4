import { edgeKey, type StaleEdge } from '../../model/catalog';
import { distinct } from '../../model/collections';
import { identityKey, identityOf, type Identity } from '../../model/dataset';
import { identityIn, objectsOf, type Json } from '../../model/json';
import { accountsFor } from '../../openlineage/other-tools/marquez';
import { jobsUsing } from './read';
import type { StoredJob, StoredLineage } from './stored';

/**
 * The stored edges that no job will have after an emit, which Marquez keeps all the same. `replaced` are the stored
 * jobs that the emit sends again or finds gone, and `sent` has the `edgeKey` of each edge that it sends.
 */
export async function findStaleEdges(
  outputs: Identity[],
  sent: Set<string>,
  replaced: StoredJob[],
  stored: StoredLineage,
): Promise<StaleEdge[]> {
  const targets = distinct([...outputs, ...replaced.flatMap((job) => job.outputs)], identityKey);
  await stored.readDatasets(targets);
  const unsent = targets
    .flatMap((target) => (stored.dataset(target)?.edges ?? []).map((edge) => ({ ...edge, target: identityOf(target) })))
    .filter((edge) => !sent.has(edgeKey(edge)));

  const doubted = distinct(
    unsent.map(({ target }) => target),
    identityKey,
  );
  const [doubtedKeys, replacedKeys] = [doubted, replaced].map((each) => new Set(each.map(identityKey)));
  const writers = (await jobsUsing(stored.api, doubted))
    .filter(({ outputs }) => objectsOf(outputs).some((each) => doubtedKeys?.has(identityKey(each as Json & Identity))))
    .flatMap((job) => identityIn(job) ?? []);
  const others = await stored.readJobs(writers.filter((job) => !replacedKeys?.has(identityKey(job))));
  return distinct(unsent, edgeKey)
    .filter((edge) => !others.some((job) => accountsFor(job, edge)))
    .map((edge) => ({ ...edge, isNew: replaced.some((job) => accountsFor(job, edge)) }));
}
