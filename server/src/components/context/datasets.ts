import { render, type Piece } from '../../java/value';
import type { Dataset, DatasetColumn, Lifecycle } from '../../model/dataset';
import type { ComponentLineage } from '../../model/job-lineage';
import { originsOf } from '../../model/origins';
import type { Place } from '../../model/place';
import type { Influence, Step, Use } from '../../model/step';
import type { Column } from '../../talend/item';
import { redact } from '../../talend/secrets';
import { columnsOf } from '../database/catalog';
import { combineRows, Flow, use, type Field } from '../flow';
import { isErrorColumn } from './flows';
import type { ComponentContext, Handler } from './index';
import type { StepDetails } from './steps';

export interface DatasetRead {
  dataset: Dataset;
  component: string;
  columns: DatasetColumn[];
}

export interface WrittenColumn extends DatasetColumn {
  step: Step;
}

export interface DatasetWrite {
  dataset: Dataset;
  component: string;
  columns: WrittenColumn[];
  influences: Influence[];
  /** The datasets that its rows come from, whether or not any column can be followed. */
  sources: Dataset[];
  lifecycle?: Lifecycle;
}

export interface ReadOptions {
  nameOf?(column: Column): string;
  influences?: Influence[];
  /** Whether a column comes from the incoming row, and not from the dataset. */
  isPassedOn?(column: Column): boolean;
  /** The answer to a write, which makes the dataset an input only if it goes on to feed another. */
  isOnlyAnAnswer?: boolean;
}

export interface WriteOptions {
  /** The component's own schema by default. */
  columns?: Column[];
  flow?: Flow;
  nameOf?(column: Column): string;
  /** The names of columns inside a dynamic one. */
  memberName?(name: string): string;
  extra?: WrittenColumn[];
  influences?: Influence[];
  sources?: Dataset[];
  lifecycle?: Lifecycle;
}

/** What a component reads and writes. A temporary table is no dataset: reading it gives back what was written. */
export class ComponentDatasets {
  readonly queries: ComponentLineage['queries'] = [];

  constructor(private readonly context: ComponentContext) {}

  read(dataset: Dataset, columns: DatasetColumn[] = []): void {
    const { name, walk } = this.context;
    if (!walk.temporaryTables.has(dataset.key)) walk.findings.reads.push({ dataset, component: name, columns });
  }

  write(dataset: Dataset, details: Partial<Omit<DatasetWrite, 'dataset' | 'component'>>): void {
    const { name, walk } = this.context;
    const { columns = [], lifecycle } = details;
    const rows = combineRows([details, { influences: walk.iterationInfluences }]);
    const writes = walk.temporaryTables.get(dataset.key) ?? walk.findings.writes;
    writes.push({ dataset, component: name, columns, lifecycle, ...rows });
  }

  /** Records a copy of a whole file, which has no columns. */
  copy(from: Dataset, to: Dataset): void {
    const { flows } = this.context;
    this.read(from);
    this.write(to, { sources: [from], influences: flows.main.influences });
    if (flows.outputs.length > 0) flows.passOn();
  }

  showQuery(pieces: Piece[], dialect: string, place: Place): void {
    this.queries.push({ text: redact(render(pieces)).trim(), dialect, place });
  }

  /** Reads a dataset whose columns are those of the component's schema, and sends its rows on. */
  readRecords(dataset: Dataset, options: ReadOptions = {}): void {
    const { flows, steps } = this.context;
    const { nameOf = (column) => column.name, influences = [] } = options;
    const columns: DatasetColumn[] = [];
    const own = new Set(flows.columns.map((column) => column.name));
    flows.send({ influences, sources: [dataset] }, (column, label, _, schema) => {
      const { place } = column;
      const incoming = options.isPassedOn?.(column) && flows.main.field(column.name);
      if (incoming) return steps.make(label, use(incoming), { place });
      if (isErrorColumn(column) && (schema.connector === 'FAULT' || !own.has(column.name)))
        return steps.make(label, [], { place });
      if (column.type === 'Dynamic') return this.readDynamicColumn(dataset, label, place);
      columns.push(datasetColumnOf(column, dataset, nameOf(column)));
      return this.readColumn(label, dataset, nameOf(column), { place });
    });
    if (!options.isOnlyAnAnswer) this.read(dataset, columns);
  }

  /** Writes the columns of the component's schema, taking each from the flow by name, and passes the flow on. */
  writeRecords(dataset: Dataset, options: WriteOptions = {}): void {
    const { flows, steps } = this.context;
    const { flow = flows.main, nameOf = (column) => column.name, memberName = (name) => name, extra = [] } = options;
    const columns =
      options.columns ?? (flows.columns.length > 0 ? flows.columns : flow.fields.map((field) => field.column));
    const fields: Field[] = [];
    const written = columns.flatMap((column): WrittenColumn[] => {
      const name = column.type === 'Dynamic' ? '*' : nameOf(column);
      const step = this.writeColumn(name, column, flow);
      fields.push({ column, step });
      if (column.type !== 'Dynamic' || !step.members) return [{ ...datasetColumnOf(column, dataset, name), step }];
      return [...step.members].map(([member, from]) => ({
        name: memberName(member),
        step: steps.make(memberName(member), use({ step: from }), { place: column.place }),
      }));
    });
    const rows = combineRows([flow, options]);
    this.write(dataset, { columns: [...written, ...extra], lifecycle: options.lifecycle, ...rows });
    flows.shown.push({ name: dataset.name, role: 'written', flow: new Flow(fields, rows) });
    if (flows.outputs.length > 0) flows.passOn();
  }

  readColumn(label: string, dataset: Dataset, column: string, details: StepDetails = {}): Step {
    const { walk, steps, report } = this.context;
    const writes = walk.temporaryTables.get(dataset.key);
    if (!writes) return steps.make(label, [], { ...details, source: { dataset, column } });
    const uses = writes
      .flatMap((write) => write.columns)
      .flatMap((each) => (each.name.toLowerCase() === column.toLowerCase() ? use(each) : []));
    const message = `Nothing in this job writes the column ${column} of the temporary table ${dataset.name}.`;
    const gaps = uses.length > 0 ? details.gaps : [report.unknown('missing-column', message, details.place)];
    return steps.make(label, uses, { ...details, gaps });
  }

  /** A Dynamic column holds all columns that the schema does not list. If no job names them, `*` stands for them. */
  readDynamicColumn(dataset: Dataset, label: string, place: Place): Step {
    const { walk, flows, steps, report } = this.context;
    const temporary = walk.temporaryTables.get(dataset.key)?.flatMap(({ columns }) => columns.map(({ name }) => name));
    const known = temporary ? { names: temporary, complete: true } : columnsOf(this.context, dataset);
    const taken = new Set(flows.columns.map((column) => column.physicalName.toLowerCase()));
    const names = known?.names.filter((name) => !taken.has(name.toLowerCase())) ?? [];
    if (names.length === 0) {
      const message = `The columns of ${dataset.name} are known only at run time, so * stands for all of them.`;
      const gaps = [report.assumed('dynamic-schema', message, place)];
      return steps.make(label, [], { place, source: { dataset, column: '*' }, gaps });
    }
    if (!known?.complete) {
      const message = `The columns of ${dataset.name} are those that other jobs name; it may have more.`;
      report.assumed('dynamic-schema', message, place);
    }
    const members = new Map(names.map((name) => [name, this.readColumn(name, dataset, name, { place })]));
    return steps.bundle(label, place, members);
  }

  /** Takes a column out of a Dynamic one. If that came unchanged from one dataset, it is that dataset's column. */
  pickColumn(dynamic: Step, name: string): Use[] {
    const found = [...(dynamic.members ?? [])].find(([each]) => each.toLowerCase() === name.toLowerCase());
    if (found) return use({ step: found[1] });
    const { origins } = originsOf(dynamic);
    const [dataset, another] = new Set(origins.map((origin) => origin.dataset));
    const isUnchanged = dataset && !another && origins.every(({ kind }) => kind === 'identity');
    return isUnchanged ? use({ step: this.readColumn(name, dataset, name) }) : use({ step: dynamic }, 'transformation');
  }

  private writeColumn(name: string, column: Column, flow: Flow): Step {
    const { settings, flows, steps, report } = this.context;
    const { place } = column;
    const isOneToOne = flow.fields.length === 1 && flows.columns.length === 1;
    const incoming =
      flow.field(column.name) ??
      flow.fields.find((field) => isOneToOne || field.column.name.toLowerCase() === column.name.toLowerCase());
    // Writers with JSON settings take whatever columns arrive, and leave the rest of their schema empty.
    if (incoming || (settings.areJson && flow.fields.length > 0)) return steps.make(name, use(incoming), { place });
    const message = `The flow into ${this.context.name} has no column ${column.name}.`;
    return steps.make(name, [], { place, gaps: [report.unknown('missing-column', message, place)] });
  }
}

/** The handler of a component whose schema is simply the columns of the dataset that it reads. */
export function readerOf(locate: (context: ComponentContext) => Dataset, options?: ReadOptions): Handler {
  return (context) => {
    if (!context.flows.isUnlinked) context.datasets.readRecords(locate(context), options);
  };
}

export function writerOf(locate: (context: ComponentContext) => Dataset, options?: WriteOptions): Handler {
  return (context) => {
    if (context.flows.inputs.length > 0) context.datasets.writeRecords(locate(context), options);
  };
}

export function datasetColumnOf(column: Column, dataset: Dataset, name = column.name): DatasetColumn {
  const type = (dataset.kind === 'table' && column.databaseType) || column.type;
  return { name, type: type || undefined, comment: column.comment ? redact(column.comment) : undefined };
}
