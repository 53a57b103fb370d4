import { match, text, trim, type Piece } from '../java/value';
import type { Place } from '../model/place';

/** A part of a dataset's name, such as a host or a table, with the setting that it came from. */
export interface NamePart {
  pieces: Piece[];
  place: Place;
  /** The component that holds the setting. */
  component: string;
}

export function withPieces(part: NamePart, pieces: Piece[] | string): NamePart {
  return { ...part, pieces: typeof pieces === 'string' ? text(pieces) : pieces };
}

/** Cuts the trimmed part into the named groups of a pattern, which needs the `d` flag. */
export function split(part: NamePart, pattern: RegExp): Record<string, NamePart | undefined> | undefined {
  const groups = match(trim(part.pieces), pattern);
  return (
    groups &&
    Object.fromEntries(Object.entries(groups).map(([name, pieces]) => [name, pieces && withPieces(part, pieces)]))
  );
}

export function isBlank(part: NamePart | undefined): boolean {
  return !part || trim(part.pieces).length === 0;
}

/** Blank, or nothing but a context variable that is empty. */
export function isUnset(part: NamePart | undefined): boolean {
  return trim(part?.pieces ?? []).every((piece) => piece.kind === 'hole' && piece.reason === 'empty');
}

export function firstSet(...parts: (NamePart | undefined)[]): NamePart | undefined {
  return parts.find((part) => !isUnset(part)) ?? parts.find((part) => !isBlank(part)) ?? parts.find((part) => part);
}

export function joinPath(first: NamePart, ...rest: (NamePart | undefined)[]): NamePart {
  const parts = [first, ...rest].filter((part) => !isBlank(part));
  const pieces = parts.flatMap((part, index) => [...text(index ? '/' : ''), ...(part?.pieces ?? [])]);
  return withPieces(first, pieces);
}

export function lastSegment(path: NamePart): NamePart {
  return split(path, /(?<name>[^/\\]*)$/d)?.name ?? path;
}

/** Where the user would change the part: at the context variable that gives all of it, else at the setting. */
export function causeOf(part: NamePart): Place {
  const [first, ...rest] = trim(part.pieces);
  return first?.variable && rest.every((piece) => piece.variable === first.variable)
    ? first.variable.place
    : part.place;
}
