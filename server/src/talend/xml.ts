import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { detached, type Place, type PlacedText } from '../model/place';

export interface XmlFault {
  kind: 'merge-conflict' | 'malformed' | 'not-xml';
  message: string;
  place: Place;
}

export type XmlResult = { root: XmlElement; fault?: undefined } | { root?: undefined; fault: XmlFault };

const MAX_XML_DEPTH = 200;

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
    roots = toElements(parser.parse(text) as ParsedNode[], { file, text });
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
  return { kind: 'not-xml', message: text.trim() ? 'it is not XML' : 'it is empty', place };
}

export function cutShort(file: string, text: string): XmlFault {
  const place = restOfLine(file, text, text.trimEnd().lastIndexOf('\n') + 1);
  return { kind: 'malformed', message: 'it ends before its elements are closed', place };
}

/**
 * An element with its offsets. The parser gives none for attributes, and most are never read, so an attribute is looked
 * up in the file's text when it is asked for.
 */
export class XmlElement {
  /** The tag without its prefix, which varies from file to file. */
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

/** The offset after the next quote, or -1 if the tag ends first. */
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

export function restOfLine(file: string, text: string, start: number): Place {
  const length = text.slice(start, start + 200).search(/[\r\n]|$/);
  return { file, start, end: start + length };
}

function offsetOfLine(text: string, line: number): number {
  let offset = 0;
  for (let seen = 1; seen < line; seen++) offset = text.indexOf('\n', offset) + 1 || offset;
  return offset;
}

const ESCAPE = /&(?:#x[\da-fA-F]{1,6}|#\d{1,7}|quot|amp|lt|gt|apos);|\r\n?/g;
const NAMED = new Map(Object.entries({ quot: '"', amp: '&', lt: '<', gt: '>', apos: "'" }));

/** An attribute's decoded value. It can tell where each character stands in the file, in spite of `&quot;`. */
class AttributeText implements PlacedText {
  readonly text: string;

  constructor(
    private readonly raw: string,
    readonly place: Place,
  ) {
    this.text = decodeAttribute(raw);
  }

  /** For each escape: the decoded offset after it, and how many characters longer the raw text is up to there. */
  private shifts?: [number, number][];

  placeOf(start: number, end: number): Place {
    if (start === 0 && end === this.text.length) return this.place;
    return { file: this.place.file, start: this.rawOffset(start), end: this.rawOffset(end) };
  }

  private rawOffset(offset: number): number {
    const shifts = (this.shifts ??= this.raw.length === this.text.length ? [] : findShifts(this.raw));
    let [low, high] = [0, shifts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((shifts[middle]?.[0] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return Math.min(this.place.end, this.place.start + Math.max(0, offset) + (shifts[low - 1]?.[1] ?? 0));
  }
}

function decodeAttribute(raw: string): string {
  if (!raw.includes('&') && !raw.includes('\r')) return detached(raw);
  let [text, copied] = ['', 0];
  forEachEscape(raw, (start, end, decoded) => {
    text += raw.slice(copied, start) + decoded;
    copied = end;
  });
  return detached(text + raw.slice(copied));
}

function findShifts(raw: string): [number, number][] {
  const shifts: [number, number][] = [];
  let shift = 0;
  forEachEscape(raw, (start, end, decoded) => {
    shift += end - start - decoded.length;
    shifts.push([end - shift, shift]);
  });
  return shifts;
}

/** Uses `test`, which makes no match object, because one query can have thousands of escapes. */
function forEachEscape(raw: string, visit: (start: number, end: number, decoded: string) => void): void {
  for (ESCAPE.lastIndex = 0; ESCAPE.test(raw);) {
    const end = ESCAPE.lastIndex;
    const isReference = raw[end - 1] === ';';
    const start = raw.lastIndexOf(isReference ? '&' : '\r', end - 1);
    // XML would turn a raw line break into a blank. We keep it, because in a hand-edited query it ends a `--` comment.
    visit(start, end, isReference ? decodeReference(raw.slice(start + 1, end - 1)) : '\n');
  }
}

function decodeReference(name: string): string {
  if (!name.startsWith('#')) return NAMED.get(name) ?? '';
  const code = name[1] === 'x' ? parseInt(name.slice(2), 16) : Number(name.slice(1));
  return code <= 0x10ffff ? String.fromCodePoint(code) : `&${name};`;
}
