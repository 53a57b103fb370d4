import { depthOf } from '../../model/paths';
import { compareText } from '../../model/text';
import type { ItemProperties } from '../../talend/properties';
import type { ItemKind } from '../../talend/scan-item';

/** One version of an item, known from its `.properties` file, or else from its name. */
export interface ItemHead extends ItemProperties {
  file: string;
  kind: ItemKind;
  version: string;
  /** It lies outside `process`, `joblets` and `context`. */
  isStray: boolean;
}

/** The items of one kind in one project. Each is the list of its versions, the one that counts first. */
export interface Shelf {
  items: ItemHead[][];
  byId: Map<string, ItemHead[]>;
  /** By the label of the newest version, without the recycle bin. The shallowest item has a label that several share. */
  byLabel: Map<string, ItemHead[]>;
  byFile: Map<string, ItemHead[]>;
}

export function shelve(heads: ItemHead[]): Shelf {
  const newestFirst = heads.toSorted(compareNewness);
  // A version that has lost its `.properties` file belongs to the item that has its label.
  const idByLabel = new Map(newestFirst.toReversed().flatMap(({ id, label }) => (id ? [[label, id] as const] : [])));
  const keyOf = (head: ItemHead): string => head.id ?? idByLabel.get(head.label) ?? head.label;
  const byId = new Map<string, ItemHead[]>();
  const byFile = new Map<string, ItemHead[]>();
  for (const head of newestFirst) {
    const key = keyOf(head);
    const versions = byId.get(key) ?? [];
    versions.push(head);
    byId.set(key, versions);
    byFile.set(head.file, versions);
  }
  const items = [...byId.values()];
  const live = items.flatMap(([newest]) => (newest && !newest.isRecycled ? [newest] : []));
  const deepestFirst = live.sort((a, b) => compareDepth(b.file, a.file));
  const byLabel = new Map(deepestFirst.map((head) => [head.label, byFile.get(head.file) ?? []]));
  return { items, byId, byLabel, byFile };
}

/** `wanted` is `Latest` or a number. An item whose newest version is in the recycle bin has no versions. */
export function pickVersion(versions: ItemHead[] | undefined, wanted: string): ItemHead | undefined {
  if (!versions?.[0] || versions[0].isRecycled) return undefined;
  return /^\d/.test(wanted) ? versions.find((head) => compareVersions(head.version, wanted) === 0) : versions[0];
}

/** The newest version, with any twin: a move that git merged can leave one version in two folders. */
export function newestOf(versions: ItemHead[]): ItemHead[] {
  const newest = pickVersion(versions, 'Latest');
  const isTwin = ({ label, version, isStray, isRecycled }: ItemHead): boolean =>
    label === newest?.label && version === newest.version && isStray === newest.isStray && !isRecycled;
  return versions.filter(isTwin);
}

/** By number, so 0.10 comes after 0.9. */
export function compareVersions(a: string, b: string): number {
  const [first, second] = [a.split('.'), b.split('.')];
  for (let at = 0; at < Math.max(first.length, second.length); at++) {
    const difference = (Number(first[at]) || 0) - (Number(second[at]) || 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

/** The shallowest first, and a file on disk before any in an archive. */
export function compareDepth(a: string, b: string): number {
  const isArchived = (file: string): number => Number(/\.zip\//i.test(file));
  return isArchived(a) - isArchived(b) || depthOf(a) - depthOf(b) || compareText(a, b);
}

function compareNewness(a: ItemHead, b: ItemHead): number {
  return (
    Number(a.isStray) - Number(b.isStray) ||
    compareVersions(b.version, a.version) ||
    Number(a.isRecycled) - Number(b.isRecycled) ||
    compareText(b.label, a.label) ||
    compareDepth(a.file, b.file)
  );
}
