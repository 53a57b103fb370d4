import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { graphOfMarquez } from '../../server/src/openlineage/other-tools/marquez';
import { readMarquez } from '../../server/src/transport/marquez/read';
import { EXAMPLE, readExport, run } from '../cli/run';
import { temporaryFolder } from '../support/temporary-folder';
import { copy, post, sqlProject } from './project';
import { MARQUEZ, read } from './stored';

test('--dry-run lists what would change, the graph marks the edge that stays, and --prune cleans up', async () => {
  const project = sqlProject();
  const { jobNamespace, namespace } = project;
  project.setJob('Kept', copy('k', 'a', 'x'));
  project.setJob('Edited', copy('b', 'a', 'x'));
  project.setJob('Gone', copy('c', 'a', 'x'));
  await project.emit();
  project.setJob('Edited', copy('b', 'a', 'x', 'x2'));
  project.setJob('Renamed', copy('c', 'a', 'x'));
  project.removeJob('Gone');

  const { stdout } = await project.emit('--dry-run');
  expect(stdout.split('\n').filter((line) => !line.endsWith('Kept'))).toEqual([
    `new        ${jobNamespace} Renamed`,
    `changed    ${jobNamespace} Edited`,
    `leftover   ${jobNamespace} Gone`,
    `stale edge ${namespace} dw.public.b x <- ${namespace} dw.public.a x`,
    '',
  ]);
  expect(await project.jobNames()).toEqual(['Edited', 'Gone', 'Kept']);
  expect((await project.emit()).stderr).toContain('that the project no longer has: Gone.');
  expect((await project.emit('--prune')).stderr).toContain(`Removed Gone from ${jobNamespace}.`);
  expect(await project.jobNames()).toEqual(['Edited', 'Kept', 'Renamed']);

  const graph = graphOfMarquez(await readMarquez(MARQUEZ, {}));
  const { edges } = graph.jobs.find((job) => job.namespace === jobNamespace && job.name === 'Edited')!;
  const marks = edges.flatMap(({ source, gaps }) =>
    source.column ? `${source.column} ${gaps.map((gap) => gap.reason)}` : [],
  );
  expect(marks.sort()).toEqual(['x stale-edge', 'x2 ']);
});

test("--prune removes nothing of another project's in the namespace, nor after a partial read", async () => {
  const project = sqlProject();
  const namesake = sqlProject({ stamp: project.stamp, id: '_other' });
  project.setJob('Ours', copy('b', 'a', 'x'));
  project.setJob('Broken', copy('c', 'a', 'x'));
  namesake.setJob('Theirs', copy('d', 'a', 'x'));
  await project.emit();
  await namesake.emit('--prune');
  const job = { namespace: project.jobNamespace, name: 'Scheduled' };
  await post('lineage', {
    eventType: 'START',
    eventTime: new Date(),
    producer: 'urn:x',
    run: { runId: crypto.randomUUID() },
    job,
  });
  await project.emit('--prune');

  expect((await project.tryEmit('--prune', '--job', 'Ours')).status).toBe(2);
  expect((await run(project.folder, ['emit', 'P/process/Ours_0.1.item', '--url', MARQUEZ, '--prune'])).status).toBe(2);
  writeFileSync(`${project.folder}/P/process/Broken_0.1.item`, '<cut');
  expect(await project.tryEmit('--prune')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('a file could not be read'),
  });
  expect((await project.tryEmit()).stderr).not.toContain('no longer has');
  expect(await project.jobNames()).toEqual(['Broken', 'Ours', 'Scheduled', 'Theirs']);
});

test('a job that was sent without a project id is known by the jobs that came with it', async () => {
  const project = sqlProject();
  project.setJob('Kept', copy('b', 'a', 'x'));
  project.setJob('Gone', copy('c', 'a', 'x'));
  await run(project.folder, ['export', '.', '--out', 'out']);
  for (const event of readExport(`${project.folder}/out`).completed) {
    delete event.run.facets.talend_export!.projectId;
    await post('lineage', event);
  }
  project.removeJob('Gone');
  await project.emit();
  await project.emit('--prune');
  expect(await project.jobNames()).toEqual(['Kept']);
});

test("tags become Marquez's own, and only those that we set are removed", async () => {
  const project = sqlProject();
  project.setJob('Load', copy('b', 'a', 'x'));
  await project.emit();
  await post(`namespaces/${encodeURIComponent(project.namespace)}/datasets/dw.public.b/tags/gold`);
  project.configure({
    tags: [{ tags: ['domain:sales'] }, { dataset: 'b', tags: ['gold', 'daily', '..'] }],
    columnTags: [{ column: 'x', tags: ['pii'] }],
  });
  const tags = async () => {
    const [job, ...tables] = await Promise.all([
      read<{ tags: string[] }>('namespaces', project.jobNamespace, 'jobs', 'Load'),
      project.table('a'),
      project.table('b'),
    ]);
    return [job.tags, ...tables.flatMap((table) => [table.tags.sort(), table.fields[0]!.tags])].join(' | ');
  };
  for (let round = 0; round < 2; round++) await project.emit();
  expect(await tags()).toBe('domain:sales |  | PII | daily,gold | PII');
  project.configure({});
  await project.emit();
  expect(await tags()).toBe(' |  |  | gold | ');
});

test('a kept event does not undo a later emit', async () => {
  const project = sqlProject();
  project.setJob('Load', copy('b', 'old', 'x'));
  await project.tryEmit('--endpoint', 'wrong', '--keep', `${project.folder}/../${project.stamp}-kept`);
  project.setJob('Load', copy('b', 'a', 'x'));
  await project.emit();
  const { stderr } = await run(project.folder, ['emit', `../${project.stamp}-kept`, '--url', MARQUEZ]);
  expect(stderr).toContain('Left out 2 events: The server has a later export');
  expect(await read('namespaces', project.jobNamespace, 'jobs', 'Load')).toMatchObject({
    inputs: [{ name: 'dw.public.a' }],
  });
});

test('runs warns before it doubles a child job', async () => {
  const stamp = Date.now();
  const row = (job: string, pid: string) =>
    `2024-03-01 02:00:00;${pid};p${stamp};p${stamp};1;RETAIL_DW;${job};;0.1;Prod;;begin;;\n`;
  const folder = temporaryFolder({
    'own.yaml': `jobNamespace: talend://d${stamp}`,
    'stats.txt': row('NightlyLoad', `p${stamp}`) + row('LoadSales', `c${stamp}`),
  });
  const shared = [EXAMPLE, '--config', 'own.yaml', '--url', MARQUEZ];
  await run(folder, ['emit', ...shared]);
  const { stderr } = await run(folder, ['runs', ...shared, '--stats', 'stats.txt']);
  expect(stderr).toContain('show one job twice: NightlyLoad.LoadSales beside LoadSales');
});

test.each([
  ['s3://bucket', '2024/a.csv', false],
  ['file', '/in/a#1.csv', false],
  ['file', 'C:/a.csv', false],
  ['arn:aws:glue:eu-west-1:1', 'table/db/t', false],
  ['s3://bucket', 'y2024/a.csv', true],
  ['file', '2024.csv', true],
])('the problem is right about whether %s %s can be drawn', async (namespace, name, canBeDrawn) => {
  const project = sqlProject();
  project.setJob('Load', copy('b', 'a', 'x'));
  project.configure({ datasetAliases: { [`${project.namespace} dw.public.b`]: `${namespace} ${name}` } });
  const { stderr } = await project.emit();
  const nodeId = `datasetField:${namespace}:${name}:x`;
  const { ok } = await fetch(`${MARQUEZ}/api/v1/column-lineage?${new URLSearchParams({ nodeId })}`);
  expect([ok, !stderr.includes('cannot draw')]).toEqual([canBeDrawn, canBeDrawn]);
});
