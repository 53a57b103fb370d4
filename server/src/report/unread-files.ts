import type { ProblemCode } from '../problems/problem';
import type { ReportedProblem, Workspace } from '../workspace/workspace';

const UNREAD: ProblemCode[] = ['unreadable-file', 'merge-conflict'];

/** Each may hold a job that an answer lacks. */
export function unreadFiles(workspace: Workspace): ReportedProblem[] {
  return workspace.problems().filter(({ code }) => UNREAD.includes(code));
}
