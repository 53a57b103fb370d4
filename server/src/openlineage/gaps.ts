import { facet, type ExtractionError, type Facet } from '../model/facets';
import type { Gap } from '../model/gap';
import type { JobLineage } from '../model/job-lineage';
import { compareText } from '../model/text';
import { storableText } from './limits';

/** A task, in the facet's terms, is a component. */
export function extractionErrorFacet(job: JobLineage): Facet<ExtractionError> | undefined {
  const gaps = gapsOf(job);
  if (gaps.length === 0) return undefined;
  const failed = new Set(gaps.map((gap) => gap.component));
  return facet('ExtractionErrorRunFacet', {
    totalTasks: new Set([...job.components.map((component) => component.name), ...failed]).size,
    failedTasks: failed.size,
    errors: gaps.map((gap) => ({ errorMessage: describeGap(gap), task: storableText(gap.component) })),
  });
}

/** The job's own gaps, and those that its columns inherit from a caller or a child. */
export function gapsOf(job: JobLineage): Gap[] {
  const inherited = job.outputs.flatMap((output) => output.columns.flatMap((column) => column.gaps));
  return distinctGaps([...job.gaps, ...inherited]);
}

export function describeGaps(gaps: Gap[]): string {
  return gaps.length === 0 ? '' : distinctGaps(gaps).map(describeGap).join(' ');
}

export function describeGap({ status, component, reason, message }: Gap): string {
  return storableText(`${status} at ${component} (${reason}): ${message}`);
}

/** The unknown come before the assumed, so that a description that is cut short keeps the worst. */
function distinctGaps(gaps: Gap[]): Gap[] {
  return [...new Map(gaps.map((gap) => [describeGap(gap), gap]))]
    .sort(([textA, a], [textB, b]) => compareText(b.status, a.status) || compareText(textA, textB))
    .map(([, gap]) => gap);
}
