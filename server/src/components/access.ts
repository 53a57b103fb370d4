import type { Dataset, DatasetColumn, Lifecycle } from '../model/dataset';
import type { Influence, Step } from '../model/step';
import type { Column } from '../talend/item';
import { redact } from '../talend/secrets';

export interface Read {
  dataset: Dataset;
  component: string;
  columns: DatasetColumn[];
}

export interface WrittenColumn extends DatasetColumn {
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

export function fieldOf(column: Column, dataset: Dataset, name = column.name): DatasetColumn {
  const type = (dataset.kind === 'table' && column.databaseType) || column.type;
  return { name, type: type || undefined, comment: column.comment ? redact(column.comment) : undefined };
}
