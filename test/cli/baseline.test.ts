import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { reads } from '../naming/support';
import { job } from '../support/job-builder';
import { folderOf, item, write } from '../workspace/support';
import { EXAMPLE, ROOT, run } from './run';

const empty = (values: Record<string, string> = {}) =>
  reads('context.host', 's.a', job().context({ ...values, host: '' }));
const local = reads('localhost', 's.b').xml();
const CHECK = ['check', '.', '--baseline', 'baseline.json'];

test('a baseline survives moved lines, a new version, another folder and another checkout', async () => {
  const first = folderOf({ ...item('process/Load_0.1', empty().xml()), ...item('process/Local_0.1', local) });
  expect(await run(first, [...CHECK, '--update-baseline'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Wrote 2 problems to baseline.json'),
  });
  const baseline = readFileSync(`${first}/baseline.json`, 'utf8');
  expect(JSON.parse(baseline)).toMatchObject({ formatVersion: 1, problems: [{}, {}] });

  const second = folderOf({
    ...item('process/moved/Load_0.2', empty({ added: 'x' }).xml()),
    ...item('process/Another_0.1', local),
    'baseline.json': baseline,
  });
  expect(await run(second, CHECK)).toMatchObject({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('Not counted: 2 problems'),
  });

  write(second, item('process/New_0.1', empty().xml()));
  const { status, stdout } = await run(second, [...CHECK, '--format', 'sarif']);
  const [{ results, tool }] = JSON.parse(stdout).runs;
  expect(status).toBe(1);
  expect(results.map((each: { baselineState: string }) => each.baselineState)).toEqual([
    'unchanged',
    'new',
    'unchanged',
  ]);
  expect(tool.driver.rules[0]).toMatchObject({
    shortDescription: { text: expect.stringMatching(/^A dataset's name is built [^.]*\.$/) },
    fullDescription: { text: expect.stringContaining('Give the variable a value') },
  });
  expect(tool.driver.rules[0].help.text).toContain('context variable that is empty');
});

test.each([
  [undefined, [], 'does not exist'],
  ['{"formatVersion": 2}', [], 'from a newer talend-lineage'],
  ['<<<<<<< HEAD', [], 'is not valid JSON'],
  ['{"name": "mine"}', ['--update-baseline'], 'is not replaced'],
])('the baseline %j is refused', async (text, flags, message) => {
  const folder = folderOf({ ...item('process/Load_0.1'), ...(text && { 'baseline.json': text }) });
  expect(await run(folder, [...CHECK, ...flags])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('--catalog gives the status of every dataset', async () => {
  const manifest = path.join(ROOT, 'test/catalog/manifest.json');
  const { stdout, stderr } = await run(EXAMPLE, [
    'check',
    '.',
    '--context',
    'Prod',
    '--catalog',
    manifest,
    '--format',
    'json',
  ]);
  const { catalog, problems } = JSON.parse(stdout);
  expect(stderr).toContain('1 matched, 1 near miss, 8 absent');
  expect(catalog.datasets).toContainEqual(
    expect.objectContaining({ name: 'analytics.dw.fact_sales', status: 'matched' }),
  );
  expect(problems).toMatchObject([{ code: 'near-miss', fixes: [{ changes: [{ key: 'datasetAliases' }] }] }]);
});
