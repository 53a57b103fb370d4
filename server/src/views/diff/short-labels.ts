import { groupBy } from '../../model/collections';
import type { Dataset } from '../../model/dataset';
import { fullName } from '../../model/names';
import { shortNamer, startOfDifference } from '../../model/short-names';
import type { ResultEntry } from '../../protocol/answers';

/** The results view is narrow and cuts a row at its end, so about this much of a label is sure to show. */
const IN_SIGHT = 24;

/** Turns `shop.public.orders:id (identity)` into `id in orders (identity)`, and leaves other text as it is. */
export function nameShortener(datasets: Dataset[]): (names: string) => string {
  const nameOf = shortNamer(datasets);
  const unique = [...groupBy(datasets, ({ name }) => name)].filter(([, same]) => same.length === 1);
  const known = new Map([
    ...unique.map(([name, [dataset]]) => [name, dataset] as const),
    ...datasets.map((dataset) => [fullName(dataset), dataset] as const),
  ]);
  const shorten = (text: string): string => {
    const [, name = '', column, rest = ''] = /^(.*):([^:]+?)( \(.*)?$/.exec(text) ?? [];
    const [whole, owner] = [known.get(text), known.get(name)];
    return whole ? nameOf(whole) : owner ? `${column} in ${nameOf(owner)}${rest}` : text;
  };
  return (names) => names.split(', ').map(shorten).join(', ');
}

/** What was removed and what was added in its place begin at where they differ. */
export function withoutSharedStarts(entries: ResultEntry[]): ResultEntry[] {
  const alike = groupBy(entries, ({ parent, label }) => `${parent} ${label.slice(0, IN_SIGHT)}`);
  return entries.map((entry) => {
    const { parent, kind, label, detail = label } = entry;
    const opposite = kind === 'added' ? 'removed' : kind === 'removed' ? 'added' : undefined;
    const others = alike.get(`${parent} ${label.slice(0, IN_SIGHT)}`)?.filter((each) => each.kind === opposite) ?? [];
    const start = startOfDifference(
      label,
      others.map((each) => each.label),
    );
    const lead = label.slice(0, label.indexOf(' ') + 1);
    return start > lead.length ? { ...entry, label: `${lead}…${label.slice(start)}`, detail } : entry;
  });
}
