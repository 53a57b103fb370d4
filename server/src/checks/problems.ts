import type { JobLineage } from '../model/job-lineage';
import { placeKey } from '../model/place';
import { isFileProblem, severityOf, type Problem, type ProblemCode, type ReportedProblem } from '../model/problem';
import type { Workspace } from '../workspace/workspace';

/** Applies the configuration's `rules` to problems that were found outside the index. */
export function withSeverities(workspace: Workspace, problems: Problem[]): ReportedProblem[] {
  return problems.flatMap((problem) => {
    const severity = severityOf(problem.code, workspace.configuration(problem.place.file).rules);
    return severity === 'off' ? [] : [{ ...problem, severity }];
  });
}

const UNREAD: ProblemCode[] = ['unreadable-file', 'merge-conflict'];

/** Each may hold a job that an answer lacks. */
export function unreadFiles(workspace: Workspace): ReportedProblem[] {
  return workspace.fileProblems().filter(({ code }) => UNREAD.includes(code));
}

/** A job's problem may lie in a joblet or a caller. A file that cannot be read may be one of the jobs meant. */
export function concerning(jobs: JobLineage[], problems: ReportedProblem[]): ReportedProblem[] {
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
