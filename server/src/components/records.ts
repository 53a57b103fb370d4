import type { Dataset, DatasetColumn, Lifecycle } from '../model/dataset';
import type { Influence, Step } from '../model/step';
import type { Column } from '../talend/item';
import { fieldOf, type WrittenColumn } from './access';
import { dynamicSource } from './dynamic-columns';
import { combineRows, Flow, use, type Field } from './flow';
import { isErrorColumn, passOn } from './passing';
import type { Site } from './site';
import { sourceStep } from './source-step';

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
  const fields: DatasetColumn[] = [];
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
