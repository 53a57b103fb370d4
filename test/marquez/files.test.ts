import { expect, test } from 'vitest';
import { run } from '../cli/run';
import { job } from '../support/job-builder';
import { temporaryFolder } from '../support/temporary-folder';
import { MARQUEZ } from './stored';

test.runIf(MARQUEZ)("a column's chain leads through a mask to the file that another job writes", async () => {
  // Marquez forgets nothing, so each run has a folder of its own.
  const root = `/r${Date.now()}`;
  const moving = (from: string, to: string, columns: string) =>
    job()
      .node('tFileInputDelimited_1', { FILENAME: from }, columns)
      .node('tFileOutputDelimited_1', { FILENAME: to }, columns)
      .flow('tFileInputDelimited_1', 'row1', 'tFileOutputDelimited_1');
  const jobs = {
    Stage: moving(`"${root}/shop.csv"`, `"${root}/orders_" + TalendDate.getDate("CCYY") + ".csv"`, 'id total'),
    Load: moving('(String) globalMap.get("tFileList_1_CURRENT_FILEPATH")', `"${root}/sales.csv"`, 'key amount')
      .node('tFileList_1', { DIRECTORY: `"${root}"`, FILES: [{ FILEMASK: '"orders*"' }] })
      .trigger('tFileList_1', 'ITERATE', 'tFileInputDelimited_1'),
  };
  const files = Object.entries(jobs).map(([name, each]) => [`masks/process/${name}_0.1.item`, each.xml()]);
  const folder = temporaryFolder(Object.fromEntries(files));
  expect((await run(folder, ['emit', 'masks', '--url', MARQUEZ])).status).toBe(0);

  const nodeId = `datasetField:file:${root}/sales.csv:amount`;
  const response = await fetch(`${MARQUEZ}/api/v1/column-lineage?${new URLSearchParams({ nodeId })}`);
  const { graph } = (await response.json()) as { graph: { id: string }[] };
  expect(graph.map(({ id }) => id.split(root)[1]).sort()).toEqual([
    '/orders*:amount',
    '/orders_*.csv:total',
    '/sales.csv:amount',
    '/shop.csv:total',
  ]);
});
