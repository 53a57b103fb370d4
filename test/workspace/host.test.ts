import { describe, expect, test } from 'vitest';
import { contextGroupXml, job } from '../support/job-builder';
import { hostOf, item, projectXml, type Files } from './support';

const load = item('ws/P/process/Load_0.1');

describe('a context file', () => {
  async function find(path: string, names: string[], contextFolders?: string[]) {
    const files: Files = Object.fromEntries(names.map((name) => [name, name]));
    const all = { ...load, ...item('ws/group/Q/process/Other_0.1'), ...files };
    const { host } = await hostOf(all, 'Load', { roots: ['ws'], contextFolders });
    return host.contextFile(path)?.text;
  }

  test.each([
    ['the longest end of its path', 'D:/etl/PROD/conf/db.ini', ['ws/dev/conf/db.ini', 'ws/prod/conf/db.ini'], 1],
    ['its name in a context folder', '/opt/x/db.ini', ['ws/data/db.ini', 'ws/context/db.ini'], 1],
    ["its name in the project's own folder", '/opt/x/db.ini', ['ws/P/db.ini'], 0],
    ['its path before its name', '/opt/x/db.ini', ['ws/P/context/db.ini', 'ws/x/db.ini'], 1],
    ["the job's own project on a tie", '/opt/conf/db.ini', ['ws/conf/db.ini', 'ws/P/conf/db.ini'], 1],
    ['nothing, when files tie', '/opt/db.ini', ['ws/context/dev/db.ini', 'ws/context/prod/db.ini'], -1],
    ['nothing in or beside a sibling', '/conf/db.ini', ['ws/group/Q/conf/db.ini', 'ws/group/conf/db.ini'], -1],
    ['nothing outside the roots', '../private/db.ini', ['private/db.ini'], -1],
  ])('is found by: %s', async (_, path, names, expected) => {
    expect(await find(path, names)).toBe(names[expected]);
  });

  test("is found in the user's folders, before a shared one", async () => {
    const names = ['ws/context/db.ini', 'mine/prod/db.ini', 'second/db.ini'];
    expect(await find('/opt/db.ini', names, ['mine', 'second'])).toBe('mine/prod/db.ini');
  });

  test('is never opened by its absolute path', async () => {
    const { host, folder } = await hostOf({ ...load, 'private/db.ini': 'x' }, 'Load', { roots: ['ws'] });
    expect(host.contextFile(`${folder}/private/db.ini`)).toBeUndefined();
    expect(host.projectFile('../../private/db.ini')).toBeUndefined();
  });
});

describe('other items', () => {
  const shared = {
    'ws/LIB/talend.project': projectXml('LIB'),
    ...item('ws/LIB/process/Child_0.1'),
    ...item('ws/LIB/process/Child_0.2'),
    ...item('ws/LIB/joblets/Audit_0.1', job().jobletXml()),
    ...item('ws/LIB/context/Env_0.1', contextGroupXml({ Dev: { a: '1' } }), { type: 'ContextItem' }),
    ...item('ws/LIB/code/routines/Util_0.1', 'old', { type: 'RoutineItem' }),
    ...item('ws/LIB/code/routines/x/Util_0.2', 'new', { type: 'RoutineItem' }),
  };

  test.each([
    ['talend.project', projectXml('P', '<referencedProject href="../LIB/talend.project#projectReference"/>')],
    ['.settings/reference_projects.settings', '{"reference_projects":[{"project":"LIB","branch":"main"}]}'],
  ])('come from a project that %s refers to', async (name, text) => {
    const { host } = await hostOf({ ...load, ...shared, [`ws/P/${name}`]: text });
    expect(host.findJob({ id: '_Child', version: 'Latest' })?.version).toBe('0.2');
    expect(host.findJob({ id: '_stale', label: 'Child', version: '0.1' })?.version).toBe('0.1');
    expect(host.findJob({ id: '_Child', version: '0.3' })).toBeUndefined();
    expect(host.joblet('Audit', 'Latest')?.kind).toBe('joblet');
    expect(host.contextGroup('_Env')?.name).toBe('Env');
    expect(host.routine('Util')?.text).toBe('new');
  });

  test('come from no other project, unless a call names it', async () => {
    const { host } = await hostOf({ ...load, ...shared });
    expect(host.findJob({ id: '_Child', label: 'Child', version: 'Latest' })).toBeUndefined();
    expect(host.joblet('Audit', 'Latest')).toBeUndefined();
    expect(host.findJob({ id: '_Child', project: 'LIB', version: 'Latest' })?.project).toBe('LIB');
  });

  test("a stale project prefix does not take a call out of the job's own project", async () => {
    const { host } = await hostOf({ ...load, ...shared, ...item('ws/P/process/Child_0.1') });
    expect(host.findJob({ id: '_Child', project: 'LIB', version: 'Latest' })?.project).toBe('P');
  });

  test("a project's file is found whatever its case", async () => {
    const { host } = await hostOf({ ...load, 'ws/P/maps/jobs/tHMap_1.xml': 'map' });
    expect(host.projectFile('Maps/Jobs/thmap_1.XML')?.text).toBe('map');
  });
});

describe('settings', () => {
  test("the project's newer settings file wins over talend.project", async () => {
    const older = `<implicitContextSettings><parameters><elementParameter name="A" value="&quot;1&quot;"/>
      <elementParameter name="B" value="2"/></parameters></implicitContextSettings>`;
    const newer = { implicitContextSettings: { parameters: { elementParameter: [{ name: 'B', value: '3' }] } } };
    const { host } = await hostOf({
      ...load,
      'ws/P/talend.project': projectXml('P', older),
      'ws/P/.settings/project.settings': JSON.stringify(newer),
    });
    expect(['A', 'B', 'C'].map((name) => host.projectSetting(name))).toEqual(['"1"', '3', undefined]);
  });

  test('manual values come from the replacement file, then the configuration', async () => {
    const { host } = await hostOf({
      ...load,
      'ws/context/ContextReplacement.txt': '[load/PROD]\na=1\n[Load/Dev]\na=no',
      'ws/other/contextReplacement.txt': '[Load/Prod]\na=no',
      'talend-lineage.yaml': `contextValues:
        - values: { a: 2 }
        - { job: 'Lo*', context: prod, values: { a: 3 } }
        - { job: 'Other*', values: { a: no } }`,
    });
    const values = host.manualValues('Load', 'Prod').map(({ layer, value }) => `${layer} ${value}`);
    expect(values).toEqual(['replacement-file 1', 'configuration 2', 'configuration 3']);
  });

  test('the nearest configuration applies, unless the user names one or chooses a context', async () => {
    const files = {
      ...load,
      'ws/talend-lineage.yaml': 'context: Outer\njobNamespace: outer',
      'ws/P/talend-lineage.yaml': 'context: Inner',
      'ci.yml': 'context: Named\njobNamespace: etl',
    };
    const roots = ['ws'];
    expect((await hostOf(files, 'Load', { roots })).host.chosenContext([])).toBe('Inner');
    expect((await hostOf(files, 'Load', { roots, context: 'Mine' })).host.chosenContext([])).toBe('Mine');
    const { host, workspace } = await hostOf(files, 'Load', { roots, configFile: 'ci.yml' });
    expect([host.chosenContext([]), workspace.context, workspace.jobs()[0]?.job.namespace]).toEqual([
      'Named',
      'Named',
      'etl',
    ]);
  });

  test("a component's own description comes before a pattern", async () => {
    const yaml = 'components:\n  i*: { role: none }\n  iRead: { role: reader, file: PATH }';
    const { host } = await hostOf({ ...load, 'talend-lineage.yaml': yaml });
    const roles = ['iRead', 'iLog', 'tLog'].map((type) => host.describedComponent(type)?.role);
    expect(roles).toEqual(['reader', 'none', undefined]);
  });

  test('rules change the severity of problems, or silence them', async () => {
    const { workspace } = await hostOf({
      ...load,
      'ws/P/process/Cut_0.1.item': '',
      'ws/P/process/notes.item': 'notes',
      'talend-lineage.yaml': 'rules: { unreadable-file: information, not-a-talend-item: off }',
    });
    expect(workspace.problems()).toMatchObject([{ code: 'unreadable-file', severity: 'information' }]);
  });
});
