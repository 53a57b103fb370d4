import { expect, test } from 'vitest';
import { loadJavaParser } from '../../server/src/java/parser';
import { analyseJob } from '../../server/src/lineage/analyse';
import { withoutPause } from '../../server/src/lineage/pausable';
import { readItem } from '../../server/src/talend/read-item';
import { copying, hostOf, item } from '../workspace/support';

test('a context file that cannot be read gives its cause, and the stored values hold', async () => {
  await loadJavaParser();
  const xml = copying('/own').settings({ IMPLICIT_TCONTEXTLOAD: true, IMPLICIT_TCONTEXTLOAD_FILE: '"a.cfg"' }).xml();
  const { host, workspace } = await hostOf(item('process/Load_0.1', xml));
  const { job } = workspace.jobs()[0]!;
  const problem = { message: 'a.cfg cannot be read: it is UTF-32.' };
  const { lineage } = withoutPause(
    analyseJob(job, readItem(job.file, xml).item, [], { ...host, contextFile: () => ({ problem }) }),
  );
  expect(lineage.inputs[0]!.dataset.name).toBe('/own/in.csv');
  expect(lineage.problems).toMatchObject([
    { code: 'context-not-loaded', message: expect.stringContaining(problem.message) },
  ]);
});
