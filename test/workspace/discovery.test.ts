import { symlinkSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { contextGroupXml, job } from '../support/job-builder';
import { complaints, copying, folderOf, indexed, inputsOf, item, listing, open, projectXml } from './support';
import { propertiesXml, running, type Files } from './support';

async function check(files: Files, jobs: string[], problems: string[] = [], roots?: string[]) {
  const { workspace, folder } = await indexed(files, { roots });
  expect({ jobs: listing(workspace), problems: complaints(workspace) }).toEqual({ jobs, problems });
  return { workspace, folder };
}

const other = job().node('tLogRow_1').xml();

describe('projects', () => {
  test('are found at any depth, nested, with or without talend.project, in any case', async () => {
    await check(
      {
        'a/b/Talend.Project': projectXml('SHOP'),
        ...item('a/b/PROCESS/x/Load_0.1'),
        ...item('a/b/process_mr/Spark_0.1'),
        ...item('a/b/Année 1;=/process/Inner_0.1'),
        ...item('倉庫/process/Load_0.1'),
      },
      [
        'talend://annee_1__ Inner 0.1',
        'talend://shop Load 0.1',
        'talend://shop Spark 0.1',
        'talend://u5009u5eab Load 0.1',
      ],
    );
  });

  test('give a job its identity', async () => {
    const { workspace, folder } = await indexed({
      'P/talend.project': projectXml('SHOP'),
      ...item('P/process/stage/File_0.3', undefined, { label: 'Load' }),
    });
    const identity = {
      file: workspace.fileOf(`${folder}/P/process/stage/File_0.3.item`),
      name: 'Load',
      namespace: 'talend://shop',
      project: 'SHOP',
      projectRoot: workspace.fileOf(`${folder}/P`),
      folder: 'process/stage',
      id: '_Load',
      version: '0.3',
      purpose: 'R&D',
      author: 'etl@example.com',
      studioVersion: 'Studio-8.0.1',
    };
    expect(workspace.projects()).toEqual([{ name: 'SHOP', root: identity.projectRoot, jobs: [identity] }]);
  });

  const skipped = ['tests', 'metadata', 'poms', 'target', 'temp', 'node_modules', 'code', 'routes'];
  test.each(skipped)('skip %s, but not a job folder of that name', async (name) => {
    await check({ ...item(`P/${name}/process/No_0.1`), ...item(`P/process/${name}/Yes_0.1`) }, ['talend://p Yes 0.1']);
  });

  test.each(['items', 'process', 'context', 'joblets'])('take a job folder called %s as any other', async (name) => {
    await check(item(`P/process/${name}/x/Yes_0.1`), ['talend://p Yes 0.1']);
  });

  test('need not lie in a process folder', async () => {
    const files = { ...item('drop/a/Load_0.1'), 'drop/data/u.item': '1|Toy', ...item('drop/.history/Old_0.1') };
    await check(files, ['talend://drop Load 0.1'], [], ['drop']);
  });
});

describe('which item counts', () => {
  test('the numerically newest version, under its own label', async () => {
    const { workspace, folder } = await check(
      { ...item('P/process/Old_0.9', other, { id: '_1' }), ...item('P/process/New_0.10', other, { id: '_1' }) },
      ['talend://p New 0.10'],
    );
    expect(workspace.view(`${folder}/P/process/Old_0.9.item`)).toMatchObject({ standing: 'older-version' });
  });

  test('none, when the newest is in the recycle bin', async () => {
    const files = { ...item('P/process/A_0.1'), ...item('P/process/A_0.2', other, { deleted: true }) };
    const { workspace, folder } = await check(files, []);
    expect(workspace.view(`${folder}/P/process/A_0.2.item`)).toMatchObject({ standing: 'recycled' });
  });

  test('an item without properties goes by its name', async () => {
    const files = { ...item('P/process/A_0.1'), 'P/process/A_0.2.item': other, 'P/process/B_1.0.item': other };
    await check(files, ['talend://p A 0.2', 'talend://p B 1.0']);
  });

  test('properties without an item are a problem only where a current job is lost', async () => {
    await check(
      {
        ...item('P/process/A_0.2'),
        'P/process/A_0.1.properties': propertiesXml('A', '0.1'),
        'P/process/A_0.3.properties': propertiesXml('A', '0.3'),
        'P/process/B_0.1.properties': propertiesXml('B', '0.1', { deleted: true }),
      },
      ['talend://p A 0.2'],
      ['missing-item A_0.3.properties:1'],
    );
  });

  const built = { 'out/A/items/shop/talend.project': projectXml('SHOP'), ...item('out/A/items/shop/process/A_0.1') };

  test('a built copy, only when its source is absent', async () => {
    await check(built, ['talend://shop A 0.1']);
    await check({ ...built, 'P/talend.project': projectXml('SHOP'), ...item('P/process/B_0.1') }, [
      'talend://shop B 0.1',
    ]);
    await check({ ...item('P/out/items/x/process/A_0.1'), ...item('P/process/B_0.1') }, ['talend://p B 0.1']);
  });

  test('identical copies collapse, whatever their line ends, and serve their callers', async () => {
    const child = copying('/own').xml();
    const { workspace, folder } = await check(
      {
        ...item('P/process/Child_0.1', child),
        ...item('copy/P/process/Child_0.1', child.replaceAll('\n', '\r\n')),
        ...item('copy/P/process/Main_0.1', running(['Child'], job().context({ dir: '/given' })).xml()),
      },
      ['talend://p Child 0.1', 'talend://p Main 0.1'],
    );
    expect(inputsOf(workspace, 'Child')).toEqual(['/given/in.csv']);
    expect(workspace.view(`${folder}/copy/P/process/Child_0.1.item`)).toMatchObject({ standing: 'copy' });
  });

  test('one version in two folders is two jobs, if they differ', async () => {
    await check(
      { ...item('P/process/A_0.1'), ...item('P/process/moved/A_0.1', other), ...item('P/process/same/A_0.1') },
      ['talend://p A 0.1', 'talend://p/process/moved A 0.1'],
      ['duplicate-job A_0.1.item:1'],
    );
  });

  test('of different jobs with one identity, the shallowest keeps it', async () => {
    await check(
      {
        ...item('P/process/A_0.1'),
        ...item('P/process/old work/A_0.1', other, { id: '_2' }),
        ...item('x/P/process/A_0.2', job().node('tLogRow_2').xml()),
      },
      ['talend://p A 0.1', 'talend://p/process/old_work A 0.1', 'talend://p/x/P/process A 0.2'],
      ['duplicate-job A_0.1.item:1', 'duplicate-job A_0.2.item:1'],
    );
  });
});

describe('a root inside a project', () => {
  const files = {
    ...item('P/process/Main_0.1', running(['Child'], job().context({ dir: '/given' })).xml()),
    ...item('P/process/sub/Child_0.1'),
    ...item('P/process/sub/Child_0.2', copying('/own').xml()),
    ...item('P/process/Unrelated_0.1', 'broken'),
  };

  test.each([
    ['P/process/sub', {}],
    ['P/process/sub/Child_0.2.item', {}],
    ['P/process/sub', { 'P/talend.project': projectXml('P') }],
  ])('%s lists its own jobs, resolved by their callers', async (root, more) => {
    const { workspace } = await check({ ...files, ...more }, ['talend://p Child 0.2'], [], [root]);
    expect(inputsOf(workspace, 'Child')).toEqual(['/given/in.csv']);
    expect(workspace.analysisCount).toBe(2);
  });

  test('says why a root gives nothing', async () => {
    const roots = ['P/process/sub/Child_0.1.item', 'gone', 'gone.item'];
    const problems = ['not-a-current-job Child_0.1.item:1', 'unreadable-file gone:1', 'unreadable-file gone.item:1'];
    await check(files, [], problems, roots);
  });

  test('overlapping roots list a job once', async () => {
    await check(item('P/process/A_0.1'), ['talend://p A 0.1'], [], ['P', '.', 'P/process/A_0.1.item']);
  });

  test('a loose item brings only its own properties along', async () => {
    const loose = { ...item('drop/A_0.1', other, { label: 'Load' }), ...item('drop/B_0.1') };
    const { workspace, folder } = await check(loose, ['talend://drop Load 0.1'], [], ['drop/A_0.1.item']);
    expect(workspace.textOf(`${folder}/drop/B_0.1.item`)).toBeUndefined();
  });

  test('a folder of projects below one called process stays as it is', async () => {
    const below = { ...item('process/repo/P/process/A_0.1'), 'context/x.txt': 'private' };
    const { workspace, folder } = await check(below, ['talend://p A 0.1'], [], ['process/repo']);
    expect(workspace.textOf(`${folder}/context/x.txt`)).toBeUndefined();
  });
});

describe('bad files', () => {
  test('each give one problem with its line, and cost no other job', async () => {
    const lines = other.split('\n');
    await check(
      {
        ...item('P/process/Good_0.1'),
        ...item('P/process/Cut_0.1', lines.slice(0, 5).join('\n')),
        ...item('P/process/Merged_0.1', lines.toSpliced(3, 0, '<<<<<<< HEAD').join('\n')),
        ...item('P/process/Props_0.1'),
        'P/process/Props_0.1.properties': propertiesXml('Label', '0.1').replace('    <author', '<<<<<<< HEAD\n$&'),
        ...item('P/joblets/Audit_0.1', '', { type: 'JobletProcessItem' }),
        'P/process/notes.item': '<?xml version="1.0"?>\n<html/>',
      },
      ['talend://p Good 0.1', 'talend://p Label 0.1'],
      [
        'unreadable-file Audit_0.1.item:1',
        'unreadable-file Cut_0.1.item:5',
        'merge-conflict Merged_0.1.item:4',
        'merge-conflict Props_0.1.properties:4',
        'not-a-talend-item notes.item:2',
      ],
    );
  });

  test("Talend's other items give none", async () => {
    const { workspace, folder } = await check(
      {
        ...item('P/process/A_0.1'),
        ...item('P/context/Env_0.1', contextGroupXml({ Default: { a: '1' } }), { type: 'ContextItem' }),
        ...item('P/code/routines/Util_0.1', 'package routines;', { type: 'RoutineItem' }),
        ...item('P/sqlPatterns/Merge_0.1', '<% %>', { type: 'SQLPatternItem' }),
        ...item('P/elsewhere/Db_0.1', '<x/>', { type: 'DatabaseConnectionItem' }),
        'P/elsewhere/Csv_0.1.item': '<TalendMetadata:DelimitedFileConnection name="a"/>',
      },
      ['talend://p A 0.1'],
    );
    expect(workspace.view(`${folder}/P/context/Env_0.1.item`)).toMatchObject({ kind: 'context-group', name: 'Env' });
    expect(workspace.view(`${folder}/P/elsewhere/Db_0.1.item`)).toBeUndefined();
  });

  test('one past the size limit is refused by name', async () => {
    const folder = folderOf(item('P/process/Big_0.1'));
    truncateSync(`${folder}/P/process/Big_0.1.item`, 65 * 2 ** 20);
    const workspace = await open(folder);
    await workspace.index();
    expect(workspace.problems()[0]?.message).toBe('Big_0.1.item cannot be read: it is larger than the limit of 64 MB.');
  });
});

describe.skipIf(process.platform === 'win32')('symbolic links', () => {
  test('never lead outside the root, nor round in circles', async () => {
    const folder = folderOf({
      'root/P/store/a.xml': other,
      ...item('root/P/process/A_0.1'),
      ...item('out/process/X_0.1'),
    });
    symlinkSync(`${folder}/out/process/X_0.1.item`, `${folder}/root/P/process/X_0.1.item`);
    symlinkSync(`${folder}/root/P/store/a.xml`, `${folder}/root/P/process/Linked_0.1.item`);
    symlinkSync(`${folder}/root`, `${folder}/root/P/process/loop`);
    const workspace = await open(folder, { roots: ['root'] });
    symlinkSync(`${folder}/out`, `${folder}/root/out`);
    workspace.filesChanged([`${folder}/root/out/process/X_0.1.item`, `${folder}/out/process/X_0.1.item`]);
    await workspace.index();
    expect(listing(workspace)).toEqual(['talend://p A 0.1', 'talend://p Linked 0.1']);
    expect(complaints(workspace)).toEqual(['unreadable-file X_0.1.item:1']);
    expect(workspace.textOf(`${folder}/root/out/process/X_0.1.item`)).toBeUndefined();
  });

  test('a root may be one', async () => {
    const folder = folderOf(item('real/P/process/A_0.1'));
    symlinkSync(`${folder}/real`, `${folder}/link`);
    const workspace = await open(folder, { roots: ['link'] });
    await workspace.index();
    expect(workspace.jobs().map(({ job }) => job.file)).toEqual([`link/P/process/A_0.1.item`]);
  });
});
