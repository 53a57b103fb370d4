import type { DatasetField, JobLineage } from '../lineage/model';
import { columnKey, type Dataset, type DatasetColumn } from '../provenance/step';
import { storableLabel, storableName } from './limits';
import { compareIdentities, type Identity, type SchemaField } from './model';

const UNKNOWN_TYPE = 'unknown';

/**
 * One spelling for each dataset and column, and one type for each column, across jobs. Marquez matches names exactly
 * and takes a second type for a second column, so jobs that disagree would split the graph.
 */
export class Catalog {
  private readonly identities = new Map<string, Identity>();
  private readonly columns = new Map<string, DatasetField>();

  constructor(jobs: JobLineage[]) {
    const sorted = jobs.toSorted((a, b) => compareIdentities(a.job, b.job));
    // The first to speak wins, and a writer knows a table better than a query on it does.
    const uses = [...sorted.flatMap((job) => job.outputs), ...sorted.flatMap((job) => job.inputs)];
    for (const { dataset, columns } of uses) {
      if (!this.identities.has(dataset.key)) this.identities.set(dataset.key, storableIdentity(dataset));
      for (const { name, type } of columns) {
        const key = columnKey({ dataset, column: name });
        const known = this.columns.get(key);
        this.columns.set(key, { name: known?.name ?? name, type: known?.type || type });
      }
    }
  }

  identity(dataset: Dataset): Identity {
    return this.identities.get(dataset.key) ?? storableIdentity(dataset);
  }

  field(column: DatasetColumn): SchemaField {
    const known = this.columns.get(columnKey(column));
    return { name: storableName(known?.name ?? column.column), type: storableLabel(known?.type || UNKNOWN_TYPE) };
  }
}

function storableIdentity({ namespace, name }: Dataset): Identity {
  return { namespace, name: storableName(name) };
}
