import { XMLParser } from 'fast-xml-parser';
import { XmlElement, type Source } from './xml-element';

export const MAX_XML_DEPTH = 200;

type ParsedNode = Record<string | symbol, unknown>;

/** Empty elements that follow each other, such as a component's settings or a schema's columns. */
interface Run {
  elements: XmlElement[];
  /** Where its stand-in starts in the outline. */
  at: number;
  /** How much longer than the outline the file is, up to the run's end. */
  shift: number;
}

const STAND_IN = '<_/>';
const EMPTY_ELEMENT = /\s*<[\w.:-]+(?:\s+[\w.:-]+="[^"<]*")*\s*\/>/y;
const TAG = /[\w.:-]+/y;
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

/**
 * The top elements of a file, which may be malformed. Most of a job is runs of empty elements, which have no structure to
 * find, so the parser gets an outline with one short stand-in for each run.
 */
export function readTree(source: Source): XmlElement[] {
  const { outline, runs } = outlineOf(source);
  let passed = 0;
  // Offsets are asked for in the order of the text.
  const inFile = (offset: number): number => {
    while ((runs[passed]?.at ?? Infinity) < offset) passed++;
    return offset + (runs[passed - 1]?.shift ?? 0);
  };
  const toElements = (nodes: ParsedNode[]): XmlElement[] => {
    const elements: XmlElement[] = [];
    for (const node of nodes) {
      const range = node[METADATA] as { startIndex: number; endIndex?: number } | undefined;
      if (!range) continue;
      const [start, run, [tag = '']] = [inFile(range.startIndex), runs[passed], Object.keys(node)];
      if (run?.at === range.startIndex) {
        for (const element of run.elements) elements.push(element);
      } else {
        const children = toElements(node[tag] as ParsedNode[]);
        elements.push(new XmlElement(source, tag, start, range.endIndex ? inFile(range.endIndex) : start, children));
      }
    }
    return elements;
  };
  return toElements(parser.parse(outline) as ParsedNode[]);
}

function outlineOf(source: Source): { outline: string; runs: Run[] } {
  const { text } = source;
  const runs: Run[] = [];
  let [outline, copied] = ['', 0];
  for (let start = text.indexOf('<'); start >= 0; start = text.indexOf('<', Math.max(start + 1, copied))) {
    const elements = emptyElementsAt(source, start);
    const end = elements.at(-1)?.place.end;
    if (end === undefined) continue;
    outline += text.slice(copied, start) + STAND_IN;
    runs.push({ elements, at: outline.length - STAND_IN.length, shift: end - outline.length });
    copied = end;
  }
  return { outline: outline + text.slice(copied), runs };
}

function emptyElementsAt(source: Source, from: number): XmlElement[] {
  const { text } = source;
  const elements: XmlElement[] = [];
  let tag = '';
  for (let end = (EMPTY_ELEMENT.lastIndex = from); EMPTY_ELEMENT.test(text); end = EMPTY_ELEMENT.lastIndex) {
    const start = text.indexOf('<', end);
    TAG.lastIndex = start + 1;
    TAG.test(text);
    // Neighbours share their tag's text.
    if (TAG.lastIndex !== start + 1 + tag.length || !text.startsWith(tag, start + 1))
      tag = text.slice(start + 1, TAG.lastIndex);
    elements.push(new XmlElement(source, tag, start, EMPTY_ELEMENT.lastIndex, NO_CHILDREN));
  }
  return elements;
}
