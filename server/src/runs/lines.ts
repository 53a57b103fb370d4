import { isUtf8 } from 'node:buffer';
import { readSync } from 'node:fs';
import { getEncoding } from 'encoding-sniffer/sniffer';
import iconv from 'iconv-lite';
import { LEADING_ZERO_BYTES } from '../workspace/files/decode';

export interface Line {
  text: string;
  /** The offset of the byte after its line break. */
  end: number;
  /** False for a last line without a line break, which may be half written. */
  isEnded: boolean;
}

/** How a file's bytes are cut into lines and decoded. */
export interface TextForm {
  lineBreak: Buffer;
  decode(bytes: Buffer): string;
}

const CHUNK_BYTES = 64 * 1024;
/** The middle of a longer line is left out. Its last fields are kept, so it still parses. */
const MAX_LINE_BYTES = 1024 * 1024;

export function readBytes(descriptor: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
}

/** A byte order mark outranks the encoding that the user names. Throws if the file cannot be read as lines. */
export function textFormOf(descriptor: number, namedEncoding?: string): TextForm {
  const head = readBytes(descriptor, 0, CHUNK_BYTES);
  const marked = getEncoding(head);
  const encoding = marked.startsWith('UTF-16') ? marked : namedEncoding;
  const decode = (line: Buffer): string => iconv.decode(line, encoding ?? defaultEncodingOf(line));
  const start = decode(head);
  if (LEADING_ZERO_BYTES.test(start)) {
    throw new Error(
      'it is UTF-32, or UTF-16 without a byte order mark. Save it as UTF-8, or give --encoding UTF-16LE or UTF-16BE',
    );
  }
  // A message may hold `\r` or `\n` alone, so the line break is the one that comes before most dates.
  const rowsAfter = (character: string): number => start.split(new RegExp(`${character}"?\\d+[-/.]`)).length;
  const isOldMac = /\r./.test(start) && (!start.includes('\n') || rowsAfter('\r') > rowsAfter('\n'));
  return { lineBreak: iconv.encode(isOldMac ? '\r' : '\n', encoding ?? 'ascii', { addBOM: false }), decode };
}

/** The lines from one offset to another, a chunk at a time. */
export function* readLines(descriptor: number, form: TextForm, start: number, limit: number): Generator<Line> {
  const width = form.lineBreak.length;
  const textOf = (bytes: Buffer): string => form.decode(bytes).replace(/^[\uFEFF\0]+|\r+$/g, '');
  let rest: Buffer = Buffer.alloc(0);
  let position = start;
  while (position < limit) {
    const chunk = readBytes(descriptor, position, Math.min(CHUNK_BYTES, limit - position));
    if (chunk.length === 0) break;
    position += chunk.length;
    const bytes = Buffer.concat([rest, chunk]);
    let from = 0;
    for (let at = bytes.indexOf(form.lineBreak); at >= 0; at = bytes.indexOf(form.lineBreak, at + 1)) {
      if (at % width !== 0) continue;
      yield { text: textOf(bytes.subarray(from, at)), end: position - bytes.length + at + width, isEnded: true };
      from = at + width;
    }
    rest = bytes.subarray(from);
    if (rest.length > MAX_LINE_BYTES) {
      rest = Buffer.concat([rest.subarray(0, CHUNK_BYTES), rest.subarray(-CHUNK_BYTES - (rest.length % width))]);
    }
  }
  if (rest.length > 0) yield { text: textOf(rest), end: position, isEnded: false };
}

/**
 * Jobs with different settings append to one file, so each line has its own encoding. Talend's default, ISO-8859-15,
 * has no characters from 0x80 to 0x9F, where Windows has its euro sign and quotes.
 */
function defaultEncodingOf(line: Buffer): string {
  return isUtf8(line) ? 'UTF-8' : line.some((byte) => byte >= 0x80 && byte <= 0x9f) ? 'windows-1252' : 'ISO-8859-15';
}
