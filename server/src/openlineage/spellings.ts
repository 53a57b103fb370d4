import {
  columnKey,
  compareIdentities,
  type ColumnRef,
  type Dataset,
  type DatasetColumn,
  type Identity,
} from '../model/dataset';
import type { SchemaField } from '../model/facets';
import type { JobLineage } from '../model/job-lineage';
import { storableLabel, storableName, storableText } from './limits';

export const UNKNOWN_TYPE = 'unknown';

/**
 * One spelling for each dataset and column, and one type for each column, across jobs. Marquez matches names exactly
 * and takes a second type for a second column, so jobs that disagree would split the graph.
 */
export class DatasetSpellings {
  private readonly identities = new Map<string, Identity>();
  private readonly columns = new Map<string, DatasetColumn>();
  private readonly fields = new Map<string, SchemaField>();
  /** Column names by dataset key. */
  private readonly seen = new Map<string, string[]>();
  private readonly inUse = new Set<string>();

  constructor(jobs: JobLineage[]) {
    const sorted = jobs.toSorted((a, b) => compareIdentities(a.job, b.job));
    // The first to speak wins, and a writer knows a table better than a query on it does.
    const uses = [...sorted.flatMap((job) => job.outputs), ...sorted.flatMap((job) => job.inputs)];
    for (const { dataset, columns } of uses) {
      if (!this.identities.has(dataset.key)) this.identities.set(dataset.key, storableIdentity(dataset));
      const seen = this.seen.get(dataset.key) ?? [];
      this.seen.set(dataset.key, seen);
      for (const { name, type, comment } of columns) {
        const key = columnKey({ dataset, column: name });
        const known = this.columns.get(key);
        if (!known) seen.push(name);
        this.columns.set(key, {
          name: known?.name ?? name,
          type: known?.type || type,
          comment: known?.comment || comment,
        });
      }
    }
    for (const { dataset, columns, lifecycle } of sorted.flatMap((job) => job.outputs)) {
      if (lifecycle !== 'DROP' || columns.length > 0) this.inUse.add(dataset.key);
    }
    for (const job of sorted) for (const { dataset } of job.inputs) this.inUse.add(dataset.key);
  }

  identity(dataset: Dataset): Identity {
    return this.identities.get(dataset.key) ?? storableIdentity(dataset);
  }

  /** The same object each time, whichever way the column is spelt. */
  field(column: ColumnRef): SchemaField {
    const key = columnKey(column);
    let field = this.fields.get(key);
    if (!field) {
      const { name = column.column, type, comment } = this.columns.get(key) ?? {};
      field = { name: storableName(name), type: storableLabel(type || UNKNOWN_TYPE) };
      if (comment?.trim()) field.description = storableText(comment.trim());
      this.fields.set(key, field);
    }
    return field;
  }

  /** Without those that stand for others, such as `*`. */
  namedColumns(dataset: Dataset): string[] {
    return this.allColumns(dataset).filter((name) => !name.includes('*'));
  }

  /** The columns that any job reads or writes. */
  allColumns(dataset: Dataset): string[] {
    return this.seen.get(dataset.key) ?? [];
  }

  /** Whether some job reads or fills it. */
  isInUse(dataset: Dataset): boolean {
    return this.inUse.has(dataset.key);
  }
}

function storableIdentity({ namespace, name }: Dataset): Identity {
  return { namespace, name: storableName(name) };
}
