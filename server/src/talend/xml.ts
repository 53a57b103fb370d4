import { XMLParser, XMLValidator } from 'fast-xml-parser';
import type { Place, PlacedText } from '../model/place';
import { AttributeText, decodeAttribute } from './xml-text';

export interface XmlFault {
  kind: 'merge-conflict' | 'malformed' | 'not-xml';
  message: string;
  place: Place;
}

export type XmlResult = { root: XmlElement; fault?: undefined } | { root?: undefined; fault: XmlFault };

export const MAX_XML_DEPTH = 200;

/** The parser is lenient and its validator slow, so the validator runs only when the tree looks wrong. */
export function parseXml(file: string, text: string): XmlResult {
  const fail = (kind: XmlFault['kind'], message: string, offset: number): XmlResult => ({
    fault: { kind, message, place: restOfLine(file, text, offset) },
  });
  const marker = text.includes('<<<<<<<') ? /^<{7}(?: |$)/m.exec(text) : null;
  if (marker) return fail('merge-conflict', 'it holds merge conflict markers', marker.index);
  if (!/^\s*</.test(text)) return fail('not-xml', text.trim() ? 'it is not XML' : 'it is empty', 0);
  const doctype = text.indexOf('<!DOCTYPE');
  if (doctype >= 0) return fail('malformed', 'it holds a document type declaration, which is never read', doctype);

  let roots: XmlElement[] = [];
  try {
    roots = toElements(parser.parse(text) as ParsedNode[], { file, text });
  } catch (error) {
    if (/nested/i.test(String(error))) return fail('malformed', `it nests deeper than ${MAX_XML_DEPTH} elements`, 0);
  }
  const [root] = roots;
  if (root && roots.length === 1 && root.isWellClosed()) return { root };

  const verdict = XMLValidator.validate(text);
  if (verdict === true && root) return { root };
  if (!root || !new RegExp(`</(?:[\\w.-]+:)?${root.name.replace(/\W/g, '.')}\\s*>\\s*$`).test(text.slice(-300))) {
    return fail('malformed', 'it ends before its elements are closed', text.trimEnd().lastIndexOf('\n') + 1);
  }
  // The validator's own words can quote the file, secrets included.
  return fail('malformed', 'its tags do not match', verdict === true ? 0 : offsetOfLine(text, verdict.err.line));
}

/**
 * The parser gives no offsets for attributes, and most are never read, so each is looked for in the text when asked.
 */
export class XmlElement {
  /** Without its prefix: many jobs declare a default namespace, and prefixes vary. */
  readonly name: string;

  constructor(
    private readonly source: Source,
    private readonly tag: string,
    private readonly start: number,
    private readonly end: number,
    readonly children: XmlElement[],
  ) {
    this.name = tag.slice(tag.indexOf(':') + 1);
  }

  get place(): Place {
    return { file: this.source.file, start: this.start, end: this.end };
  }

  get startTag(): Place {
    const isEmpty = this.end > this.start && this.source.text.startsWith('/>', this.end - 2);
    return { file: this.source.file, start: this.start, end: isEmpty ? this.end : this.endOfStartTag() };
  }

  /** The text between the tags of an element that has no children. */
  get content(): string {
    const inner = this.source.text.slice(this.startTag.end, this.source.text.lastIndexOf('<', this.end - 1));
    return /^\s*<!\[CDATA\[([^]*)\]\]>\s*$/.exec(inner)?.[1] ?? decodeAttribute(inner);
  }

  all(name: string): XmlElement[] {
    return this.children.filter((child) => child.name === name);
  }

  first(name: string): XmlElement | undefined {
    return this.children.find((child) => child.name === name);
  }

  value(attribute: string): string | undefined {
    const start = this.startOfValue(attribute);
    return start < 0 ? undefined : decodeAttribute(this.source.text.slice(start, this.endOfValue(start)));
  }

  text(attribute: string): PlacedText | undefined {
    const start = this.startOfValue(attribute);
    if (start < 0) return undefined;
    const end = this.endOfValue(start);
    return new AttributeText(this.source.text.slice(start, end), { file: this.source.file, start, end });
  }

  isWellClosed(): boolean {
    const { text } = this.source;
    const isEmpty = this.children.length === 0 && text.startsWith('/>', this.end - 2);
    if (!isEmpty && !text.startsWith(this.tag, this.end - this.tag.length - 1)) return false;
    return this.end > this.start && this.children.every((child) => child.isWellClosed());
  }

  /** The offset after the attribute's opening quote, or -1. */
  private startOfValue(attribute: string): number {
    const { text } = this.source;
    for (let offset = this.start + 1 + this.tag.length; offset < text.length;) {
      while (text.charCodeAt(offset) <= SPACE) offset++;
      const isWanted = text.startsWith(attribute, offset) && endsName(text.charCodeAt(offset + attribute.length));
      const start = afterOpeningQuote(text, offset);
      if (start < 0 || isWanted) return start;
      offset = this.endOfValue(start) + 1;
    }
    return -1;
  }

  private endOfValue(start: number): number {
    const { text } = this.source;
    const end = text.indexOf(text.charAt(start - 1), start);
    return end < 0 ? text.length : end;
  }

  private endOfStartTag(): number {
    const { text } = this.source;
    let offset = this.start;
    for (let start = afterOpeningQuote(text, offset); start > 0; start = afterOpeningQuote(text, offset)) {
      offset = this.endOfValue(start) + 1;
    }
    return text.indexOf('>', offset) + 1 || text.length;
  }
}

const [SPACE, DOUBLE_QUOTE, SINGLE_QUOTE, EQUALS, END_OF_TAG] = [0x20, 0x22, 0x27, 0x3d, 0x3e];

function endsName(code: number): boolean {
  return code === EQUALS || code <= SPACE;
}

/** -1 if the tag ends first. */
function afterOpeningQuote(text: string, from: number): number {
  for (let offset = from; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) return offset + 1;
    if (code === END_OF_TAG) break;
  }
  return -1;
}

interface Source {
  file: string;
  text: string;
}

type ParsedNode = Record<string | symbol, unknown>;

const NO_CHILDREN: XmlElement[] = [];
const METADATA = XMLParser.getMetaDataSymbol() as unknown as symbol;
const parser = new XMLParser({
  preserveOrder: true,
  captureMetaData: true,
  ignoreAttributes: true,
  ignoreDeclaration: true,
  ignorePiTags: true,
  processEntities: false,
  parseTagValue: false,
  jPath: false,
  maxNestedTags: MAX_XML_DEPTH,
});

function toElements(nodes: ParsedNode[], source: Source): XmlElement[] {
  const elements: XmlElement[] = [];
  for (const node of nodes) {
    const range = node[METADATA] as { startIndex: number; endIndex?: number } | undefined;
    if (!range) continue;
    for (const tag in node) {
      const inner = node[tag] as ParsedNode[];
      const children = inner.length > 0 ? toElements(inner, source) : NO_CHILDREN;
      elements.push(new XmlElement(source, tag, range.startIndex, range.endIndex ?? range.startIndex, children));
      break;
    }
  }
  return elements;
}

function restOfLine(file: string, text: string, start: number): Place {
  const length = text.slice(start, start + 200).search(/[\r\n]|$/);
  return { file, start, end: start + length };
}

function offsetOfLine(text: string, line: number): number {
  let offset = 0;
  for (let seen = 1; seen < line; seen++) offset = text.indexOf('\n', offset) + 1 || offset;
  return offset;
}
