import {
  compareIdentities,
  foldedColumn,
  type ColumnRef,
  type Dataset,
  type DatasetColumn,
  type Identity,
} from '../model/dataset';
import type { SchemaField } from '../model/facets';
import type { JobLineage } from '../model/job-lineage';
import { storableLabel, storableName, storableText } from './limits';

export const UNKNOWN_TYPE = 'unknown';

/** The maps are by `foldedColumn`. Keys that held the dataset's name too would be most of a large export's memory. */
interface SpeltDataset {
  identity: Identity;
  columns: Map<string, DatasetColumn>;
  fields: Map<string, SchemaField>;
  isInUse: boolean;
}

/**
 * One spelling for each dataset and column, and one type for each column, across jobs. Marquez matches names exactly
 * and takes a second type for a second column, so jobs that disagree would split the graph.
 */
export class DatasetSpellings {
  private readonly datasets = new Map<string, SpeltDataset>();

  constructor(jobs: JobLineage[]) {
    const sorted = jobs.toSorted((a, b) => compareIdentities(a.job, b.job));
    // The first to speak wins, and a writer knows a table better than a query on it does.
    for (const { dataset, columns, lifecycle } of sorted.flatMap((job) => job.outputs))
      this.add(dataset, columns, { isInUse: lifecycle !== 'DROP' || columns.length > 0 });
    for (const { dataset, columns } of sorted.flatMap((job) => job.inputs))
      this.add(dataset, columns, { isInUse: true });
  }

  identity(dataset: Dataset): Identity {
    return this.of(dataset).identity;
  }

  /** The same object each time, whichever way the column is spelt. */
  field({ dataset, column }: ColumnRef): SchemaField {
    const [{ columns, fields }, key] = [this.of(dataset), foldedColumn(dataset, column)];
    let field = fields.get(key);
    if (!field) {
      const { name = column, type, comment } = columns.get(key) ?? {};
      field = { name: storableName(name), type: storableLabel(type || UNKNOWN_TYPE) };
      if (comment?.trim()) field.description = storableText(comment.trim());
      fields.set(key, field);
    }
    return field;
  }

  /** Without those that stand for others, such as `*`. */
  namedColumns(dataset: Dataset): string[] {
    return this.allColumns(dataset).filter((name) => !name.includes('*'));
  }

  /** The columns that any job reads or writes. */
  allColumns(dataset: Dataset): string[] {
    return [...this.of(dataset).columns.values()].map(({ name }) => name);
  }

  /** Whether some job reads or fills it. */
  isInUse(dataset: Dataset): boolean {
    return this.of(dataset).isInUse;
  }

  private add(dataset: Dataset, columns: DatasetColumn[], { isInUse }: { isInUse: boolean }): void {
    const spelt = this.of(dataset);
    spelt.isInUse ||= isInUse;
    for (const column of columns) {
      const key = foldedColumn(dataset, column.name);
      const { name, type, comment } = spelt.columns.get(key) ?? column;
      const isCompleted = (!type && column.type) || (!comment && column.comment);
      if (isCompleted) spelt.columns.set(key, { name, type: type || column.type, comment: comment || column.comment });
      else if (!spelt.columns.has(key)) spelt.columns.set(key, column);
    }
  }

  private of(dataset: Dataset): SpeltDataset {
    let spelt = this.datasets.get(dataset.key);
    if (!spelt) {
      spelt = { identity: storableIdentity(dataset), columns: new Map(), fields: new Map(), isInUse: false };
      this.datasets.set(dataset.key, spelt);
    }
    return spelt;
  }
}

function storableIdentity({ namespace, name }: Dataset): Identity {
  return { namespace, name: storableName(name) };
}
