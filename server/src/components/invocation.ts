import type { Place } from '../talend/place';
import type { JobIdentity } from './host';

export interface JobCall {
  child: JobIdentity;
  /** The tRunJob. */
  component: string;
  place: Place;
  invocation: Invocation;
}

/** What a caller hands to a child. */
export interface Invocation {
  caller: JobIdentity;
  context: string;
}
