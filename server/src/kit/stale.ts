import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { JobLineage } from '../lineage/model';
import { DEFAULT_SEVERITY } from '../problems/problem';
import { decode } from '../workspace/files/decode';
import type { ReportedProblem, Workspace } from '../workspace/workspace';
import { buildSidecars, sidecarPath, SIDECAR_SUFFIX, type Sidecar } from './sidecar';

const SEARCH_DEPTH = 5;
const SKIPPED_FOLDERS = /^(?:\..*|node_modules|process|joblets|metadata|poms|target)$/;

/** The sidecars in these folders that `kit` would now write differently. Content decides, since git keeps no dates. */
export async function staleSidecars(
  workspace: Workspace,
  jobs: JobLineage[],
  folders: string[],
  openIn: (context: string) => Promise<Workspace>,
): Promise<ReportedProblem[]> {
  const files = [...new Set(folders.flatMap((folder) => sidecarsIn(path.resolve(folder), SEARCH_DEPTH)))];
  const filesOf = ({ job }: JobLineage): string[] =>
    files.filter((file) => file.endsWith(path.normalize(`/${sidecarPath({ project: job.project, job: job.name })}`)));
  if (!jobs.some((job) => filesOf(job).length > 0)) return [];
  const current = await buildSidecars(
    workspace,
    jobs.filter((job) => filesOf(job).length > 0),
    openIn,
  );
  return jobs.flatMap((lineage) =>
    filesOf(lineage).flatMap((file): ReportedProblem[] => {
      const fault = faultOf(file, current.get(lineage.job.file));
      const message = `The sidecar ${path.relative('', file)} ${fault}. Run "talend-lineage kit" and deploy the new one.`;
      const code = 'stale-sidecar';
      const severity = workspace.configuration(lineage.job.file).rules?.[code] ?? DEFAULT_SEVERITY[code];
      return fault && severity !== 'off' ? [{ code, severity, message, place: lineage.place }] : [];
    }),
  );
}

function faultOf(file: string, current: Sidecar | undefined): string | undefined {
  try {
    const isSame = isDeepStrictEqual(lineageIn(decode(readFileSync(file))), lineageIn(JSON.stringify(current)));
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
    return [variant.when, variant.holes, names];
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
