import { LRUCache } from 'lru-cache';
import picomatch from 'picomatch';
import { foldName } from '../../model/paths';

export function globMatcher(pattern: string): (name: string) => boolean {
  const isSame = (name: string): boolean => name.toLowerCase() === pattern.toLowerCase();
  if (!isPattern(pattern)) return isSame;
  const matches = picomatch(pattern, { nocase: true, dot: true, bash: true, nonegate: true, noextglob: true });
  return (name) => isSame(name) || matches(name);
}

/** Tests a job's folder, and those above it, with or without the `process` that Studio does not show. */
export function folderMatcher(pattern: string): (folder: string) => boolean {
  const matches = globMatcher(pattern.replaceAll('\\', '/').replace(/^\.?\/|\/(?:\*\*)?$/g, ''));
  return (folder) => {
    const parts = folder.split('/');
    return parts.some((_, last) =>
      [0, 1].some((first) => last >= first && matches(parts.slice(first, last + 1).join('/'))),
    );
  };
}

export function isPattern(text: string): boolean {
  return /[*?{]/.test(text) && text.length <= 1000;
}

const matchers = new LRUCache<string, (name: string) => boolean>({ max: 1000 });

/** Ignores case. */
export function matches(pattern: string, name: string): boolean {
  if (pattern === '*') return true;
  if (!/[*?{[]/.test(pattern) || pattern.length > 1000) return foldName(pattern) === foldName(name);
  const matcher = matchers.get(pattern) ?? picomatch(foldName(pattern), { dot: true, noextglob: true });
  matchers.set(pattern, matcher);
  return matcher(foldName(name));
}
