import type { Place, PlacedText } from '../model/place';
import { AttributeText, decodeAttribute } from './xml-text';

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

export interface Source {
  file: string;
  text: string;
}
