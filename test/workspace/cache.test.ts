import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withoutPause } from '../../server/src/lineage/pausable';
import { sameData } from '../../server/src/model/same-data';
import { Cache } from '../../server/src/workspace/cache/cache';
import { fromBytes } from '../../server/src/workspace/cache/bytes';
import type { WorkspaceOptions } from '../../server/src/workspace/workspace';
import { exampleWith, run } from '../cli/run';
import { passing, projectOf } from '../graph/support';
import { job } from '../support/job-builder';
import { jobFiles, otherFiles, state } from './arbitrary-files';
import { copying, folderOf, open, running, write, zip } from './support';

function entriesIn(folder: string): string[] {
  const all = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
  return all.flatMap((entry) => (entry.isFile() ? `${entry.parentPath}/${entry.name}` : [])).sort();
}

async function indexOf(folder: string, options: Partial<WorkspaceOptions> = {}) {
  const workspace = await open(folder, options);
  await workspace.index();
  return workspace;
}

const MISHAPS = {
  none: () => undefined,
  dropped: (file: string) => rmSync(file),
  truncated: (file: string) => truncateSync(file, Math.floor(statSync(file).size / 2)),
  flipped: (file: string) =>
    writeFileSync(
      file,
      readFileSync(file).map((byte, at) => (at === 70 ? ~byte : byte)),
    ),
  swapped: (file: string, other: string) => file === other || cpSync(other, file),
};

test.each([
  { workers: [0], numRuns: 20 },
  { workers: [1, 2, 3], numRuns: 2 },
])(
  'after any edits and mishaps to the cache, with $workers workers, every answer equals a fresh one',
  async ({ workers, numRuns }) => {
    const step = fc.record({
      files: fc.oneof(jobFiles, otherFiles),
      mishap: fc.constantFrom('none', 'none', 'none', 'dropped', 'truncated', 'flipped', 'swapped'),
      every: fc.constantFrom(1, 2, 3),
      workerCount: fc.constantFrom(...workers),
    });
    const start = fc.tuple(fc.array(jobFiles, { minLength: 5, maxLength: 8 }), fc.array(otherFiles, { maxLength: 3 }));
    const property = fc.asyncProperty(start, fc.array(step, { minLength: 3, maxLength: 4 }), async (first, steps) => {
      const [folder, cacheFolder] = [folderOf(Object.assign({}, ...first.flat())), folderOf({})];
      for (const { files, mishap, every, workerCount } of steps) {
        write(folder, files);
        entriesIn(cacheFolder).forEach((file, at, all) => at % every === 0 && MISHAPS[mishap](file, all.at(-1)!));
        const [cached, fresh] = [await indexOf(folder, { cacheFolder, workerCount }), await indexOf(folder)];
        if (!sameData(state(cached), state(fresh))) expect(state(cached)).toEqual(state(fresh));
      }
    });
    await fc.assert(property, { seed: 2027, numRuns });
  },
);

const JOBS = { Main: running(['Child'], copying('/x')), Child: copying('/y'), Other: passing('a', 'b', 'id') };

test('a second index parses and analyses nothing, also of a fresh checkout elsewhere', async () => {
  const [first, second, cacheFolder] = [folderOf(projectOf(JOBS)), folderOf(projectOf(JOBS)), folderOf({})];
  expect((await indexOf(`${first}/P`, { cacheFolder })).analysisCount).toBe(3);
  expect(await indexOf(`${second}/P`, { cacheFolder })).toMatchObject({ analysisCount: 0, parseCount: 0 });
});

test('an edit costs the job and its callers, and going back costs nothing', async () => {
  const [folder, cacheFolder] = [folderOf(projectOf(JOBS)), folderOf({})];
  const analysesAfter = async (files: object) => {
    write(folder, { ...files });
    return (await indexOf(folder, { cacheFolder })).analysisCount;
  };
  const values = (dir: string) => ({
    'P/talend-lineage.yaml': `contextValues: [{ job: Child, values: { dir: ${dir} } }]`,
  });
  await analysesAfter(values('/main'));
  expect(await analysesAfter(projectOf({ Other: passing('a', 'c', 'id') }))).toBe(1);
  expect(await analysesAfter(values('/branch'))).toBe(2);
  expect(await analysesAfter({ ...projectOf(JOBS), ...values('/main') })).toBe(0);
});

test('what was found in a file is kept only while the file stays as it is', async () => {
  const [folder, cacheFolder] = [folderOf(projectOf(JOBS)), folderOf({})];
  // Nothing is kept of a file that has only just changed, and the time of a change cannot be set back.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  await indexOf(folder, { cacheFolder });
  expect(entriesIn(cacheFolder)).toHaveLength(Object.keys(JOBS).length + 1);

  const watching = await indexOf(folder, { cacheFolder });
  const changes = projectOf({ Main: copying('/alone'), Other: passing('a', 'longer', 'id') });
  write(folder, changes);
  watching.filesChanged([folder]);
  await watching.index();
  const fresh = state(await indexOf(folder));
  expect([state(watching), state(await indexOf(folder, { cacheFolder }))]).toEqual([fresh, fresh]);
});

test('likewise in an archive', async () => {
  const [folder, cacheFolder] = [folderOf({ 'a.zip': await zip(projectOf(JOBS)) }), folderOf({})];
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  await indexOf(folder, { cacheFolder });
  expect(entriesIn(cacheFolder)).toHaveLength(Object.keys(JOBS).length + 1);
  write(folder, { 'a.zip': await zip(projectOf({ ...JOBS, Main: copying('/alone') })) });
  expect(state(await indexOf(folder, { cacheFolder }))).toEqual(state(await indexOf(folder)));
});

test("a kept table of Studio's metadata gives way to the edited one", async () => {
  const connectionWith = (column: string) => ({
    'P/metadata/connections/Shop_0.1.item': `<xmi:XMI><TalendMetadata:DatabaseConnection ProductId="MYSQL"/>
      <relational:Catalog name="shop"><ownedElement name="mart"><feature name="${column}"/></ownedElement></relational:Catalog>
    </xmi:XMI>`,
  });
  const [folder, cacheFolder] = [folderOf({}), folderOf({})];
  const columnAfter = async (source: string, column: string) => {
    const QUERY = `"INSERT INTO mart SELECT p FROM ${source}"`;
    const Load = job().node('tMysqlRow_1', { HOST: '"db"', PORT: '"3306"', DBNAME: '"shop"', QUERY });
    write(folder, { ...projectOf({ Load }), ...connectionWith(column) });
    return (await indexOf(folder, { cacheFolder })).jobs()[0]!.outputs[0]!.columns[0]!.name;
  };
  expect(await columnAfter('a', 'total')).toBe('total');
  expect(await columnAfter('b', 'total')).toBe('total');
  expect(await columnAfter('b', 'net')).toBe('net');
});

test('workers leave the index nothing to analyse, even with no cache', async () => {
  const workspace = await indexOf(folderOf(projectOf(JOBS)), { workerCount: 2 });
  expect([workspace.jobs().length, workspace.analysisCount]).toEqual([3, 0]);
});

test('a cache that cannot be written changes nothing', async () => {
  const folder = folderOf({ ...projectOf(JOBS), taken: '' });
  expect(state(await indexOf(folder, { cacheFolder: `${folder}/taken` }))).toEqual(state(await indexOf(folder)));
});

test('a job that changes while it is read is not kept under its earlier content', async () => {
  const [folder, cacheFolder] = [folderOf(projectOf({ A: passing('a', 'before', 'id') })), folderOf({})];
  const workspace = await open(folder, { cacheFolder });
  workspace.textOf(`${folder}/P/process/A_0.1.item`);
  write(folder, projectOf({ A: passing('a', 'meanwhile', 'id') }));
  await workspace.index();
  write(folder, projectOf({ A: passing('a', 'before', 'id') }));
  expect((await indexOf(folder, { cacheFolder })).jobs()[0]!.outputs[0]!.dataset.name).toBe('/before.csv');
});

test('it holds no secret, not even one that a job hands to its child, and only its owner can read it', async () => {
  const CONTEXTPARAMS = [{ PARAM_NAME_COLUMN: 'url', PARAM_VALUE_COLUMN: '"ftp://etl:made-up-secret@files/in"' }];
  const Main = job().context({ db_password: 'made-up-secret' }).node('tRunJob_1', { PROCESS: 'Child', CONTEXTPARAMS });
  const cacheFolder = folderOf({});
  const about = '<XMI><Property label="Main" description="Log in with password=made-up-secret"/><ProcessItem/></XMI>';
  const implicit = { PASS_IMPLICIT_CONTEXT: 'made-up-secret', PROPERTIES_IMPLICIT_CONTEXT: 'password=made-up-secret' };
  const elementParameter = Object.entries(implicit).map(([name, value]) => ({ name, value }));
  const files = {
    ...projectOf({ Main, Child: job().context({ url: '' }) }),
    'P/process/Main_0.1.properties': about,
    'P/.settings/project.settings': JSON.stringify({ implicitContextSettings: { parameters: { elementParameter } } }),
  };
  // Only then are the files' facts kept too.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  await indexOf(folderOf(files), { cacheFolder });
  const texts = entriesIn(cacheFolder).map((file) => {
    const bytes = readFileSync(file).subarray(64);
    const whole = fromBytes(bytes).lineage?.whole;
    return `${bytes}${whole ? inflateRawSync(whole) : ''}`.replaceAll('\0', '');
  });
  expect(texts.join()).toContain('db_password');
  expect(texts.join()).toContain('PROPERTIES_IMPLICIT_CONTEXT');
  expect(texts.join()).toContain('Log in with password=');
  expect(texts.join()).not.toContain('made-up-secret');
  const modes = [`${cacheFolder}/lineage-index`, ...entriesIn(cacheFolder)].map((file) => statSync(file).mode & 0o077);
  if (process.platform !== 'win32') expect(new Set(modes)).toEqual(new Set([0]));
});

test('it is kept to its size, and leaves other files alone', () => {
  const folder = folderOf({ 'notes.txt': 'mine' });
  const cache = new Cache(folder, 16 * 50_000);
  for (let at = 0; at < 200; at++) cache.set(cache.idOf(at), Buffer.alloc(20_000));
  withoutPause(cache.trim());
  expect(entriesIn(folder)).toHaveLength(16 * 2 + 1);
});

test('two commands can write one cache at once, and --no-cache writes none', async () => {
  const folder = exampleWith();
  const print = async (...flags: string[]) =>
    (await run(folder, ['export', 'RETAIL_DW', '--print', ...flags], { XDG_CACHE_HOME: `${folder}/user` })).stdout;
  const fresh = await print('--no-cache');
  expect(await Promise.all([print('--cache', 'own'), print('--cache', 'own')])).toEqual([fresh, fresh]);
  expect([entriesIn(`${folder}/own`).length > 0, existsSync(`${folder}/user`)]).toEqual([true, false]);
  expect([await print(), await print()]).toEqual([fresh, fresh]);
  expect(entriesIn(`${folder}/user/talend-lineage`)).not.toEqual([]);
});
