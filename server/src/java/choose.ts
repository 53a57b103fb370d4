import type { Use } from '../model/step';
import { eitherJdbc } from './jdbc-objects';
import {
  asCondition,
  distinctUses,
  flatten,
  render,
  slice,
  transformed,
  truthOf,
  type Piece,
  type Value,
} from './value';

/**
 * The value of `condition ? whenTrue : whenFalse`. The columns of both sides always count, because a run can have other
 * context values. The text is that of the side taken, if that is known.
 */
export function choose(condition: Value, whenTrue: Value, whenFalse: Value): Value {
  const uses = distinctUses([...transformed([whenTrue, whenFalse]), ...asCondition(condition)]);
  const truth = truthOf(condition);
  if (truth !== undefined) return { ...(truth ? whenTrue : whenFalse), uses };
  return withEitherText(whenTrue, whenFalse, uses);
}

/** One of two values, where no column decides which: after a `catch`, for instance. */
export function either(a: Value, b: Value): Value {
  return a === b ? a : withEitherText(a, b, distinctUses([...a.uses, ...b.uses]));
}

/** Keeps what two texts share at their start and end: `/in/a.csv` or `/in/b.csv` gives `/in/*.csv`. */
function withEitherText(a: Value, b: Value, uses: Use[]): Value {
  // Null or an empty variable names no dataset, so the other side is the one that matters.
  const [aIsBlank, bIsBlank] = [isBlank(a), isBlank(b)];
  if (aIsBlank !== bIsBlank) return { ...(aIsBlank ? b : a), uses, type: undefined };
  const [first, second] = [flatten(a.pieces), flatten(b.pieces)];
  if (first === second && render(a.pieces) === render(b.pieces))
    return { ...a, pieces: mergeHoles(a.pieces, b.pieces), uses, jdbc: eitherJdbc(a.jdbc, b.jdbc) };

  const shared = first === second ? 0 : Math.min(first.length, second.length);
  let [before, after] = [0, 0];
  while (before < shared && first[before] === second[before]) before++;
  while (before > 0 && isInsideWord(first, second, before, before)) before--;
  while (before + after < shared && first.at(-1 - after) === second.at(-1 - after)) after++;
  while (after > 0 && isInsideWord(first, second, first.length - after, second.length - after)) after--;
  const pieces: Piece[] = [
    ...mergeHoles(slice(a.pieces, 0, before), slice(b.pieces, 0, before)),
    { kind: 'hole', reason: 'runtime', uses },
    ...mergeHoles(slice(a.pieces, first.length - after), slice(b.pieces, second.length - after)),
  ];
  return { pieces, uses, setting: a.setting ?? b.setting };
}

function isBlank({ type, pieces }: Value): boolean {
  return type === 'null' || (pieces.length === 1 && pieces[0]?.kind === 'hole' && pieces[0].reason === 'empty');
}

function isInsideWord(first: string, second: string, inFirst: number, inSecond: number): boolean {
  const joinsWord = (text: string, offset: number): boolean =>
    /^[\p{L}\d]{2}$/u.test(text.slice(offset - 1, offset + 1));
  return joinsWord(first, inFirst) || joinsWord(second, inSecond);
}

/** Merges two texts that are equal and have their holes in the same places. */
function mergeHoles(a: Piece[], b: Piece[]): Piece[] {
  const others = b.filter((piece) => piece.kind === 'hole');
  return a.map((piece) => {
    const other = piece.kind === 'hole' ? others.shift() : undefined;
    if (piece.kind === 'text' || !other || other === piece) return piece;
    const uses = distinctUses([...piece.uses, ...other.uses]);
    const isSame = piece.reason === other.reason && piece.variable?.name === other.variable?.name;
    return isSame ? { ...piece, uses } : { kind: 'hole', reason: 'runtime', uses };
  });
}
