import { append } from '../../model/collections';
import { nodeOf, type Edge, type GraphDataset, type GraphNode } from '../../model/graph';
import type { Exposure } from '../../model/trace';
import { columnsTaggedBy, type ColumnTagRule } from '../../workspace/settings/tag-rules';
import type { Workspace } from '../../workspace/workspace';
import { buildOutline } from './build';
import { GraphIndex } from './graph-index';
import { graphOnTheWay } from './on-the-way';
import { traceGraph, type GraphTrace } from './trace';

export interface TaggedColumn extends GraphNode {
  tags: string[];
}

/** The columns that carry tags, by id. A job's rules apply to the datasets that it reads or writes. */
export function taggedColumns(
  index: GraphIndex,
  workspace: Pick<Workspace, 'configuration'>,
): Map<string, TaggedColumn> {
  const reach = new Map<ColumnTagRule, Set<string>>();
  for (const job of index.graph.jobs) {
    for (const rule of workspace.configuration(job.place?.file).columnTags ?? []) {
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

/** The tags that each column of the workspace was given, and those that arrive in it with its value. */
export function followTags(workspace: Workspace): {
  declared: Map<string, TaggedColumn>;
  arriving: Map<string, { tag: string; isMasked: boolean }[]>;
} {
  const outline = new GraphIndex(buildOutline(workspace.jobs()));
  const declared = taggedColumns(outline, workspace);
  const index = graphOnTheWay(workspace.jobs(), outline, [...declared.values()], 'downstream');
  const arriving = new Map<string, { tag: string; isMasked: boolean }[]>();
  for (const tag of new Set([...declared.values()].flatMap(({ tags }) => tags))) {
    const starts = [...declared.values()].filter(({ tags }) => tags.includes(tag));
    for (const [id, { exposure }] of waysFrom(traceGraph(index, starts, { direction: 'downstream', rows: false })))
      if (exposure !== 'influence') append(arriving, id, { tag, isMasked: exposure === 'masked' });
  }
  return { declared, arriving };
}

/** The most that arrives of a value, and the shortest way by which it does. */
export interface Way {
  exposure: Exposure;
  edges(): Edge[];
}

/** For each stop of a downstream trace, by its id. */
export function waysFrom({ starts, stops }: GraphTrace): Map<string, Way> {
  const found = new Map<string, Way>();
  const spread = (exposure: Exposure, carries: (edge: Edge) => boolean): void => {
    const arrivals = new Map<string, Edge | undefined>(starts.map(({ id }) => [id, undefined]));
    const edgesTo = (id: string): Edge[] => {
      const edges: Edge[] = [];
      for (let edge = arrivals.get(id); edge; edge = arrivals.get(edge.source.id)) edges.push(edge);
      return edges.reverse();
    };
    for (const id of arrivals.keys()) {
      if (!found.has(id)) found.set(id, { exposure, edges: () => edgesTo(id) });
      for (const edge of stops.get(id)?.edges ?? [])
        if (carries(edge) && !arrivals.has(edge.target.id)) arrivals.set(edge.target.id, edge);
    }
  };
  spread('clear', (edge) => edge.kind !== undefined && !edge.masking);
  spread('masked', (edge) => edge.kind !== undefined);
  spread('influence', () => true);
  return found;
}

function columnsMatching(rule: ColumnTagRule, datasets: GraphDataset[]): GraphNode[] {
  const taggedIn = columnsTaggedBy(rule);
  return datasets.flatMap((dataset) => taggedIn(dataset, dataset.columns).map((name) => nodeOf(dataset, name)));
}
