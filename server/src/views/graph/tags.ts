import { DYNAMIC_COLUMN, nodeOf, type Edge, type GraphDataset, type GraphJob, type GraphNode } from '../../model/graph';
import { endings } from '../../model/names';
import type { Exposure } from '../../model/trace';
import { globMatcher, isPattern } from '../../workspace/settings/patterns';
import type { GraphIndex } from './graph-index';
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
    for (const node of columnsMatching(rule, datasets)) {
      tagged.set(node.id, { ...node, tags: [...new Set([...(tagged.get(node.id)?.tags ?? []), ...rule.tags])] });
    }
  }
  return tagged;
}

/** For each stop of a downstream trace, the most that arrives of the starts' values by any path. */
export function exposures({ starts, stops }: GraphTrace): Map<string, Exposure> {
  const found = new Map<string, Exposure>();
  const spread = (exposure: Exposure, carries: (edge: Edge) => boolean): void => {
    const reached = new Set(starts.map(({ id }) => id));
    for (const id of reached) {
      if (!found.has(id)) found.set(id, exposure);
      for (const edge of stops.get(id)?.edges ?? []) if (carries(edge)) reached.add(edge.target.id);
    }
  };
  spread('clear', (edge) => edge.kind !== undefined && !edge.masking);
  spread('masked', (edge) => edge.kind !== undefined);
  spread('influence', () => true);
  return found;
}

function columnsMatching(rule: ColumnTagRule, datasets: GraphDataset[]): GraphNode[] {
  const [isDataset, isColumn] = [globMatcher(rule.dataset ?? '*'), globMatcher(rule.column)];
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
