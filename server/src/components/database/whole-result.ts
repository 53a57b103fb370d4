import type { Step } from '../../provenance/step';
import type { SqlRows, SqlStar } from '../../sql/model';
import { bundle, dynamicSource } from '../records';
import type { Query } from './query';

/** A select list as one value, whose members are its items: a dynamic column, a record set or an unloaded file. */
export function resultAsOne(query: Query, label: string, items: SqlRows['items']): Step {
  const { site, place, analysis } = query;
  const [first] = items;
  const [table] = analysis.reads;
  const isBuiltList = first?.kind === 'column' && first.gaps.some(({ reason }) => reason === 'sql-hole');
  if (isBuiltList && items.length === 1 && table && analysis.reads.length === 1)
    return dynamicSource(site, query.dataset(table), label, place);

  const members = new Map<string, Step>();
  const unnamed: Step[] = [];
  items.forEach((item, index) => {
    if (item.kind === 'column') {
      const name = item.name ? query.columnName(item.name) : `column ${index + 1}`;
      members.set(name, query.step(name, item));
      return;
    }
    for (const step of starSteps(query, item, label)) {
      if (!step.members) unnamed.push(step);
      for (const [name, member] of step.members ?? []) members.set(name, member);
    }
  });
  const rest =
    unnamed.length > 1
      ? site.step(
          '*',
          unnamed.map((step) => ({ step, kind: 'identity' })),
          { place },
        )
      : unnamed[0];
  if (rest && members.size === 0) return rest;
  return bundle(site, label, place, rest ? members.set('*', rest) : members);
}

function starSteps(query: Query, star: SqlStar, label: string): Step[] {
  const value = star.column({ text: '*', quoted: true });
  // A result that could not be read is a star too, but nothing says that it copies the columns of its tables.
  const isUnread = value.gaps.some(({ status, reason }) => status === 'unknown' && reason !== 'ambiguous-column');
  if (isUnread || star.tables.length === 0) return [query.step(label, value)];
  return star.tables.map((table) => dynamicSource(query.site, query.dataset(table), label, query.place));
}
