import { existsSync, lstatSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { isArchiveName, isItemName, isScriptName, kindOfFolder } from './files/folder-names';
import { findCommit, git, startGit, type Checkout } from './git';

/** Context files, routines and maps are far smaller. A larger file is data or a library. */
const MAX_OTHER_BYTES = 8 * 1024 * 1024;
const NEVER_READ = /(?:^|\/)(?:\.(?!settings\/)[^/]*|node_modules)\/|\.(?:jar|class|screenshot|png|jpe?g|pdf)$/i;

interface Blob {
  id: string;
  size: number;
  file: string;
}

/**
 * Writes what a commit holds of a path into a folder that stands for the top of the work tree, and gives warnings.
 * It reads git's objects directly, so no work tree, index, hook or filter is involved.
 */
export async function writeRevision(checkout: Checkout, commit: string, folder: string): Promise<string[]> {
  const area = areaOf(checkout.path);
  const listing = await git(checkout.top, ['ls-tree', '-r', '-l', '-z', commit, ...(area ? ['--', area] : [])]);
  const blobs: Blob[] = [];
  const warnings: string[] = [];
  for (const entry of listing.split('\0')) {
    const [, mode = '', id = '', size, name = ''] = /^(\d+) \w+ (\w+) +(\S+)\t([^]+)$/.exec(entry) ?? [];
    const file = path.join(folder, name);
    if (!file.startsWith(folder + path.sep)) continue;
    if (mode === '160000') warnings.push(...(await writeSubmodule(path.join(checkout.top, name), id, file)));
    else if (mode.startsWith('100') && isWanted(name.slice(area.length), Number(size)))
      blobs.push({ id, size: Number(size), file });
  }
  await writeBlobs(checkout.top, blobs);
  return warnings;
}

/** What git ignores, such as a local context file, is no change: a revision is given the work tree's copy. */
export async function addIgnoredFiles({ top, path: inside }: Checkout, folder: string): Promise<void> {
  const area = areaOf(inside);
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory', '--', area || '.'];
  const filter = (file: string): boolean => {
    const stats = lstatSync(file);
    const name = path.relative(path.join(top, area), file).replaceAll(path.sep, '/');
    return stats.isDirectory() ? isWanted(`${name}/`, 0) : stats.isFile() && isWanted(name, stats.size);
  };
  for (const name of (await git(top, args)).split('\0').filter(Boolean)) {
    // The analysis of the work tree reports a file that cannot be read.
    await cp(path.join(top, name), path.join(folder, name), { recursive: true, force: false, filter }).catch(
      () => undefined,
    );
  }
}

/** A job or a folder of jobs is analysed with the whole project around it. */
function areaOf(inside: string): string {
  const parts = inside.split('/');
  const end = parts.findIndex((part) => kindOfFolder(part) !== undefined || isItemName(part));
  return end < 0 ? inside : parts.slice(0, end).join('/');
}

function isWanted(name: string, size: number): boolean {
  const mayBeLarge = name === '' || isItemName(name) || isArchiveName(name) || isScriptName(name);
  return !NEVER_READ.test(name) && (size <= MAX_OTHER_BYTES || mayBeLarge);
}

async function writeSubmodule(top: string, commit: string, folder: string): Promise<string[]> {
  const isThere = existsSync(path.join(top, '.git')) && (await findCommit(top, commit));
  if (isThere) return writeRevision({ top, path: '' }, commit, folder);
  return [`The submodule ${path.basename(top)} is left out: its commit ${commit.slice(0, 7)} is not checked out.`];
}

/** Each answer of `cat-file` is a line, the content, and a line break. One file at a time is held in memory. */
async function writeBlobs(top: string, blobs: Blob[]): Promise<void> {
  const { child, finished } = startGit(top, ['cat-file', '--batch']);
  child.stdin.end(blobs.map(({ id }) => `${id}\n`).join(''));
  const receive = async (): Promise<void> => {
    let chunks: Buffer[] = [];
    let [length, next] = [0, 0];
    for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      length += chunk.length;
      for (let blob = blobs[next]; blob; blob = blobs[++next]) {
        const header = `${blob.id} blob ${blob.size}\n`;
        const end = header.length + blob.size + 1;
        if (length < end) break;
        const bytes = chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
        if (bytes.toString('latin1', 0, header.length) !== header) break;
        await mkdir(path.dirname(blob.file), { recursive: true });
        await writeFile(blob.file, bytes.subarray(header.length, end - 1));
        [chunks, length] = [[bytes.subarray(end)], length - end];
      }
    }
    const missing = blobs[next];
    if (missing) throw new Error(`The repository lacks the content of ${path.basename(missing.file)}.`);
  };
  await Promise.all([receive(), finished]);
}
