/** What `find` and `usages` print as JSON. Adding a key keeps a format's version; changing or removing one raises it. */
import type { Dataset, Identity } from './dataset';
import type { FileLocation } from './place';
import type { InfluenceKind } from './step';
import type { TraceGap } from './trace';

export interface FindAnswer {
  formatVersion: 1;
  text: string;
  /** Best first. */
  matches: Found[];
}

export interface Found extends Identity {
  kind: 'job' | Dataset['kind'] | 'column';
  column?: string;
  /** A job's file, or where a dataset or column is written, else read. */
  location?: FileLocation;
}

export interface UsagesQuestion {
  /** Also `table.column`, or a column alone. */
  dataset: string;
  column?: string;
}

export interface UsagesAnswer {
  formatVersion: 1;
  /** Several if the name fits in several schemas or on several servers. */
  subjects: (Identity & { column?: string })[];
  /** What breaks directly, writers first. */
  usages: Usage[];
  /** What is affected further on, nearest first. Without columns, its rows are. */
  affected: (Identity & { columns: string[]; writtenBy: Identity[]; readBy: Identity[] })[];
  /** False when a gap may hide a usage, or something that is affected. */
  complete: boolean;
  gaps: TraceGap[];
}

export interface Usage {
  /** A position in `subjects`. */
  subject: number;
  job: Identity;
  component: string;
  componentType: string;
  uses: UsageKind[];
  /** Set if the name stands in the database's or a routine's code, which `location` then points at. */
  through?: 'view' | 'procedure' | 'routine';
  /** The place to edit. */
  location: FileLocation;
}

export type UsageKind =
  | 'written'
  | 'key'
  | 'selected'
  | 'selected and dropped'
  | InfluenceKind
  | 'created'
  | 'emptied'
  | 'altered'
  | 'dropped'
  | 'rows deleted'
  /** Among the columns of a `*`, or in a file that is handled as a whole. */
  | 'with all columns'
  /** The statement has the name, and we could not tell what for. */
  | 'mentioned';
