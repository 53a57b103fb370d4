import { existsSync } from 'node:fs';
import { compareWithBaseline, fingerprinter, readBaseline, refuseOtherFile, writeBaseline } from '../checks/baseline';
import { compareWithCatalog } from '../checks/catalog/compare';
import { catalogProblems } from '../checks/catalog/findings';
import { concerning, withSeverities } from '../checks/problems';
import { staleSidecars } from '../kit/stale';
import type { CatalogContents } from '../model/catalog';
import { datasetNames } from '../model/job-lineage';
import { findingOf } from '../model/problem';
import { Refusal } from '../model/refusal';
import type { CheckRequest, ServerRequest } from '../model/requests';
import { readOtherLineage } from '../openlineage/other-tools/read';
import { readingOptions } from '../transport/destination';
import { readMarquez } from '../transport/marquez/read';
import type { CheckAnswer } from '../views/problems/formats';
import { existingPath } from '../workspace/files/disk';
import type { Listener, LoadJobs, SelectedJobs } from './selection';

const ADDRESS = /^https?:\/\//i;

export async function check(
  analyse: LoadJobs,
  request: CheckRequest & ServerRequest,
  listener: Listener,
): Promise<CheckAnswer> {
  const earlier = acceptedBefore(request);
  const inFiles = await readCatalogFiles(request);
  const analysis = await analyse();
  const { workspace, jobs, locate } = analysis;
  const catalog = inFiles ?? (await readCatalogServer(request, analysis));
  const { roots } = workspace.options;
  const problems = request.job ? concerning(jobs, workspace.problems()) : workspace.problems();
  const folders = [...roots, ...(request.sidecars ?? []).map((folder) => existingPath(folder, 'folder'))];
  const comparison = catalog && compareWithCatalog(jobs, workspace.jobs(), catalog);
  const nearMisses = withSeverities(workspace, comparison ? catalogProblems(comparison) : []);
  const fingerprintOf = fingerprinter(workspace, roots);
  const stale = await staleSidecars(workspace, jobs, folders, (name) => listener.progress(`Analysing jobs in ${name}`));

  const all = [...problems, ...stale, ...nearMisses];
  const prints = all.map(fingerprintOf);
  const present = prints.map(({ fingerprint }) => fingerprint);
  if (request.baseline && request.updateBaseline) writeBaseline(request.baseline, prints);
  const accepted = request.updateBaseline ? present : earlier;
  const { isNew, goneCount } = accepted ? compareWithBaseline(accepted, present) : {};
  const findings = all.map((problem, at) => ({
    ...findingOf(problem, locate),
    fingerprint: present[at],
    isNew: isNew?.[at],
  }));
  return { findings, jobCount: jobs.length, goneCount, comparison };
}

function acceptedBefore({ baseline, updateBaseline, job }: CheckRequest): string[] | undefined {
  if (!updateBaseline) return baseline === undefined ? undefined : readBaseline(baseline);
  if (!baseline) throw new Refusal('--update-baseline needs --baseline, with the file to write.');
  if (job) throw new Refusal("--update-baseline cannot go with --job, which would drop the other jobs' problems.");
  if (existsSync(baseline)) refuseOtherFile(baseline);
  return undefined;
}

async function readCatalogFiles({ catalog, catalogNamespace }: CheckRequest): Promise<CatalogContents | undefined> {
  if (catalog === undefined && catalogNamespace !== undefined)
    throw new Refusal('--catalog-namespace needs --catalog.');
  if (catalog === undefined || ADDRESS.test(catalog)) return undefined;
  return (await readOtherLineage({ path: catalog, namespace: catalogNamespace })).catalog();
}

/** Only the user names the catalog, so their key goes nowhere that a repository chose. */
async function readCatalogServer(
  request: CheckRequest & ServerRequest,
  { workspace, listener }: SelectedJobs,
): Promise<CatalogContents | undefined> {
  const { catalog } = request;
  if (catalog === undefined) return undefined;
  const reading = { like: datasetNames(workspace.jobs()), onProgress: listener.progress('Reading Marquez') };
  const marquez = await readMarquez(catalog, readingOptions(catalog, request, workspace.options.roots), reading);
  return (await readOtherLineage({ marquez })).catalog();
}
