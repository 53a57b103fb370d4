import type { FlowColumn } from '../model/job-lineage';
import type { Place } from '../model/place';
import type { Step } from '../model/step';

/** The index holds millions of these, and nearly all have one step and one place, so a list is made only for more. */
export class CompactFlowColumn implements FlowColumn {
  private placeOrMore: Place | Place[] | undefined;

  constructor(
    readonly name: string,
    readonly type: string,
    private stepOrMore: Step | Step[],
  ) {}

  get places(): Place[] {
    return listOf(this.placeOrMore);
  }

  get steps(): Step[] {
    return listOf(this.stepOrMore);
  }

  addPlace(place: Place | undefined): void {
    if (place) this.placeOrMore = this.placeOrMore ? this.places.concat(place) : place;
  }

  addStep(step: Step): void {
    this.stepOrMore = this.steps.concat(step);
  }
}

function listOf<T>(held: T | T[] | undefined): T[] {
  return Array.isArray(held) ? held : held ? [held] : [];
}
