import { expect, test } from 'vitest';
import { readOtherLineage } from '../../server/src/openlineage/other-tools/read';
import { run } from '../cli/run';
import { columnPaths, graphOfProject, LICASA } from '../support/column-paths';
import { temporaryFolder } from '../support/temporary-folder';

test("each column's path in LICASA_DW is the same from its export folder", async () => {
  const folder = temporaryFolder();
  expect((await run(folder, ['export', LICASA, '--out', '.'])).status).toBe(0);
  const expected = columnPaths(await graphOfProject(LICASA));
  expect(Object.values(expected).flat().join()).toContain('in S3UploadFile (copied-file)');
  expect(columnPaths((await readOtherLineage({ path: folder })).graph())).toEqual(expected);
});
