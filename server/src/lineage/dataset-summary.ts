import type { DatasetWrite, WrittenColumn } from '../components/context/datasets';
import type { Findings } from '../components/job-walk';
import { append } from '../model/collections';
import { columnKey, type ColumnRef, type Dataset, type DatasetColumn, type Lifecycle } from '../model/dataset';
import type { InputDataset, JobLineage, KnownColumns, OutputColumn, OutputDataset } from '../model/job-lineage';
import { originsOf, rowOrigins, type ColumnOrigins } from '../model/origins';
import type { Step } from '../model/step';
import { compareText } from '../model/text';
import { inCase } from '../naming/rules';

/** Unites what a job's components read and write, dataset by dataset. */
export function summariseDatasets(findings: Findings[]): Pick<JobLineage, 'inputs' | 'outputs' | 'knownColumns'> {
  const spellings = new Spellings();
  const inputs = new Inputs(spellings);
  for (const { dataset, component, columns } of findings.flatMap((each) => each.reads)) {
    inputs.add(dataset, component);
    for (const column of columns) inputs.addColumn(dataset, column);
  }
  const writes = new Map<string, DatasetWrite[]>();
  for (const write of findings.flatMap((each) => each.writes))
    append(writes, write.dataset.key, withUnread(write, findings));
  const outputs = [...writes.values()].map((each) => summariseOutput(each, spellings));

  // A value that a caller or a child hands over has sources that no component of this job reads. They are inputs too.
  const dependencies = findings.flatMap((each) => [...each.dependencies]).flatMap((step) => originsOf(step).origins);
  const reached = outputs.flatMap((output) => [...output.columns.flatMap((column) => column.origins), ...output.rows]);
  for (const { dataset, column } of [...reached, ...dependencies]) inputs.addColumn(dataset, { name: column });
  for (const dataset of outputs.flatMap((output) => output.sources)) inputs.add(dataset);

  const all = { inputs: inputs.all().sort(byDataset), outputs: outputs.sort(byDataset) };
  return { ...all, knownColumns: knownColumnsOf([...all.outputs, ...all.inputs], findings) };
}

/** A statement that could not be read may have written the same columns. */
function withUnread(write: DatasetWrite, findings: Findings[]): DatasetWrite {
  const name = write.dataset.kind === 'table' ? write.dataset.name.split('.').at(-1)?.toLowerCase() : undefined;
  const step = findings.map(({ unreadWrites }) => unreadWrites.get(name ?? '')).find(Boolean);
  return step ? { ...write, columns: write.columns.flatMap((column) => [column, { ...column, step }]) } : write;
}

function summariseOutput(writes: DatasetWrite[], spellings: Spellings): OutputDataset {
  const dataset = spellings.dataset((writes[0] as DatasetWrite).dataset);
  const byColumn = new Map<string, WrittenColumn[]>();
  for (const column of writes.flatMap((write) => write.columns))
    append(byColumn, columnKey({ dataset, column: column.name }), column);
  const columns = [...byColumn.values()].map((written) => summariseColumn(dataset, written, spellings));
  const influences = [...new Set(writes.flatMap((write) => write.influences))];
  const rows = rowOrigins(influences).map((origin) => spellings.column(origin));
  const reached = [...columns.flatMap((column) => column.origins), ...rows].map((origin) => origin.dataset);
  const sources = new Set(
    [...writes.flatMap((write) => write.sources), ...reached].map((source) => spellings.dataset(source)),
  );
  const components = [...new Set(writes.map((write) => write.component))];
  return {
    dataset,
    columns,
    components,
    influences,
    rows,
    sources: [...sources].sort((a, b) => compareText(a.key, b.key)),
    lifecycle: lifecycleOf(writes),
  };
}

function summariseColumn(dataset: Dataset, written: WrittenColumn[], spellings: Spellings): OutputColumn {
  const steps = written.map(({ step }) => step);
  const [{ name }] = written as [WrittenColumn];
  const { status, origins, gaps } = outcomeOfSteps(steps);
  return {
    name: spellings.column({ dataset, column: name }).column,
    type: written.find(({ type }) => type)?.type,
    comment: written.find(({ comment }) => comment)?.comment,
    steps,
    status,
    origins: origins.map((origin) => spellings.column(origin)),
    gaps,
  };
}

/** Of a column that these steps write. */
export function outcomeOfSteps(steps: Step[]): ColumnOrigins {
  const [first] = steps as [Step];
  const all: Step =
    steps.length === 1
      ? first
      : { ...first, source: undefined, gaps: undefined, uses: steps.map((step) => ({ step, kind: 'identity' })) };
  const { status, origins, gaps } = originsOf(all);
  return { status, origins, gaps: [...new Map(gaps.map((gap) => [`${gap.component} ${gap.message}`, gap])).values()] };
}

/** A table that is emptied or dropped and then filled is overwritten. One that is dropped last is gone. */
function lifecycleOf(writes: DatasetWrite[]): Lifecycle | undefined {
  const changes = writes.flatMap(({ lifecycle }) => lifecycle ?? []);
  const last = writes.at(-1)?.lifecycle;
  if (last === 'DROP' || (last === 'TRUNCATE' && writes.every(({ columns }) => columns.length === 0))) return last;
  return changes.some((change) => change !== 'CREATE' && change !== 'ALTER') ? 'OVERWRITE' : changes[0];
}

function knownColumnsOf(
  datasets: { dataset: Dataset; columns: DatasetColumn[] }[],
  findings: Findings[],
): Map<string, KnownColumns> {
  const known = new Map<string, KnownColumns>();
  for (const { dataset, columns } of datasets) {
    const names = [...(known.get(dataset.key)?.names ?? []), ...columns.map(({ name }) => name)].filter(
      (name) => !name.includes('*'),
    );
    const isLoaded = findings.some(({ loadedTables }) => loadedTables.has(dataset.key));
    if (names.length > 0) known.set(dataset.key, { names: [...new Set(names)], complete: false, isLoaded });
  }
  for (const [key, declared] of findings.flatMap((each) => [...each.declaredColumns]))
    known.set(key, declared.complete ? declared : { ...declared, ...known.get(key) });
  return known;
}

/** Where a store ignores case, the job's first spelling of a dataset or column stands for all of them. */
class Spellings {
  private readonly datasets = new Map<string, Dataset>();
  private readonly columns = new Map<string, string>();

  dataset(dataset: Dataset): Dataset {
    if (!this.datasets.has(dataset.key)) this.datasets.set(dataset.key, dataset);
    return this.datasets.get(dataset.key) ?? dataset;
  }

  column<T extends ColumnRef>(origin: T): T {
    const key = columnKey(origin);
    if (!this.columns.has(key)) this.columns.set(key, inCase(origin.column, origin.dataset.columnCase));
    const [dataset, column] = [this.dataset(origin.dataset), this.columns.get(key) ?? origin.column];
    return dataset === origin.dataset && column === origin.column ? origin : { ...origin, dataset, column };
  }
}

class Inputs {
  private readonly byKey = new Map<
    string,
    { dataset: Dataset; components: Set<string>; columns: Map<string, DatasetColumn> }
  >();

  constructor(private readonly spellings: Spellings) {}

  add(dataset: Dataset, component?: string): Map<string, DatasetColumn> {
    const input = this.byKey.get(dataset.key) ?? {
      dataset: this.spellings.dataset(dataset),
      components: new Set(),
      columns: new Map(),
    };
    this.byKey.set(dataset.key, input);
    if (component) input.components.add(component);
    return input.columns;
  }

  addColumn(dataset: Dataset, field: DatasetColumn): void {
    const columns = this.add(dataset);
    const name = this.spellings.column({ dataset, column: field.name }).column;
    if (!columns.get(name)?.type) columns.set(name, { ...field, name });
  }

  all(): InputDataset[] {
    return [...this.byKey.values()].map(({ dataset, components, columns }) => ({
      dataset,
      components: [...components],
      columns: [...columns.values()],
    }));
  }
}

function byDataset(a: { dataset: Dataset }, b: { dataset: Dataset }): number {
  return compareText(a.dataset.key, b.dataset.key);
}
