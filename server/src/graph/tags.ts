import picomatch from 'picomatch';
import { DYNAMIC_COLUMN, type GraphDataset, type GraphJob } from '../model/graph';
import { endings } from './find';
import type { GraphIndex } from './graph-index';
import { nodeOf, type GraphNode, type Hop } from './hops';
import type { GraphTrace } from './trace';

/** An entry of `columnTags`. */
export interface ColumnTagRule {
  dataset?: string;
  column: string;
  tags: string[];
}

export interface TaggedColumn extends GraphNode {
  tags: string[];
}

/** What arrives of a value: itself or something computed from it, only a hash or count, or only its effect. */
export type Exposure = 'clear' | 'masked' | 'influence';

/** The columns that carry tags, by id. A job's rules apply to the datasets that it reads or writes. */
export function taggedColumns(
  index: GraphIndex,
  rulesOf: (job: GraphJob) => ColumnTagRule[],
): Map<string, TaggedColumn> {
  const reach = new Map<ColumnTagRule, Set<string>>();
  for (const job of index.graph.jobs) {
    for (const rule of rulesOf(job)) {
      const datasets = reach.get(rule) ?? new Set<string>();
      reach.set(rule, datasets);
      for (const { dataset } of [...job.reads, ...job.writes]) datasets.add(dataset);
    }
  }
  const tagged = new Map<string, TaggedColumn>();
  for (const [rule, keys] of reach) {
    const datasets = [...keys].map((key) => index.dataset(key));
    for (const spot of columnsMatching(rule, datasets)) {
      tagged.set(spot.id, { ...spot, tags: [...new Set([...(tagged.get(spot.id)?.tags ?? []), ...rule.tags])] });
    }
  }
  return tagged;
}

/** For each stop of a downstream trace, the most that arrives of the starts' values by any path. */
export function exposures({ starts, stops }: GraphTrace): Map<string, Exposure> {
  const found = new Map<string, Exposure>();
  const spread = (exposure: Exposure, carries: (hop: Hop) => boolean): void => {
    const reached = new Set(starts.map(({ id }) => id));
    for (const id of reached) {
      if (!found.has(id)) found.set(id, exposure);
      for (const hop of stops.get(id)?.hops ?? []) if (carries(hop)) reached.add(hop.target.id);
    }
  };
  spread('clear', (hop) => hop.kind !== undefined && !hop.masking);
  spread('masked', (hop) => hop.kind !== undefined);
  spread('influence', () => true);
  return found;
}

function columnsMatching(rule: ColumnTagRule, datasets: GraphDataset[]): GraphNode[] {
  const [isDataset, isColumn] = [matcher(rule.dataset ?? '*'), matcher(rule.column)];
  // A rule that spells out both names says that the column exists, though the jobs may only know a `*`.
  const isSpelledOut = rule.dataset !== undefined && !isPattern(rule.column);
  return datasets
    .filter((dataset) => endings(dataset).some(isDataset))
    .flatMap((dataset) => {
      const all = dataset.columns.map(({ name }) => name);
      const names = all.filter(isColumn);
      const isHidden = names.length === 0 && isSpelledOut && (all.length === 0 || all.includes(DYNAMIC_COLUMN));
      return (isHidden ? [rule.column] : names).map((name) => nodeOf(dataset, name));
    });
}

export function matcher(pattern: string): (name: string) => boolean {
  const isSame = (name: string): boolean => name.toLowerCase() === pattern.toLowerCase();
  if (!isPattern(pattern)) return isSame;
  const matches = picomatch(pattern, { nocase: true, dot: true, bash: true, nonegate: true, noextglob: true });
  return (name) => isSame(name) || matches(name);
}

function isPattern(text: string): boolean {
  return /[*?{]/.test(text) && text.length <= 1000;
}
