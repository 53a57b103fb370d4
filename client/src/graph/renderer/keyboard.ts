import { centreOf, type Box } from './geometry';

export const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** What an arrow key leads to: the nearest thing on that side, and rather straight ahead than aslant. */
export function nearest<Item extends { box: Box }>(
  from: Item,
  items: Iterable<Item>,
  [dx, dy]: [number, number],
): Item | undefined {
  const start = centreOf(from.box);
  let best: { item: Item; cost: number } | undefined;
  for (const item of items) {
    const { x, y } = centreOf(item.box);
    const ahead = (x - start.x) * dx + (y - start.y) * dy;
    const cost = ahead + 3 * Math.abs((x - start.x) * dy + (y - start.y) * dx);
    if (ahead > 1 && cost < (best?.cost ?? Infinity)) best = { item, cost };
  }
  return best?.item;
}
