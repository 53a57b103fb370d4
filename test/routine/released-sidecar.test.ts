import path from 'node:path';
import { expect, test } from 'vitest';
import { RELEASE, storedEvents } from '../released/support';
import { temporaryFolder } from '../support/temporary-folder';
import { compiledRoutine, exampleValues, keptEvents } from './program';

const runJob = compiledRoutine();

test("a released sidecar gives today's routine the datasets that its release exported", async () => {
  const folder = temporaryFolder();
  const variables = { TALEND_LINEAGE_SIDECARS: path.join(RELEASE, 'sidecars') };
  await runJob(folder, { job: 'BuildMonthlyRevenue', context: 'Prod', values: exampleValues('Prod'), variables });
  const [{ inputs, outputs }] = storedEvents('export');
  expect(keptEvents(folder).at(-1)).toMatchObject({ eventType: 'COMPLETE', inputs, outputs });
});
