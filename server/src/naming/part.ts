import { match, text, trim } from '../java/pieces';
import type { Piece } from '../java/value';
import type { Place } from '../model/place';

/** A piece of an address, with the setting that it came from. */
export interface Part {
  pieces: Piece[];
  place: Place;
  /** The component that holds the setting. */
  component: string;
}

export function withPieces(part: Part, pieces: Piece[] | string): Part {
  return { ...part, pieces: typeof pieces === 'string' ? text(pieces) : pieces };
}

/** The named groups of a pattern with the `d` flag, matched against the trimmed part. */
export function split(part: Part, pattern: RegExp): Record<string, Part | undefined> | undefined {
  const groups = match(trim(part.pieces), pattern);
  return (
    groups &&
    Object.fromEntries(Object.entries(groups).map(([name, pieces]) => [name, pieces && withPieces(part, pieces)]))
  );
}

export function isBlank(part: Part | undefined): boolean {
  return !part || trim(part.pieces).length === 0;
}

/** Blank, or nothing but a context variable that is empty. */
export function isUnset(part: Part | undefined): boolean {
  return trim(part?.pieces ?? []).every((piece) => piece.kind === 'hole' && piece.reason === 'empty');
}

export function firstSet(...parts: (Part | undefined)[]): Part | undefined {
  return parts.find((part) => !isUnset(part)) ?? parts.find((part) => !isBlank(part)) ?? parts.find((part) => part);
}

export function joinPath(first: Part, ...rest: (Part | undefined)[]): Part {
  const parts = [first, ...rest].filter((part) => !isBlank(part));
  return withPieces(
    first,
    parts.flatMap((part, index) => [...text(index ? '/' : ''), ...(part?.pieces ?? [])]),
  );
}

export function lastSegment(path: Part): Part {
  return split(path, /(?<name>[^/\\]*)$/d)?.name ?? path;
}

/** Where to change the part: the context variable that gives all of it, else the setting. */
export function causeOf(part: Part): Place {
  const [first, ...rest] = trim(part.pieces);
  return first?.variable && rest.every((piece) => piece.variable === first.variable)
    ? first.variable.place
    : part.place;
}
