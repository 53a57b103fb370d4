import type { Dataset, Influence, Step } from '../provenance/step';
import type { Column } from '../talend/item';
import type { Place } from '../talend/place';
import { fieldOf, type DatasetField, type Lifecycle, type WrittenColumn } from './access';
import { combineRows, Flow, use, type Field } from './flow';
import { isErrorColumn, passOn } from './passing';
import type { Site, StepDetails } from './site';

/** Reading and writing any dataset whose columns are those of the component's schema. */

export interface ReadOptions {
  nameOf?(column: Column): string;
  influences?: Influence[];
}

export function readRecords(
  site: Site,
  dataset: Dataset,
  { nameOf = (column) => column.name, influences = [] }: ReadOptions = {},
): void {
  const fields: DatasetField[] = [];
  const own = new Set(site.columns.map((column) => column.name));
  site.produce({ influences, sources: [dataset] }, (column, label, _, schema) => {
    const { place } = column;
    if (isErrorColumn(column) && (schema.connector === 'FAULT' || !own.has(column.name)))
      return site.step(label, [], { place });
    if (column.type === 'Dynamic') return dynamicSource(site, dataset, label, place);
    fields.push(fieldOf(column, dataset, nameOf(column)));
    return sourceStep(site, label, dataset, nameOf(column), { place });
  });
  site.read(dataset, fields);
}

/** Reads a dataset's column. A temporary table gives back what was written to it. */
export function sourceStep(
  site: Site,
  label: string,
  dataset: Dataset,
  column: string,
  details: StepDetails = {},
): Step {
  const writes = site.run.temporaryTables.get(dataset.key);
  if (!writes) return site.step(label, [], { ...details, source: { dataset, column } });
  const written = writes
    .flatMap((write) => write.columns)
    .filter(({ name }) => name.toLowerCase() === column.toLowerCase());
  const message = `Nothing in this job writes the column ${column} of the temporary table ${dataset.name}.`;
  const gaps = written.length > 0 ? details.gaps : [site.gap('unknown', 'missing-column', message, details.place)];
  return site.step(
    label,
    written.flatMap((each) => use(each)),
    { ...details, gaps },
  );
}

/** One column that stands for many. They are named if the workspace knows the dataset, and are one `*` otherwise. */
export function dynamicSource(site: Site, dataset: Dataset, label: string, place: Place, except: string[] = []): Step {
  const temporary = site.run.temporaryTables
    .get(dataset.key)
    ?.flatMap((write) => write.columns.map(({ name }) => name));
  const known = temporary ? { names: temporary, complete: true } : site.run.host.columnsOf(dataset);
  const taken = new Set(
    [...except, ...site.columns.map((column) => column.physicalName)].map((name) => name.toLowerCase()),
  );
  const names = known?.names.filter((name) => !taken.has(name.toLowerCase())) ?? [];
  if (names.length === 0) {
    const message = `The columns of ${dataset.name} are known only at run time, so * stands for all of them.`;
    return site.step(label, [], {
      place,
      source: { dataset, column: '*' },
      gaps: [site.gap('assumed', 'dynamic-schema', message, place)],
    });
  }
  if (!known?.complete) {
    site.gap(
      'assumed',
      'dynamic-schema',
      `The columns of ${dataset.name} are those that other jobs name; it may have more.`,
      place,
    );
  }
  return bundle(
    site,
    label,
    place,
    new Map(names.map((name) => [name, sourceStep(site, name, dataset, name, { place })])),
  );
}

export function bundle(site: Site, label: string, place: Place, members: Map<string, Step>): Step {
  return site.step(
    label,
    [...members.values()].flatMap((step) => use({ step })),
    { place, members },
  );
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

/** Writes the component's schema, fed from the flow by name, and passes the flow on. */
export function writeRecords(site: Site, dataset: Dataset, options: WriteOptions = {}): void {
  const {
    flow = site.main,
    nameOf = (column) => column.name,
    memberName = (name) => name,
    extra = [],
    lifecycle,
  } = options;
  const columns =
    options.columns ?? (site.columns.length > 0 ? site.columns : flow.fields.map((field) => field.column));
  const fields: Field[] = [];
  const written = columns.flatMap((column): WrittenColumn[] => {
    const name = column.type === 'Dynamic' ? '*' : nameOf(column);
    const step = writtenStep(site, name, column, flow);
    fields.push({ column, step });
    if (column.type !== 'Dynamic' || !step.members) return [{ ...fieldOf(column, dataset, name), step }];
    return [...step.members].map(([member, from]) => ({
      name: memberName(member),
      step: site.step(memberName(member), use({ step: from }), { place: column.place }),
    }));
  });
  const rows = combineRows([flow, options]);
  site.write(dataset, { columns: [...written, ...extra], lifecycle, ...rows });
  site.shown.push({ name: dataset.name, role: 'written', flow: new Flow(fields, rows) });
  if (site.outputs.length > 0) passOn(site);
}

function writtenStep(site: Site, name: string, column: Column, flow: Flow): Step {
  const { place } = column;
  const folded = column.name.toLowerCase();
  const incoming =
    flow.field(column.name) ??
    flow.fields.find(
      (field) => field.column.name.toLowerCase() === folded || (flow.fields.length === 1 && site.columns.length === 1),
    );
  // Writers with JSON settings take whatever columns arrive, and leave the rest of their schema empty.
  const isOptional = site.settings !== site.component.settings && flow.fields.length > 0;
  if (incoming || isOptional) return site.step(name, use(incoming), { place });
  const message = `The flow into ${site.name} has no column ${column.name}.`;
  return site.step(name, [], { place, gaps: [site.gap('unknown', 'missing-column', message, place)] });
}

/** A component left on the canvas without a link does nothing. */
export function isStray(site: Site): boolean {
  return site.node.incoming.length + site.node.outgoing.length === 0;
}
