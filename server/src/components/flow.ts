import { either } from '../java/choose';
import { valueOfStep, withoutFileText, type Piece, type Value } from '../java/value';
import type { Dataset } from '../model/dataset';
import type { Influence, Step, Use } from '../model/step';
import type { Column } from '../talend/item';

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

  field(name: string): Field | undefined {
    this.byName ??= new Map(this.fields.map((field) => [field.column.name, field]));
    return this.byName.get(name);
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
  return {
    influences: [...new Set(parts.flatMap((part) => part.influences ?? []))],
    sources: [
      ...new Map(parts.flatMap((part) => part.sources ?? []).map((dataset) => [dataset.key, dataset])).values(),
    ],
  };
}

export function use(field: { step: Step } | undefined, kind: Use['kind'] = 'identity', masking?: boolean): Use[] {
  return field ? [{ step: field.step, kind, masking }] : [];
}

/** The text of a column that the job spells out, row by row. It can name a table or fill a context variable. */
export const literalRows = new WeakMap<Step, Value[]>();

/** What Java reads from a column. */
export function valueOfColumn(step: Step, row?: number): Value {
  const literals = literalRows.get(step);
  if (!literals?.length) return valueOfStep(step);
  return throughStep(literals[row ?? -1] ?? literals.reduce(either), step);
}

/** The same text, with the step as its origin. Of several holes, each keeps its own. */
export function throughStep(value: Value, step: Step): Value {
  const uses: Use[] = [{ step, kind: 'identity' }];
  const isOneHole = value.pieces.length === 1 && value.pieces[0]?.kind === 'hole';
  const pieces = isOneHole
    ? value.pieces.map((piece): Piece => (piece.kind === 'hole' ? { ...piece, uses } : piece))
    : value.pieces;
  return { pieces, uses, type: value.type };
}

/** Remembers a column's text if the job spells it out. */
export function spelledOut(value: Value): Value | undefined {
  return value.type !== 'null' && value.pieces.some((piece) => piece.kind === 'text' || piece.reason === 'empty')
    ? withoutFileText(value)
    : undefined;
}
