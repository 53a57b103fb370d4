import { isUtf8 } from 'node:buffer';
import { readSync } from 'node:fs';
import iconv from 'iconv-lite';

export interface Line {
  text: string;
  /** The offset of the byte after its line break. */
  end: number;
  /** False for a last line without a line break, which may be half written. */
  isEnded: boolean;
}

/** How a file's bytes make lines. */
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

export function textFormOf(descriptor: number, encoding?: string): TextForm {
  const head = readBytes(descriptor, 0, CHUNK_BYTES);
  const [first, second] = head;
  const isLittle = (first === 0xff && second === 0xfe) || (!!first && second === 0);
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && !!second);
  const wide = isLittle ? 'utf-16le' : isBig ? 'utf-16be' : undefined;
  const stated = wide ?? encoding;
  const decode = stated ? (bytes: Buffer): string => iconv.decode(bytes, stated) : decodeByContent;
  // A message may hold either character alone, so what counts is which one comes before the rows.
  const start = decode(head);
  const rowsAfter = (character: string): number => start.split(new RegExp(`${character}"?\\d+[-/.]`)).length;
  const isOldMac = /\r./.test(start) && (!start.includes('\n') || rowsAfter('\r') > rowsAfter('\n'));
  return { lineBreak: iconv.encode(isOldMac ? '\r' : '\n', wide ?? 'ascii'), decode };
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
      rest = Buffer.concat([rest.subarray(0, CHUNK_BYTES), rest.subarray(-CHUNK_BYTES - (rest.length % 2))]);
    }
  }
  if (rest.length > 0) yield { text: textOf(rest), end: position, isEnded: false };
}

/** Line by line, since jobs with different settings append to one file. ISO-8859-15 is Talend's default. */
function decodeByContent(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return iconv.decode(bytes, bytes.some((byte) => byte >= 0x80 && byte < 0xa0) ? 'windows-1252' : 'iso-8859-15');
}
