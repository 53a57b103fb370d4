import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { changesSince } from '../../server/src/api/diff';
import { passing } from '../graph/support';
import { commitAll, git } from '../support/repository';
import { temporaryFolder } from '../support/temporary-folder';
import { folderOf, item, open } from '../workspace/support';
import { exampleWith, run } from './run';

const CUSTOMERS = 'RETAIL_DW/process/warehouse/LoadCustomers_0.1.item';
const UNCHANGED = /^From .*: the lineage has not changed\.\n$/;

function withoutSegment(folder: string): string {
  return readFileSync(path.join(folder, CUSTOMERS), 'utf8').replaceAll('"segment"', '"tier"');
}

function changedRepository(files: Record<string, string> = {}): string {
  const folder = exampleWith(files);
  commitAll(folder);
  writeFileSync(path.join(folder, CUSTOMERS), withoutSegment(folder));
  return folder;
}

test('compares a revision with the work tree, and leaves the repository and no copy behind', async () => {
  const [folder, scratch] = [changedRepository(), temporaryFolder()];
  const state = () => [readFileSync(path.join(folder, '.git/index')), readdirSync(folder, { recursive: true })];
  const before = state();
  const { status, stdout } = await run(folder, ['diff', 'HEAD', '.'], { TMPDIR: scratch, TEMP: scratch });
  expect(status).toBe(0);
  expect(stdout).toContain(
    'dim_customer:segment is no longer written by LoadCustomers, but is still read by ExportSubscribers',
  );
  expect(state()).toEqual(before);
  expect(readdirSync(scratch)).toEqual([]);
});

test('fails on a breaking change only when asked, with places in the repository', async () => {
  const folder = changedRepository({ '.gitattributes': '*.item export-ignore\n' });
  commitAll(folder);
  const { status, stdout, stderr } = await run(folder, [
    'diff',
    'HEAD~1',
    'HEAD',
    '--fail-on-breaking',
    '--format',
    'json',
  ]);
  expect([status, stderr]).toEqual([1, 'error: 1 column that another job reads would disappear.\n']);
  expect(JSON.parse(stdout).jobs).toMatchObject([{ name: 'LoadCustomers', location: { file: CUSTOMERS } }]);
  expect((await run(folder, ['diff', 'HEAD', 'HEAD~1', '--fail-on-breaking'])).status).toBe(0);
  expect((await run(folder, ['diff', 'HEAD~1', 'HEAD', '--fail-on-breaking', '--job', 'LoadSales'])).status).toBe(0);
});

test("reads a revision at the other side's path, with the project around it", async () => {
  const folder = changedRepository();
  const ofPath = async (inside: string) =>
    (await run(path.dirname(folder), ['diff', 'HEAD', path.join(folder, inside)])).stdout;
  expect(await ofPath('RETAIL_DW/process/reporting')).toMatch(UNCHANGED);
  expect(await ofPath(CUSTOMERS)).toContain('1 job changed');
});

test('takes a revision without jobs, an ignored file and a submodule in its stride', async () => {
  const folder = temporaryFolder({ '.gitignore': 'contextReplacement.txt\n' });
  commitAll(folder);
  const inner = path.join(folder, 'etl');
  cpSync(exampleWith(), inner, { recursive: true });
  commitAll(inner);
  commitAll(folder);
  writeFileSync(path.join(folder, 'contextReplacement.txt'), '[*/*]\nmailing_host=mail.example.com\n');
  expect((await run(folder, ['diff', 'HEAD~1', 'HEAD'])).stdout).toContain('5 jobs added');
  expect((await run(folder, ['diff', 'HEAD', '.'])).stdout).toMatch(UNCHANGED);
  rmSync(path.join(inner, '.git'), { recursive: true });
  expect((await run(folder, ['diff', 'HEAD', '.'])).stdout).toContain('The submodule etl is left out');
});

test('compares two folders that have no talend.project as one project', async () => {
  const xml = passing('a', 'b', 'id').xml();
  const folder = folderOf({ ...item('old/process/Load_0.1', xml), ...item('new/process/Load_0.2', xml) });
  expect((await run(folder, ['diff', 'old', 'new'])).stdout).toMatch(UNCHANGED);
});

test('says which side has a file that cannot be read', async () => {
  const folder = changedRepository();
  writeFileSync(path.join(folder, CUSTOMERS), withoutSegment(folder).slice(0, 3000));
  commitAll(folder);
  const { status, stdout } = await run(folder, ['diff', 'HEAD~1', 'HEAD', '--format', 'markdown']);
  expect(status).toBe(1);
  expect(stdout).toMatch(new RegExp(`### Warnings\n\n- \`In HEAD \\(\\w{7}\\): ${CUSTOMERS}: `));
});

test('never takes a revision as an option, and names what it cannot find', async () => {
  const folder = changedRepository();
  for (const name of ['--output=made', '--all', 'nope', 'HEAD:RETAIL_DW', '^HEAD']) {
    const { status, stderr } = await run(folder, ['diff', '--', name, '.']);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`has no revision "${name}"`)]);
  }
  expect(existsSync(path.join(folder, 'made'))).toBe(false);
  expect((await run(exampleWith(), ['diff', 'HEAD', '.'])).stderr).toMatch(/"HEAD" is no file or folder.*git says/);
  expect((await run(folder, ['diff', 'HEAD', '.'], { PATH: folder })).stderr).toContain('git could not be started');
});

test("compares the editor's unsaved text with HEAD", async () => {
  const folder = exampleWith();
  commitAll(folder);
  const workspace = await open(folder);
  workspace.setOpenText(path.join(folder, CUSTOMERS), withoutSegment(folder));
  const { breaks } = await changesSince(workspace, 'HEAD', (file) => file);
  expect(breaks.map(({ column }) => column)).toEqual(['segment']);
  expect(git(folder, 'status', '--porcelain')).toBe('');
});
