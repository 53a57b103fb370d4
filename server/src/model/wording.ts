import type { Clause, ColumnEdge, GraphGap } from './graph';

/** Such as `transformation, masked`. */
export function describeKind({
  kind,
  masking,
  conditional,
}: Pick<ColumnEdge, 'kind' | 'masking' | 'conditional'>): string {
  return [kind, masking && 'masked', conditional && 'condition'].filter(Boolean).join(', ');
}

/** Such as `join (inner)`. */
export function clauseName({ kind, manner }: Pick<Clause, 'kind' | 'manner'>): string {
  return manner ? `${kind} (${manner})` : kind;
}

export function statusOf(gaps: Pick<GraphGap, 'status'>[]): 'traced' | 'assumed' | 'unknown' {
  if (gaps.length === 0) return 'traced';
  return gaps.some((gap) => gap.status === 'unknown') ? 'unknown' : 'assumed';
}

export function columnName(dataset: string, column: string | undefined): string {
  return column === undefined ? dataset : `${dataset}:${column}`;
}
