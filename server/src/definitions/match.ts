/** Which definitions apply to an object that a job names. */
import { groupsOf } from '../model/collections';
import { compareText } from '../model/text';
import { fold, type DatabaseFamily } from '../naming/databases';
import type { Definition, DefinitionKind } from './model';

/** An object as a job names it. */
export interface ObjectName {
  family: DatabaseFamily;
  /** Before and after the configuration's aliases. */
  namespaces: string[];
  /** One for each of the family's levels, then its own name. A part that is not known holds `*` or `context.`. */
  segments: string[];
  /** Whether the SQL or the setting gives its schema. */
  isQualified: boolean;
}

export interface Match {
  /** One for each variant. Empty if there is none, or if they differ. */
  definitions: Definition[];
  /** Those that apply and differ. */
  conflicting: Definition[];
  /** They spell a database or schema that the job leaves unknown. */
  isAssumed: boolean;
}

const WORDS = /--.*|\/\*(?!M?!)[^]*?\*\/|'(?:[^']|'')*'|[^\s"`[\];]/g;

export function isUnknownPart(segment: string): boolean {
  return /\*|context\./.test(segment);
}

export function matchDefinitions(candidates: Definition[], kinds: DefinitionKind[], name: ObjectName): Match {
  const ranked = candidates.flatMap((definition) => {
    const rank = kinds.includes(definition.kind) ? rankOf(definition, name) : undefined;
    return rank === undefined ? [] : [{ definition, rank }];
  });
  const match: Match = { definitions: [], conflicting: [], isAssumed: false };
  for (const group of groupsOf(ranked, ({ definition }) => definition.variant)) {
    const best = Math.max(...group.map(({ rank }) => rank));
    const all = group.flatMap(({ definition, rank }) => (rank === best ? [definition] : []));
    // A catalog lists a view's columns as if it were a table.
    const hasView = all.some(({ kind }) => kind === 'view');
    const rivals = all.filter(
      ({ kind, columns, place }) =>
        kind !== 'table' || (hasView ? !/\.(?:json|csv|tsv|txt)$/i.test(place.file) : columns),
    );
    if (rivals.length > 1 && new Set(rivals.map(contentOf)).size > 1) match.conflicting.push(...rivals);
    else match.definitions.push(...rivals.slice(0, 1));
    match.isAssumed ||= best < KNOWN;
  }
  match.definitions.sort((a, b) => compareText(a.variant, b.variant));
  return match.conflicting.length > 0 ? { ...match, definitions: [] } : match;
}

/** What makes one definition outrank another, the weightiest first. */
const [KNOWN, FIRM, OF_SERVER, SPELT] = [8, 4, 2, 1];

function rankOf(definition: Definition, { family, namespaces, segments, isQualified }: ObjectName): number | undefined {
  const { name, dialects, server, isBound, isWeak, kind } = definition;
  if (dialects && family.dialect !== 'generic' && !dialects.includes(family.dialect)) return undefined;
  const isOfServer = server !== undefined && namespaces.includes(server);
  if (isBound && !isOfServer) return undefined;
  const isPublic = kind === 'synonym' && name.at(-2)?.text.toUpperCase() === 'PUBLIC' && family.dialect !== 'snowflake';
  if (isPublic && isQualified) return undefined;
  // Where there is one level, `USE shop` and `shop.orders` mean the same.
  const spelt = isPublic ? name.slice(-1) : family.levels.length < 2 ? name.filter(({ text }) => text !== '') : name;
  let rank = KNOWN + (isWeak ? 0 : FIRM) + (isOfServer ? OF_SERVER : 0);
  for (let level = 1; level <= Math.min(spelt.length, family.levels.length + 1); level++) {
    const [part = { text: '', quoted: false }, segment = ''] = [spelt.at(-level), segments.at(-level)];
    if (part.text === '') continue;
    const isLoose = level > 1 || !family.fold;
    const own = fold(family, part.text, { isQuoted: part.quoted });
    if (level > 1 && isUnknownPart(segment)) rank &= ~KNOWN;
    else if (isLoose ? own.toLowerCase() !== segment.toLowerCase() : own !== segment) return undefined;
    // Beside `stage.orders`, a bare `orders` is another table. Beside `public.orders` it is the same.
    else if (level === 2 && !/^(?:public|dbo)$/i.test(segment)) rank |= SPELT;
  }
  return rank;
}

/** Equal for definitions that differ only in layout, comments, case and how they are created. */
function contentOf({ kind, name, columns, code, target }: Definition): string {
  if (!code)
    return JSON.stringify([
      kind,
      (columns?.map((column) => column.name) ?? target)?.map(({ text }) => text.toLowerCase()),
    ]);
  const marks = code.text.match(WORDS)?.filter((mark) => !/^(?:--|\/\*)/.test(mark)) ?? [];
  const text = marks.map((mark) => (mark.startsWith("'") ? mark : mark.toLowerCase())).join('');
  const own = name.at(-1)?.text.toLowerCase().replace(/\s/g, '') ?? '';
  return text.slice(text.indexOf(own, text.search(/view|proc|function|package|trigger|$/) + 4));
}
