import type { Dataset } from '../model/dataset';
import { hasDrive } from './location';

/** Compares the names of files, in which `*` stands for a part of a mask or for a value known only at run time. */

/** `all`: whatever name the written file gets, the mask takes it. `some`: that depends on the run. */
export type Fit = 'all' | 'some';

type NamedFile = Pick<Dataset, 'namespace' | 'name' | 'system' | 'listing'>;

/** Comparing two names takes the product of their lengths. */
const MAX_LENGTH = 1000;

export function isMask({ name }: Pick<Dataset, 'name'>): boolean {
  return /[*?]/.test(name);
}

/** A name that is scoped to its job meets nothing, and nor does one whose whole folder is unknown. */
export function mayMeetOthers({ kind, name }: Dataset): boolean {
  return kind === 'file' && !/^(?:unresolved|\*)\//.test(name) && name.length <= MAX_LENGTH;
}

export function fileNameOf({ name }: Pick<Dataset, 'name'>): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

export function folderOf({ name }: Pick<Dataset, 'name'>): string {
  return name.slice(0, name.lastIndexOf('/') + 1);
}

/** Windows ignores case. */
export function comparable(name: string): string {
  return hasDrive(name) ? name.toLowerCase() : name;
}

export function fitOf(mask: NamedFile, written: NamedFile): Fit | undefined {
  if (mask.namespace !== written.namespace) return undefined;
  const [wanted, given] = [comparable(mask.name).split('/'), comparable(written.name).split('/')];
  if (mask.listing) {
    const { hasSubfolders, ignoresCase, excluded } = mask.listing;
    const fold = (name = ''): string => (ignoresCase || hasDrive(mask.name) ? name.toLowerCase() : name);
    if (excluded.some((each) => fitOfName(fold(each), fold(given.at(-1))) === 'all')) return undefined;
    if (hasSubfolders) given.splice(wanted.length - 1, given.length - wanted.length);
    for (const parts of [wanted, given]) parts.push(fold(parts.pop()));
  }
  // A bucket has no folders, so a prefix lists all that lies below it.
  const isPrefix = /^(?:s3|gs|azure)$/.test(mask.system) && mask.name.endsWith('*');
  if (isPrefix && given.length > wanted.length) given.push(given.splice(wanted.length - 1).join('/'));
  if (wanted.length !== given.length) return undefined;
  let fit: Fit = 'all';
  for (const [at, part] of wanted.entries()) {
    const other = given[at] ?? '';
    const own = fitOfName(part, other);
    if (!own || (own === 'some' && hasOwnWord(part, other) && hasOwnWord(other, part))) return undefined;
    if (own === 'some') fit = own;
  }
  return fit;
}

/** `amount_*.csv` and `*price.csv` both take `amount_price.csv`, but each has a word of its own, so they are not meant to. */
function hasOwnWord(name: string, other: string): boolean {
  return (name.replace(/\.\w{1,7}$/, '').match(/\p{L}{2,}/gu) ?? []).some((word) => !other.includes(word));
}

/** The same for one part of a path. */
export function fitOfName(mask: string, written: string): Fit | undefined {
  if (mask === written) return 'all';
  if (!/[*?]/.test(mask.charAt(0) + written.charAt(0)) && mask[0] !== written[0]) return undefined;
  if (canAlign(mask, written, { bothStretch: false })) return 'all';
  return /[*?]/.test(written) && canAlign(mask, written, { bothStretch: true }) ? 'some' : undefined;
}

/** Whether the two can spell one name. Without `bothStretch`, only a `*` of the mask can take a `*` of the other. */
function canAlign(mask: string, written: string, { bothStretch }: { bothStretch: boolean }): boolean {
  let row = [true];
  for (let i = 0; i <= mask.length; i++) {
    const next: boolean[] = [];
    for (let j = 0; j <= written.length; j++) {
      if (!row[j]) continue;
      const [a, b] = [mask[i], written[j]];
      if (a === '*' || (bothStretch && b === '*')) row[j + 1] = next[j] = true;
      else if (a && b && b !== '*' && (a === b || a === '?' || (bothStretch && b === '?'))) next[j + 1] = true;
    }
    if (i === mask.length) return row[written.length] === true;
    if (next.length === 0) return false;
    row = next;
  }
  return false;
}

/**
 * What a copy from `source` to `target` calls one of the files that `source` takes. Undefined unless the target's name
 * repeats the source's, as `/done/old_*.csv` does `/in/*.csv`.
 */
export function nameAfterCopy(source: Dataset, target: Dataset, file: Pick<Dataset, 'name'>): string | undefined {
  const mask = fileNameOf(source);
  const [before = '', after, more] = fileNameOf(target).split(mask);
  // A bare `*` may also be a new name that only a run can tell.
  const mayBeRenamed = !/[\p{L}\p{N}]/u.test(mask) && target.notes.length > source.notes.length;
  if (after === undefined || more !== undefined || mayBeRenamed) return undefined;
  // An object's key keeps its folders, and a listed file is known by its name alone.
  const own = file.name.split('/').slice(source.listing ? -1 : source.name.split('/').length - 1);
  return folderOf(target) + before + own.join('/') + after;
}
