import type { Dataset, Influence, Step } from '../provenance/step';
import type { Column } from '../talend/item';
import { redact } from '../talend/secrets';

/** What components do to datasets. */

export interface DatasetField {
  name: string;
  /** The database's type if the job stores it, else Talend's. Missing when the job never says. */
  type?: string;
  comment?: string;
}

export type Lifecycle = 'CREATE' | 'OVERWRITE' | 'TRUNCATE' | 'ALTER' | 'DROP';

export interface Read {
  dataset: Dataset;
  component: string;
  columns: DatasetField[];
}

export interface WrittenColumn extends DatasetField {
  step: Step;
}

export interface Write {
  dataset: Dataset;
  component: string;
  columns: WrittenColumn[];
  influences: Influence[];
  /** The datasets that its rows come from, whether or not any column can be followed. */
  sources: Dataset[];
  lifecycle?: Lifecycle;
}

export function fieldOf(column: Column, dataset: Dataset, name = column.name): DatasetField {
  const type = (dataset.kind === 'table' && column.databaseType) || column.type;
  return { name, type: type || undefined, comment: column.comment ? redact(column.comment) : undefined };
}
