import type { ColumnEdge, GraphGap } from './model';

/** Such as `transformation, masked`. */
export function describeKind({
  kind,
  masking,
  conditional,
}: Pick<ColumnEdge, 'kind' | 'masking' | 'conditional'>): string {
  return [kind, masking && 'masked', conditional && 'condition'].filter(Boolean).join(', ');
}

export function statusOf(gaps: Pick<GraphGap, 'status'>[]): 'traced' | 'assumed' | 'unknown' {
  if (gaps.length === 0) return 'traced';
  return gaps.some((gap) => gap.status === 'unknown') ? 'unknown' : 'assumed';
}

export function columnName(dataset: string, column: string | undefined): string {
  return column === undefined ? dataset : `${dataset}:${column}`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Joins the parts of a title or a description. */
export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
