import { fullName } from '../../model/names';
import { count } from '../../model/text';
import type { Exposure, TraceAnswer, TraceEdge, TraceNode } from '../../model/trace';
import { describeKind } from '../../model/wording';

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

/** How far a trace reaches, such as `2 columns and 1 dataset, through 1 job`. Undefined if it meets no job. */
export function describeReach(answer: TraceAnswer): string | undefined {
  const reached = reachedNodes(answer);
  if (reached.length + answer.jobs.length === 0) return undefined;
  const columns = reached.filter(({ column }) => column !== undefined).length;
  const datasets = reached.length > 0 ? count(new Set(reached.map(fullName)).size, 'dataset') : 'no dataset';
  return `${columns > 0 ? `${count(columns, 'column')} and ` : ''}${datasets}, through ${count(answer.jobs.length, 'job')}`;
}

export function describeDeadEnd({ direction, complete }: TraceAnswer): string {
  return `No job is known to ${direction === 'upstream' ? 'write' : 'read'} it${complete ? '' : ', but one may'}.`;
}

/** For the trace of a tag: how many columns it reaches in each way. */
export function describeExposures(answer: TraceAnswer): string {
  const columns = reachedNodes(answer).filter(({ column }) => column !== undefined);
  const counts = Object.entries(EXPOSURES).map(
    ([exposure, label]) => `${columns.filter((node) => node.exposure === exposure).length} ${label}`,
  );
  return `Columns reached: ${counts.join(', ')}.`;
}

/** The starts come first among the nodes. */
function reachedNodes({ nodes, starts }: TraceAnswer): TraceNode[] {
  return nodes.slice(starts.length);
}
