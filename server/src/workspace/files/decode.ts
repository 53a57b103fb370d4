import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

/** The text of any file that we read, without its byte order mark. */
export function decode(bytes: Buffer): string {
  const encoding = wideEncoding(bytes) ?? (isMostlyUtf8(bytes) ? 'utf8' : legacyEncoding(bytes));
  return withoutByteOrderMark(encoding === 'utf8' ? bytes.toString() : iconv.decode(bytes, encoding));
}

export function withoutByteOrderMark(text: string): string {
  return text.charCodeAt(0) === 0xfeff ? text.replace(/^\uFEFF+/, '') : text;
}

function wideEncoding(bytes: Buffer): string | undefined {
  const [first, second, third, fourth] = bytes;
  if (first === 0xff && second === 0xfe) return third === 0 && fourth === 0 ? 'utf-32le' : 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  if (first === 0 && second === 0 && third === 0xfe) return 'utf-32be';
  // With no mark, the zero half of the first characters gives UTF-16 away.
  if (first && second === 0 && third && fourth === 0) return 'utf-16le';
  if (first === 0 && second && third === 0 && fourth) return 'utf-16be';
  return undefined;
}

/** Outranks an XML declaration, which editors leave as it is when they save in another encoding. */
function isMostlyUtf8(bytes: Buffer): boolean {
  if (isUtf8(bytes) || (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf)) return true;
  if (declaredEncoding(bytes)) return false;
  const beyondAscii = bytes.toString().replace(/[^\x80-\uffff]+/g, '');
  return beyondAscii.replaceAll('\uFFFD', '').length * 2 > beyondAscii.length;
}

function legacyEncoding(bytes: Buffer): string {
  const declared = declaredEncoding(bytes);
  // Files that claim Latin-1 or ASCII hold Windows' euro sign and quotes all the same.
  return declared && !/^(?:iso-?8859-1|latin-?1|(?:us-)?ascii)$/i.test(declared) ? declared : 'windows-1252';
}

function declaredEncoding(bytes: Buffer): string | undefined {
  const name = /^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)/.exec(bytes.toString('latin1', 0, 200))?.[1];
  return name && !/^(?:utf|ucs|hex|base64|binary)/i.test(name) && iconv.encodingExists(name) ? name : undefined;
}
