import { columnKey, type Listing } from '../model/dataset';
import type { ValueLayer } from '../model/job-lineage';
import { originsOf, strongest } from '../model/origins';
import type { Place, PlacedText } from '../model/place';
import type { Step, Use } from '../model/step';
import type { JdbcObject } from './jdbc-objects';

/**
 * What a Java expression gives, as far as can be told without running it. `"/in/" + row1.name + ".csv"` has three
 * pieces, of which the second is a hole, and uses one column.
 */
export interface Value {
  /** Its text: known pieces and holes. */
  pieces: Piece[];
  /** The columns that it is made from. */
  uses: Use[];
  /** Missing for strings and for whatever is not known. */
  type?: 'number' | 'boolean' | 'null';
  /** For a context variable: where its value was set. */
  setting?: ValueSetting;
  /** For a JDBC connection, statement or result set. It is no plain data: see `withoutFileText`. */
  jdbc?: JdbcObject;
}

export type Piece = KnownText | Hole;

export interface KnownText {
  kind: 'text';
  text: string;
  variable?: VariableOrigin;
  listing?: Listing;
  /** Where the Java literal starts. This keeps the whole job file in memory: see `withoutFileText`. */
  literal?: { code: PlacedText; start: number };
}

export interface Hole {
  kind: 'hole';
  /**
   * `empty`, `undefined` and `secret` describe a context variable, `pattern` is the `*` of a file mask, and `runtime`
   * is whatever only a run can tell.
   */
  reason: 'empty' | 'undefined' | 'secret' | 'runtime' | 'pattern';
  variable?: VariableOrigin;
  listing?: Listing;
  uses: Use[];
}

export interface VariableOrigin {
  name: string;
  /** Where its value is to be changed. */
  place: Place;
  /** For an empty variable, it completes "context.host is empty …", as with "in context Prod". */
  whereEmpty?: string;
}

export interface ValueSetting {
  layer: ValueLayer;
  place: Place;
  from?: string;
}

/** A longer text is of no use in a name or a query, and `text += text` in a loop would exhaust memory. */
const MAX_PIECES = 20_000;
const MAX_TEXT_LENGTH = 2_000_000;

export const NULL: Value = { pieces: [{ kind: 'text', text: 'null' }], uses: [], type: 'null' };

export function known(text: string, type?: Value['type']): Value {
  return { pieces: text ? [{ kind: 'text', text }] : [], uses: [], type };
}

export function hole(reason: Hole['reason'], uses: Use[] = [], variable?: VariableOrigin): Value {
  return { pieces: [{ kind: 'hole', reason, uses, variable }], uses };
}

const codeOfHoles = new WeakMap<Hole, string>();

/** Notes the code that first gave a value whose text is not known. */
export function noteCode({ pieces }: Value, code: () => string): void {
  const [only] = pieces;
  if (pieces.length === 1 && only?.kind === 'hole' && only.reason === 'runtime' && !codeOfHoles.has(only))
    codeOfHoles.set(only, code());
}

/** Equal for two holes that hold the same value: the same columns unchanged, or what the same code gave. */
export function identityOf(each: Hole): string {
  const origins = each.uses.flatMap(({ step, kind }) => originsOf(step).origins.map((origin) => ({ origin, kind })));
  const isUnchanged =
    origins.length > 0 && origins.every(({ origin, kind }) => origin.kind === 'identity' && kind === 'identity');
  if (isUnchanged) return origins.map(({ origin }) => columnKey(origin)).join();
  return each.variable?.name ?? codeOfHoles.get(each)?.replace(/\s+/g, '') ?? '';
}

export function valueOfStep(step: Step): Value {
  return hole('runtime', [{ step, kind: 'identity' }]);
}

/** The result of a function that we cannot compute. */
export function derivedFrom(values: Pick<Value, 'uses'>[], { masking = false } = {}): Value {
  return hole('runtime', transformed(values, { masking }));
}

export function transformed(values: Pick<Value, 'uses'>[], { masking = false } = {}): Use[] {
  return distinctUses(
    values.flatMap(({ uses }) =>
      uses.map((use): Use =>
        use.kind === 'conditional'
          ? use
          : { step: use.step, kind: strongest(use.kind, 'transformation'), masking: masking || use.masking },
      ),
    ),
  );
}

export function readsData({ uses }: Pick<Value, 'uses'>): boolean {
  return uses.some(({ step }) => holdsData(step));
}

export function holdsData(step: Step): boolean {
  return originsOf(step).status !== 'constant';
}

export function asCondition(value: Value): Use[] {
  return value.uses.map(({ step }) => ({ step, kind: 'conditional' }));
}

export function distinctUses(uses: Use[]): Use[] {
  if (uses.length < 2) return uses;
  const seen = new Map<Step, Use[]>();
  return uses.filter((use) => {
    const ofStep = seen.get(use.step) ?? [];
    if (ofStep.some((other) => other.kind === use.kind && !other.masking === !use.masking)) return false;
    seen.set(use.step, [...ofStep, use]);
    return true;
  });
}

export function concatenate(values: Value[]): Value {
  const pieces = values.flatMap((value) => value.pieces);
  const length = pieces.reduce((sum, piece) => sum + (piece.kind === 'text' ? piece.text.length : 0), 0);
  if (pieces.length > MAX_PIECES || length > MAX_TEXT_LENGTH) return derivedFrom(values);
  return { pieces, uses: transformed(values) };
}

/** The text, if all of it is known. */
export function textOf(value: Value): string | undefined {
  let text = '';
  for (const piece of value.pieces) {
    if (piece.kind === 'hole') return undefined;
    text += piece.text;
  }
  return text;
}

export function truthOf(value: Value): boolean | undefined {
  const text = value.type === 'boolean' ? textOf(value) : undefined;
  return text === undefined ? undefined : text === 'true';
}

/** The text as users see it. A variable without a value shows as `context.name`, and any other hole as `*`. */
export function render(pieces: Piece[]): string {
  let text = '';
  for (const piece of pieces) {
    const part = piece.kind === 'text' ? piece.text : holeLabel(piece);
    if (piece.kind === 'text' || part !== '*' || !text.endsWith('*')) text += part;
  }
  return text;
}

function holeLabel({ reason, variable }: Hole): string {
  return variable && reason !== 'runtime' && reason !== 'pattern' ? `context.${variable.name}` : '*';
}

/** A copy without references to its job's XML, so that it can be kept or passed to a child job. */
export function withoutFileText(value: Value): Value {
  if (value.jdbc) return { pieces: value.pieces, uses: value.uses };
  if (!value.pieces.some((piece) => piece.kind === 'text' && piece.literal)) return value;
  return {
    ...value,
    pieces: value.pieces.map((piece) => (piece.kind === 'text' ? { ...piece, literal: undefined } : piece)),
  };
}

/** The one character that stands for a hole in flattened text, so that patterns can be matched across holes. */
export const HOLE = '\uE002';

export function flatten(pieces: Piece[]): string {
  return pieces.map((piece) => (piece.kind === 'text' ? piece.text : HOLE)).join('');
}

export function text(value: string): Piece[] {
  return value ? [{ kind: 'text', text: value }] : [];
}

/** Cuts the pieces by offsets into their flattened text. Each piece keeps the context variable that it came from. */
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

/** Turns each `*` of a file mask into a hole, so that `name.substring(4)` is not computed on `sales_*.csv`. */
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
