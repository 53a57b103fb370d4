import { XMLParser, XMLValidator } from 'fast-xml-parser';
import type { Place, PlacedText } from './place';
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

/** Attributes are scanned on first use, because the parser gives no offsets for them and most are never read. */
export class XmlElement {
  private attributes?: Map<string, [start: number, end: number]>;
  private startTagEnd = 0;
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
    this.scan();
    return { file: this.source.file, start: this.start, end: this.startTagEnd };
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
    const range = this.scan().get(attribute);
    return range && decodeAttribute(this.source.text.slice(...range));
  }

  text(attribute: string): PlacedText | undefined {
    const range = this.scan().get(attribute);
    if (!range) return undefined;
    const [start, end] = range;
    return new AttributeText(this.source.text.slice(start, end), { file: this.source.file, start, end });
  }

  isWellClosed(): boolean {
    const { text } = this.source;
    const isEmpty = this.children.length === 0 && text.startsWith('/>', this.end - 2);
    if (!isEmpty && !text.startsWith(this.tag, this.end - this.tag.length - 1)) return false;
    return this.end > this.start && this.children.every((child) => child.isWellClosed());
  }

  private scan(): Map<string, [number, number]> {
    if (this.attributes) return this.attributes;
    const { text } = this.source;
    this.attributes = new Map();
    let offset = this.start + 1 + this.tag.length;
    for (;;) {
      ATTRIBUTE_START.lastIndex = offset;
      const [, name, quote] = ATTRIBUTE_START.exec(text) ?? [];
      const valueEnd = name && quote ? text.indexOf(quote, ATTRIBUTE_START.lastIndex) : -1;
      if (!name || valueEnd < 0) break;
      this.attributes.set(name, [ATTRIBUTE_START.lastIndex, valueEnd]);
      offset = valueEnd + 1;
    }
    this.startTagEnd = text.indexOf('>', offset) + 1 || offset;
    return this.attributes;
  }
}

interface Source {
  file: string;
  text: string;
}

type ParsedNode = Record<string | symbol, unknown>;

const ATTRIBUTE_START = /\s+([^\s=/>]+)\s*=\s*(["'])/y;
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
      const children = toElements(node[tag] as ParsedNode[], source);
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
