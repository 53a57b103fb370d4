import { severityOf, type Problem, type ReportedProblem } from '../model/problem';
import type { Workspace } from './workspace';

/** Applies the configuration's `rules` to problems that were found outside the index. */
export function withSeverities(workspace: Workspace, problems: Problem[]): ReportedProblem[] {
  return problems.flatMap((problem) => {
    const severity = severityOf(problem.code, workspace.configuration(problem.place.file).rules);
    return severity === 'off' ? [] : [{ ...problem, severity }];
  });
}
