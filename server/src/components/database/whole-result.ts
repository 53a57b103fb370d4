import type { Step } from '../../model/step';
import type { SqlColumn, SqlRows, SqlStar } from '../../sql/model';
import { use } from '../flow';
import type { Query } from './query';

/** A select list as one value whose members are its items, for a Dynamic column, a record set or an unloaded file. */
export function resultAsOne(query: Query, label: string, items: SqlRows['items']): Step {
  const { context, place, analysis } = query;
  const [first] = items;
  const [table] = analysis.reads;
  const isBuiltList = first?.kind === 'column' && first.gaps.some(({ reason }) => reason === 'sql-hole');
  if (isBuiltList && items.length === 1 && table && analysis.reads.length === 1)
    return context.datasets.readDynamicColumn(query.dataset(table), label, place);

  const members = new Map<string, Step>();
  const unnamed: Step[] = [];
  items.forEach((item) => {
    if (item.kind === 'column') {
      const name = item.name && query.columnName(item.name);
      if (name) members.set(name, query.step(name, item));
      else unnamed.push(unnamedItem(query, item));
      return;
    }
    const steps = starSteps(query, item, label);
    unnamed.push(...steps.filter((step) => !step.members));
    for (const name of new Set(steps.flatMap((step) => [...(step.members?.keys() ?? [])]))) {
      const owners = steps.flatMap((step) => step.members?.get(name) ?? []);
      const member = starMember(query, item, name, owners);
      if (member) members.set(name, member);
    }
  });
  const uses = unnamed.flatMap((step) => use({ step }));
  const rest = unnamed.length > 1 ? context.steps.make('*', uses, { place }) : unnamed[0];
  if (rest && members.size === 0) return rest;
  return context.steps.bundle(label, place, rest ? members.set('*', rest) : members);
}

function unnamedItem(query: Query, item: SqlColumn): Step {
  const { context } = query;
  const step = query.step('*', item);
  const message = 'A select item has no name of its own, so * stands for it. Give it an alias.';
  const gaps = [context.report.assumed('dynamic-schema', message, step.place)];
  return context.steps.make('*', use({ step }), { place: step.place, gaps });
}

function starSteps(query: Query, star: SqlStar, label: string): Step[] {
  const value = star.column({ text: '*', quoted: true });
  // A query that could not be read also gives a star, but nothing says that it copies the columns of its tables.
  const isUnread = value.gaps.some(({ status, reason }) => status === 'unknown' && reason !== 'ambiguous-column');
  if (isUnread || star.tables.length === 0) return [query.step(label, value)];
  return star.tables.map((table) => query.context.datasets.readDynamicColumn(query.dataset(table), label, query.place));
}

/** One known column under a star, as in `select * from (…)`. `owners` are the tables' columns of that name. */
function starMember(query: Query, star: SqlStar, name: string, owners: Step[]): Step | undefined {
  const identifier = { text: name, quoted: true };
  if (star.leavesOut(identifier)) return undefined;
  const value = star.column(identifier);
  const [first, second] = value.uses;
  if (!first) return owners.length === 1 && star.tables.length > 1 ? owners[0] : query.step(name, value);
  const { source, kind } = first;
  if (source.kind !== 'column' || source.column.text !== name || kind !== 'identity') return query.step(name, value);
  const owner = owners.find((each) => each.source?.dataset.key === query.dataset(source.table).key);
  // A union takes its names from its first branch alone.
  return second ? owner && query.step(name, value) : (owner ?? owners[0]);
}
