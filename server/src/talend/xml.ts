import { XMLValidator } from 'fast-xml-parser';
import type { Place } from '../model/place';
import type { XmlElement } from './xml-element';
import { MAX_XML_DEPTH, readTree } from './xml-tree';

export interface XmlFault {
  kind: 'merge-conflict' | 'malformed' | 'not-xml' | 'empty';
  message: string;
  place: Place;
}

export type XmlResult = { root: XmlElement; fault?: undefined } | { root?: undefined; fault: XmlFault };

/** The parser is lenient and its validator slow, so the validator runs only when the tree looks wrong. */
export function parseXml(file: string, text: string): XmlResult {
  const fail = (message: string, offset: number): XmlResult => ({
    fault: { kind: 'malformed', message, place: restOfLine(file, text, offset) },
  });
  const damage = findNonXml(file, text);
  if (damage) return { fault: damage };
  const doctype = text.indexOf('<!DOCTYPE');
  if (doctype >= 0) return fail('it holds a document type declaration, which is never read', doctype);

  let roots: XmlElement[] = [];
  try {
    roots = readTree({ file, text });
  } catch (error) {
    if (/nested/i.test(String(error))) return fail(`it nests deeper than ${MAX_XML_DEPTH} elements`, 0);
  }
  const [root] = roots;
  if (root && roots.length === 1 && root.isWellClosed()) return { root };

  const verdict = XMLValidator.validate(text);
  if (verdict === true && root) return { root };
  if (!root || !new RegExp(`</(?:[\\w.-]+:)?${root.name.replace(/\W/g, '.')}\\s*>\\s*$`).test(text.slice(-300))) {
    return { fault: cutShort(file, text) };
  }
  // We do not pass on the validator's message, because it can quote the file, secrets included.
  return fail('its tags do not match', verdict === true ? 0 : offsetOfLine(text, verdict.err.line));
}

/** Finds merge conflict markers, and text that does not start like XML. */
export function findNonXml(file: string, text: string): XmlFault | undefined {
  const marker = text.includes('<<<<<<<') ? /^<{7}(?: |$)/m.exec(text) : null;
  const place = restOfLine(file, text, marker?.index ?? 0);
  if (marker) return { kind: 'merge-conflict', message: 'it holds merge conflict markers', place };
  if (/^\s*</.test(text)) return undefined;
  return text.trim()
    ? { kind: 'not-xml', message: 'it is not XML', place }
    : { kind: 'empty', message: 'it is empty', place };
}

export function cutShort(file: string, text: string): XmlFault {
  const place = restOfLine(file, text, text.trimEnd().lastIndexOf('\n') + 1);
  return { kind: 'malformed', message: 'it ends before its elements are closed', place };
}

export function restOfLine(file: string, text: string, start: number): Place {
  const length = text.slice(start, start + 200).search(/[\r\n]|$/);
  return { file, start, end: start + length };
}

function offsetOfLine(text: string, line: number): number {
  let offset = 0;
  for (let seen = 1; seen < line; seen++) offset = text.indexOf('\n', offset) + 1 || offset;
  return offset;
}
