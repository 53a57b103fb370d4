import { unreadFiles } from '../../checks/problems';
import { identityOf, type Identity } from '../../model/dataset';
import type { Gap, GapReason } from '../../model/gap';
import { describeLocation, type Locate } from '../../model/place';
import { oneLine } from '../../model/text';
import type { TraceGap } from '../../model/trace';
import type { Workspace } from '../../workspace/workspace';
import type { GraphIndex } from '../graph/graph-index';

/** Each file that could not be read may hold a job that belongs in an answer. */
export function unreadGaps(workspace: Workspace): Gap[] {
  return unreadFiles(workspace).map(({ code, message, place }) => {
    return { status: 'unknown', reason: code as GapReason, message, component: '', place };
  });
}

export function showGap(
  { status, reason, message, job, component, place }: Gap,
  index: GraphIndex,
  locate: Locate,
): TraceGap {
  const where = { job: job === undefined ? undefined : identityOf(index.job(job)), component: component || undefined };
  return { status, reason, message, ...where, location: place && locate(place) };
}

export function describeGap(
  { status, message, job, component, location }: TraceGap,
  jobName: (job: Identity) => string,
): string {
  const where = [job && jobName(job), component].filter(Boolean).join(', ');
  const place = location ? ` (${describeLocation(location)})` : '';
  return `${where ? `${status} at ${where}: ` : ''}${oneLine(message)}${place}`;
}
