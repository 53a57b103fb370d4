import { setTimeout } from 'node:timers/promises';
import v8 from 'node:v8';
import { analyseJob, loadParsers } from '../lineage/analyse';
import { IndexedWorkspace } from './indexed-workspace';
import type { Workspace, WorkspaceOptions } from './workspace';

/** A folder full of archives must not hold up the first hover. */
const ARCHIVE_WAIT_MS = 300;

/** Loads the parsers and finds the files. It reads none of them: call `index` for that. */
export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  // Optimising the SQL parser's WASM costs far more time and memory than it ever saves.
  v8.setFlagsFromString('--liftoff-only');
  // Left alone, V8 lets the heap grow to four times the index between collections.
  v8.setFlagsFromString('--heap-growing-percent=50');
  const parsers = loadParsers();
  const workspace = new IndexedWorkspace(options, analyseJob);
  await Promise.all([
    parsers,
    Promise.race([workspace.openArchives(), setTimeout(ARCHIVE_WAIT_MS, undefined, { ref: false })]),
  ]);
  return workspace;
}
