import { spawnSync } from 'node:child_process';
import { existsSync, openSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { execution } from '../runs/support';
import { through } from '../support/lineage';
import { temporaryFolder } from '../support/temporary-folder';
import { item, projectXml, zip } from '../workspace/support';
import { CLI, EXAMPLE, run } from './run';

const JOB = through('tLogRow', {}, 'a').xml();
const project = (root: string, jobs: Record<string, string>) =>
  Object.assign(
    { [`${root}/talend.project`]: projectXml('SHOP') },
    ...Object.entries(jobs).map(([name, xml]) => item(`${root}/process/${name}_0.1`, xml)),
  );

test('export keeps the events of a job that cannot be read, and removes those of one that is gone', async () => {
  const folder = temporaryFolder(project('p', { Broken: JOB, Gone: JOB, Fine: JOB }));
  await run(folder, ['export', 'p', '--out', 'out']);
  writeFileSync(`${folder}/p/process/Broken_0.1.item`, JOB.slice(0, 500));
  for (const extension of ['item', 'properties']) rmSync(`${folder}/p/process/Gone_0.1.${extension}`);
  const { status, stderr } = await run(folder, ['export', 'p', '--out', 'out']);

  const names = readdirSync(`${folder}/out`).map((name) => name.split('-')[0]);
  expect([status, names]).toEqual([1, ['Broken', 'Broken', 'Fine', 'Fine', 'export']]);
  expect(stderr).toContain('Kept 2 earlier events');
});

test('diff calls a job that cannot be read neither removed nor added', async () => {
  const archive = await zip(project('q', { Packed: JOB }));
  const folder = temporaryFolder({
    ...project('old', { A: JOB, B: JOB.slice(0, 500), Gone: JOB }),
    ...project('new', { A: JOB.slice(0, 500), B: JOB }),
    'old/more.zip': archive,
    'new/more.zip': archive.subarray(0, -40),
  });
  const { jobs, warnings } = JSON.parse((await run(folder, ['diff', 'old', 'new', '--format', 'json'])).stdout);
  expect(jobs).toMatchObject([{ name: 'Gone', change: 'removed' }]);
  expect(warnings).toHaveLength(3);
});

test('an archive that nests too deeply is reported, though nobody named it', async () => {
  let archive = await zip(project('q', { Packed: JOB }));
  for (let depth = 0; depth < 3; depth++) archive = await zip({ 'inner.zip': archive });
  const folder = temporaryFolder({ ...project('p', { Fine: JOB }), 'p/exports.zip': archive });
  const { status, stderr } = await run(folder, ['export', 'p', '--print']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('archives nest deeper than the limit')]);
});

const sales = execution('aaaaa1', 'LoadSales');
const statsWith = (empty: string) =>
  (sales.begin('10:00:00') + sales.end('10:00:05')).replace(/;(?=[;\n])/g, `;${empty}`);
const runsOf = (stats: string, ...flags: string[]) =>
  run(temporaryFolder({ 'stats.txt': stats }), ['runs', EXAMPLE, '--stats', 'stats.txt', ...flags]);

test.each(['[NULL]', 'null', '\\N'])('statistics whose empty cells are %s give their runs', async (empty) => {
  expect((await runsOf(statsWith(empty))).stderr).toContain('1 completed');
});

test('statistics that give no run say why', async () => {
  expect(await runsOf(statsWith('n/a'))).toMatchObject({ status: 2, stderr: expect.stringContaining('its origin') });
  expect((await runsOf('')).stderr).toContain('There is no row in stats.txt.');
  expect((await runsOf(statsWith(''), '--job', 'NightlyLoad')).stderr).toContain('of the chosen job');
});

test.runIf(existsSync('/dev/full'))('a full disk gives a message, and no stack trace', () => {
  const full = openSync('/dev/full', 'w');
  const start = (stdio: ('pipe' | number)[]) =>
    spawnSync(process.execPath, [CLI, 'export', EXAMPLE, '--jsonl'], { stdio, encoding: 'utf8' });
  const { status, stderr } = start(['pipe', full, 'pipe']);
  expect([status, stderr.split('\n').at(-2)]).toEqual([2, expect.stringContaining('no space left on device')]);
  expect(start(['pipe', 'pipe', full]).status).toBe(0);
});
