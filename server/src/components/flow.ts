import type { Piece, Value } from '../java/value';
import type { Dataset } from '../model/dataset';
import type { PlacedText } from '../model/place';
import type { Influence, Step, Use } from '../model/step';
import type { Column } from '../talend/item';

/** A column of a flow, with the step that gave it its value. */
export interface Field {
  column: Column;
  step: Step;
}

/** What decides a flow's rows, and the datasets that they come from. */
export interface Rows {
  influences: Influence[];
  sources: Dataset[];
}

/** The rows on a link. */
export class Flow implements Rows {
  static readonly EMPTY = new Flow([], { influences: [], sources: [] });

  readonly influences: Influence[];
  readonly sources: Dataset[];
  private byName?: Map<string, Field>;

  constructor(
    readonly fields: Field[],
    rows: Rows,
  ) {
    this.influences = rows.influences;
    this.sources = rows.sources;
  }

  /** By its name, or by a setting that holds its name. */
  field(name: string | PlacedText | undefined): Field | undefined {
    this.byName ??= new Map(this.fields.map((field) => [field.column.name, field]));
    return this.byName.get(typeof name === 'string' ? name : (name?.text ?? ''));
  }
}

export function inManner(manner: string, influences: Influence[]): Influence[] {
  return influences.map(({ kind, step }) => ({ kind, manner, step }));
}

/** The same clauses, for the rows that fail them. */
export function rejecting(influences: Influence[]): Influence[] {
  return inManner('rejected rows', influences);
}

export function combineRows(parts: Partial<Rows>[]): Rows {
  const [only, another] = parts.filter(({ influences, sources }) => influences?.length || sources?.length);
  if (!another) return { influences: only?.influences ?? [], sources: only?.sources ?? [] };
  const sources = new Map(parts.flatMap((part) => part.sources ?? []).map((dataset) => [dataset.key, dataset]));
  return { influences: [...new Set(parts.flatMap((part) => part.influences ?? []))], sources: [...sources.values()] };
}

/** Reads a column, as a list that is empty if the column is missing. */
export function use(
  field: { step: Step } | undefined,
  kind: Use['kind'] = 'identity',
  { masking = false } = {},
): Use[] {
  if (!field) return [];
  return [masking ? { step: field.step, kind, masking } : { step: field.step, kind }];
}

/** The same text, now coming from this step. If the text has several holes, each keeps its own columns. */
export function throughStep(value: Value, step: Step): Value {
  const uses: Use[] = [{ step, kind: 'identity' }];
  const isOneHole = value.pieces.length === 1 && value.pieces[0]?.kind === 'hole';
  const pieces = isOneHole
    ? value.pieces.map((piece): Piece => (piece.kind === 'hole' ? { ...piece, uses } : piece))
    : value.pieces;
  return { pieces, uses, type: value.type };
}

/** In a table of literals, the key of a lookup chooses the value as a `CASE` would. Elsewhere it decides only rows. */
export function keysAsConditions(lookup: Flow, clauses: Influence[]): Use[] {
  return lookup.sources.length > 0 ? [] : clauses.flatMap((clause) => use(clause, 'conditional'));
}
