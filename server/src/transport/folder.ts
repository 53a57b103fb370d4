import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { digest } from '../openlineage/limits';
import { identityKey, PRODUCER_PREFIX, type RunEvent } from '../openlineage/model';

export const SUMMARY_FILE = 'export-summary.json';

export interface WriteResult {
  /** File names, in the order of the events. */
  written: string[];
  /** What an earlier export left and this one does not have. */
  removed: string[];
  failed: { file: string; reason: string }[];
}

const EVENT_FILE = /-[\da-f]{8}\.(?:start|complete)\.json$/;
const DRAFT_FILE = /\.json\.\d+\.talend-lineage-draft$/;

/**
 * Makes the folder hold these events and no others of ours, and `summary` as `export-summary.json` if it is given.
 * Other files are left alone. Throws only if the folder cannot be made or listed.
 */
export async function writeEvents(events: RunEvent[], folder: string, summary?: object): Promise<WriteResult> {
  await mkdir(folder, { recursive: true });
  const earlier = await readdir(folder);
  const result: WriteResult = { written: [], removed: [], failed: [] };
  const attempt = async (file: string, action: (fullPath: string) => Promise<unknown>): Promise<void> => {
    await action(path.join(folder, file)).catch((error: Error) => result.failed.push({ file, reason: error.message }));
  };

  const current = new Map(events.map((event) => [eventFileName(event), event]));
  for (const [file, event] of current) {
    await attempt(file, (fullPath) => writeWhole(fullPath, event).then(() => result.written.push(file)));
  }
  for (const file of earlier) {
    const isReplaced = current.has(file) || (file === SUMMARY_FILE && summary);
    if (isReplaced || !(await isOurs(path.join(folder, file)))) continue;
    await attempt(file, (fullPath) => rm(fullPath, { force: true }).then(() => result.removed.push(file)));
  }
  if (summary) {
    await attempt(SUMMARY_FILE, async (fullPath) => {
      const isForeign = earlier.includes(SUMMARY_FILE) && !(await isOurs(fullPath));
      if (isForeign) throw new Error('a file of that name is there already, and talend-lineage did not write it');
      await writeWhole(fullPath, summary);
    });
  }
  return result;
}

/**
 * The same in every export, so that exports can be compared. The digest tells apart jobs that differ only in case or
 * namespace, and it keeps a job called `CON` or `NUL` from naming a device on Windows.
 */
export function eventFileName({ job, eventType }: RunEvent): string {
  const readable = job.name.replace(/[^\w-]+/g, '_').slice(0, 80);
  return `${readable}-${digest(identityKey(job))}.${eventType.toLowerCase()}.json`;
}

/** An event is ours if we produced it and it still has the name that we gave it. A renamed copy is the user's. */
async function isOurs(file: string): Promise<boolean> {
  const name = path.basename(file);
  if (DRAFT_FILE.test(name)) return true;
  if (name !== SUMMARY_FILE && !EVENT_FILE.test(name)) return false;
  try {
    const content = JSON.parse((await readFile(file, 'utf8')).replace(/^\uFEFF/, '')) as RunEvent;
    return content.producer.startsWith(PRODUCER_PREFIX) && (name === SUMMARY_FILE || name === eventFileName(content));
  } catch {
    return false;
  }
}

async function writeWhole(file: string, content: object): Promise<void> {
  const draft = `${file}.${process.pid}.talend-lineage-draft`;
  try {
    await writeFile(draft, `${JSON.stringify(content, undefined, 2)}\n`);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
