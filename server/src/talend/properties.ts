import { redact } from './secrets';
import { cutShort, findNonXml, restOfLine, type XmlFault } from './xml';
import { XmlElement } from './xml-element';

/** What the `.properties` file beside an item says about it. */
export interface ItemProperties {
  /** Such as `ProcessItem`, `JobletProcessItem` or `ContextItem`. Missing in a truncated file. */
  type?: string;
  /** Shared by all versions of the item. */
  id?: string;
  label: string;
  version?: string;
  purpose?: string;
  description?: string;
  /** The `xmi:id` of a user in `talend.project`. */
  authorId?: string;
  isRecycled: boolean;
}

/** A damaged file can give both fields: a merge conflict over a date leaves the label readable. */
export interface PropertiesResult {
  properties?: ItemProperties;
  fault?: XmlFault;
}

/** Builds no XML tree, because a whole project's `.properties` files are read before the first hover. */
export function readProperties(file: string, text: string): PropertiesResult {
  const fault = findDamage(file, text);
  const property = findTag(file, text, /<((?:\w+:)?Property)\s/);
  const label = property?.value('label');
  if (!property || !label) {
    const message = 'it does not hold the properties of a Talend item';
    return { fault: fault ?? { kind: 'malformed', message, place: restOfLine(file, text, 0) } };
  }
  const properties: ItemProperties = {
    type: findTag(file, text, /<((?:\w+:)?[A-Z]\w*Item)[\s>]/)?.name,
    id: property.value('id'),
    label,
    version: property.value('version'),
    purpose: redact(property.value('purpose') ?? '') || undefined,
    description: redact(property.value('description') ?? '') || undefined,
    authorId: findTag(file, text, /<(author)\s/)
      ?.value('href')
      ?.split('#')[1],
    isRecycled: findTag(file, text, /<((?:\w+:)?ItemState)\s/)?.value('deleted') === 'true',
  };
  return { properties, fault };
}

/** The first start tag that matches, without children. The pattern's first group is the tag's name. */
export function findTag(file: string, text: string, pattern: RegExp): XmlElement | undefined {
  const match = pattern.exec(text);
  return match ? tagAt(file, text, match) : undefined;
}

export function findTags(file: string, text: string, pattern: RegExp): XmlElement[] {
  return [...text.matchAll(pattern)].map((match) => tagAt(file, text, match));
}

/** Finds a merge conflict or a missing end in a file that we only scan for a few tags. */
export function findDamage(file: string, text: string): XmlFault | undefined {
  const root = /<([\w:.-]+)/.exec(text)?.[1] ?? '';
  const isOneTag = !text.includes('</') && !root.endsWith('XMI') && /\/>\s*$/.test(text);
  return findNonXml(file, text) ?? (text.lastIndexOf(`</${root}`) >= 0 || isOneTag ? undefined : cutShort(file, text));
}

function tagAt(file: string, text: string, match: RegExpExecArray): XmlElement {
  return new XmlElement({ file, text }, match[1] ?? '', match.index, match.index, []);
}
