import { isUtf8 } from 'node:buffer';
import { getEncoding } from 'encoding-sniffer/sniffer';
import iconv from 'iconv-lite';
import { Refusal } from '../../model/refusal';

/** UTF-32, and UTF-16 without a byte order mark, give a text with zeros among its first characters. */
export const LEADING_ZERO_BYTES = /^(?:\0{1,3}[^\0]|[^\0]\0)/;
/** What UTF-8 looks like as Windows-1252, such as `Ã©` for `é`. The pattern is for the bytes. */
const UTF8_SEQUENCE = /^\xEF\xBB\xBF|[\xC2\xC3\xD0\xD1][\x80-\xBF]|[\xE2\xE3][\x80-\xBF]{2}/;
const OTHER_DECLARATION = /^<\?xml[^>]*\sencoding\s*=\s*["'](?!utf)/i;
const DECLARATION_BYTES = 128;
const UNSUPPORTED = 'it declares an encoding that is not supported';

/** The text of any file that we read, without its byte order mark. Throws a `Refusal` rather than misread it. */
export function decode(bytes: Buffer): string {
  const stated = getEncoding(bytes, { defaultEncoding: 'UTF-8', maxBytes: DECLARATION_BYTES });
  // The bytes outrank `<?xml encoding="…"?>`, which an editor leaves as it is when it saves in another encoding.
  const encoding = isUtf8(bytes) && !stated.startsWith('UTF-16') ? 'UTF-8' : stated.replace('UTF-8', 'windows-1252');
  if (!iconv.encodingExists(encoding)) refuse(UNSUPPORTED);
  const text = withoutByteOrderMark(iconv.decode(bytes, encoding));
  if (LEADING_ZERO_BYTES.test(text)) refuse('it is UTF-32, or UTF-16 without a byte order mark');
  // A binary file, such as a certificate, is for the caller to judge.
  if (encoding === 'windows-1252' && !bytes.includes(0)) {
    if (UTF8_SEQUENCE.test(bytes.toString('latin1'))) refuse('it mixes UTF-8 with another encoding');
    if (stated === 'UTF-8' && OTHER_DECLARATION.test(text)) refuse(UNSUPPORTED);
  }
  return text;
}

/** For a dump, whose data may be in any encoding or none, and is skipped. */
export function* decodeChunks(chunks: Iterable<Buffer>): Generator<string> {
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  for (const bytes of chunks) {
    decoder ??= iconv.getDecoder(getEncoding(bytes, { defaultEncoding: 'UTF-8' }) as iconv.Encoding);
    yield decoder.write(bytes);
  }
}

export function withoutByteOrderMark(text: string): string {
  return text.replace(/^\uFEFF+/, '');
}

function refuse(cause: string): never {
  const message = `${cause}. Save it as UTF-8`;
  // Callers that report a failed read show the error's code.
  throw Object.assign(new Refusal(message), { code: message });
}
