import { statSync } from 'node:fs';
import picomatch from 'picomatch';
import type { JobLineage } from '../model/job-lineage';
import { listed as listedUpTo } from '../model/text';
import { openWorkspace } from '../workspace/open';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace';
import { fileFindings, tellFileProblems } from './findings';
import { absolutePath } from './location';
import { progress } from './output';

export interface AnalysisFlags {
  context?: string;
  job?: string[];
  config?: string;
  contextFolder?: string[];
}

export interface Analysis {
  workspace: Workspace;
  /** Those that `--job` selects. Empty only when files could not be read. */
  jobs: JobLineage[];
}

const LISTED_NAMES = 12;

/** Indexes the paths. Throws, with advice, when the arguments leave nothing to work on. */
export async function analyse(paths: string[], flags: AnalysisFlags): Promise<Analysis> {
  const roots = [...new Set(paths.map((each) => existing(each)))];
  const workspace = await openWorkspace({ roots, ...sharedOptions(flags) });
  await workspace.index(progress('Analysing jobs'));

  const allJobs = workspace.jobs();
  if (allJobs.length === 0) {
    if (fileFindings(workspace).length > 0) return { workspace, jobs: [] };
    throw new Error(
      `No Talend job was found in ${paths.join(', ')}. Give a project (the folder that holds talend.project or ` +
        "process), a folder of projects, a Studio export .zip or a job's .item file.",
    );
  }
  try {
    checkContext(workspace);
    return { workspace, jobs: flags.job ? select(allJobs, flags.job) : allJobs };
  } catch (error) {
    // What the user asked for may be in a file that could not be read.
    tellFileProblems(workspace);
    throw error;
  }
}

/** Opens the same paths again, in a context that some job has. */
export function inContext(paths: string[], flags: AnalysisFlags): (context: string) => Promise<Workspace> {
  return async (context) => {
    const workspace = await openWorkspace({ roots: paths.map(absolutePath), ...sharedOptions(flags), context });
    await workspace.index(progress(`Analysing jobs in ${context}`));
    return workspace;
  };
}

export function sharedOptions(flags: AnalysisFlags): Omit<WorkspaceOptions, 'roots'> {
  return {
    context: flags.context,
    configFile: flags.config === undefined ? undefined : existing(flags.config, 'file'),
    contextFolders: flags.contextFolder?.map((each) => existing(each, 'folder')),
  };
}

export function existing(given: string, kind?: 'file' | 'folder'): string {
  const stats = statSync(given, { throwIfNoEntry: false });
  if (!stats) throw new Error(`"${given}" does not exist.`);
  if (kind && stats.isDirectory() !== (kind === 'folder')) throw new Error(`"${given}" is not a ${kind}.`);
  return absolutePath(given);
}

/** Every job would fall back to its default, and a misspelt `Prod` would publish development names. */
export function checkContext(workspace: Workspace): void {
  const { context } = workspace;
  const names = workspace.contextNames();
  if (context === undefined || names.some((name) => name.toLowerCase() === context.toLowerCase())) return;
  throw new Error(`No job has a context named "${context}". The contexts are: ${listed(names)}.`);
}

export function select(jobs: JobLineage[], globs: string[]): JobLineage[] {
  const selected = new Set(
    globs.flatMap((glob) => {
      const matching = glob === '' ? [] : jobs.filter(matcher(glob));
      if (matching.length > 0) return matching;
      throw new Error(`No job matches "${glob}". The jobs are: ${listed(jobs.map(({ job }) => job.name))}.`);
    }),
  );
  return jobs.filter((job) => selected.has(job));
}

function matcher(glob: string): (lineage: JobLineage) => boolean {
  const pattern = glob.replaceAll('\\', '/');
  const matches = picomatch(pattern, { nocase: true, dot: true, nonegate: true });
  return ({ job }) => {
    const fromRoot = `${job.folder}/${job.name}`;
    const asInStudio = fromRoot.slice(fromRoot.indexOf('/') + 1);
    return [job.name, fromRoot, asInStudio].some((name) => matches(name));
  };
}

export function listed(names: string[]): string {
  return listedUpTo(names, LISTED_NAMES) || 'none';
}
