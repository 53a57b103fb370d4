import { expect } from 'vitest';
import type { Dataset } from '../../server/src/model/dataset';
import type { JobLineage } from '../../server/src/model/job-lineage';
import type { Origin } from '../../server/src/model/origins';
import { indexed, item, projectXml, type Files } from '../workspace/support';
import { job, type Columns, type JobBuilder, type SettingValues } from './job-builder';

/** Analyses jobs of a project SHOP as a workspace does, and writes their lineage as one line for each fact. */

export async function analyseAll(jobs: Record<string, JobBuilder>, files: Files = {}, context?: string) {
  const items = Object.entries(jobs).map(([name, builder]) => item(`process/${name}_0.1`, builder.xml()));
  const { workspace } = await indexed(Object.assign({ 'talend.project': projectXml('SHOP') }, ...items, files), {
    context,
  });
  return { workspace, jobs: Object.fromEntries(workspace.jobs().map((lineage) => [lineage.job.name, lineage])) };
}

export async function analyse(builder: JobBuilder, files: Files = {}): Promise<JobLineage> {
  return (await analyseAll({ Load: builder }, files)).jobs.Load!;
}

/** Each line is like `out.net <- f(in.gross) if(in.exempt)`, or `out rows: filter in.status`. */
export async function check(builder: JobBuilder, expected: string, files: Files = {}): Promise<JobLineage> {
  const lineage = await analyse(builder, files);
  expect(edges(lineage)).toEqual(lines(expected));
  return lineage;
}

export function lines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

export function edges({ outputs }: JobLineage): string[] {
  return outputs.flatMap(({ dataset, columns, rows }) => [
    ...columns.map(({ name, origins, status, gaps }) => {
      const doubt = gaps.length > 0 ? [`[${status}: ${[...new Set(gaps.map((gap) => gap.reason))].join(' ')}]`] : [];
      return `${short(dataset)}.${name} <- ${[...origins.map(describeOrigin), ...doubt].join(' ') || 'constant'}`;
    }),
    ...rows.map((row) => `${short(dataset)} rows: ${row.kinds.join('+')} ${short(row.dataset)}.${row.column}`),
  ]);
}

/** `< namespace name` for an input, `> namespace name` for an output. */
export function datasets({ inputs, outputs }: JobLineage): string[] {
  return [
    ...inputs.map(({ dataset }) => `< ${dataset.namespace} ${dataset.name}`),
    ...outputs.map(({ dataset }) => `> ${dataset.namespace} ${dataset.name}`),
  ];
}

/** Reads the file `/in`, as `row1`. */
export function reading(columns: Columns, builder: JobBuilder = job()): JobBuilder {
  return builder.node('tFileInputDelimited_1', { FILENAME: '"/in"' }, columns);
}

/** Reads the file `/lookup` into a component, as `row2`. */
export function lookingUp(builder: JobBuilder, target: string, columns: Columns): JobBuilder {
  return builder
    .node('tFileInputDelimited_2', { FILENAME: '"/lookup"' }, columns)
    .flow('tFileInputDelimited_2', 'row2', target, { lookup: true });
}

/** Writes a component's rows to the file `/<name>`, over a link of that name. */
export function writing(
  builder: JobBuilder,
  source: string,
  columns: Columns,
  name = 'out',
  port?: string,
): JobBuilder {
  const writer = `${name}_1`;
  return builder
    .node(`${writer}:tFileOutputDelimited`, { FILENAME: `"/${name}"` }, columns)
    .flow(source, name, writer, { port });
}

/** `/in`, one component, `/out`. */
export function through(type: string, settings: SettingValues, input: Columns, output: Columns = input): JobBuilder {
  const name = `${type}_1`;
  return writing(reading(input).node(name, settings, output).flow('tFileInputDelimited_1', 'row1', name), name, output);
}

/** One component that starts a flow, and `/out`. */
export function from(type: string, settings: SettingValues, columns: Columns, builder: JobBuilder = job()): JobBuilder {
  return writing(builder.node(`${type}_1`, settings, columns), `${type}_1`, columns.replace(/=\S+/g, ''));
}

/** `/in`, and one component that ends the flow. */
export function into(type: string, settings: SettingValues, columns: Columns, builder: JobBuilder = job()): JobBuilder {
  return reading(columns, builder)
    .node(`writer_1:${type}`, settings, columns)
    .flow('tFileInputDelimited_1', 'row1', 'writer_1');
}

/** The JSON in which newer components store their settings, from paths such as `connection.account`. */
export function properties(values: Record<string, unknown>): SettingValues {
  const root: Record<string, unknown> = {};
  for (const [path, value] of Object.entries(values)) {
    const owner = path.split('.').reduce((parent, key) => (parent[key] ??= {}) as Record<string, unknown>, root);
    owner.storedValue = typeof value === 'boolean' ? { value } : Array.isArray(value) ? { '@items': value } : value;
  }
  return { PROPERTIES: JSON.stringify(root) };
}

function short({ name, kind }: Dataset): string {
  return name.split(kind === 'table' ? /[./]/ : '/').at(-1)!;
}

function describeOrigin({ dataset, column, kind, conditional, masking }: Origin): string {
  const source = `${short(dataset)}.${column}`;
  const value =
    kind === 'identity'
      ? source
      : kind && `${masking ? 'masked ' : ''}${kind === 'aggregation' ? 'agg' : 'f'}(${source})`;
  return [value, conditional && `if(${source})`].filter(Boolean).join(' ');
}
