import { existsSync, renameSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sameData } from '../../server/src/model/same-data';
import type { Workspace } from '../../server/src/workspace/workspace';
import { job } from '../support/job-builder';
import { copying, folderOf, item, open, projectXml, running, write, type Files } from './support';

const name = fc.constantFrom('A', 'B', 'C', 'D');
const project = fc.constantFrom('P', 'P', 'P', 'Q', 'P/out/items/p');
const dir = fc.constantFrom('/x', '/y', '');
const stem = fc
  .tuple(project, fc.constantFrom('process', 'process', 'process/sub'), name, fc.constantFrom('0.1', '0.1', '0.2'))
  .map(([root, folder, label, version]) => `${root}/${folder}/${label}_${version}`);

const IMPLICIT_LOAD = {
  IMPLICIT_TCONTEXTLOAD: true,
  FROM_FILE_FLAG_IMPLICIT_CONTEXT: true,
  IMPLICIT_TCONTEXTLOAD_FILE: '"/opt/conf/job.ini"',
  FIELDSEPARATOR: '"="',
};
const DATABASE = { HOST: '"db"', DBNAME: '"shop"' };

const jobText = fc
  .record({
    dir,
    children: fc.uniqueArray(name, { maxLength: 2 }),
    extra: fc.constantFrom('none', 'joblet', 'load', 'create', 'insert', 'cut'),
  })
  .map(({ dir, children, extra }) => {
    const builder = running(children, copying(dir));
    if (extra === 'joblet') builder.node('Runner_1', { FAMILY: 'Joblets' });
    if (extra === 'load') builder.settings(IMPLICIT_LOAD);
    if (extra === 'create')
      builder.node('tMysqlRow_1', { ...DATABASE, QUERY: `"create table t (a${dir.slice(1)} int)"` });
    if (extra === 'insert') builder.node('tMysqlRow_1', { ...DATABASE, QUERY: '"insert into u select * from t"' });
    return extra === 'cut' ? builder.xml().slice(0, 500) : builder.xml();
  });

const jobFiles = fc.tuple(stem, jobText, fc.nat(7)).map(([at, text, luck]) => item(at, text, { deleted: luck === 7 }));
const otherFiles = fc.tuple(project, dir, name).chain(([root, value, label]) =>
  fc.constantFrom<Files>(
    item(`${root}/joblets/Runner_0.1`, running([label], job()).jobletXml()),
    { [`${root}/talend.project`]: projectXml(value ? 'P' : 'Q', '<referencedProject href="../Q/talend.project"/>') },
    { [`${root}/conf/job.ini`]: `dir=${value}/file` },
    { 'context/job.ini': `dir=${value}/shared` },
    { 'contextReplacement.txt': `[${label}/Default]\ndir=${value}/manual` },
    {
      'talend-lineage.yaml': value
        ? `contextValues: [{ job: ${label}, values: { dir: ${value} } }]`
        : 'jobNamespace: n',
    },
    { 'talendExpressionOverrides.csv': `job,component,expression,replacement\n${label},,context.dir,"""${value}"""` },
  ),
);
const path = fc.oneof(
  stem.map((at) => `${at}.item`),
  stem.map((at) => `${at}.properties`),
  fc.constantFrom('P/process/sub', 'Q', 'P/joblets', 'P/talend.project', 'context', 'talend-lineage.yaml'),
);
const step = fc.record({
  change: fc.oneof(
    fc.record({ write: jobFiles }),
    fc.record({ write: otherFiles }),
    fc.record({ remove: path }),
    fc.record({ rename: fc.constantFrom(['P', 'Q'], ['Q', 'R'], ['P/process/sub', 'P/process/moved'], ['P', 'R']) }),
    { weight: 3, arbitrary: fc.record({ edit: fc.nat(1), text: fc.option(jobText, { nil: undefined, freq: 5 }) }) },
  ),
  then: fc.constantFrom('index', 'index', 'view', 'nothing'),
});

function state(workspace: Workspace) {
  const views = workspace.projects().flatMap(({ jobs }) => jobs.map(({ file }) => workspace.view(file)));
  return {
    projects: workspace.projects(),
    jobs: workspace.jobs(),
    problems: workspace.problems(),
    contexts: workspace.contextNames(),
    views,
  };
}

test('after any edits, creations, renames and deletions, the index equals a fresh one', async () => {
  const start = fc.tuple(fc.array(jobFiles, { minLength: 5, maxLength: 8 }), fc.array(otherFiles, { maxLength: 3 }));
  const property = fc.asyncProperty(start, fc.array(step, { minLength: 4, maxLength: 10 }), async (files, steps) => {
    const folder = folderOf(Object.assign({}, ...files.flat()));
    const workspace = await open(folder);
    const openTexts = new Map<string, string | undefined>();
    await workspace.index();

    for (const [at, { change, then }] of steps.entries()) {
      const jobs = workspace.projects().flatMap((each) => each.jobs);
      if ('write' in change) workspace.filesChanged(write(folder, change.write));
      if ('remove' in change) {
        rmSync(`${folder}/${change.remove}`, { recursive: true, force: true });
        workspace.filesChanged([`${folder}/${change.remove}`]);
      }
      if ('rename' in change) {
        const [from, to] = change.rename.map((each) => `${folder}/${each}`) as [string, string];
        if (existsSync(from) && !existsSync(to)) renameSync(from, to);
        workspace.filesChanged([from, to]);
      }
      if ('edit' in change && jobs.length > 0) {
        const { file } = jobs[change.edit % jobs.length]!;
        openTexts.set(file, change.text);
        workspace.setOpenText(file, change.text);
      }
      if (then === 'view') jobs.forEach(({ file }) => workspace.view(file));
      if (then !== 'index' && at < steps.length - 1) continue;

      const fresh = await open(folder);
      for (const [file, text] of openTexts) fresh.setOpenText(file, text);
      await Promise.all([workspace.index(), fresh.index()]);
      // The second comparison is slow, and runs only to show a difference.
      if (!sameData(state(workspace), state(fresh))) expect(state(workspace)).toEqual(state(fresh));
    }
  });
  await fc.assert(property, { seed: 2026, numRuns: 80 });
});

test('after any keystrokes in the open jobs, the index equals a fresh one', async () => {
  const labels = ['A', 'B', 'C', 'D'];
  // The calls stay as they are, because a change to them makes the index look at every job.
  const typed = (at: number, { dir, extra }: { dir: string; extra: string }) => {
    const builder = running(at < 2 ? [labels[at + 1]!] : [], copying(dir)).context({ dir }, `C${dir.slice(1)}`);
    const query = { create: `create table t (a${dir.slice(1)} int)`, insert: 'insert into u select * from t' }[extra];
    return (query ? builder.node('tMysqlRow_1', { ...DATABASE, QUERY: `"${query}"` }) : builder).xml();
  };
  const content = fc.record({ dir, extra: fc.constantFrom('none', 'create', 'insert') });
  const keystroke = fc.tuple(fc.constantFrom(0, 0, 3), content, fc.constantFrom('index', 'index', 'view', 'nothing'));
  const property = fc.asyncProperty(
    fc.array(content, { minLength: 4, maxLength: 4 }),
    fc.array(keystroke, { minLength: 6, maxLength: 10 }),
    async (contents, keystrokes) => {
      const folder = folderOf(
        Object.assign({}, ...contents.map((each, at) => item(`P/process/${labels[at]}_0.1`, typed(at, each)))),
      );
      const files = labels.map((label) => `${folder}/P/process/${label}_0.1.item`);
      const workspace = await open(folder);
      const openTexts = new Map<string, string>();
      for (const [at, each, then] of keystrokes) {
        openTexts.set(files[at]!, typed(at, each));
        workspace.setOpenText(files[at]!, typed(at, each));
        if (then === 'view') files.forEach((file) => workspace.view(file));
        if (then !== 'index') continue;
        const fresh = await open(folder);
        for (const [file, text] of openTexts) fresh.setOpenText(file, text);
        await Promise.all([workspace.index(), fresh.index()]);
        if (!sameData(state(workspace), state(fresh))) expect(state(workspace)).toEqual(state(fresh));
      }
    },
  );
  await fc.assert(property, { seed: 2026, numRuns: 25 });
});
