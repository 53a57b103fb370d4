import { readdirSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { subjectOf, typeOf, type RunEvent } from '../../server/src/model/event';
import type { Tags } from '../../server/src/model/facets';
import { faultsOf } from '../../server/src/openlineage/faults';
import { schemaErrors } from '../openlineage/validate';
import { commitAll, git } from '../support/repository';
import { EXAMPLE, exampleWith, run } from './run';

/** All but the START events, once every event has passed the schemas. */
async function exported(folder: string, ...args: string[]): Promise<RunEvent[]> {
  const { status, stdout, stderr } = await run(folder, ['export', '.', '--jsonl', ...args]);
  expect(status, stderr).toBe(0);
  const events: RunEvent[] = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([...events.flatMap(schemaErrors), ...events.flatMap(faultsOf)]).toEqual([]);
  return events.filter((event) => event.eventType !== 'START');
}

const configured = (yaml: string) => exampleWith({ 'talend-lineage.yaml': yaml });
const namesOf = (events: RunEvent[]) => events.map((event) => subjectOf(event).name);
const shown = (facet?: Tags) =>
  facet?.tags.map(({ key, value, field }) => `${field ? `${field} ` : ''}${key}=${value}`);

test('the same input gives the same text, times and run ids aside', async () => {
  const text = async (folder: string) =>
    (await run(folder, ['export', '.', '--jsonl', '--nest', '--kind', 'dataset,job,run'])).stdout.replace(
      /"(?:eventTime|runId)":"[^"]+"/g,
      '',
    );
  const first = await text(exampleWith());
  expect(first.trimEnd().split('\n')).toHaveLength(25);
  expect(await text(exampleWith())).toBe(first);
});

test('datasets come first, and a JobEvent says what a run does', async () => {
  const events = await exported(EXAMPLE, '--kind', 'run,job', '--kind', 'dataset', '--job', 'LoadCustomers');
  expect(events.map(typeOf)).toEqual(['DATASET', 'DATASET', 'DATASET', 'JOB', 'COMPLETE']);
  const [ofJob, ofRun] = events.slice(3) as [RunEvent, RunEvent];
  expect(ofJob.outputs).toEqual(ofRun.outputs);
  expect(ofJob.job.facets.talend_export).toMatchObject({ lineage: 'design', project: 'RETAIL_DW', contexts: ['Dev'] });
  expect(ofRun.run.facets.talend_export!.item).toBe('process/warehouse/LoadCustomers_0.1.item');
});

test('an export of another kind leaves no stale event', async () => {
  const folder = exampleWith();
  await run(folder, ['export', 'RETAIL_DW', '--out', 'out', '--kind', 'dataset,job', '--per', 'output']);
  await run(folder, ['export', 'RETAIL_DW', '--out', 'out']);
  expect(readdirSync(`${folder}/out`)).toHaveLength(11);
});

test('--per output gives each target its own job, with the same edges', async () => {
  const [whole, split] = [await exported(EXAMPLE), await exported(EXAMPLE, '--per', 'output', '--nest')];
  const outputs = (events: RunEvent[]) => new Set(events.flatMap((event) => event.outputs));
  expect(outputs(split)).toEqual(outputs(whole));
  expect(split.filter((event) => event.outputs.length > 1)).toEqual([]);
  const sales = split.find((event) => event.job.name === 'LoadSales.analytics.dw.fact_sales')!;
  expect(sales.run.facets.parent!.run.runId).toBe(split.find((event) => event.job.name === 'NightlyLoad')!.run.runId);
});

test('each edge has a code and its expression', async () => {
  const [event] = await exported(EXAMPLE, '--job', 'LoadCustomers');
  const { fields, dataset } = event!.outputs[0]!.facets.columnLineage!;
  const sources = [
    ...['customer_id', 'email_hash', 'segment'].map((name) => fields[name]!.inputFields[0]!),
    dataset[2]!,
  ];
  expect(sources.map(({ transformations }) => transformations[0]!.description)).toEqual([
    'copy at tMap_1: crm.id',
    'masked at tDBInput_1: SHA2(c.email, 256)',
    'condition at tMap_1: crm.is_business ? "business" : "consumer"',
    'filter at tDBInput_1: c.deleted_at IS NULL',
  ]);
  expect(event!.job.facets).toMatchObject({
    documentation: { description: 'Keeps the customer dimension in step with the CRM' },
    sql: { dialect: 'mysql', query: expect.stringMatching(/^SELECT c\.id.*IS NULL$/s) },
    sourceCode: { sourceCode: expect.stringContaining('customer.full_name = crm.first_name + " " + crm.last_name') },
  });
  expect(event!.run.facets.processing_engine).toMatchObject({ name: 'Talend', version: '8.0.1.20211109_1610' });
  expect(event!.job.facets.ownership).toBeUndefined();
});

test('the configuration switches owners on and code off, and a flag outranks it', async () => {
  const folder = configured('events: {kinds: [job], ownership: true, omitFacets: [sql, sourceCode]}');
  const events = await exported(folder, '--job', 'LoadCustomers');
  expect(events).toMatchObject([{ job: { facets: { ownership: { owners: [{ name: 'etl@example.com' }] } } } }]);
  expect(JSON.stringify(events)).not.toMatch(/SHA2|IS NULL|crm\.first_name/);
  const [event] = await exported(folder, '--job', 'LoadCustomers', '--kind', 'run', '--no-column-lineage');
  expect([event!.eventType, event!.outputs[0]!.facets.columnLineage]).toEqual(['COMPLETE', undefined]);
});

test('a wrong key is reported at its line with the nearest one, and the keys beside it still apply', async () => {
  const folder = configured('events:\n  omitFacets: [sql]\n  colummLineage: false\n  kinds: [jobs]\n');
  const { status, stdout, stderr } = await run(folder, ['export', '.', '--jsonl']);
  expect(stderr).toMatch(
    /yaml:3:3: error: .*Did you mean "columnLineage"\?.*yaml:4:11: error: .*Did you mean "job"\?/s,
  );
  expect([status, stdout.includes('"sql":')]).toEqual([1, false]);
});

test('--folder takes subfolders too, and names the folders when none matches', async () => {
  expect(namesOf(await exported(EXAMPLE, '--folder', 'Warehouse\\'))).toEqual(['LoadCustomers', 'LoadSales']);
  expect(await exported(EXAMPLE, '--folder', 'process')).toHaveLength(5);
  expect(await run(EXAMPLE, ['export', '.', '--jsonl', '--folder', 'wharehouse'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('The folders are: process, process/reporting, process/warehouse.'),
  });
});

describe('tags', () => {
  const rules = `
tags:
  - tags: [etl]
  - { folder: warehouse, job: '*Customers', tags: ['domain: crm', 'url:a:b'] }
  - { dataset: dim_*, tags: [gold] }
columnTags:
  - { dataset: dim_customer, column: '*_name', tags: [pii] }
`;
  async function tagsIn(folder: string) {
    const [event] = await exported(folder, '--job', 'LoadCustomers');
    return [event!.job, event!.outputs[0]!].map(({ facets }) => shown(facets.tags));
  }

  test('go on jobs, datasets and columns, and an empty list removes them', async () => {
    const folder = configured(rules);
    expect(await tagsIn(folder)).toEqual([
      ['domain=crm', 'source_tags=etl', 'url=a:b'],
      ['source_tags=gold', 'full_name source_tags=pii'],
    ]);
    writeFileSync(`${folder}/talend-lineage.yaml`, '');
    expect(await tagsIn(folder)).toEqual([[], []]);
  });

  test.each([
    ["{separator: '=', defaultKey: label}", ['b=2', 'label=a:1']],
    ['{split: false}', ['source_tags=a:1', 'source_tags=b=2']],
  ])('follow the format %s', async (format, expected) => {
    expect((await tagsIn(configured(`tags: [{tags: ['a:1', 'b=2']}]\ntagFormat: ${format}`)))[0]).toEqual(expected);
  });

  test('select jobs', async () => {
    const folder = configured(rules);
    expect(namesOf(await exported(folder, '--tag', 'Domain:CRM'))).toEqual(['LoadCustomers']);
    expect(namesOf(await exported(folder, '--tag', 'gold', '--folder', 'reporting'))).toContain('ExportSubscribers');
    expect((await run(folder, ['export', '.', '--jsonl', '--tag', 'silver'])).status).toBe(2);
  });
});

test('links a committed job to its file, without the credentials of the remote', async () => {
  const folder = exampleWith({ '.gitignore': 'LoadSales*' });
  const commit = commitAll(folder);
  git(folder, 'remote', 'add', 'origin', 'https://etl:hunter2@git.example/data/retail.git');
  const [customers, sales] = await exported(folder, '--job', 'Load*');
  const path = 'RETAIL_DW/process/warehouse/LoadCustomers_0.1.item';
  expect(customers!.job.facets.sourceCodeLocation).toMatchObject({
    url: `https://git.example/data/retail/blob/${commit}/${path}`,
    repoUrl: 'https://git.example/data/retail',
    path,
    version: commit,
  });
  expect(sales!.job.facets.sourceCodeLocation).toBeUndefined();
});
