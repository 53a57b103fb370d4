import { groupsOf } from '../../../../server/src/model/collections';
import type { Card, Wire } from '../../../../server/src/model/picture';
import type { Port } from '../../../../server/src/model/view';
import type { Band, Banded } from './bands';
import { detour, isInside } from './detour';
import { centreOf, HEADER, ROW, rowTop, type Box, type Point } from './geometry';
import { laneKey, type Layout } from './layout';

export interface Route {
  /** An SVG path. */
  path: string;
  /** Points along it, from its start on, a few pixels apart. */
  trail: Point[];
  /** Where it leaves one band of a long path, and where it comes into the next. */
  breaks?: [Point, Point][];
  middle: Point;
  end: Point;
  /** The direction in which it arrives, in degrees clockwise from "to the right". */
  angle: number;
}

/** The line stops short of the card by this much, and the arrow's head covers the rest. */
export const ARROW = 6;

/** A detour leaves its card and meets the next one straight on, for this long. */
const STUB = 12;
/** Detours take turns at these distances from the cards, so that they seldom lie on each other. */
const MARGINS = [12, 18, 24, 30];
const CORNER = 8;

/** The plain curve of each wire, or where that would pass behind a card, a way around. */
export function routesOf(wires: Wire[], cards: Map<string, Card>, layout: Layout): Route[] {
  const boxes = [...layout.boxes.values()];
  let detours = 0;
  return wires.map((wire) => {
    const route = plainRoute(wire, cards, layout);
    const own = [wire.from, wire.to].map(({ card }) => layout.boxes.get(card));
    const isHidden = (box: Box): boolean =>
      route.trail.some((point) => isInside(point, box, own.includes(box) ? -1 : 3));
    if (!boxes.some(isHidden)) return route;
    const [start, end] = [route.trail[0] as Point, route.end];
    const ends = [outside(start, own[0] as Box, STUB), outside(end, own[1] as Box, STUB)] as const;
    const corners = detour(...ends, boxes, MARGINS[detours++ % MARGINS.length] as number);
    return corners
      ? { ...route, breaks: [], ...cornered([start, ...corners, outside(end, own[1] as Box, ARROW)]) }
      : route;
  });
}

/** Straight out from a point on a box's border. */
function outside({ x, y }: Point, box: Box, by: number): Point {
  if (x === box.x || x === box.x + box.width) return { x: x === box.x ? x - by : x + by, y };
  return { x, y: y === box.y ? y - by : y + by };
}

function cornered(points: Point[]): Pick<Route, 'path' | 'trail' | 'middle'> {
  const lengthOf = (a: Point, b: Point): number => Math.hypot(b.x - a.x, b.y - a.y);
  const near = (corner: Point, other: Point): string => {
    const { x, y } = between(corner, other, Math.min(0.5, CORNER / (lengthOf(corner, other) || 1)));
    return `${x} ${y}`;
  };
  const steps = points.map((point, at) => {
    const [before, after] = [points[at - 1], points[at + 1]];
    const here = `${point.x} ${point.y}`;
    return before && after ? `L${near(point, before)}Q${here} ${near(point, after)}` : `${before ? 'L' : 'M'}${here}`;
  });
  const legs = points.slice(1).map((to, at) => [points[at] as Point, to] as const);
  const [longest] = legs.toSorted((a, b) => lengthOf(...b) - lengthOf(...a)) as [(typeof legs)[number]];
  return { path: steps.join(''), trail: legs.flatMap(([a, b]) => along(a, a, b, b)), middle: between(...longest) };
}

/** Points on a cubic curve. */
function along(a: Point, b: Point, c: Point, d: Point): Point[] {
  const steps = Math.ceil(Math.hypot(d.x - a.x, d.y - a.y) / 8) + 4;
  return Array.from({ length: steps + 1 }, (_, step) => {
    const at = step / steps;
    const middle = between(b, c, at);
    return between(between(between(a, b, at), middle, at), between(middle, between(c, d, at), at), at);
  });
}

function plainRoute(wire: Wire, cards: Map<string, Card>, layout: Layout): Route {
  const [a, b] = [wire.from, wire.to].map(({ card }) => layout.boxes.get(card)) as [Banded<Box>, Banded<Box>];
  const heightAt = ({ card: id, row }: Port, box: Box): number => {
    const card = cards.get(id) as Card;
    const index = card.rows.findIndex((each) => each.id === row);
    return box.y + (index < 0 ? HEADER / 2 : rowTop(card, index) + ROW / 2);
  };
  const [y1, y2] = [heightAt(wire.from, a), heightAt(wire.to, b)];
  const lane = layout.lanes.get(laneKey(wire.from.card, wire.to.card)) ?? [];
  const isBetweenCards = wire.from.row === undefined && wire.to.row === undefined;
  const rise = Math.max(b.y - a.y - a.height, a.y - b.y - b.height);
  const gap = Math.max(b.x - a.x - a.width, a.x - b.x - b.width);
  const isSteep = rise > 20 && (gap < 40 || rise > gap / 4 || wire.style === 'order');
  if (layout.isCanvas && isBetweenCards && isSteep) return vertical(a, b);
  if ((a.band ?? 0) < (b.band ?? 0))
    return broken([{ x: a.x + a.width, y: y1, band: a.band }, ...lane, { x: b.x, y: y2, band: b.band }], layout.bands);
  if (gap < ARROW * 3) return beside({ x: a.x + a.width, y: y1 }, { x: b.x + b.width, y: y2 });
  if (a.x < b.x) return horizontal([{ x: a.x + a.width, y: y1 }, ...lane, { x: b.x, y: y2 }], 1);
  // A wire that runs to the left must not lie on one that leaves the same card to the right.
  const shift = isBetweenCards ? 12 : 0;
  const back = lane.toReversed().map(({ x, y }) => ({ x, y: y + shift / 2 }));
  return horizontal([{ x: a.x, y: y1 + shift }, ...back, { x: b.x + b.width, y: y2 + shift }], -1);
}

/** A piece in each band that it runs through. */
function broken(points: Banded<Point>[], bands: Band[]): Route {
  const pieces: Point[][] = groupsOf(points, ({ band }) => String(band));
  const breaks = pieces.slice(1).map((piece, at): [Point, Point] => {
    const before = pieces[at] as Banded<Point>[];
    const { x, y, band = 0 } = before.at(-1) as Banded<Point>;
    const [above, below] = bands.slice(band) as [Band, Band];
    const [exit, entry] = [
      { x: x + STUB * 2, y },
      { x: below.left, y: y - above.drop + below.drop },
    ];
    before.push(exit);
    piece.unshift(entry);
    return [exit, entry];
  });
  const routes = pieces.map((piece) => horizontal(piece, 1));
  const whole = { path: routes.map(({ path }) => path).join(''), trail: routes.flatMap(({ trail }) => trail) };
  return { ...(routes.at(-1) as Route), ...whole, breaks };
}

function horizontal(points: Point[], sign: 1 | -1): Route {
  const end = points.at(-1) as Point;
  const stops = [...points.slice(0, -1), { x: end.x - sign * ARROW, y: end.y }];
  const curves = stops.slice(1).map((to, index) => {
    const from = stops[index] as Point;
    const x = (from.x + to.x) / 2;
    return {
      path: `C${x} ${from.y} ${x} ${to.y} ${to.x} ${to.y}`,
      trail: along(from, { x, y: from.y }, { x, y: to.y }, to),
    };
  });
  const [start, next] = points as [Point, Point];
  return {
    path: `M${start.x} ${start.y}${curves.map(({ path }) => path).join('')}`,
    trail: curves.flatMap(({ trail }) => trail),
    middle: between(start, next),
    end,
    angle: sign > 0 ? 0 : 180,
  };
}

function vertical(a: Box, b: Box): Route {
  const isDown = a.y < b.y;
  const start = { x: centreOf(a).x, y: isDown ? a.y + a.height : a.y };
  const end = { x: centreOf(b).x, y: isDown ? b.y : b.y + b.height };
  const middle = between(start, end);
  const path = `M${start.x} ${start.y}C${start.x} ${middle.y} ${end.x} ${middle.y} ${end.x} ${end.y + (isDown ? -ARROW : ARROW)}`;
  const trail = along(start, { x: start.x, y: middle.y }, { x: end.x, y: middle.y }, end);
  return { path, trail, middle, end, angle: isDown ? 90 : 270 };
}

/** Between cards that stand above each other: out to the right, and back in. */
function beside(start: Point, end: Point): Route {
  const x = Math.max(start.x, end.x) + 44;
  const path = `M${start.x} ${start.y}C${x} ${start.y} ${x} ${end.y} ${end.x + ARROW} ${end.y}`;
  const trail = along(start, { x, y: start.y }, { x, y: end.y }, end);
  return { path, trail, middle: { x: x - 12, y: (start.y + end.y) / 2 }, end, angle: 180 };
}

function between(a: Point, b: Point, part = 0.5): Point {
  return { x: a.x + (b.x - a.x) * part, y: a.y + (b.y - a.y) * part };
}
