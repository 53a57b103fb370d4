import { text, type Piece } from '../../java/value';
import { textAt, type Place } from '../../model/place';
import type { ComponentContext } from '../context/index';

/** A piece of the SQL that we put together for components that generate theirs. */

export type Fragment = string | Piece[];

export function sql(...fragments: Fragment[]): Piece[] {
  return fragments.flatMap((fragment) => (typeof fragment === 'string' ? text(fragment) : fragment));
}

export function list(fragments: Fragment[], separator: string): Piece[] {
  return fragments.flatMap((fragment, index) => sql(index > 0 ? separator : '', fragment));
}

export function clause(keyword: string, fragments: Fragment[], separator: string): Piece[] {
  return fragments.length > 0 ? sql(` ${keyword} `, list(fragments, separator)) : [];
}

const EMBEDDED_JAVA = /"\s*\+\s*(.+?)\s*\+\s*"|(\bcontext\.\w+|\(\(\w+\)\s*globalMap\.get\("[^"]*"\)\))/;

/** An ELT map's SQL is pasted into a Java string, so it can hold Java: `a > " + context.limit + "`. */
export function withEmbeddedJava({ java }: ComponentContext, code: string, place: Place): Piece[] {
  return code.split(EMBEDDED_JAVA).flatMap((part: string | undefined, index) => {
    if (!part) return [];
    return index % 3 === 0 ? text(part.replaceAll('\\"', '"')) : java.evaluate(textAt(part, place)).pieces;
  });
}
