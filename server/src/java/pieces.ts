import type { Piece } from './value';

/** Text operations that keep holes, and each piece's origin, in place. */

/** What a hole is in flattened text: one character that no name holds. */
export const HOLE = '\uE002';

export function flatten(pieces: Piece[]): string {
  return pieces.map((piece) => (piece.kind === 'text' ? piece.text : HOLE)).join('');
}

export function text(value: string): Piece[] {
  return value ? [{ kind: 'text', text: value }] : [];
}

/** By offsets into the flattened text. */
export function slice(pieces: Piece[], start: number, end = Infinity): Piece[] {
  const result: Piece[] = [];
  let offset = 0;
  for (const piece of pieces) {
    const length = piece.kind === 'text' ? piece.text.length : 1;
    const [from, to] = [Math.max(0, start - offset), Math.min(length, end - offset)];
    offset += length;
    if (from >= to) continue;
    if (piece.kind === 'hole' || to - from === length) result.push(piece);
    else result.push({ kind: 'text', text: piece.text.slice(from, to), variable: piece.variable });
  }
  return result;
}

/** The named groups of a pattern, which needs the `d` flag. A group that took no part is missing. */
export function match(pieces: Piece[], pattern: RegExp): Record<string, Piece[] | undefined> | undefined {
  const groups = pattern.exec(flatten(pieces))?.indices?.groups;
  if (!groups) return undefined;
  return Object.fromEntries(Object.entries(groups).map(([name, range]) => [name, range && slice(pieces, ...range)]));
}

export function trim(pieces: Piece[]): Piece[] {
  const flat = flatten(pieces);
  return slice(pieces, flat.length - flat.trimStart().length, flat.trimEnd().length);
}

export function mapText(pieces: Piece[], change: (text: string) => string): Piece[] {
  return pieces.map((piece) =>
    piece.kind === 'text' ? { kind: 'text', text: change(piece.text), variable: piece.variable } : piece,
  );
}

/** Turns the `*` of a file mask into holes, so that nothing is computed from the mask as if it were a name. */
export function withWildcards(pieces: Piece[]): Piece[] {
  return pieces.flatMap((piece): Piece[] => {
    if (piece.kind === 'hole') return [piece];
    return piece.text
      .split(/(\*)/)
      .filter(Boolean)
      .map((part) =>
        part === '*'
          ? { kind: 'hole', reason: 'pattern', uses: [] }
          : { kind: 'text', text: part, variable: piece.variable },
      );
  });
}
