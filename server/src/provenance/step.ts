import type { Place } from '../talend/place';
import type { Gap } from './gap';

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
  source?: DatasetColumn;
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

export interface DatasetColumn {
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

export function columnKey({ dataset, column }: DatasetColumn): string {
  return `${dataset.key}\n${dataset.ignoresColumnCase ? column.toLowerCase() : column}`;
}
