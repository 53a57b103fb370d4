import type { ProblemCode, ReportedProblem } from '../model/problem';
import type { Workspace } from '../workspace/workspace';

const UNREAD: ProblemCode[] = ['unreadable-file', 'merge-conflict'];

/** Each may hold a job that an answer lacks. */
export function unreadFiles(workspace: Workspace): ReportedProblem[] {
  return workspace.problems().filter(({ code }) => UNREAD.includes(code));
}
