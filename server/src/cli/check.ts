import { staleSidecars } from '../kit/stale';
import type { JobLineage } from '../lineage/model';
import type { Problem, Severity } from '../problems/problem';
import { placeKey } from '../talend/place';
import type { ReportedProblem } from '../workspace/workspace';
import { analyse, existing, inContext, type AnalysisFlags } from './analyse';
import { describeFinding, hasErrors, isFileProblem, toFinding, type Finding } from './findings';
import { describeLocation } from './location';
import { counted, EXIT, print, printJson, tell, type ExitCode } from './output';
import { sarifLog } from './sarif';

export interface CheckFlags extends AnalysisFlags {
  sidecars?: string[];
  format: keyof typeof WRITERS;
}

const WRITERS = {
  text: (findings: Finding[]): void => print(findings.flatMap(textLines)),
  json: (findings: Finding[]): void => printJson({ formatVersion: 1, problems: findings }),
  sarif: (findings: Finding[]): void => printJson(sarifLog(findings)),
};

export async function runCheck(paths: string[], flags: CheckFlags): Promise<ExitCode> {
  const { workspace, jobs } = await analyse(paths, flags);
  const problems = flags.job ? concerning(jobs, workspace.problems()) : workspace.problems();
  const folders = [...paths, ...(flags.sidecars ?? []).map((folder) => existing(folder, 'folder'))];
  const stale = await staleSidecars(workspace, jobs, folders, inContext(paths, flags));
  const findings = [...problems, ...stale].map((problem) => toFinding(problem, workspace));
  WRITERS[flags.format](findings);

  const count = (severity: Severity): number => findings.filter((finding) => finding.severity === severity).length;
  const totals = [
    counted(count('error'), 'error'),
    counted(count('warning'), 'warning'),
    counted(count('information'), 'note'),
  ];
  tell(`Checked ${counted(jobs.length, 'job')}: ${totals.join(', ')}.`);
  if (hasErrors(findings)) return EXIT.failures;
  return jobs.length > 0 ? EXIT.done : EXIT.nothingDone;
}

/** A job's problem may lie in a joblet or a caller. A file that cannot be read may be one of the jobs meant. */
function concerning(jobs: JobLineage[], problems: ReportedProblem[]): ReportedProblem[] {
  const keyOf = ({ code, place }: Problem): string => `${code} ${placeKey(place)}`;
  const raised = new Set(jobs.flatMap((job) => job.problems.map(keyOf)));
  const files = new Set(jobs.map(({ job }) => job.file));
  return problems.filter(
    (problem) => isFileProblem(problem) || raised.has(keyOf(problem)) || files.has(problem.place.file),
  );
}

function textLines(finding: Finding): string[] {
  return [describeFinding(finding), ...finding.related.map((each) => `  ${describeLocation(each)}: ${each.message}`)];
}
