import { existsSync } from 'node:fs';
import { compareWithBaseline, readBaseline, refuseOtherFile, writeBaseline } from '../checks/baseline';
import { compareWithCatalog } from '../checks/catalog/compare';
import { catalogProblems } from '../checks/catalog/findings';
import { fingerprinter } from '../checks/fingerprints';
import { concerning, withSeverities } from '../checks/problems';
import { staleSidecars } from '../kit/stale';
import type { CatalogContents } from '../model/catalog';
import { datasetNames } from '../model/job-lineage';
import type { Locate } from '../model/place';
import { findingOf, type Finding, type ReportedProblem } from '../model/problem';
import { Refusal } from '../model/refusal';
import type { CheckRequest, ServerRequest } from '../model/requests';
import { readOtherLineage } from '../openlineage/other-tools/read';
import type { CheckAnswer } from '../views/problems/formats';
import { existingPath } from '../workspace/files/disk';
import type { Listener, LoadJobs, SelectedJobs } from './selection';

const ADDRESS = /^https?:\/\//i;
const BRIEF_RELATED = 2;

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
  const stale = await staleSidecars(workspace, jobs, folders, (name) => listener.progress(`Analysing jobs in ${name}`));

  const all = [...problems, ...stale, ...nearMisses];
  const prints = request.isBrief && !request.baseline ? [] : all.map(fingerprinter(workspace, roots));
  const present = prints.map(({ fingerprint }) => fingerprint);
  if (request.baseline && request.updateBaseline) writeBaseline(request.baseline, prints);
  const accepted = request.updateBaseline ? present : earlier;
  const { isNew, goneCount } = accepted ? compareWithBaseline(accepted, present) : {};
  const findings = all.map((problem, at) => ({
    ...(request.isBrief ? briefFindingOf : findingOf)(problem, locate),
    fingerprint: present[at],
    isNew: isNew?.[at],
  }));
  return { findings, jobCount: jobs.length, goneCount, comparison };
}

function briefFindingOf(problem: ReportedProblem, locate: Locate): Finding {
  const { related = [] } = problem;
  // One more takes no more room than the line that would count it.
  const listed = related.length > BRIEF_RELATED + 1 ? related.slice(0, BRIEF_RELATED) : related;
  return { ...findingOf({ ...problem, related: listed }, locate), moreRelated: related.length - listed.length };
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
  const [{ readingOptions }, { readMarquez }] = await Promise.all([
    import('../transport/destination'),
    import('../transport/marquez/read'),
  ]);
  const reading = { like: datasetNames(workspace.jobs()), onProgress: listener.progress('Reading Marquez') };
  const marquez = await readMarquez(catalog, readingOptions(catalog, request, workspace.options.roots), reading);
  return (await readOtherLineage({ marquez })).catalog();
}
