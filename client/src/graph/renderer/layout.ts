import dagre from '@dagrejs/dagre';
import type { Card, Picture, Wire } from '../../../../server/src/model/picture';
import { around, heightOf, type Box, type Point } from './geometry';

export interface Layout {
  boxes: Map<string, Box>;
  /** For wires that pass other cards, by `laneKey`: the stretches along which they stay clear of them. */
  lanes: Map<string, Point[]>;
  subjobs: { title: string; box: Box }[];
  isCanvas: boolean;
}

const SUBJOB_TITLE = 20;
const SUBJOB_MARGIN = 14;

export function layOut(picture: Picture, widthOf: (card: Card) => number): Layout {
  const boxes = new Map(
    picture.cards.map((card) => [
      card.id,
      { x: 0, y: 0, ...card.position, width: widthOf(card), height: heightOf(card) },
    ]),
  );
  const isCanvas = picture.cards.some((card) => card.position);
  if (!isCanvas) return { boxes, lanes: placeInRanks(picture, boxes), subjobs: [], isCanvas };
  spread(picture, boxes);
  const subjobs = picture.subjobs.map(({ title, cards }) => {
    const box = around(
      cards.flatMap((id) => boxes.get(id) ?? []),
      SUBJOB_MARGIN,
    );
    const heading = title ? SUBJOB_TITLE : 0;
    return { title, box: { ...box, y: box.y - heading, height: box.height + heading } };
  });
  return { boxes, lanes: new Map(), subjobs, isCanvas };
}

export function laneKey(from: string, to: string): string {
  return `${from}\n${to}`;
}

function placeInRanks(picture: Picture, boxes: Map<string, Box>): Layout['lanes'] {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: 'LR', ranksep: 76, nodesep: 26, edgesep: 16 });
  for (const [id, { width, height }] of boxes) graph.setNode(id, { width, height });
  for (const { from, to, style } of rankingWires(picture)) {
    if (from.card !== to.card) graph.setEdge(from.card, to.card, { weight: style === 'order' ? 1 : 4 });
  }
  dagre.layout(graph);
  const rankWidths = new Map<number, number>();
  for (const [id, { width }] of boxes) {
    const { x } = graph.node(id) as Point;
    rankWidths.set(x, Math.max(rankWidths.get(x) ?? 0, width));
  }
  for (const [id, box] of boxes) {
    const { x, y } = graph.node(id) as Point;
    // The cards of a rank are equally wide, so no wire passes behind a wider one.
    const width = rankWidths.get(x) ?? box.width;
    Object.assign(box, { x: x - width / 2, y: y - box.height / 2, width });
  }
  const lanes: Layout['lanes'] = new Map();
  for (const edge of graph.edges()) {
    const points = (graph.edge(edge) as { points: Point[] }).points.slice(1, -1);
    const lane = points.flatMap(({ x, y }) => {
      const width = rankWidths.get(x);
      return width
        ? [
            { x: x - width / 2, y },
            { x: x + width / 2, y },
          ]
        : [];
    });
    lanes.set(laneKey(edge.v, edge.w), lane).set(laneKey(edge.w, edge.v), lane);
  }
  return lanes;
}

/** A job that reads and writes one dataset stands before it, unless another job fills it or the lit path leaves it. */
function rankingWires({ wires, cards }: Picture): Wire[] {
  const jobs = new Set(cards.filter(({ kind }) => kind === 'job').map(({ id }) => id));
  const keys = (some: Wire[]): Set<string> => new Set(some.map(({ from, to }) => laneKey(from.card, to.card)));
  const [all, lit] = [keys(wires), keys(wires.filter(({ isLit, style }) => isLit && style === 'value'))];
  const isTwoWay = ({ from, to }: Wire): boolean => all.has(laneKey(to.card, from.card));
  const filled = new Set(wires.filter((wire) => !isTwoWay(wire)).map(({ to }) => to.card));
  return wires.filter((wire) => {
    if (!isTwoWay(wire) || wire.style === 'order') return true;
    const isWrite = jobs.has(wire.from.card);
    const [job, dataset] = isWrite ? [wire.from.card, wire.to.card] : [wire.to.card, wire.from.card];
    const standsBefore = lit.has(laneKey(job, dataset)) || !(lit.has(laneKey(dataset, job)) || filled.has(dataset));
    return isWrite === standsBefore;
  });
}

/** Studio's icons are this small, so two that are nearer than this stand in one line. */
const ICON = 40;

/** Cards are larger than icons. This stretches the canvas until they fit, and keeps what is left of or above what. */
function spread({ subjobs, wires }: Picture, boxes: Map<string, Box>): void {
  const subjobOf = new Map(subjobs.flatMap(({ cards }, at) => cards.map((id) => [id, at] as const)));
  const items = [...boxes].map(([id, box]) => ({ id, box, at: { x: box.x, y: box.y }, subjob: subjobOf.get(id) }));
  type Item = (typeof items)[number];
  const linked = new Set(wires.flatMap(({ from, to }) => [laneKey(from.card, to.card), laneKey(to.card, from.card)]));
  const frames = (a: Item, b: Item): number => (a.subjob === b.subjob ? 0 : SUBJOB_MARGIN * 2);
  const stretch = (axis: 'x' | 'y', needed: (earlier: Item, item: Item) => number): void => {
    const sorted = items.toSorted((a, b) => a.at[axis] - b.at[axis]);
    sorted.forEach((item, index) => {
      const previous = sorted[index - 1];
      // Wide empty stretches would only make everything else smaller.
      const kept = previous ? previous.box[axis] + Math.min(item.at[axis] - previous.at[axis], 96) : 0;
      const earlier = sorted.slice(0, index);
      item.box[axis] = Math.max(kept, ...earlier.map((each) => needed(each, item)));
      for (const each of earlier) {
        const isAligned = each.at[axis] === item.at[axis] && needed(each, item) === 0;
        if (isAligned && each.box[axis] >= kept) each.box[axis] = item.box[axis];
      }
    });
  };
  stretch('x', (a, b) => {
    const [dx, dy] = [b.at.x - a.at.x, Math.abs(b.at.y - a.at.y)];
    const isLinked = linked.has(laneKey(a.id, b.id));
    const isBeside = dy < ICON || (isLinked && dx >= ICON * 2 && a.subjob === b.subjob);
    return isBeside ? a.box.x + a.box.width + (isLinked ? (a.subjob === b.subjob ? 72 : 92) : 24) + frames(a, b) : 0;
  });
  const spans = subjobs.map((_, subjob) => {
    const members = items.filter((item) => item.subjob === subjob);
    return around(
      members.map(({ box, at }) => ({ ...box, y: at.y, height: ICON })),
      SUBJOB_MARGIN,
    );
  });
  stretch('y', (a, b) => {
    const margin = 12 + frames(a, b);
    const overlaps = a.box.x < b.box.x + b.box.width + margin && b.box.x < a.box.x + a.box.width + margin;
    return overlaps || isAbove(spans[a.subjob ?? -1], spans[b.subjob ?? -1])
      ? a.box.y + a.box.height + 44 + frames(a, b)
      : 0;
  });
}

function isAbove(a: Box | undefined, b: Box | undefined): boolean {
  return Boolean(a && b && a.y + a.height <= b.y + ICON && a !== b && a.x < b.x + b.width && b.x < a.x + a.width);
}
