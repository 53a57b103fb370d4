import { groupBy } from '../../model/collections';
import { movesRows, type ComponentLineage, type JobLineage, type LinkSummary } from '../../model/job-lineage';

/** The component, and those that it sends rows to or starts, however far on. */
export function componentsAfter({ links, components }: JobLineage, name: string): ComponentLineage[] {
  const leaving = groupBy(links, ({ source }) => source);
  const reached = new Set([name]);
  for (const each of reached) for (const { target } of leaving.get(each) ?? []) reached.add(target);
  return components.filter((component) => reached.has(component.name));
}

/** The links by which rows or iterations come to these components, each after the links that lead to it. */
export function linksBefore({ links }: JobLineage, names: string[]): LinkSummary[] {
  const feeding = links.filter((link) => movesRows(link) || link.kind === 'iterate');
  const arriving = groupBy(feeding, ({ target }) => target);
  const seen = new Set<string>();
  const before = (name: string): LinkSummary[] => {
    if (seen.has(name)) return [];
    seen.add(name);
    const own = (arriving.get(name) ?? []).toSorted(
      (a, b) => Number(a.kind === 'lookup') - Number(b.kind === 'lookup'),
    );
    return own.flatMap((link) => [...before(link.source), link]);
  };
  return names.flatMap(before);
}
