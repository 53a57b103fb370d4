import { existsSync, renameSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sameData } from '../../server/src/model/same-data';
import { DATABASE, dir, jobFiles, jobText, otherFiles, state, stem } from './arbitrary-files';
import { copying, folderOf, item, open, running, write } from './support';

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
}, 180_000);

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
