import { existsSync } from 'node:fs';
import { compareWithCatalog, type Comparison } from '../catalog/compare';
import { catalogProblems, comparisonLines, summaryOf } from '../catalog/findings';
import { staleSidecars } from '../kit/stale';
import type { JobLineage } from '../model/job-lineage';
import { placeKey } from '../model/place';
import type { Problem, ReportedProblem, Severity } from '../model/problem';
import { normalisePath } from '../workspace/files/paths';
import { fingerprinter } from '../workspace/fingerprints';
import { showChanges } from '../workspace/settings/edit-configuration';
import { withSeverities } from '../workspace/severities';
import { analyse, existing, type AnalysisFlags } from './analyse';
import { compareWithBaseline, readBaseline, refuseOtherFile, writeBaseline } from './baseline';
import { comparisonJson, readCatalog, type CatalogFlags } from './check-catalog';
import { describeFinding, hasErrors, isFileProblem, toFinding, type Finding } from './findings';
import { describeLocation } from './location';
import { counted, EXIT, print, printJson, tell, type ExitCode } from './output';
import { sarifLog } from './sarif';
import { switchingContext } from './switch-context';

export interface CheckFlags extends AnalysisFlags, CatalogFlags {
  baseline?: string;
  updateBaseline?: boolean;
  sidecars?: string[];
  format: keyof typeof WRITERS;
}

const WRITERS = {
  text: (findings: Finding[], comparison?: Comparison): void =>
    print([...(comparison ? comparisonLines(comparison) : []), ...findings.filter(counts).flatMap(textLines)]),
  json: (findings: Finding[], comparison?: Comparison): void =>
    printJson({
      formatVersion: 1,
      problems: findings.filter(counts),
      catalog: comparison && comparisonJson(comparison),
    }),
  sarif: (findings: Finding[]): void => printJson(sarifLog(findings)),
};

export async function runCheck(paths: string[], flags: CheckFlags): Promise<ExitCode> {
  const earlier = acceptedBefore(flags);
  const catalog = await readCatalog(flags);
  const { workspace, jobs } = await analyse(paths, flags);
  const problems = flags.job ? concerning(jobs, workspace.problems()) : workspace.problems();
  const folders = [...paths, ...(flags.sidecars ?? []).map((folder) => existing(folder, 'folder'))];
  const comparison = catalog && compareWithCatalog(jobs, workspace.jobs(), catalog);
  const nearMisses = withSeverities(workspace, comparison ? catalogProblems(comparison) : []);
  const roots = paths.map((each) => normalisePath(each));
  const fingerprintOf = fingerprinter(workspace, roots);
  // Last, since it leaves the workspace in another context.
  const stale = await staleSidecars(workspace, jobs, folders, switchingContext(workspace, paths, flags));
  const all = [...problems, ...stale, ...nearMisses];

  const prints = all.map(fingerprintOf);
  const present = prints.map(({ fingerprint }) => fingerprint);
  if (flags.baseline && flags.updateBaseline) writeBaseline(flags.baseline, prints);
  const accepted = flags.updateBaseline ? present : earlier;
  const { isNew, goneCount = 0 } = accepted ? compareWithBaseline(accepted, present) : {};
  const marked = all.map((problem, at) => ({
    ...toFinding(problem, workspace),
    fingerprint: present[at],
    isNew: isNew?.[at],
  }));
  WRITERS[flags.format](marked, comparison);
  const findings = marked.filter(counts);

  const count = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  const totals = [
    counted(count('error'), 'error'),
    counted(count('warning'), 'warning'),
    counted(count('information'), 'note'),
  ];
  tell(`Checked ${counted(jobs.length, 'job')}: ${totals.join(', ')}.`);
  if (flags.updateBaseline) tell(`Wrote ${counted(marked.length, 'problem')} to ${flags.baseline}, as accepted.`);
  else if (accepted) {
    const gone =
      goneCount > 0 && !flags.job
        ? ` Of its problems, ${goneCount} no longer occur; --update-baseline drops them.`
        : '';
    tell(`Not counted: ${counted(marked.length - findings.length, 'problem')} in ${flags.baseline}.${gone}`);
  }
  if (comparison) [...comparison.faults.map((fault) => `error: ${fault}`), summaryOf(comparison)].forEach(tell);
  if (hasErrors(findings) || comparison?.faults.length) return EXIT.failures;
  return jobs.length > 0 ? EXIT.done : EXIT.nothingDone;
}

/** Read before the analysis, which may take minutes. */
function acceptedBefore({ baseline, updateBaseline, job }: CheckFlags): string[] | undefined {
  if (!updateBaseline) return baseline === undefined ? undefined : readBaseline(baseline);
  if (!baseline) throw new Error('--update-baseline needs --baseline, with the file to write.');
  if (job) throw new Error("--update-baseline cannot go with --job, which would drop the other jobs' problems.");
  if (existsSync(baseline)) refuseOtherFile(baseline);
  return undefined;
}

function counts({ isNew }: Finding): boolean {
  return isNew !== false;
}

/** A job's problem may lie in a joblet or a caller. A file that cannot be read may be one of the jobs meant. */
function concerning(jobs: JobLineage[], problems: ReportedProblem[]): ReportedProblem[] {
  const keyOf = ({ code, place }: Problem): string => `${code} ${placeKey(place)}`;
  const raised = new Set(jobs.flatMap((job) => job.problems.map(keyOf)));
  const files = new Set(jobs.map(({ job }) => job.file));
  return problems.filter(
    (problem) =>
      isFileProblem(problem) ||
      raised.has(keyOf(problem)) ||
      [problem, ...(problem.related ?? [])].some(({ place }) => files.has(place.file)),
  );
}

function textLines(finding: Finding): string[] {
  const related = finding.related.map((each) => `  ${describeLocation(each)}: ${each.message}`);
  const fix = finding.fixes?.slice(0, 1).map(({ changes }) => `  for talend-lineage.yaml: ${showChanges(changes)}`);
  return [describeFinding(finding), ...related, ...(fix ?? [])];
}
