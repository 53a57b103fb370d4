import { text, type Piece } from '../../java/value';
import { textAt, type Place } from '../../model/place';
import type { Site } from '../site';
import type { QueryCode } from './query';

/** Puts SQL together from settings, for components that generate theirs. */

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

export function asQuery(pieces: Piece[], place: Place): QueryCode {
  return { value: { pieces, uses: [] }, place };
}

const EMBEDDED_JAVA = /"\s*\+\s*(.+?)\s*\+\s*"|(\bcontext\.\w+|\(\(\w+\)\s*globalMap\.get\("[^"]*"\)\))/;

/** An ELT map's SQL ends up inside a Java string, so Java can be spliced into it. */
export function withEmbeddedJava(site: Site, code: string, place: Place): Piece[] {
  return code.split(EMBEDDED_JAVA).flatMap((part: string | undefined, index) => {
    if (!part) return [];
    return index % 3 === 0 ? text(part.replaceAll('\\"', '"')) : site.evaluate(textAt(part, place)).pieces;
  });
}
