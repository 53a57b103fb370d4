import type { Place, PlacedText } from '../model/place';
import { memoized } from './memoized';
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
    if (this.end <= this.start) return false;
    if (this.children.length === 0 && text.startsWith('/>', this.end - 2)) return true;
    return text.startsWith(this.tag, this.end - this.tag.length - 1) && this.children.every(isWellClosed);
  }

  /** The offset after the attribute's opening quote, or -1. */
  private startOfValue(attribute: string): number {
    const pattern = patternUpTo(attribute);
    pattern.lastIndex = this.start + 1 + this.tag.length;
    return pattern.test(this.source.text) ? pattern.lastIndex : -1;
  }

  private endOfValue(start: number): number {
    const { text } = this.source;
    const end = text.indexOf(text.charAt(start - 1), start);
    return end < 0 ? text.length : end;
  }

  private endOfStartTag(): number {
    START_TAG.lastIndex = this.start;
    return START_TAG.test(this.source.text) ? START_TAG.lastIndex : this.source.text.length;
  }
}

function isWellClosed(element: XmlElement): boolean {
  return element.isWellClosed();
}

/** Up to the end of the next quoted value. */
const ATTRIBUTE = `[^"'>]*(?:"[^"]*"|'[^']*')`;
const START_TAG = new RegExp(`(?:${ATTRIBUTE})*[^"'>]*>`, 'y');
const patternUpTo = memoized((name) => new RegExp(`(?:${ATTRIBUTE})*?\\s*${name}\\s*=\\s*["']`, 'y'));

export interface Source {
  file: string;
  text: string;
}
