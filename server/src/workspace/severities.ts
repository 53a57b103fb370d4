import { DEFAULT_SEVERITY, type Problem } from '../problems/problem';
import type { ReportedProblem, Workspace } from './workspace';

/** Applies the configuration's `rules` to problems that were found outside the index. */
export function withSeverities(workspace: Workspace, problems: Problem[]): ReportedProblem[] {
  return problems.flatMap((problem) => {
    const severity =
      workspace.configuration(problem.place.file).rules?.[problem.code] ?? DEFAULT_SEVERITY[problem.code];
    return severity === 'off' ? [] : [{ ...problem, severity }];
  });
}
