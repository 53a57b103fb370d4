import { readFileSync, renameSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { sarifLog } from '../../server/src/views/problems/sarif';
import { projectOf } from '../graph/support';
import { job } from '../support/job-builder';
import { folderOf } from '../workspace/support';
import { EXAMPLE, exampleWith, run } from './run';

const FILE = 'RETAIL_DW/process/reporting/ExportSubscribers_0.1.item';
const LINE =
  1 +
  readFileSync(path.join(EXAMPLE, FILE), 'utf8')
    .split('\n')
    .findIndex((line) => line.includes('name="mailing_host"'));

test("finds the example's one fault, where it can be mended", async () => {
  const { status, stdout, stderr } = await run(EXAMPLE, ['check', '.']);
  expect(status).toBe(1);
  expect(stdout).toMatch(new RegExp(`^${FILE}:${LINE}:\\d+: error: .*mailing_host.* \\[empty-context-variable\\]\n`));
  expect(stderr).toBe('Checked 5 jobs: 1 error, 0 warnings, 0 notes.\n');
});

test.each([
  [['--context', 'Prod'], 0],
  [['--job', 'Load*'], 0],
  [['--job', 'Export*'], 1],
])('with %j it has %i errors', async (flags, errors) => {
  const { status, stdout } = await run(EXAMPLE, ['check', '.', '--format', 'json', ...flags]);
  expect(status).toBe(errors);
  const problem = { code: 'empty-context-variable', severity: 'error', file: FILE, line: LINE };
  expect(JSON.parse(stdout)).toMatchObject({ formatVersion: 1, problems: errors ? [problem] : [] });
});

test('shows a problem in a few lines, and every place with --verbose', async () => {
  const jobs = Object.fromEntries(
    ['A', 'B', 'C', 'D', 'E'].map((name) => [name, job().node('Missing_1', { FAMILY: 'Joblets' })]),
  );
  const folder = folderOf(projectOf(jobs));
  const linesOf = async (...flags: string[]) =>
    (await run(folder, ['check', '.', ...flags])).stdout.trimEnd().split('\n');
  const [short, whole] = [await linesOf(), await linesOf('--verbose')];
  expect(short).toContain('  and 3 more places; --verbose lists them');
  expect(whole).toHaveLength(short.length + 2);
});

test('prints SARIF, with paths as URIs', async () => {
  const folder = exampleWith();
  renameSync(path.join(folder, 'RETAIL_DW'), path.join(folder, 'retail #1'));
  const log = JSON.parse((await run(folder, ['check', '.', '--format', 'sarif'])).stdout);
  const uri = FILE.replace('RETAIL_DW', 'retail%20%231');
  expect(log).toMatchObject({
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'talend-lineage', rules: [{ id: 'empty-context-variable' }] } },
        results: [
          {
            ruleId: 'empty-context-variable',
            level: 'error',
            locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: LINE } } }],
          },
        ],
      },
    ],
  });
});

test("a job's text does not become a link in SARIF", () => {
  const at = { file: 'a.item', line: 1, column: 1, endLine: 1, endColumn: 1, related: [] };
  const log = sarifLog([{ ...at, code: 'unresolved-name', severity: 'information', message: '[here](1)' }]);
  expect(log).toMatchObject({ runs: [{ results: [{ level: 'note', message: { text: '\\[here\\](1)' } }] }] });
});

test('reports merge markers at their line, even when no job can be read', async () => {
  const lines = readFileSync(path.join(EXAMPLE, FILE), 'utf8').split('\n');
  const merged = lines.toSpliced(3, 0, '<<<<<<< HEAD', '=======', '>>>>>>> main').join('\n');
  const { status, stdout } = await run(exampleWith({ 'other/process/A_0.1.item': merged }), ['check', 'other']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^other\/process\/A_0\.1\.item:4:1: error: .*\[merge-conflict\]\n$/);
});
