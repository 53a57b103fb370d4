import { execFileSync, spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { statSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { Refusal } from '../model/refusal';

/** Where a file or folder lies in a git repository. */
export interface Checkout {
  /** The top of the work tree. */
  top: string;
  /** From the top, with forward slashes. Empty for the top itself. */
  path: string;
}

export class GitError extends Refusal {}

/** Throws a `GitError` with git's own reason if the file is in no repository. */
export async function findCheckout(file: string): Promise<Checkout> {
  const isFolder = statSync(file, { throwIfNoEntry: false })?.isDirectory();
  const answer = await git(isFolder ? file : path.dirname(file), ['rev-parse', '--show-toplevel', '--show-prefix']);
  const [top = '', prefix = ''] = answer.split('\n');
  return { top, path: isFolder ? prefix.replace(/\/$/, '') : prefix + path.basename(file) };
}

/** The commit's full id, if the repository has it. */
export async function findCommit(folder: string, revision: string): Promise<string | undefined> {
  // No revision starts with a dash, and git would take it for an option.
  if (revision.startsWith('-') || revision === '') return undefined;
  const verify = (name: string): Promise<string> => git(folder, ['rev-parse', '--verify', '--quiet', name]);
  try {
    const object = (await verify(revision)).trim();
    return /^[\da-f]+$/.test(object) ? (await verify(`${object}^{commit}`)).trim() : undefined;
  } catch {
    return undefined;
  }
}

/** Runs a git command that only reads, and gives its output. */
export async function git(folder: string, args: string[]): Promise<string> {
  const { child, finished } = startGit(folder, args);
  child.stdin.end();
  const [output] = await Promise.all([text(child.stdout), finished]);
  return output;
}

/** The same without waiting for the network or for long. Throws if git fails. */
export function gitAtOnce(folder: string, args: string[]): string {
  const [all, { env, ...options }] = gitCall(folder, args);
  return execFileSync('git', all, {
    ...options,
    env: { ...env, GIT_NO_LAZY_FETCH: '1' },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 20_000,
    maxBuffer: 2 ** 28,
  });
}

export function startGit(
  folder: string,
  args: string[],
): { child: ChildProcessWithoutNullStreams; finished: Promise<void> } {
  const child = spawn('git', ...gitCall(folder, args));
  child.stdin.on('error', () => undefined);
  const complaint = text(child.stderr).catch(() => '');
  const finished = new Promise<void>((resolve, reject) => {
    child.on('error', () => reject(new GitError('git could not be started. Is it installed and on the PATH?')));
    child.on('close', (status) => {
      if (status === 0) return resolve();
      void complaint.then((said) => reject(new GitError(`git says: ${said.trim().split('\n')[0] || 'nothing'}`)));
    });
  });
  return { child, finished };
}

function gitCall(
  folder: string,
  args: string[],
): [string[], { cwd: string; env: NodeJS.ProcessEnv; windowsHide: true }] {
  // Without these, `git status` would refresh the index, and start the watcher that a repository names.
  const options = ['--no-optional-locks', '--literal-pathspecs', '-c', 'core.fsmonitor=', '-C', path.resolve(folder)];
  // A hook sets these to paths that are right only in its own folder.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  // Windows would run a git.exe that lies in the working folder, which may be someone else's repository.
  return [[...options, ...args], { cwd: path.dirname(process.execPath), env, windowsHide: true }];
}
