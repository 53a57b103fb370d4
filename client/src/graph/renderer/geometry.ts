import type { Card } from '../../../../server/src/model/picture';

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export const HEADER = 44;
export const ROW = 22;
const ROW_PADDING = 4;

export function hasFoldLine(card: Card): boolean {
  return card.folded > 0 || card.isUnfolded;
}

/** From the card's top to the top of a row. The line that folds comes after the last one. */
export function rowTop(card: Card, index: number): number {
  return HEADER + (card.run ? ROW : 0) + ROW_PADDING + index * ROW;
}

export function heightOf(card: Card): number {
  const lines = card.rows.length + (hasFoldLine(card) ? 1 : 0);
  return lines > 0 ? rowTop(card, lines) + ROW_PADDING : rowTop(card, 0) - ROW_PADDING;
}

export function around(boxes: Box[], margin = 0): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: 1, height: 1 };
  const x = Math.min(...boxes.map((box) => box.x)) - margin;
  const y = Math.min(...boxes.map((box) => box.y)) - margin;
  const right = Math.max(...boxes.map((box) => box.x + box.width)) + margin;
  const bottom = Math.max(...boxes.map((box) => box.y + box.height)) + margin;
  return { x, y, width: right - x, height: bottom - y };
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}
