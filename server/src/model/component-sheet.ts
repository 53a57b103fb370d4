import type { FlowLineage } from './job-lineage';
import type { Doubt, Entry } from './picture';
import type { Place } from './place';

/** What the job view shows of the chosen component. All of its text is plain. */
export interface ComponentSheet {
  /** Its problems and gaps. */
  faults: Fault[];
  /** What it does, such as `Writes` or `Action on data`. */
  facts: Fact[];
  /** Its SQL or Java. */
  code: Entry[];
  /** A mapper's inputs, variables and outputs; of any other component, the columns that it writes or sends on. */
  tables: SheetTable[];
  isMapper: boolean;
}

export interface Fault extends Entry {
  /** Commands of the editor. */
  fixes: { title: string; command: string; arguments?: unknown[] }[];
}

export interface Fact {
  name: string;
  value: string;
  note?: string;
  place?: Place;
}

export interface SheetTable {
  name: string;
  role: FlowLineage['role'];
  /** Such as `inner join, first match`, or which rejected rows it catches. */
  notes: string[];
  /** The dataset or component at its other end. */
  peer?: string;
  place?: Place;
  filter?: { code: string; place: Place };
  columns: SheetColumn[];
}

export interface SheetColumn {
  /** Unique within its component. */
  id: string;
  name: string;
  type: string;
  /** Of a lookup's column: its join key, with the operator. */
  expression?: string;
  /** Such as `key` or `loop`. */
  marks: string[];
  /** How deep it lies in the tree of a tXMLMap's Document column. */
  depth?: number;
  doubt?: Doubt;
  place?: Place;
  /** The ids of the columns that its expression names. */
  uses: string[];
}
