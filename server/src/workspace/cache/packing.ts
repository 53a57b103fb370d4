/** Keeps what joins a job to others in memory, and its steps compressed until something reads them. */
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { JobLineage, OutputColumn, OutputDataset } from '../../model/job-lineage';
import { toBytes, fromBytes } from './bytes';

/** The fields whose first use unpacks a job. */
const DETAILS = {
  job: ['cloneOrder', 'components', 'links', 'variables', 'objects'] satisfies (keyof JobLineage)[],
  output: ['influences', 'rows'] satisfies (keyof OutputDataset)[],
  column: ['steps'] satisfies (keyof OutputColumn)[],
};

export interface PackedLineage {
  /** A `JobLineage` without the details. */
  outline: object;
  whole: Uint8Array;
}

/** Sized in packed bytes, of which each takes about twenty in memory. It is small, so that most jobs die young. */
const unpacked = new LRUCache<Uint8Array, JobLineage>({
  maxSize: 600_000,
  sizeCalculation: (_, whole) => Math.min(whole.length, 150_000),
});

export function pack(lineage: JobLineage): PackedLineage {
  const outputs = lineage.outputs.map((output) => ({
    ...without(output, DETAILS.output),
    columns: output.columns.map((column) => without(column, DETAILS.column)),
  }));
  const whole = deflateRawSync(toBytes(lineage), { level: 1 });
  return { outline: { ...without(lineage, DETAILS.job), outputs }, whole };
}

/** Turns the outline itself into a lineage that reads like the whole one. */
export function withDetails({ outline, whole: bytes }: PackedLineage): JobLineage {
  // Bytes that were read from an entry are a slice of it, and would keep the rest alive.
  const whole = new Uint8Array(bytes);
  const job = (): JobLineage => {
    let lineage = unpacked.get(whole);
    if (!lineage) unpacked.set(whole, (lineage = fromBytes<JobLineage>(inflateRawSync(whole))));
    return lineage;
  };
  // `cloneOrder` must stay the first field.
  const lineage = Object.assign(
    drawingOn({}, () => [job()], 0, GETTERS.job),
    outline,
  ) as JobLineage;
  const outputs = (): OutputDataset[] => job().outputs;
  lineage.outputs.forEach((output, at) => {
    const columns = (): OutputColumn[] => outputs()[at]?.columns ?? [];
    drawingOn(output, outputs, at, GETTERS.output);
    output.columns.forEach((column, position) => drawingOn(column, columns, position, GETTERS.column));
  });
  return lineage;
}

const WHOLES = Symbol('wholes');
const POSITION = Symbol('position');

/** All objects of a kind share their getters, and so take no more room than plain ones. */
const GETTERS = {
  job: gettersFor(DETAILS.job),
  output: gettersFor(DETAILS.output),
  column: gettersFor(DETAILS.column),
};

function gettersFor(names: string[]): PropertyDescriptorMap {
  const getterFor = (name: string): PropertyDescriptor => ({
    enumerable: true,
    get(this: { [WHOLES]: () => Record<string, unknown>[]; [POSITION]: number }): unknown {
      return this[WHOLES]()[this[POSITION]]?.[name];
    },
  });
  return Object.fromEntries(names.map((name) => [name, getterFor(name)]));
}

/** `wholes` gives the unpacked list in which the part stands at `position`. */
function drawingOn(part: object, wholes: () => unknown[], position: number, getters: PropertyDescriptorMap): object {
  Object.defineProperty(part, WHOLES, { value: wholes });
  Object.defineProperty(part, POSITION, { value: position });
  return Object.defineProperties(part, getters);
}

function without(whole: object, names: string[]): object {
  const rest: Record<string, unknown> = {};
  for (const name in whole) if (!names.includes(name)) rest[name] = (whole as Record<string, unknown>)[name];
  return rest;
}
