import type { Dataset, Identity } from './dataset';
import type { GapReason } from './gap';
import type { FileLocation, Place } from './place';

export type ChangeKind = 'added' | 'removed' | 'changed';

/** One thing that a job does differently. */
export interface Difference {
  change: ChangeKind;
  /**
   * `input` and `output` are datasets, `column` is one that it writes, `rows` is what decides an output's rows, and
   * `component` is what one is told to do.
   */
  subject: 'call' | 'input' | 'output' | 'column' | 'rows' | 'component';
  component?: string;
  /** For a component: the keys of the datasets whose contents it bears on. */
  reaches?: string[];
  dataset?: Dataset;
  column?: string;
  /** The job that is called. */
  child?: string;
  aspects: Aspect[];
  /** In the new files. Missing for what was removed. */
  place?: Place;
}

/** What is gone and what is new, each as text for people. */
export interface Aspect {
  aspect:
    | 'sources'
    | 'expression'
    | 'type'
    | 'status'
    | 'columns'
    | 'clauses'
    | 'lifecycle'
    | 'setting'
    | 'statement'
    | 'code';
  removed: string[];
  added: string[];
}

/** What `diff --format json` prints. Adding a key keeps the format's version; changing or removing one raises it. */
export interface LineageChanges {
  formatVersion: 1;
  old: string;
  new: string;
  jobs: (Identity & { change: ChangeKind; location?: FileLocation; differences: ShownDifference[] })[];
  datasets: (Identity & { change: ChangeKind; addedColumns: string[]; removedColumns: string[] })[];
  /** Columns that no job writes any longer, though another job still reads them. */
  breaks: {
    dataset: Identity;
    column: string;
    formerWriters: Identity[];
    readers: (Identity & { location?: FileLocation })[];
  }[];
  affected: (Identity & { causes: Identity[]; hasMoreCauses?: true; through: Identity[] })[];
  /** Where the way from a change could not be followed, so that more jobs may be affected than are listed. */
  gaps: { reason: GapReason; message: string; component?: string }[];
  /** What could not be read, and so was not compared. */
  warnings: string[];
}

export interface ShownDifference {
  change: ChangeKind;
  subject: Difference['subject'];
  dataset?: Identity;
  column?: string;
  child?: string;
  component?: string;
  aspects: Aspect[];
  location?: FileLocation;
}

export type ChangesFormat = 'text' | 'markdown' | 'json';
