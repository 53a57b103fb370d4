import type { Place } from '../model/place';
import { XmlElement, type XmlFault } from './xml';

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

/** A damaged file can give both: a merge conflict over a date leaves the label readable. */
export interface PropertiesResult {
  properties?: ItemProperties;
  fault?: XmlFault;
}

/** Picks out four tags and builds no tree, because a whole project's properties are read before its first hover. */
export function readProperties(file: string, text: string): PropertiesResult {
  const fault = findDamage(file, text);
  const property = findTag(file, text, /<((?:\w+:)?Property)\s/);
  const label = property?.value('label');
  if (!property || !label) {
    const message = 'it does not hold the properties of a Talend item';
    return { fault: fault ?? { kind: 'malformed', message, place: lineAt(file, text, 0) } };
  }
  const properties: ItemProperties = {
    type: findTag(file, text, /<((?:\w+:)?[A-Z]\w*Item)[\s>]/)?.name,
    id: property.value('id'),
    label,
    version: property.value('version'),
    purpose: property.value('purpose') || undefined,
    description: property.value('description') || undefined,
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

/** What merges and interrupted saves do to the XMI files that are scanned and not parsed. */
export function findDamage(file: string, text: string): XmlFault | undefined {
  const marker = text.includes('<<<<<<<') ? /^<{7}(?: |$)/m.exec(text) : null;
  if (marker) {
    const place = lineAt(file, text, marker.index);
    return { kind: 'merge-conflict', message: 'it holds merge conflict markers', place };
  }
  if (!/^\s*</.test(text)) {
    return { kind: 'not-xml', message: text.trim() ? 'it is not XML' : 'it is empty', place: lineAt(file, text, 0) };
  }
  const root = /<([\w:.-]+)/.exec(text)?.[1] ?? '';
  if (text.lastIndexOf(`</${root}`) >= 0 || (!text.includes('</') && !root.endsWith('XMI') && /\/>\s*$/.test(text))) {
    return undefined;
  }
  const place = lineAt(file, text, text.trimEnd().lastIndexOf('\n') + 1);
  return { kind: 'malformed', message: 'it ends before its elements are closed', place };
}

function tagAt(file: string, text: string, match: RegExpExecArray): XmlElement {
  return new XmlElement({ file, text }, match[1] ?? '', match.index, match.index, []);
}

function lineAt(file: string, text: string, start: number): Place {
  return { file, start, end: start + text.slice(start, start + 200).search(/[\r\n]|$/) };
}
