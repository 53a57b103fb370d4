import type { ColumnRef } from './dataset';
import type { Gap } from './gap';
import type { Place } from './place';

export type ValueKind = 'identity' | 'transformation' | 'aggregation';

/** One column at one component. Steps point upstream and are shared, so a job is a graph and never a list of paths. */
export interface Step {
  component: string;
  /** What holds the value here, as users know it: `out1.total`, `Var.net`, `context.batch`, a dataset's column. */
  label: string;
  place: Place;
  /** Decoded, and free of secrets. */
  expression?: string;
  uses: Use[];
  /** Set where the value is read from a dataset. */
  source?: ColumnRef;
  gaps?: Gap[];
  /** For a dynamic column or a record set: the columns inside it, where they are known. */
  members?: Map<string, Step>;
  /** The name of the job that it lies in: values cross to a child and rows come back from one. */
  job: string;
}

export interface Use {
  step: Step;
  /** `conditional`: read only to choose between values. */
  kind: ValueKind | 'conditional';
  masking?: boolean;
}

export type InfluenceKind = 'join' | 'filter' | 'group' | 'sort' | 'window';

/** A clause that decides which rows arrive, or their order. Its step uses the columns that it reads. */
export interface Influence {
  kind: InfluenceKind;
  /** How it applies, where its expression does not say: `inner`, `left outer, all matches`, `rejected rows`. */
  manner?: string;
  step: Step;
}
