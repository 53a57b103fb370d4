import { distinct } from '../../model/collections';
import { DYNAMIC_COLUMN, type Direction } from '../../model/graph';
import { directionsOf, type View } from '../../model/view';
import { caveatKey, type Caveat } from '../caveats';
import { Hops, nodeOf, type GraphNode, type Hop } from '../hops';
import { traceGraph } from '../trace';
import type { CardIndex } from './atlas';

/** The selected column's way across jobs. Its values are those that `trace` follows. */
export interface LitPath {
  start: GraphNode;
  /** Nearest first. */
  hops: Record<Direction, Hop[]>;
  /** The jobs that read a column on the path and hand it to no dataset. */
  deadEnds: { source: GraphNode; job: string }[];
  caveats: Caveat[];
}

export function litPath(atlas: CardIndex, view: View): LitPath | undefined {
  const start = startOf(atlas, view);
  if (!start) return undefined;
  const path: LitPath = { start, hops: { upstream: [], downstream: [] }, deadEnds: [], caveats: [] };
  for (const direction of directionsOf(view)) {
    const trace = traceGraph(atlas.index, [start], { direction, rows: false });
    const stops = [...trace.stops.values()];
    // One step only: beyond it, whole datasets would light up and hide the column's own way.
    const deciding = direction === 'upstream' ? [{ id: start.dataset, dataset: start.dataset }] : stops;
    const finder = new Hops(atlas.index, direction);
    const influences = view.influences ? deciding.flatMap((spot) => finder.influences(spot)) : [];
    path.hops[direction] = [...stops.flatMap((stop) => stop.hops), ...influences];
    path.deadEnds.push(...stops.flatMap((source) => source.readers.map((job) => ({ source, job }))));
    path.caveats = distinct([...path.caveats, ...trace.caveats], caveatKey);
  }
  return path;
}

function startOf(atlas: CardIndex, { selected }: View): GraphNode | undefined {
  const dataset = selected && atlas.datasets.get(atlas.find(selected.card) ?? '');
  if (!dataset || selected.row === undefined) return undefined;
  const column = atlas.index.columnNamed(dataset, selected.row);
  // A column that no job names here may still travel through.
  const isOpen = dataset.columns.length === 0 || atlas.index.columnNamed(dataset, DYNAMIC_COLUMN) !== undefined;
  return column || isOpen ? nodeOf(dataset, column?.name ?? selected.row) : undefined;
}
