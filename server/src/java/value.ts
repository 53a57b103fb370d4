import type { ValueLayer } from '../model/job-lineage';
import { originsOf, strongest } from '../model/origins';
import type { Place, PlacedText } from '../model/place';
import type { Step, Use } from '../model/step';

/** What a Java expression gives, as far as can be told without running it. */
export interface Value {
  /** Its text: known pieces and holes. */
  pieces: Piece[];
  /** The columns that it is made from. */
  uses: Use[];
  /** Missing for strings and for whatever is not known. */
  type?: 'number' | 'boolean' | 'null';
  /** Set on a context variable's value. */
  setting?: ValueSetting;
}

export type Piece = KnownText | Hole;

export interface KnownText {
  kind: 'text';
  text: string;
  variable?: VariableOrigin;
  /** Where the literal's first character stands. It keeps the file's text alive: see `portable`. */
  literal?: { code: PlacedText; start: number };
}

export interface Hole {
  kind: 'hole';
  /** `pattern` is a wildcard that the designer wrote; `runtime` is whatever only a run can tell. */
  reason: 'empty' | 'undefined' | 'secret' | 'runtime' | 'pattern';
  variable?: VariableOrigin;
  uses: Use[];
}

export interface VariableOrigin {
  name: string;
  /** Where its value is to be changed. */
  place: Place;
  /** For an empty variable: what to tell the user about where it is empty. */
  whereEmpty?: string;
}

export interface ValueSetting {
  layer: ValueLayer;
  place: Place;
  from?: string;
}

/** Past this, text is of no use in a name or a query, and doubling it in a loop would exhaust memory. */
const MAX_PIECES = 20_000;
const MAX_TEXT_LENGTH = 2_000_000;

export const NULL: Value = { pieces: [{ kind: 'text', text: 'null' }], uses: [], type: 'null' };

export function known(text: string, type?: Value['type']): Value {
  return { pieces: text ? [{ kind: 'text', text }] : [], uses: [], type };
}

export function hole(reason: Hole['reason'], uses: Use[] = [], variable?: VariableOrigin): Value {
  return { pieces: [{ kind: 'hole', reason, uses, variable }], uses };
}

export function valueOfStep(step: Step): Value {
  return hole('runtime', [{ step, kind: 'identity' }]);
}

/** The result of a function that we cannot compute. */
export function derivedFrom(values: Pick<Value, 'uses'>[], masking = false): Value {
  return hole('runtime', transformed(values, masking));
}

export function transformed(values: Pick<Value, 'uses'>[], masking = false): Use[] {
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

/** Holes stay visible: a variable without a value by its name, anything else as `*`. */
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

/** A value that may outlive its job's XML. */
export function portable(value: Value): Value {
  if (!value.pieces.some((piece) => piece.kind === 'text' && piece.literal)) return value;
  return {
    ...value,
    pieces: value.pieces.map((piece) => (piece.kind === 'text' ? { ...piece, literal: undefined } : piece)),
  };
}
