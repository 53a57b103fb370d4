import { around, type Box, type Point } from './geometry';

export interface Size {
  width: number;
  height: number;
}

/** A path that is too long for the screen goes on below, as a text goes on in the next line. */
export interface Band {
  /** Where the wires from the band above come in. */
  left: number;
  /** How far below its place in one long line it stands. */
  drop: number;
}

export type Banded<Shape> = Shape & { band?: number };

/** The cards that stand above each other, and the points at which wires pass them. */
export interface Rank {
  boxes: Banded<Box>[];
  passes: { left: Banded<Point>; right: Banded<Point> }[];
}

/** The widest cards and the number of bands, in the order in which they are tried. */
const SHAPES = [
  [290, 1],
  [230, 1],
  [190, 1],
  [290, 2],
  [230, 2],
  [190, 2],
  [230, 3],
  [190, 3],
  [170, 1],
  [170, 2],
  [170, 3],
] as const;
const GOOD_SCALE = 0.88;
/** Below this, the whole is unreadable in any shape, and one line is easiest to pan along. */
const LEAST_SCALE = 0.65;
const BAND_GAP = 28;
const MARGIN = 40;

/** Gives the ranks their places from left to right. With a `room`, cards narrow and the line breaks until it fits. */
export function placeRanks(ranks: Rank[], gap: number, room?: Size): Band[] {
  const sizes = ranks.map(({ boxes, passes }) =>
    around([...boxes, ...passes.map(({ left }) => ({ ...left, width: 0, height: 0 }))]),
  );
  const widths = ranks.map(({ boxes }) => Math.max(...boxes.map(({ width }) => width)));
  const plan = (most: number, lines: number): { places: Banded<Box>[]; bands: Band[]; scale: number } => {
    const length = Math.ceil(ranks.length / lines);
    const [places, bands]: [Banded<Box>[], Band[]] = [[], []];
    let [bottom, right] = [0, 0];
    for (let first = 0; first < ranks.length; first += length) {
      // Wires come in at the heights at which they left the rank before.
      const { y, height } = around(sizes.slice(Math.max(0, first - 1), first + length));
      const band = bands.push({ left: 0, drop: bottom - y }) - 1;
      let x = band > 0 ? gap + 8 : 0;
      for (const wanted of widths.slice(first, first + length)) {
        const width = Math.min(most, wanted);
        places.push({ x, y: bottom - y, width, height, band });
        x += width + gap;
      }
      [bottom, right] = [bottom + height + BAND_GAP, Math.max(right, x - (lines > 1 ? 0 : gap))];
    }
    return {
      places,
      bands,
      scale: room ? Math.min(room.width / (right + MARGIN), room.height / (bottom - BAND_GAP + MARGIN)) : 1,
    };
  };
  const plans = room ? SHAPES.map(([most, lines]) => plan(most, lines)) : [];
  const best = Math.max(LEAST_SCALE, ...plans.map(({ scale }) => scale - 0.02));
  const { places, bands } = plans.find(({ scale }) => scale >= Math.min(GOOD_SCALE, best)) ?? plan(Infinity, 1);
  places.forEach(({ x, y: drop, width, band }, at) => {
    const { boxes, passes } = ranks[at] as Rank;
    // The cards of a rank are equally wide, so no wire passes behind a wider one.
    for (const box of boxes) Object.assign(box, { x, y: box.y + drop, width, band });
    for (const { left, right } of passes) {
      Object.assign(left, { x, y: left.y + drop, band });
      Object.assign(right, { x: x + width, y: right.y + drop, band });
    }
  });
  return bands;
}
