import { describeKind } from '../../graph/wording';
import type { Exposure } from '../../graph/tags';
import type { TraceEdge } from './answer';

export const EXPOSURES: Record<Exposure, string> = {
  clear: 'not masked',
  masked: 'masked',
  influence: 'influence only',
};

/** Such as `transformation, masked` or `join, assumed`. Empty for a plain edge between datasets. */
export function edgeLabel(edge: TraceEdge): string {
  const doubt = { traced: '', assumed: 'assumed', unknown: 'partly unknown' }[edge.status];
  return [describeKind(edge), ...edge.influences, doubt].filter(Boolean).join(', ');
}
