import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import type { WorkspaceOptions } from '../workspace/workspace';
import type { ServerSettings } from './protocol';

/** Settings are typed by hand, in any editor: a value of the wrong type counts as not set. */
export function workspaceOptions(roots: string[], settings: ServerSettings): WorkspaceOptions {
  const { context, contextFolders, archives } = settings;
  return {
    roots: [...roots, ...absolutePaths(archives)],
    context: (typeof context === 'string' && context.trim()) || undefined,
    contextFolders: absolutePaths(contextFolders),
  };
}

/** A relative path would be taken from wherever the editor happened to start the server. */
export function absolutePaths(value: unknown): string[] {
  return (Array.isArray(value) ? (value as unknown[]) : [])
    .filter((each) => typeof each === 'string')
    .map((path) => path.trim().replace(/^~(?=[\\/]|$)/, homedir))
    .filter((path) => isAbsolute(path));
}
