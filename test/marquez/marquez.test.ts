import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { EXAMPLE, readExport, ROOT, run } from '../cli/run';
import { startCollector } from '../support/collector';
import { temporaryFolder } from '../support/temporary-folder';
import { MARQUEZ, read, sentEdges, storedEdges, type StoredDataset } from './stored';

const CORPUS = path.join(ROOT, '../shared/corpus');

interface StoredJob {
  latestRun: { state: string };
  inputs: { name: string }[];
  outputs: { name: string }[];
}

async function emit(...args: string[]) {
  const folder = temporaryFolder();
  const { status, stderr } = await run(folder, ['emit', ...args, '--url', MARQUEZ, '--out', 'out']);
  const sent = readExport(path.join(folder, 'out'));
  expect(stderr).toContain(`Sent ${sent.events.length} of ${sent.events.length} events`);
  expect(status).toBe(0);
  return sent.completed;
}

test("holds exactly the example's columns and edges, also after a second emit", async () => {
  for (let round = 0; round < 2; round++) {
    const outputs = (await emit(EXAMPLE)).flatMap((event) => event.outputs);
    expect(outputs.flatMap(sentEdges)).toHaveLength(28);
    for (const output of outputs) {
      const stored = await read<StoredDataset>('namespaces', output.namespace, 'datasets', output.name);
      const namesOf = (fields: { name: string }[]) => fields.map((field) => field.name).sort();
      expect(storedEdges(stored)).toEqual(sentEdges(output));
      expect(namesOf(stored.fields)).toEqual(namesOf(output.facets.schema!.fields));
    }
  }
});

test('--nest puts the children under the master job', async () => {
  const events = await emit(EXAMPLE, '--nest', '--context', 'Prod');
  for (const child of ['LoadCustomers', 'LoadSales', 'BuildMonthlyRevenue']) {
    const { runId } = events.find((event) => event.job.name === child)!.run;
    expect(await read('namespaces', 'talend://retail_dw', 'jobs', `NightlyLoad.${child}`)).toMatchObject({
      simpleName: child,
      parentJobName: 'NightlyLoad',
      latestRun: { id: runId, state: 'COMPLETED' },
    });
  }
});

test('an emit that is broken off and then completed leaves the same graph as an unbroken one', async () => {
  const folder = temporaryFolder();
  /** Each emit has namespaces of its own, so that neither can lend the other an edge. */
  const argsFor = (name: string) => {
    const configuration = { jobNamespace: name, datasetNamespace: name };
    writeFileSync(path.join(folder, `${name}.yaml`), JSON.stringify(configuration));
    return [EXAMPLE, '--config', path.join(folder, `${name}.yaml`)];
  };
  const [whole, broken] = [`whole-${Date.now()}`, `broken-${Date.now()}`];
  const events = await emit(...argsFor(whole));

  // The server at MARQUEZ_URL is not ours to stop, so a relay in front of it stops instead.
  const relay = await startCollector(async ({ path: lineagePath, event }, response) => {
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(event) };
    const { status } = await fetch(MARQUEZ + lineagePath, request);
    if (relay.received.length === 5) relay.stopListening();
    response.writeHead(status, { connection: 'close' }).end();
  });
  const first = await run(folder, ['emit', ...argsFor(broken), '--url', relay.url, '--keep', 'kept', '--retries', '0']);
  expect(first.stderr).toContain('Kept 5 events');
  expect((await run(folder, ['emit', 'kept', '--url', MARQUEZ])).status).toBe(0);

  const graphIn = async (namespace: string) => {
    const lines = events.flatMap(({ job, outputs }) => [
      read<StoredJob>('namespaces', namespace, 'jobs', job.name).then((stored) => [
        stored.latestRun.state,
        ...[stored.inputs, stored.outputs].map((datasets) => datasets.map(({ name }) => name).sort()),
      ]),
      ...outputs.map(({ name }) => read<StoredDataset>('namespaces', namespace, 'datasets', name).then(storedEdges)),
    ]);
    return JSON.stringify(await Promise.all(lines)).replaceAll(namespace, '');
  };
  expect(await graphIn(broken)).toBe(await graphIn(whole));
});

test('tells a real run from an earlier export', async () => {
  const folder = temporaryFolder({ 'own.yaml': `jobNamespace: real-${Date.now()}` });
  const args = ['emit', EXAMPLE, '--job', 'LoadSales', '--config', 'own.yaml', '--url', MARQUEZ, '--out', 'out'];
  await run(folder, args);
  expect((await run(folder, args)).stderr).not.toContain('was a real one');

  const [design] = readExport(path.join(folder, 'out')).completed;
  const real = { ...design, eventTime: new Date().toISOString(), run: { runId: crypto.randomUUID() } };
  writeFileSync(path.join(folder, 'real.json'), JSON.stringify(real));
  await run(folder, ['emit', 'real.json', '--url', MARQUEZ]);
  expect((await run(folder, args)).stderr).toContain('latest run of LoadSales was a real one');
});

const all = existsSync(CORPUS)
  ? readdirSync(CORPUS, { withFileTypes: true }).filter((entry) => entry.isDirectory())
  : [];
/** The whole corpus takes over ten minutes. These have odd names, drives, joblets and many kinds of store. */
const SAMPLE = /talend-tips-tricks|Talend_Lab|POC_DataCloud/;

test.each(all.map(({ name }) => name).filter((name) => process.env.WHOLE_CORPUS || SAMPLE.test(name)))(
  'takes every kind of event of %s',
  async (project) => {
    const args = ['emit', path.join(CORPUS, project), '--kind', 'dataset,job,run', '--ownership', '--url', MARQUEZ];
    const { stderr } = await run(temporaryFolder(), args);
    expect(stderr).toMatch(/^Sent ([1-9]\d*) of \1 events/m);
    // One namespace that Marquez cannot read back would make this request fail.
    await read('namespaces');
  },
);
