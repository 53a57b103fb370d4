import { LRUCache } from 'lru-cache';
import type { Place, TextRange } from '../../model/place';
import type { Problem } from '../../model/problem';
import type { Item } from '../../talend/item';
import { readItem } from '../../talend/read-item';
import { digestOf } from '../cache/digest';
import type { FileFacts } from '../cache/file-facts';
import type { Memos } from '../memo';
import { decode, decodeChunks, withoutByteOrderMark } from './decode';
import { fileFrom, pathFrom } from './disk';
import { problemOfFault, unreadable } from './file-problems';
import { FileTree, nextStamp } from './file-tree';
import { isItemName } from './folder-names';
import { causeOf } from './limits';
import type { Scope } from './scope';

export type TextResult = { text: string; problem?: undefined } | { text?: undefined; problem: Problem };
export type FactResult<T> = { fact: T; problem?: undefined } | { fact?: undefined; problem: Problem };
export type ParseResult = { item: Item; problem?: undefined } | { item?: undefined; problem: Problem };

/** Files as the analysis sees them: decoded, with the editor's text in place of the disk's, and every read recorded. */
export class Sources {
  /** How many items have been parsed, for logs and tests. */
  parseCount = 0;
  readonly scope: () => Scope;
  private fileTree: FileTree;
  /** A text has no stamp of its own until it differs from the disk's, so opening a file invalidates nothing. */
  private readonly openTexts = new Map<string, { text: string; stamp?: number }>();
  /** Both are keyed by stamp, and sized in characters of the file and in lines. */
  private readonly parsed = new LRUCache<number, ParseResult>({ max: 64, maxSize: 8_000_000 });
  private readonly lineStarts = new LRUCache<number, Uint32Array>({ max: 20_000, maxSize: 2_000_000 });
  private readonly digests = new Map<string, { stamp: number; digest: string; hasDrifted?: boolean }>();
  private readonly stampOf: (file: string) => number;
  private readonly listingStamp: () => number;
  private readonly found: (folderAndPath: string) => string | undefined;

  constructor(
    private readonly memos: Memos,
    scope: Scope,
    private readonly facts: FileFacts,
  ) {
    this.fileTree = this.scan(scope);
    this.stampOf = memos.input(
      (file) => this.currentStamp(file),
      (file) => this.openTexts.get(file)?.stamp !== undefined,
    );
    this.listingStamp = memos.input(() => this.fileTree.listingStamp);
    this.scope = memos.input(() => this.fileTree.scope);
    this.found = memos.derived((key) =>
      this.tree.find(key.slice(0, key.indexOf('\0')), key.slice(key.indexOf('\0') + 1)),
    );
  }

  /** Whoever looks at the tree depends on all of its names. */
  get tree(): FileTree {
    this.listingStamp();
    return this.fileTree;
  }

  /** The file at a relative path, whatever the case of its names. The caller depends on that answer alone. */
  find(folder: string, path: string): string | undefined {
    return this.found(`${folder}\0${path}`);
  }

  /** See `Workspace.fileOf` and `pathOf`. */
  fileOf(path: string): string {
    return fileFrom(this.fileTree.scope.base, path);
  }

  pathOf(file: string): string {
    return pathFrom(this.fileTree.scope.base, file);
  }

  setScope(scope: Scope): void {
    const texts = [...this.openTexts];
    this.openTexts.clear();
    for (const [file, open] of texts)
      this.openTexts.set(fileFrom(scope.base, pathFrom(this.fileTree.scope.base, file)), open);
    this.fileTree = this.scan(scope);
    this.memos.advance();
  }

  setOpenText(file: string, openText: string | undefined): void {
    const text = openText === undefined ? undefined : withoutByteOrderMark(openText);
    const open = this.openTexts.get(file);
    if (text === open?.text) return;
    const before = this.currentStamp(file);
    this.openTexts.delete(file);
    if (text !== undefined) {
      const isAsOnDisk = !open && this.load(file).text === text;
      this.openTexts.set(file, { text, stamp: isAsOnDisk ? undefined : nextStamp() });
    }
    if (this.currentStamp(file) === before) return;
    this.parsed.delete(before);
    this.lineStarts.delete(before);
    this.memos.advance(open?.stamp !== undefined && text !== undefined ? 'volatile' : 'major');
  }

  /** With `maxBytes`, the text may stop early. */
  read(file: string, maxBytes?: number): TextResult {
    this.stampOf(file);
    return this.load(file, maxBytes);
  }

  /** Stands for the file's content, or for the reason why it cannot be read. */
  digestOf(file: string): string {
    const stamp = this.stampOf(file);
    const open = this.openTexts.get(file);
    if (open?.stamp !== undefined) return digestOf(open.text);
    try {
      if (this.digests.get(file)?.stamp !== stamp)
        this.noteDigest(
          file,
          this.facts.of(this.fileTree, file, 'digest', () => digestOf(this.fileTree.read(file))),
        );
      return this.digests.get(file)?.digest ?? '';
    } catch (error) {
      return `unreadable: ${causeOf(error)}`;
    }
  }

  /** What `find` gives for the file's text. It is kept in the cache under this name, so it must be small and no secret. */
  factOf<T>(file: string, name: string, find: (text: string) => T): FactResult<T> {
    this.stampOf(file);
    const open = this.openTexts.get(file);
    if (open) return { fact: find(open.text) };
    const findAnew = (): T => {
      const bytes = this.fileTree.read(file);
      // The index will ask for that next.
      if (isItemName(file))
        this.noteDigest(
          file,
          this.facts.of(this.fileTree, file, 'digest', () => digestOf(bytes)),
        );
      return find(decode(bytes));
    };
    try {
      return { fact: this.facts.of(this.fileTree, file, name, findAnew) };
    } catch (error) {
      return { problem: unreadable(file, causeOf(error)) };
    }
  }

  /** Whether what was made from the file is worth keeping: it is not open in the editor, and has read the same each time. */
  isSettled(file: string): boolean {
    return !this.openTexts.has(file) && !this.digests.get(file)?.hasDrifted;
  }

  /** The text on disk, piece by piece. Throws where `read` would give a problem. */
  chunks(file: string): Generator<string> {
    this.stampOf(file);
    return decodeChunks(this.fileTree.chunks(file, 1 << 20));
  }

  parse(file: string): ParseResult {
    return this.parseItem(file, true);
  }

  /** For an item that nothing else is likely to ask for. A tree that is kept costs the collector far more. */
  parseOnce(file: string): ParseResult {
    return this.parseItem(file, this.openTexts.has(file));
  }

  rangeOf({ file, start, end }: Place): TextRange {
    const stamp = this.currentStamp(file);
    let starts = this.lineStarts.get(stamp);
    if (!starts) {
      starts = findLineStarts(this.load(file, Infinity).text ?? '');
      if (stamp > 0) this.lineStarts.set(stamp, starts, { size: starts.length });
    }
    return { start: positionAt(starts, start), end: positionAt(starts, end) };
  }

  private parseItem(file: string, isKept: boolean): ParseResult {
    const stamp = this.stampOf(file);
    const known = this.parsed.get(stamp);
    if (known) return known;
    const { text, problem } = this.load(file);
    if (problem) return { problem };
    this.parseCount++;
    const { item, fault } = readItem(file, text);
    const result = item ? { item } : { problem: problemOfFault(fault) };
    if (isKept && stamp > 0) this.parsed.set(stamp, result, { size: Math.min(text.length + 1, 4_000_000) });
    return result;
  }

  /** With `maxBytes`, nothing that is kept may be made from the text, since its digest is not taken. */
  private load(file: string, maxBytes?: number): TextResult {
    const open = this.openTexts.get(file);
    if (open) return { text: open.text };
    try {
      return { text: decode(maxBytes === undefined ? this.bytesOf(file) : this.fileTree.read(file, maxBytes)) };
    } catch (error) {
      return { problem: unreadable(file, causeOf(error)) };
    }
  }

  private bytesOf(file: string): Buffer {
    const bytes = this.fileTree.read(file);
    this.noteDigest(file, digestOf(bytes));
    return bytes;
  }

  private noteDigest(file: string, digest: string): void {
    const [stamp, known] = [this.fileTree.stampOf(file), this.digests.get(file)];
    if (known?.stamp !== stamp) this.digests.set(file, { stamp, digest });
    // It has changed on disk, and we have not been told yet.
    else if (known.digest !== digest) known.hasDrifted = true;
  }

  private currentStamp(file: string): number {
    return this.openTexts.get(file)?.stamp ?? this.fileTree.stampOf(file);
  }

  private scan(scope: Scope): FileTree {
    for (const open of this.openTexts.values()) open.stamp ??= nextStamp();
    return new FileTree(scope, () => {
      // Once the disk has moved on, a text that mirrored it stands on its own.
      for (const [file, open] of this.openTexts) {
        if (open.stamp === undefined && !this.fileTree.wasRead(file)) open.stamp = nextStamp();
      }
      this.memos.advance();
    });
  }
}

/** The last entry is the length of the text. */
function findLineStarts(text: string): Uint32Array {
  const starts = [0];
  const lines = text.includes('\r') ? text.replace(/\r(?!\n)/g, '\n') : text;
  for (let at = lines.indexOf('\n'); at >= 0; at = lines.indexOf('\n', at + 1)) starts.push(at + 1);
  starts.push(text.length);
  return new Uint32Array(starts);
}

function positionAt(starts: Uint32Array, wanted: number): TextRange['start'] {
  const offset = Math.max(0, Math.min(wanted, starts.at(-1) ?? 0));
  let [line, after] = [0, starts.length - 1];
  while (after - line > 1) {
    const middle = (line + after) >> 1;
    if ((starts[middle] ?? 0) <= offset) line = middle;
    else after = middle;
  }
  return { line, character: offset - (starts[line] ?? 0) };
}
