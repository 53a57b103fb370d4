import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { storedLastRun } from '../../server/src/transport/marquez/runs';
import { Sender } from '../../server/src/transport/send';
import { EXAMPLE, readExport, ROOT, run } from '../cli/run';
import { compiledRoutine, exampleValues, keptEvents, NIGHTLY_STEPS, writeKit, writeMessage } from '../routine/program';
import { temporaryFolder } from '../support/temporary-folder';
import { MARQUEZ, read, sentEdges, storedEdges, type StoredDataset } from './stored';

const SIGMA = path.join(ROOT, '../shared/corpus/veerauniphore__Sigma_automation');
const runJob = compiledRoutine();

interface StoredRun {
  id: string;
  state: string;
  facets: { errorMessage?: { message: string }; parent?: { run: { runId: string } } };
}

async function runsOf(namespace: string, job: string) {
  return (await read<{ runs: StoredRun[] }>('namespaces', namespace, 'jobs', job, 'runs')).runs;
}

test.skipIf(!existsSync(SIGMA))('real logs become seven failed runs, and a second pass adds none', async () => {
  // Always the same: Marquez keeps a run on the job with which it first came, and these runs keep their ids.
  const namespace = 'talend://runs-test';
  const folder = temporaryFolder({ 'own.yaml': `jobNamespace: ${namespace}` });
  const files = ['stats', 'logs'].flatMap((table) => [`--${table}`, path.join(SIGMA, `${table}_file.txt`)]);
  for (let pass = 0; pass < 2; pass++) {
    expect(await run(folder, ['runs', SIGMA, ...files, '--config', 'own.yaml', '--url', MARQUEZ])).toMatchObject({
      status: 0,
    });
    const runs = await runsOf(namespace, 'Sigma');
    expect(runs.map(({ state }) => state)).toEqual(Array(7).fill('FAILED'));
    expect(runs.every(({ facets }) => facets.errorMessage!.message.includes('Exception'))).toBe(true);
  }
});

test.each(['at once', 'from the kept folder'])("the routine's runs arrive %s, nested and counted", async (way) => {
  const namespace = `talend://routine-${Date.now()}`;
  const folder = temporaryFolder();
  // A host of its own gives datasets that no other test has given edges.
  const values = { ...exampleValues('Dev'), dw_host: `dw-${Date.now()}.example.com` };
  await writeKit(folder);
  writeMessage(folder, 'boom');
  const settings = { ol_url: way === 'at once' ? MARQUEZ : '', ol_namespace: namespace };
  await runJob(folder, { job: 'NightlyLoad', values: { ...values, ...settings }, steps: NIGHTLY_STEPS });
  if (keptEvents(folder).length > 0) await run(folder, ['emit', 'kept', '--url', MARQUEZ]);

  const [parent] = await runsOf(namespace, 'NightlyLoad');
  expect(await runsOf(namespace, 'NightlyLoad.LoadSales')).toMatchObject([
    {
      state: 'FAILED',
      facets: { errorMessage: { message: expect.stringContaining('boom') }, parent: { run: { runId: parent!.id } } },
    },
  ]);
  const last = await storedLastRun(new Sender({ url: MARQUEZ }), [{ namespace, name: 'NightlyLoad.LoadCustomers' }]);
  expect(last).toMatchObject({ status: 'completed', rowCount: 115 });

  writeFileSync(path.join(folder, 'own.yaml'), JSON.stringify({ contextValues: values }));
  await run(folder, ['export', EXAMPLE, '--job', 'LoadCustomers', '--config', 'own.yaml', '--out', 'design']);
  const output = readExport(path.join(folder, 'design')).completed[0]!.outputs[0]!;
  const stored = await read<StoredDataset>('namespaces', output.namespace, 'datasets', output.name);
  expect(storedEdges(stored)).toEqual(sentEdges(output));
});
