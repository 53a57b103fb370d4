import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { RunEvent } from '../../server/src/model/event';
import { temporaryFolder } from '../support/temporary-folder';

export const ROOT = path.resolve(__dirname, '../..');
export const CLI = path.join(ROOT, 'dist/cli.js');
export const EXAMPLE = path.join(ROOT, 'examples');

const HOME = mkdtempSync(path.join(tmpdir(), 'talend-lineage-home-'));
process.once('exit', () => rmSync(HOME, { recursive: true, force: true }));

/** Runs the built command in a folder. */
export function run(cwd: string, args: string[], variables: Record<string, string> = {}) {
  // The developer's own servers, proxy and state stay out of it.
  const inherited = Object.entries(process.env).filter(([name]) => !/^OPENLINEAGE_|_proxy$/i.test(name));
  const own = { HOME, USERPROFILE: HOME, XDG_STATE_HOME: path.join(HOME, 'state') };
  const env = { ...Object.fromEntries(inherited), ...own, ...variables };
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(process.execPath, [CLI, ...args], { cwd, env, maxBuffer: 2 ** 28 }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
  });
}

/** A folder with a copy of the example in `RETAIL_DW`, and these files. */
export function exampleWith(files: Record<string, string> = {}): string {
  const folder = temporaryFolder(files);
  cpSync(EXAMPLE, folder, { recursive: true });
  return folder;
}

export function readExport(folder: string) {
  const read = (name: string) => JSON.parse(readFileSync(path.join(folder, name), 'utf8'));
  const names = readdirSync(folder).filter((name) => name !== 'export-summary.json');
  const events: RunEvent[] = names.sort().map(read);
  const completed = events.filter((event) => event.eventType === 'COMPLETE');
  return { events, completed, summary: read('export-summary.json') };
}
