import { existsSync } from 'node:fs';
import type { JobLineage } from '../model/job-lineage';
import { compareSides } from '../report/changes/changes';
import { formatChanges, type ChangesFormat } from '../report/changes/formats';
import { Sides, type Side } from '../report/changes/sides';
import { GitError } from '../report/git';
import { checkContext, select, sharedOptions, type AnalysisFlags } from './analyse';
import { describeFinding, hasErrors, isFileProblem, toFinding } from './findings';
import { absolutePath, shownPath } from './location';
import { counted, EXIT, progress, tell, type ExitCode } from './output';

export interface DiffFlags extends AnalysisFlags {
  format: ChangesFormat;
  failOnBreaking?: boolean;
}

export async function runDiff(oldName: string, newName: string, flags: DiffFlags): Promise<ExitCode> {
  const sides = new Sides(sharedOptions(flags), shownPath, progress('Analysing jobs'));
  try {
    const [old, current] = await openBoth(sides, oldName, newName);
    const hasUnreadFiles = [old, current].map(tellProblemsOf).includes(true);
    const jobs = [...old.workspace.jobs(), ...current.workspace.jobs()];
    if (jobs.length === 0) throw new Error(`No Talend job was found in ${old.label} or in ${current.label}.`);
    checkContext(current.workspace.jobs().length > 0 ? current.workspace : old.workspace);
    const wanted = new Set<JobLineage>(flags.job ? select(jobs, flags.job) : jobs);

    const changes = compareSides(old, current, (job) => wanted.has(job));
    process.stdout.write(formatChanges(changes, flags.format));
    const isBreaking = flags.failOnBreaking && changes.breaks.length > 0;
    if (isBreaking) tell(`error: ${counted(changes.breaks.length, 'column')} that another job reads would disappear.`);
    return isBreaking || hasUnreadFiles ? EXIT.failures : EXIT.done;
  } finally {
    await sides.close();
  }
}

/** A name is a path if there is one. A revision is read at the other side's path, else at the working folder. */
async function openBoth(sides: Sides, oldName: string, newName: string): Promise<[Side, Side]> {
  const path = [newName, oldName].find((name) => existsSync(name));
  const ofRevision = (name: string): Promise<Side> =>
    sides
      .ofRevision(name, [absolutePath(path ?? '.')], { facesWorkTree: path !== undefined })
      .catch((error: unknown) => {
        throw error instanceof GitError ? new Error(`"${name}" is no file or folder. ${error.message}`) : error;
      });
  const old = existsSync(oldName) ? undefined : await ofRevision(oldName);
  const current = existsSync(newName)
    ? await sides.ofFolder(newName, absolutePath(newName))
    : await ofRevision(newName);
  return [old ?? (await sides.ofFolderLike(oldName, absolutePath(oldName), current)), current];
}

function tellProblemsOf({ label, workspace, locate }: Side): boolean {
  const problems = workspace.problems().filter(isFileProblem);
  const findings = problems.map((problem) => ({ ...toFinding(problem, workspace), ...locate(problem.place) }));
  for (const finding of findings) tell(`In ${label}: ${describeFinding(finding)}`);
  return hasErrors(findings);
}
