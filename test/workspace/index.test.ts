import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import type { KnownColumns } from '../../server/src/model/job-lineage';
import { sameData } from '../../server/src/model/same-data';
import { FOLDERS_AT_ONCE } from '../../server/src/workspace/files/file-tree';
import { orderCalls } from '../../server/src/workspace/index/call-graph';
import { ColumnCatalog } from '../../server/src/workspace/index/column-catalog';
import type { Analyse } from '../../server/src/workspace/index/job-record';
import type { Workspace } from '../../server/src/workspace/workspace';
import { job } from '../support/job-builder';
import {
  bareLineage,
  complaints,
  copying,
  folderOf,
  indexed,
  inputsOf,
  item,
  open,
  running,
  workspaceWith,
  write,
} from './support';

const main = (dir: string, children = ['Child']) => running(children, job().context({ dir })).xml();
const files = {
  ...item('P/process/Main_0.1', main('/given')),
  ...item('P/process/Child_0.1', copying('/own').xml()),
  ...item('P/process/Alone_0.1', copying('/alone').xml()),
};

/** How many analyses a change causes. */
async function cost(workspace: Workspace, change: () => unknown): Promise<number> {
  const before = workspace.analysisCount;
  change();
  await workspace.index();
  return workspace.analysisCount - before;
}

describe('a full index', () => {
  test('parses and analyses each job once, callers first, and reports progress', async () => {
    const workspace = await open(folderOf(files));
    expect([workspace.isCurrent, workspace.parseCount, workspace.jobs()]).toEqual([false, 0, []]);
    const progress: string[] = [];
    await Promise.all([workspace.index(), workspace.index((done, total) => progress.push(`${done}/${total}`))]);
    expect([workspace.isCurrent, workspace.parseCount, workspace.analysisCount]).toEqual([true, 3, 3]);
    expect(progress).toEqual(['1/3', '2/3', '3/3']);
    expect(inputsOf(workspace, 'Child')).toEqual(['/given/in.csv']);
    expect(workspace.contextNames()).toEqual(['Default']);
  });

  test('follows a call made inside a joblet', async () => {
    const { workspace, folder } = await indexed({
      ...files,
      ...item('P/joblets/Runner_0.1', running(['Child']).jobletXml()),
      ...item('P/process/Main_0.1', job().context({ dir: '/via' }).node('Runner_1', { FAMILY: 'Joblets' }).xml()),
    });
    expect(inputsOf(workspace, 'Child')).toEqual(['/via/in.csv']);
    const view = workspace.view(`${folder}/P/joblets/Runner_0.1.item`);
    expect(view).toMatchObject({ standing: 'joblet', lineage: { job: { name: 'Main' } } });
  });

  test('lets other work run meanwhile, and takes in a change made then', async () => {
    const chain = Array.from({ length: 400 }, (_, at) => item(`P/process/J${at}_0.1`, main('/x', [`J${at + 1}`])));
    const folder = folderOf(Object.assign({}, ...chain, item('P/process/J400_0.1', copying('/own').xml())));
    const workspace = await open(folder);
    const indexing = workspace.index();
    while (workspace.analysisCount === 0) await new Promise(setImmediate);
    expect(workspace.isCurrent).toBe(false);
    workspace.setOpenText(`${folder}/P/process/J0_0.1.item`, main('/edited', ['J1']));
    await indexing;
    expect(inputsOf(workspace, 'J400')).toEqual(['/edited/in.csv']);
  });

  describe('pauses inside a job', () => {
    /** Its analysis goes on until the test lets it end, or a request needs its result. */
    async function paused() {
      const folder = folderOf(item('P/process/A_0.1', job().context({}, 'old').xml()));
      const gate = { isShut: true };
      const workspace = workspaceWith({ roots: [folder] }, function* (identity, { defaultContext }) {
        while (gate.isShut) yield;
        return bareLineage(identity, { defaultContext });
      });
      const indexing = workspace.index();
      while (workspace.analysisCount === 0) await new Promise(setImmediate);
      gate.isShut = false;
      return { workspace, indexing, file: `${folder}/P/process/A_0.1.item` };
    }

    test('and keeps the result that a request got meanwhile', async () => {
      const { workspace, indexing, file } = await paused();
      const { lineage } = workspace.view(file) as { lineage: unknown };
      await indexing;
      expect(workspace.jobs()[0]).toBe(lineage);
    });

    test('and drops the work when the job is edited meanwhile', async () => {
      const { workspace, indexing, file } = await paused();
      workspace.setOpenText(file, job().context({}, 'new').xml());
      await indexing;
      expect(workspace.jobs()).toMatchObject([{ defaultContext: 'new' }]);
    });
  });

  test('reports an override that matches nothing', async () => {
    const { workspace } = await indexed({
      ...item('P/process/Load_0.1', copying('', 'Paths.today()').xml()),
      'talendExpressionOverrides.csv':
        'job,component,expression,replacement\nLoad,,Paths.today(),"""/a.csv"""\n*,,x(),1',
    });
    expect(inputsOf(workspace, 'Load')).toEqual(['/a.csv']);
    expect(complaints(workspace)).toEqual(['unused-override talendExpressionOverrides.csv:3']);
  });
});

describe('a change', () => {
  test('re-analyses only the jobs that it reaches', async () => {
    const { workspace, folder } = await indexed(files);
    const save = (changed: Record<string, string | Buffer>) =>
      cost(workspace, () => workspace.filesChanged(write(folder, changed)));
    expect(await save(item('P/process/Alone_0.1', copying('/new').xml()))).toBe(1);
    expect(await save(item('P/process/Main_0.1', main('/other')))).toBe(2);
    expect(await save(item('P/process/Main_0.1', `${main('/other')}\n`))).toBe(1);
    expect(await save(item('P/process/Added_0.1'))).toBe(1);
    expect(await save({ 'P/notes.txt': '', 'talend-lineage.yaml': 'rules: { missing-job: off }' })).toBe(0);
    expect(await save({ 'talend-lineage.yaml': 'contextValues: [{ job: Alone, values: { dir: /set } }]' })).toBe(1);
    expect([inputsOf(workspace, 'Alone'), inputsOf(workspace, 'Child')]).toEqual([['/set/in.csv'], ['/other/in.csv']]);
  });

  test('puts a child back on its own values when its caller goes', async () => {
    const { workspace, folder } = await indexed(files);
    const gone = ['item', 'properties'].map((extension) => `${folder}/P/process/Main_0.1.${extension}`);
    gone.forEach((file) => rmSync(file));
    expect(await cost(workspace, () => workspace.filesChanged(gone))).toBe(1);
    expect(inputsOf(workspace, 'Child')).toEqual(['/own/in.csv']);
  });

  test('of options applies the new context and roots', async () => {
    const both = copying('/dev').context({ dir: '/prod' }, 'Prod').xml();
    const { workspace, folder } = await indexed({ ...item('P/process/A_0.1', both), ...item('Q/process/B_0.1') });
    await cost(workspace, () => workspace.setOptions({ roots: [`${folder}/P`], context: 'prod' }));
    expect([workspace.jobs().length, inputsOf(workspace, 'A')]).toEqual([1, ['/prod/in.csv']]);
  });
});

describe('a view', () => {
  const inputs = (name: string) => ({ inputs: [{ dataset: { name } }] });

  test('answers before the index, provisionally, and is then resolved by its callers', async () => {
    const folder = folderOf(files);
    const workspace = await open(folder);
    const file = `${folder}/P/process/Child_0.1.item`;
    expect(workspace.view(file)).toMatchObject({ isProvisional: true, lineage: inputs('/own/in.csv') });
    expect(workspace.analysisCount).toBe(1);
    await workspace.index();
    expect(workspace.view(file)).toMatchObject({ isProvisional: false, lineage: inputs('/given/in.csv') });
    expect(workspace.view(file)).toBe(workspace.view(file));
  });

  test('in a large workspace answers from its own project and the settings above it, and says so', async () => {
    const far = 'z/y/x';
    const folder = folderOf({
      ...Object.fromEntries(Array.from({ length: FOLDERS_AT_ONCE }, (_, at) => [`a${at}/notes.txt`, ''])),
      [`${far}/context/talend-lineage.yaml`]: 'contextValues: [{ values: { dir: /configured } }]',
      ...item(`${far}/P/process/a/Load_0.1`, copying('/own').xml()),
      ...item(`${far}/P/process/b/Load_0.2`, copying('/own').xml()),
      ...item(`${far}/Q/process/Other_0.1`),
    });
    const workspace = await open(folder);
    const file = `${folder}/${far}/P/process/a/Load_0.1.item`;
    const known = { standing: 'older-version', lineage: inputs('/configured/in.csv') };
    expect(workspace.view(file)).toMatchObject({ ...known, isProvisional: true, isProjectAlone: true });
    expect(workspace.projects().map(({ name }) => name)).toEqual(['P']);

    await workspace.prepareProjects();
    expect(workspace.projects().map(({ name }) => name)).toEqual(['P', 'Q']);
    expect(workspace.view(file)).toMatchObject({ isProjectAlone: true });
    await workspace.index();
    expect(workspace.jobs().map(({ job }) => job.name)).toEqual(['Load', 'Other']);
    expect(workspace.view(file)).toMatchObject({ ...known, isProvisional: false, isProjectAlone: false });
  });

  test("follows the editor's text, at one analysis for each edit and none for opening or saving", async () => {
    const { workspace, folder } = await indexed(files);
    const file = `${folder}/P/process/Alone_0.1.item`;
    expect(await cost(workspace, () => workspace.setOpenText(file, workspace.textOf(file)))).toBe(0);
    const edited = copying('/typed').xml();
    const edit = () => {
      workspace.setOpenText(file, edited);
      expect(workspace.view(file)).toMatchObject({ isProvisional: false, lineage: inputs('/typed/in.csv') });
    };
    expect(await cost(workspace, edit)).toBe(1);
    const save = () => workspace.filesChanged(write(folder, { 'P/process/Alone_0.1.item': copying('/disk').xml() }));
    expect(await cost(workspace, save)).toBe(0);
    await cost(workspace, () => workspace.setOpenText(file, undefined));
    expect(inputsOf(workspace, 'Alone')).toEqual(['/disk/in.csv']);
  });

  test('shows an open item that lies outside the roots, without listing it', async () => {
    const { workspace, folder } = await indexed(files, { roots: ['P'] });
    await cost(workspace, () => workspace.setOpenText(`${folder}/Far_0.1.item`, copying('/far').xml()));
    expect(workspace.view(`${folder}/Far_0.1.item`)).toMatchObject({ lineage: inputs('/far/in.csv') });
    expect(workspace.jobs()).toHaveLength(3);
  });

  test('counts lines as LSP does', async () => {
    const { workspace, folder } = await indexed({ 'a.txt': '\uFEFFa\r\nb\rc\n😀d' });
    expect(workspace.rangeOf({ file: `${folder}/a.txt`, start: 3, end: 99 })).toEqual({
      start: { line: 1, character: 0 },
      end: { line: 3, character: 3 },
    });
  });
});

describe('the order of calls', () => {
  test('breaks a cycle at the call back to its entry', () => {
    const graph = { z: ['c'], c: ['b'], b: ['a', 'c'], a: [], p: ['q'], q: ['p'] };
    const { callers } = orderCalls(new Map(Object.entries(graph)));
    expect(Object.fromEntries(callers)).toEqual({ c: ['z'], b: ['c'], a: ['b'], q: ['p'] });
  });

  test('copes with a very deep chain', () => {
    const chain = Array.from({ length: 50_000 }, (_, at) => `${at}`);
    expect(orderCalls(new Map(chain.map((job, at) => [job, [`${at + 1}`]]))).order).toEqual(chain);
  });
});

describe("datasets' columns", () => {
  const columns = (spec: string): KnownColumns => ({ names: spec.match(/\w/g)!, complete: spec.endsWith('!') });

  test.each([
    [['ab', 'Bc'], 'abc'],
    [['x', 'ab!', 'AB!'], 'ab!'],
    [['ab!', 'ba!', 'c'], 'abc'],
  ])('%j merge to %s', (lists, merged) => {
    const catalog = new ColumnCatalog();
    for (const list of lists) catalog.add(new Map([['t', columns(list)]]));
    expect(catalog.columnsOf('t', true)).toEqual(columns(merged));
  });

  test('reach a job that asked in a second analysis, which feeds nobody', async () => {
    // A job's text says which columns it knows; one that is told of columns claims to know more.
    const analyse: Analyse = function* (identity, { defaultContext: spec }, _, host) {
      yield;
      const told = spec === 'asks' ? host.columnsOf({ key: 't' } as never) : undefined;
      const known = spec === 'asks' ? told && columns('z') : columns(spec);
      const knownColumns = new Map(known ? [['t', known]] : []);
      return bareLineage(identity, { knownColumns, told });
    };
    const knowing = (name: string, spec: string) => item(`P/process/${name}_0.1`, job().context({}, spec).xml());
    const folder = folderOf({ ...knowing('A', 'asks'), ...knowing('B', 'ab') });
    const workspace = workspaceWith({ roots: [`${folder}/P/process/A_0.1.item`] }, analyse);
    const save = (spec: string) => cost(workspace, () => workspace.filesChanged(write(folder, knowing('B', spec))));
    expect([await cost(workspace, () => 0), await save('a b'), await save('abc')]).toEqual([3, 1, 2]);
    expect(workspace.jobs()).toMatchObject([{ told: columns('abc') }]);
  });
});

test('graphs with shared parts are compared without walking every path', () => {
  const diamonds = (leaf: number) =>
    Array.from({ length: 20_000 }).reduce<object>((below) => ({ uses: [below, below] }), new Map([['a', leaf]]));
  expect([sameData(diamonds(1), diamonds(1)), sameData(diamonds(1), diamonds(2))]).toEqual([true, false]);
});
