import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { graphOfMarquez } from '../../server/src/openlineage/other-tools/marquez';
import { readMarquez } from '../../server/src/transport/marquez/read';
import { run } from '../cli/run';
import { columnPaths, graphOfProject, LICASA } from '../support/column-paths';
import { temporaryFolder } from '../support/temporary-folder';
import { MARQUEZ } from './stored';

test.runIf(MARQUEZ && existsSync(LICASA))("each column's path in LICASA_DW is the same from Marquez", async () => {
  expect((await run(temporaryFolder(), ['emit', LICASA, '--url', MARQUEZ])).status).toBe(0);
  const own = await graphOfProject(LICASA);
  const lists = await readMarquez(MARQUEZ, {});
  // The server also holds the jobs of other tests.
  const jobs = lists.jobs.filter(({ namespace }) => namespace === own.jobs[0]!.namespace);
  expect(columnPaths(graphOfMarquez({ ...lists, jobs }))).toMatchObject(columnPaths(own));
});
