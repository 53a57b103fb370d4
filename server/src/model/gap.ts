import type { Place } from './place';

export type GapReason =
  | 'unknown-component'
  /** Not one of Talend's own: the project's configuration can describe it. */
  | 'custom-component'
  /** A setting of a supported component changes where data goes, and is not followed. */
  | 'unsupported-setting'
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
  | 'conflicting-definitions'
  | 'opaque-code'
  | 'limit'
  | 'internal-error'
  // The rest arise where jobs are joined, or where another tool's lineage is read.
  | 'unresolved-name'
  | 'unnamed-column'
  | 'copied-file'
  | 'file-mask'
  | 'broken-chain'
  | 'no-column-lineage'
  | 'stale-edge'
  | 'extraction-error'
  | 'unreadable-file'
  | 'merge-conflict';

/** Something that we do not know (`unknown`) or could only suppose (`assumed`). */
export interface Gap {
  status: 'assumed' | 'unknown';
  reason: GapReason;
  /** A sentence for users. */
  message: string;
  /** Empty for a gap of a whole dataset or file. */
  component: string;
  /** Missing for a gap that no file of the workspace shows. */
  place?: Place;
  /** The id of the job that it lies in, where an answer joins several. */
  job?: string;
  /** Set if definitions may end it: the server whose catalog query fetches them. */
  server?: string;
}

export function gapKey({ job, component, message }: Gap): string {
  return JSON.stringify([job, component, message]);
}

/** What its gaps make of a column or an edge that has a source. */
export function statusOf(gaps: Gap[]): 'traced' | Gap['status'] {
  if (gaps.length === 0) return 'traced';
  return gaps.some((gap) => gap.status === 'unknown') ? 'unknown' : 'assumed';
}
