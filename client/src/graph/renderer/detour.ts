import type { Box, Point } from './geometry';

/** A detour comes no nearer to a card than this. */
const CLEARANCE = 5;
/** A bend costs as much as this much length. */
const BEND = 40;

interface Stop {
  column: number;
  row: number;
  isLevel: boolean;
  cost: number;
  /** The cost so far and the least that is still to come. */
  outlook: number;
  before?: Stop;
}

export function isInside({ x, y }: Point, box: Box, margin = 0): boolean {
  return x > box.x - margin && x < box.x + box.width + margin && y > box.y - margin && y < box.y + box.height + margin;
}

/** The corners of a short way that touches no box: an A* search along the lines that run `margin` beside the boxes. */
export function detour(from: Point, to: Point, boxes: Box[], margin: number): Point[] | undefined {
  const lines = (axis: 'x' | 'y', size: 'width' | 'height'): number[] => {
    const beside = boxes.flatMap((box) => [box[axis] - margin, box[axis] + box[size] + margin]);
    return [...new Set([from[axis], to[axis], ...beside])].sort((a, b) => a - b);
  };
  const [xs, ys] = [lines('x', 'width'), lines('y', 'height')];
  const pointOf = ({ column, row }: Pick<Stop, 'column' | 'row'>): Point => ({
    x: xs[column] as number,
    y: ys[row] as number,
  });
  const distance = (a: Point, b: Point): number => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  const isBlocked = (a: Point, b: Point): boolean =>
    boxes.some(
      (box) =>
        Math.max(a.x, b.x) > box.x - CLEARANCE &&
        Math.min(a.x, b.x) < box.x + box.width + CLEARANCE &&
        Math.max(a.y, b.y) > box.y - CLEARANCE &&
        Math.min(a.y, b.y) < box.y + box.height + CLEARANCE,
    );
  // The most promising stop is the last.
  const open: Stop[] = [{ column: xs.indexOf(from.x), row: ys.indexOf(from.y), isLevel: true, cost: 0, outlook: 0 }];
  const done = new Set<number>();
  for (let stop = open.pop(); stop; stop = open.pop()) {
    const [here, key] = [pointOf(stop), (stop.column * ys.length + stop.row) * 2 + Number(stop.isLevel)];
    if (distance(here, to) === 0) return cornersOf(stop).map(pointOf);
    if (done.has(key)) continue;
    done.add(key);
    for (const [dx, dy] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ] as const) {
      const next = { column: stop.column + dx, row: stop.row + dy, isLevel: dy === 0 };
      if (xs[next.column] === undefined || ys[next.row] === undefined || isBlocked(here, pointOf(next))) continue;
      const cost: number = stop.cost + distance(here, pointOf(next)) + (next.isLevel === stop.isLevel ? 0 : BEND);
      // Leaning towards the goal saves trying every way of equal length.
      const outlook = cost + 1.3 * distance(pointOf(next), to);
      open.splice(open.findLastIndex((each) => each.outlook >= outlook) + 1, 0, {
        ...next,
        cost,
        outlook,
        before: stop,
      });
    }
  }
  return undefined;
}

function cornersOf(last: Stop): Stop[] {
  const corners = [last];
  for (let stop = last; stop.before; stop = stop.before)
    if (stop.before.isLevel !== stop.isLevel || !stop.before.before) corners.unshift(stop.before);
  return corners;
}
