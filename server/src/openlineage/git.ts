import { existsSync } from 'node:fs';
import path from 'node:path';
import type { SourceCodeLocation } from '../model/facets';
import { gitAtOnce } from '../workspace/git';
import { MAX_LENGTH } from './limits';

interface Repository {
  root: string;
  /** The web address. */
  repoUrl: string;
  commit: string;
  branch?: string;
  files: Set<string>;
}

/** Where job files lie in their repositories. Each repository is asked once, however many jobs it has. */
export class GitLocations {
  private readonly byFolder = new Map<string, Repository | undefined>();

  /** Undefined unless the file is committed to a repository that has a remote on a server. */
  locate(file: string): SourceCodeLocation | undefined {
    const repository = this.repositoryOf(path.dirname(file));
    if (!repository) return undefined;
    const { root, repoUrl, commit, branch, files } = repository;
    const inside = path.relative(root, file).replaceAll(path.sep, '/');
    if (!files.has(inside)) return undefined;
    // Marquez fails on a longer one.
    const url = [fileUrl(repoUrl, commit, inside), repoUrl].find((each) => each.length <= MAX_LENGTH);
    return url ? { type: 'git', url, repoUrl, path: inside, version: commit, ...(branch && { branch }) } : undefined;
  }

  private repositoryOf(folder: string): Repository | undefined {
    if (!this.byFolder.has(folder)) {
      const parent = path.dirname(folder);
      const isRoot = existsSync(path.join(folder, '.git'));
      this.byFolder.set(
        folder,
        isRoot ? readRepository(folder) : parent === folder ? undefined : this.repositoryOf(parent),
      );
    }
    return this.byFolder.get(folder);
  }
}

/** A remote's web address, built from its host and path alone: any other part may hold credentials. */
export function webAddressOf(remote: string): string | undefined {
  const short = remote.includes('://') ? null : /^(?:[^/]*@)?([\w.-]{2,}):\/?([^\\]+)$/.exec(remote);
  const text = short ? `ssh://${short[1]}/${short[2]}` : remote;
  if (!/^(?:https?|(?:git\+)?ssh|git):\/\//i.test(text) || !URL.canParse(text)) return undefined;
  const { protocol, host, hostname, pathname } = new URL(text);
  // A password with a slash in it ends the host early, and leaves its rest in the path.
  if (/@/.test(text.replace(/^[^/]*\/\/[^/?#]*/, ''))) return undefined;
  const repository = pathname.replace(/(?:\.git)?\/*$/, '').replace(/[[\]^|]|%(?![\da-f]{2})/gi, encodeURIComponent);
  const azure = hostname === 'ssh.dev.azure.com' && /^\/v3(\/[^/]+\/[^/]+)(\/[^/]+)$/.exec(repository);
  if (azure) return `https://dev.azure.com${azure[1]}/_git${azure[2]}`;
  return (protocol.startsWith('http') ? `${protocol}//${host}` : `https://${hostname.toLowerCase()}`) + repository;
}

function fileUrl(repoUrl: string, commit: string, file: string): string {
  const encoded = file.split('/').map(encodeURIComponent).join('/');
  if (repoUrl.includes('/_git/')) return `${repoUrl}?path=/${encoded}&version=GC${commit}`;
  const { hostname } = new URL(repoUrl);
  const view = hostname === 'bitbucket.org' ? 'src' : hostname.includes('gitlab') ? '-/blob' : 'blob';
  return `${repoUrl}/${view}/${commit}/${encoded}`;
}

/** None of these commands runs a hook, a filter or a file monitor that the repository's settings name. */
function readRepository(root: string): Repository | undefined {
  const git = (...args: string[]): string => gitAtOnce(root, args);
  try {
    const remotes = git('config', '--get-regexp', String.raw`^remote\..*\.url$`).split('\n');
    const remote = remotes.find((line) => line.startsWith('remote.origin.url ')) ?? remotes[0] ?? '';
    const repoUrl = webAddressOf(remote.slice(remote.indexOf(' ') + 1).trim());
    if (!repoUrl) return undefined;
    const [commit = '', branch] = git('rev-parse', 'HEAD', '--abbrev-ref', 'HEAD').split('\n');
    const files = git('ls-tree', '-r', '-z', '--name-only', commit).split('\0');
    const items = new Set(files.filter((file) => /\.item$/i.test(file)));
    return { root, repoUrl, commit, branch: branch === 'HEAD' ? undefined : branch, files: items };
  } catch {
    // There is no git, no remote or no commit.
    return undefined;
  }
}
