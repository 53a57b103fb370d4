import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { append, groupBy } from '../model/collections';
import type { JobLineage } from '../model/job-lineage';
import { severityOf, type ReportedProblem } from '../model/problem';
import { decode } from '../workspace/files/decode';
import type { Workspace } from '../workspace/workspace';
import { SIDECAR_SUFFIX, sidecarPlaces } from './places';
import { buildSidecars, textOf, type ProgressIn, type Sidecar } from './sidecar';

const SEARCH_DEPTH = 5;
const SKIPPED_FOLDERS = /^(?:\..*|node_modules|process|joblets|metadata|poms|target)$/;

/** The sidecars in these folders that `kit` would now write differently. Content decides, since git keeps no dates. */
export async function staleSidecars(
  workspace: Workspace,
  jobs: JobLineage[],
  folders: string[],
  progressIn: ProgressIn,
): Promise<ReportedProblem[]> {
  const files = [...new Set(folders.flatMap((folder) => sidecarsIn(path.resolve(folder), SEARCH_DEPTH)))];
  const filesOf = filesByJob(files, workspace.jobs());
  const concerned = jobs.filter(({ job }) => filesOf.has(job.file));
  if (concerned.length === 0) return [];
  const current = await buildSidecars(workspace, concerned, progressIn);
  return concerned.flatMap((lineage) =>
    (filesOf.get(lineage.job.file) ?? []).flatMap((file): ReportedProblem[] => {
      const { sidecar } = current.get(lineage.job.file) ?? {};
      const fault = sidecar && faultOf(file, sidecar);
      const message = `The sidecar ${path.relative('', file)} ${fault}. Run "talend-lineage kit" and deploy the new one.`;
      const code = 'stale-sidecar';
      const severity = severityOf(code, workspace.configuration(lineage.job.file).rules);
      return fault && severity !== 'off' ? [{ code, severity, message, place: lineage.place }] : [];
    }),
  );
}

/** By the job's file. Jobs with one project and name have one file name, and differ in their namespace. */
function filesByJob(files: string[], allJobs: JobLineage[]): Map<string, string[]> {
  const jobs = allJobs.map(({ job }) => job);
  const places = sidecarPlaces(jobs);
  const byName = groupBy(jobs, ({ file }) => places.get(file)?.name ?? '');
  const found = new Map<string, string[]>();
  for (const file of files) {
    const named = byName.get(file.split(path.sep).slice(-2).join('/')) ?? [];
    const namespace = named.length > 1 ? namespaceIn(file) : undefined;
    const owner = named.find((job) => job.namespace === namespace) ?? named[0];
    if (owner) append(found, owner.file, file);
  }
  return found;
}

function namespaceIn(file: string): string | undefined {
  try {
    return (JSON.parse(decode(readFileSync(file))) as Sidecar).namespace;
  } catch {
    return undefined;
  }
}

function faultOf(file: string, current: Sidecar): string | undefined {
  try {
    const [deployed, fresh] = [decode(readFileSync(file)), textOf(current)];
    const isSame = deployed === fresh || isDeepStrictEqual(lineageIn(deployed), lineageIn(fresh));
    return isSame ? undefined : "is older than the job's lineage, so runs report the old datasets";
  } catch {
    return 'cannot be read, so runs have no datasets';
  }
}

/** Without what changes with every commit or release. */
function lineageIn(json: string): unknown {
  const isIncidental = /^(?:_?producer|jobFacets|runFacets)$/;
  const sidecar = JSON.parse(json, (key, value: unknown) => (isIncidental.test(key) ? undefined : value)) as Sidecar;
  // Beside holes, the columns' types depend on which jobs were written together. The exact variants have the columns.
  const variants = sidecar.variants.map((variant) => {
    const hasExact = sidecar.variants.some((each) => each !== variant && each.context === variant.context);
    if (!hasExact || Object.keys(variant.holes).length === 0) return variant;
    const names = [...variant.inputs, ...variant.outputs].map(({ dataset }) => [dataset.namespace, dataset.name]);
    // Which values fit a hole is up to the release.
    return [variant.when, Object.keys(variant.holes).sort(), names.sort()];
  });
  return { ...sidecar, variants };
}

function sidecarsIn(folder: string, depth: number): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const file = path.join(folder, entry.name);
      if (entry.isFile()) return entry.name.endsWith(SIDECAR_SUFFIX) ? [file] : [];
      return entry.isDirectory() && depth > 0 && !SKIPPED_FOLDERS.test(entry.name) ? sidecarsIn(file, depth - 1) : [];
    });
  } catch {
    // An archive or a single item.
    return [];
  }
}
