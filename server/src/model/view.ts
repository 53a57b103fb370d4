import type { Direction } from './graph';

/** What the user has asked to see. It names things as OpenLineage does, so it means the same in every source. */
export interface View {
  /** A card's id. Without one, an overview is shown. */
  focus?: string;
  /** The components of the focused job, in place of its neighbours. */
  inside: boolean;
  /** How many jobs away from the focus the picture reaches. */
  depth: number;
  direction: Direction | 'both';
  /** Whether a lit path includes the joins and filters that bear on it. */
  influences: boolean;
  expanded: Expansion[];
  /** The cards that show all of their columns. */
  unfolded: string[];
  /** Across jobs, this column's path is shown in place of the focus and its neighbours. */
  selected?: Port;
}

export interface Expansion {
  card: string;
  direction: Direction;
  /** Each time shows one more page of neighbours. */
  times: number;
}

/** A card, or one of its rows. A dataset's rows go by their columns' names. */
export interface Port {
  card: string;
  row?: string;
}

export const MAX_DEPTH = 9;

export const DEFAULT_VIEW: View = {
  inside: false,
  depth: 2,
  direction: 'both',
  influences: false,
  expanded: [],
  unfolded: [],
};

export interface CardName {
  kind: 'dataset' | 'job' | 'component';
  /** Empty for a component. */
  namespace: string;
  name: string;
}

export function cardId(kind: CardName['kind'], { namespace = '', name }: { namespace?: string; name: string }): string {
  return JSON.stringify([kind, namespace, name]);
}

export function cardName(id: string): CardName {
  const [kind, namespace, name] = JSON.parse(id) as [CardName['kind'], string, string];
  return { kind, namespace, name };
}

/** A path that comes back to a card goes on at a copy of it. */
export function copyOf(card: string, number: number): string {
  return number === 0 ? card : JSON.stringify([...(JSON.parse(card) as string[]), number]);
}

export function originalOf(card: string): string {
  const name = cardName(card);
  return cardId(name.kind, name);
}

export function portKey({ card, row }: Port): string {
  return row === undefined ? card : `${card}\n${row}`;
}

/** Keeps how the user likes to look, and forgets what was opened around the last focus. */
export function focusedOn(view: View, focus: string | undefined, selected?: Port): View {
  return { ...view, focus, selected, inside: false, expanded: [], unfolded: [] };
}

/** Expansions keep their order, since one may open the card of the next. */
export function withExpansion(view: View, card: string, direction: Direction): View {
  const at = view.expanded.findIndex((each) => each.card === card && each.direction === direction);
  const expansion = { card, direction, times: (view.expanded[at]?.times ?? 0) + 1 };
  return { ...view, expanded: at < 0 ? [...view.expanded, expansion] : view.expanded.with(at, expansion) };
}

export function directionsOf({ direction }: View): Direction[] {
  return direction === 'both' ? ['upstream', 'downstream'] : [direction];
}
