import type { Place } from './place';

export type GapReason =
  | 'unknown-component'
  /** Not one of Talend's own: the project's configuration can describe it. */
  | 'custom-component'
  | 'missing-joblet'
  | 'missing-job'
  | 'missing-map'
  | 'missing-column'
  | 'unparsed-java'
  | 'unknown-variable'
  | 'unset-global'
  | 'dynamic-schema'
  | 'context-not-loaded'
  | 'ambiguous-column'
  | 'unparsed-sql'
  | 'unsupported-sql'
  | 'sql-hole'
  | 'insert-without-columns'
  | 'procedure'
  | 'opaque-code'
  | 'limit'
  | 'internal-error';

/** Something that we do not know (`unknown`) or could only suppose (`assumed`). */
export interface Gap {
  status: 'assumed' | 'unknown';
  reason: GapReason;
  /** A sentence for users. */
  message: string;
  component: string;
  place: Place;
}
