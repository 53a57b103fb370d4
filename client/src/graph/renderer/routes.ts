import type { Card, Wire } from '../../../../server/src/model/picture';
import type { Port } from '../../../../server/src/model/view';
import { centreOf, HEADER, ROW, rowTop, type Box, type Point } from './geometry';
import { laneKey, type Layout } from './layout';

export interface Route {
  /** An SVG path. */
  path: string;
  middle: Point;
  end: Point;
  /** The direction in which it arrives, in degrees clockwise from "to the right". */
  angle: number;
}

/** The line stops short of the card by this much, and the arrow's head covers the rest. */
export const ARROW = 6;

export function routeOf(wire: Wire, cards: Map<string, Card>, layout: Layout): Route {
  const [a, b] = [wire.from, wire.to].map(({ card }) => layout.boxes.get(card)) as [Box, Box];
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
  if (gap < ARROW * 3) return beside({ x: a.x + a.width, y: y1 }, { x: b.x + b.width, y: y2 });
  if (a.x < b.x)
    return horizontal([{ x: a.x + a.width, y: y1 }, ...lane.toSorted((p, q) => p.x - q.x), { x: b.x, y: y2 }], 1);
  // A job that reads and writes one dataset has a wire each way, and they must not lie on each other.
  const shift = isBetweenCards && !layout.isCanvas ? 12 : 0;
  const back = lane.toSorted((p, q) => q.x - p.x).map(({ x, y }) => ({ x, y: y + shift / 2 }));
  return horizontal([{ x: a.x, y: y1 + shift }, ...back, { x: b.x + b.width, y: y2 + shift }], -1);
}

function horizontal(points: Point[], sign: 1 | -1): Route {
  const end = points.at(-1) as Point;
  const stops = [...points.slice(0, -1), { x: end.x - sign * ARROW, y: end.y }];
  const curves = stops.slice(1).map((to, index) => {
    const from = stops[index] as Point;
    const x = (from.x + to.x) / 2;
    return `C${x} ${from.y} ${x} ${to.y} ${to.x} ${to.y}`;
  });
  const [start, next] = points as [Point, Point];
  return {
    path: `M${start.x} ${start.y}${curves.join('')}`,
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
  return { path, middle, end, angle: isDown ? 90 : 270 };
}

/** Between cards that stand above each other: out to the right, and back in. */
function beside(start: Point, end: Point): Route {
  const x = Math.max(start.x, end.x) + 44;
  const path = `M${start.x} ${start.y}C${x} ${start.y} ${x} ${end.y} ${end.x + ARROW} ${end.y}`;
  return { path, middle: { x: x - 12, y: (start.y + end.y) / 2 }, end, angle: 180 };
}

function between(a: Point, b: Point): Point {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}
