import picomatch from 'picomatch';
import type { JobLineage } from '../model/job-lineage';
import { isWithin } from '../model/paths';
import type { Locate } from '../model/place';
import { Refusal } from '../model/refusal';
import type { JobSelection } from '../model/requests';
import { listed } from '../model/text';
import { Tagger } from '../openlineage/tags';
import type { Progress } from '../workspace/index/job-index';
import { folderMatcher } from '../workspace/settings/patterns';
import type { Workspace } from '../workspace/workspace';

const LISTED_NAMES = 12;

/** A filter's value that matches nothing is a slip, and is refused. */
export function selectJobs(workspace: Workspace, { job, folder, tag, paths }: JobSelection): JobLineage[] {
  const all = workspace.jobs();
  const named = job && jobsNamed(all, job);
  const inFolders = folder?.flatMap((pattern) => {
    const matches = folderMatcher(pattern || '\0');
    const matching = all.filter((each) => matches(each.job.folder));
    if (matching.length > 0) return matching;
    const folders = [...new Set(all.map((each) => each.job.folder))].sort();
    throw new Refusal(`No job is in a folder "${pattern}". The folders are: ${choices(folders)}.`);
  });
  const tagged = tag?.flatMap((typed) => {
    const matching = all.filter((each) => Tagger.of(workspace.configuration(each.job.file)).selects(each, typed));
    if (matching.length > 0) return matching;
    throw new Refusal(`No job or dataset has the tag "${typed}". Tags are given under "tags" in talend-lineage.yaml.`);
  });
  const sets = [named, inFolders, tagged].flatMap((matching) => (matching ? [new Set(matching)] : []));
  const selected = all.filter((each) => sets.every((set) => set.has(each)));
  if (sets.length > 0 && selected.length === 0) throw new Refusal('No job matches all of --job, --folder and --tag.');
  return selected.filter((each) => liesIn(workspace.pathOf(each.job.file), paths));
}

/** Without paths, everything does. */
export function liesIn(path: string, paths: string[] | undefined): boolean {
  return !paths || paths.some((each) => isWithin(path, each));
}

export function jobsNamed(jobs: JobLineage[], globs: string[]): JobLineage[] {
  return globs.flatMap((glob) => {
    const matches = picomatch(glob.replaceAll('\\', '/') || '\0', { nocase: true, dot: true, nonegate: true });
    const matching = jobs.filter(({ job }) => {
      const fromRoot = `${job.folder}/${job.name}`;
      const asInStudio = fromRoot.slice(fromRoot.indexOf('/') + 1);
      return [job.name, fromRoot, asInStudio].some((name) => matches(name));
    });
    if (matching.length > 0) return matching;
    throw new Refusal(`No job matches "${glob}". The jobs are: ${choices(jobs.map(({ job }) => job.name))}.`);
  });
}

/** Every job would fall back to its default, and a misspelt `Prod` would publish development names. */
export function checkContext(workspace: Workspace): void {
  const { context } = workspace;
  const names = workspace.contextNames();
  if (context === undefined || names.some((name) => name.toLowerCase() === context.toLowerCase())) return;
  throw new Refusal(`No job has a context named "${context}". The contexts are: ${choices(names)}.`);
}

function choices(names: string[]): string {
  return listed(names, LISTED_NAMES) || 'none';
}

/** What a front shows while the service works. */
export interface Listener {
  /** A line for the user, beside the answer: a warning, or a file that was left out. */
  tell(line: string): void;
  progress(activity: string): Progress | undefined;
}

/** The indexed workspace and the jobs that one question is about. */
export interface SelectedJobs {
  workspace: Workspace;
  jobs: JobLineage[];
  locate: Locate;
  listener: Listener;
}

/** Actions are given this, so that they can refuse a wrong argument before an analysis that may take minutes. */
export type LoadJobs = () => Promise<SelectedJobs>;
