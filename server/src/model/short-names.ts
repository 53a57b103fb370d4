import { groupBy } from './collections';
import type { Dataset } from './dataset';
import { endings, fullName, shortName } from './names';

type Named = Pick<Dataset, 'namespace' | 'name' | 'kind'>;

/** Gives each of some datasets the shortest ending that tells it from the others: `orders`, or `staging.orders`. */
export function shortNamer(datasets: Iterable<Named>): (dataset: Named) => string {
  const namesakes = groupBy(datasets, (dataset) => shortName(dataset).toLowerCase());
  return (dataset) => {
    const short = shortName(dataset);
    const others = (namesakes.get(short.toLowerCase()) ?? []).filter((each) => fullName(each) !== fullName(dataset));
    if (others.length === 0) return short;
    const taken = new Set(others.flatMap(endings).map((ending) => ending.toLowerCase()));
    const free = endings(dataset).filter((ending) => ending.length > short.length && !taken.has(ending.toLowerCase()));
    return free.sort((a, b) => a.length - b.length)[0] ?? fullName(dataset);
  };
}

/** Where the word starts in which a text first differs from the one of the others that is most like it. */
export function startOfDifference(text: string, others: string[]): number {
  const shared = others
    .filter((other) => other !== text)
    .reduce((most, other) => {
      let at = 0;
      while (at < text.length && text[at] === other[at]) at++;
      return Math.max(most, at);
    }, 0);
  const lead = /[\p{L}\p{N}]{0,8}$/u.exec(text.slice(0, shared))?.[0] ?? '';
  return shared - lead.length;
}
