import { name, version } from '../../../../package.json';
import { nameOf } from '../../model/paths';
import { findCheckout, findCommit, git, type Checkout } from '../../workspace/git';
import type { ReportScope } from './scope';

/** What lets a reader make the same report again. */
export interface Stamp {
  commit: string;
  context: string;
  program: string;
  /** In UTC. */
  time: string;
}

/** `file` is the report, whose earlier edition is no change to the jobs. */
export async function stampOf({ roots, workspace }: ReportScope, file: string, time: Date): Promise<Stamp> {
  const report = await findCheckout(file).catch(() => undefined);
  const commits = await Promise.all(roots.map((root) => describeCommit(root, report)));
  const isOne = new Set(commits).size === 1;
  return {
    commit: isOne ? (commits[0] as string) : roots.map((root, at) => `${nameOf(root)}: ${commits[at]}`).join('; '),
    context: workspace.context ?? "each job's default",
    program: `${name} ${version}`,
    time: `${time.toISOString().slice(0, 16).replace('T', ' ')} UTC`,
  };
}

export function factsOf({ commit, context, program, time }: Stamp): string[] {
  return [`Commit: ${commit}`, `Context: ${context}`, program, time];
}

async function describeCommit(root: string, report: Checkout | undefined): Promise<string> {
  try {
    const { top, path } = await findCheckout(root);
    const commit = await findCommit(top, 'HEAD');
    const isCommitted = commit && (await git(top, ['ls-tree', commit, '--', path || '.']));
    if (!isCommitted) return 'none (not committed)';
    // The configuration, or a joblet of a single job, may lie outside the root.
    const status = await git(top, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
    const isReport = (entry: string): boolean =>
      REPORT_FILE.test(entry) || (report?.top === top && report.path === entry.slice(3));
    const changed = status.split('\0').filter((entry) => entry && !isReport(entry));
    return changed.length > 0 ? `${commit}, with uncommitted changes` : commit;
  } catch {
    return 'none (not read from a git repository)';
  }
}

/** An earlier report, and the lock file of the program that has it open. */
const REPORT_FILE = /^\?\? .*\.(?:xlsx|html?|md)#?$/i;
