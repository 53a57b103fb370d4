import type { ComponentLineage, FlowLineage, JobLineage, LinkSummary } from '../lineage/model';
import type { Place } from '../talend/place';

export function movesRows({ kind }: LinkSummary): boolean {
  return kind === 'main' || kind === 'lookup' || kind === 'table';
}

/** A dataset that several components read or write is shown at the first. */
export function placeOfFirst({ components }: JobLineage, [first]: string[]): Place | undefined {
  return components.find(({ name }) => name === first)?.place;
}

/** A writer's schema stands for what it receives and for what it writes; the latter says more. */
export function writtenFirst({ flows }: ComponentLineage): FlowLineage[] {
  return flows.toSorted((a, b) => Number(b.role === 'written') - Number(a.role === 'written'));
}
