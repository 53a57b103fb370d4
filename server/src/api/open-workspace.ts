import { setTimeout } from 'node:timers/promises';
import { NameChecks } from '../checks/names/name-checks';
import { loadJavaParser } from '../java/parser';
import { analyseJob } from '../lineage/analyse';
import { IndexedWorkspace } from '../workspace/indexed-workspace';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace';

/** A folder full of archives must not hold up the first hover. */
const ARCHIVE_WAIT_MS = 300;

/** Loads the Java parser and starts to find the files. It reads none of them: call `index` for that. */
export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const parser = loadJavaParser();
  const workspace = new IndexedWorkspace(options, analyseJob, (settings) => new NameChecks(settings));
  await Promise.all([
    parser,
    Promise.race([workspace.openArchives(), setTimeout(ARCHIVE_WAIT_MS, undefined, { ref: false })]),
  ]);
  return workspace;
}
