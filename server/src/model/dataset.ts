import type { Place } from './place';
import { compareText } from './text';

export interface ColumnRef {
  dataset: Dataset;
  /** `*` stands for columns that are known only at run time. */
  column: string;
}

/** An OpenLineage identity. */
export interface Dataset {
  namespace: string;
  name: string;
  /** Equal for two spellings of one dataset in a store that ignores case. Compare by this. */
  key: string;
  kind: 'table' | 'file' | 'topic' | 'endpoint';
  /** The kind of store: `postgres`, `mssql`, `file`, `s3`… */
  system: string;
  ignoresColumnCase: boolean;
  /** Parts of the name that are not known, or were supposed, each as a sentence. */
  notes: string[];
  /** The identity before any alias, mapping, stated name or namespace override. Set when it differs. */
  physical?: { namespace: string; name: string };
  /** Where this use of the dataset got its name. It differs from job to job. */
  spelling?: Spelling;
  /** What the configuration makes of its columns' names. */
  columnCase?: 'lower' | 'upper';
  /** For a name that comes from a tFileList. */
  listing?: Listing;
}

/** What decides, besides its mask, which files a tFileList takes. */
export interface Listing {
  hasSubfolders: boolean;
  ignoresCase: boolean;
  /** Masks of the names that it leaves out. */
  excluded: string[];
}

/** What the checks of names need in order to point at the right setting. */
export interface Spelling {
  /** The setting that holds the table or the path. */
  place: Place;
  /** The setting or context value that holds the host, or the start of a local path. */
  root?: Place;
  /** The context variables of its connection, the host's first. Only when the host is nothing but a variable. */
  variables?: string[];
  isSchemaAssumed?: boolean;
  /** Its namespace before `datasetNamespace` replaced it. */
  overridden?: string;
}

export function columnKey({ dataset, column }: ColumnRef): string {
  return `${dataset.key}\n${foldedColumn(dataset, column)}`;
}

/** The same for all spellings that the dataset's store takes for one column. */
export function foldedColumn(dataset: Dataset, column: string): string {
  return dataset.ignoresColumnCase ? column.toLowerCase() : column;
}

/** What components do to datasets. */

export interface DatasetColumn {
  name: string;
  /** The database's type if the job stores it, else Talend's. Missing when the job never says. */
  type?: string;
  comment?: string;
}

/** The columns of a delimited or positional file, in their order. */
export interface FileLayout {
  columns: string[];
  /** Missing for a positional file, and where the component does not say. */
  separator?: string;
}

export type Lifecycle = 'CREATE' | 'OVERWRITE' | 'TRUNCATE' | 'ALTER' | 'DROP';

export interface Identity {
  namespace: string;
  name: string;
}

export function identityKey({ namespace, name }: Identity): string {
  return `${namespace}\n${name}`;
}

export function compareIdentities(a: Identity, b: Identity): number {
  return compareText(identityKey(a), identityKey(b));
}

export function identityOf({ namespace, name }: Identity): Identity {
  return { namespace, name };
}
