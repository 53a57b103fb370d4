import dagre from '@dagrejs/dagre';
import { groupsOf } from '../../../../server/src/model/collections';
import type { Card, Picture, Wire } from '../../../../server/src/model/picture';
import { placeRanks, type Band, type Banded, type Rank, type Size } from './bands';
import { around, heightOf, type Box, type Point } from './geometry';

export interface Layout {
  boxes: Map<string, Banded<Box>>;
  /** For wires that pass other cards, by `laneKey`: the stretches along which they stay clear of them, from left to right. */
  lanes: Map<string, Banded<Point>[]>;
  bands: Band[];
  subjobs: { title: string; box: Box }[];
  isCanvas: boolean;
}

/** Between the cards of a path, which should fit the screen. */
const PATH_GAP = 36;
const [RANK_GAP, STAGE_GAP] = [64, 190];
const SUBJOB_TITLE = 20;
const SUBJOB_MARGIN = 14;

/** A column's path is shaped to fit the `room`. */
export function layOut(picture: Picture, widthOf: (card: Card) => number, room?: Size): Layout {
  const boxes = new Map(
    picture.cards.map((card) => [
      card.id,
      { x: 0, y: 0, ...card.position, width: widthOf(card), height: heightOf(card) },
    ]),
  );
  const isCanvas = picture.cards.some((card) => card.position);
  const plain = { boxes, lanes: new Map(), bands: [], subjobs: [], isCanvas };
  if (picture.cards.some((card) => card.stage)) return { ...plain, bands: placeInStages(picture, boxes) };
  if (!isCanvas) return { ...plain, ...placeInRanks(picture, boxes, room) };
  spread(picture, boxes);
  const subjobs = picture.subjobs.map(({ title, cards }) => {
    const box = around(
      cards.flatMap((id) => boxes.get(id) ?? []),
      SUBJOB_MARGIN,
    );
    const heading = title ? SUBJOB_TITLE : 0;
    return { title, box: { ...box, y: box.y - heading, height: box.height + heading } };
  });
  return { ...plain, subjobs };
}

export function laneKey(from: string, to: string): string {
  return `${from}\n${to}`;
}

/** The overview's stages stand side by side, and start at one height, so that opening a group moves only what is below it. */
function placeInStages({ cards }: Picture, boxes: Map<string, Box>): Band[] {
  const ranks = groupsOf(cards, ({ stage }) => stage ?? '').map((stage): Rank => {
    const own = stage.map(({ id }) => boxes.get(id) as Box);
    own.reduce((top, box) => (box.y = top) + box.height + 12, 0);
    return { boxes: own, passes: [] };
  });
  return placeRanks(ranks, STAGE_GAP);
}

function placeInRanks(picture: Picture, boxes: Map<string, Box>, room?: Size): Pick<Layout, 'lanes' | 'bands'> {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: picture.selected ? 16 : 26, edgesep: 16 });
  for (const [id, { width, height }] of boxes) graph.setNode(id, { width, height });
  for (const { from, to, style } of rankingWires(picture)) {
    if (from.card !== to.card) graph.setEdge(from.card, to.card, { weight: style === 'value' ? 4 : 1 });
  }
  dagre.layout(graph);
  const ranks = new Map<number, Rank>();
  for (const [id, box] of boxes) {
    const { x, y } = graph.node(id) as Point;
    box.y = y - box.height / 2;
    ranks.set(x, { boxes: [...(ranks.get(x)?.boxes ?? []), box], passes: [] });
  }
  const lanes: Layout['lanes'] = new Map();
  for (const edge of graph.edges()) {
    const points = (graph.edge(edge) as { points: Point[] }).points.slice(1, -1);
    const lane = points
      .toSorted((a, b) => a.x - b.x)
      .flatMap(({ x, y }) => {
        const pass = { left: { x, y }, right: { x, y } };
        return ranks.get(x)?.passes.push(pass) ? [pass.left, pass.right] : [];
      });
    lanes.set(laneKey(edge.v, edge.w), lane).set(laneKey(edge.w, edge.v), lane);
  }
  const inOrder = [...ranks].sort(([a], [b]) => a - b).map(([, rank]) => rank);
  return { lanes, bands: picture.selected ? placeRanks(inOrder, PATH_GAP, room) : placeRanks(inOrder, RANK_GAP) };
}

/** A job that reads and writes one dataset stands before it, unless another job fills it. */
function rankingWires({ wires, cards }: Picture): Wire[] {
  const jobs = new Set(cards.filter(({ kind }) => kind === 'job').map(({ id }) => id));
  const all = new Set(wires.map(({ from, to }) => laneKey(from.card, to.card)));
  const isTwoWay = ({ from, to }: Wire): boolean => all.has(laneKey(to.card, from.card));
  const filled = new Set(wires.filter((wire) => !isTwoWay(wire)).map(({ to }) => to.card));
  return wires.filter((wire) => {
    if (!isTwoWay(wire) || wire.style === 'order') return true;
    const isWrite = jobs.has(wire.from.card);
    return isWrite !== filled.has(isWrite ? wire.to.card : wire.from.card);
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
  const extents = subjobs.map((_, subjob) =>
    around(items.flatMap((item) => (item.subjob === subjob ? { ...item.at, width: ICON, height: ICON } : []))),
  );
  stretch('x', (a, b) => {
    const [dx, dy] = [b.at.x - a.at.x, Math.abs(b.at.y - a.at.y)];
    const isLinked = linked.has(laneKey(a.id, b.id));
    const isBeside =
      dy < ICON ||
      (isLinked && dx >= ICON * 2 && a.subjob === b.subjob) ||
      isLeftOf(extents[a.subjob ?? -1], extents[b.subjob ?? -1]);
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

function isLeftOf(a: Box | undefined, b: Box | undefined): boolean {
  return Boolean(a && b && a.x + a.width <= b.x && a.y < b.y + b.height && b.y < a.y + a.height);
}
