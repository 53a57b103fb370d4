import { expect, test } from 'vitest';
import { loading, mapping, passing, statement } from '../graph/support';
import { job } from '../support/job-builder';
import { running } from '../workspace/support';
import { reportOf } from './support';

async function waves(jobs) {
  return Object.fromEntries((await reportOf('migration', jobs)).jobs.map(({ name, wave }) => [name, wave]));
}

test('waves follow values and calls, and a circle moves together', async () => {
  const jobs = {
    A: passing('a', 'b', 'x'),
    B: passing('b', 'c', 'x'),
    C: passing('c', 'b', 'x'),
    Main: running(['B']),
  };
  expect(await waves(jobs)).toEqual({ A: 1, B: 2, C: 2, Main: 3 });
});

test('a shared watermark or log table ties nothing together', async () => {
  const load = (name: string) =>
    statement(`insert into ${name} (n, since) select n, (select max(at) from runs) from s where day > (select at from mark);
      insert into runs (at) select now(); update mark set at = now()`);
  expect(await waves({ A: load('a'), B: load('b'), C: load('c') })).toEqual({ A: 1, B: 1, C: 1 });
});

test('a job that copies files for several others ties them to their own sources only', async () => {
  const copy = (name: string) => ({ FILENAME: `"/${name}.csv"`, DESTINATION: '"/up"' });
  const Upload = job().node('tFileCopy_1', copy('b')).node('tFileCopy_2', copy('c'));
  const jobs = {
    Upload,
    A: running(['Upload'], passing('a', 'b', 'x')),
    B: running(['Upload'], passing('up/b', 'c', 'x')),
  };
  expect(await waves(jobs)).toEqual({ Upload: 1, A: 2, B: 3 });
});

test('difficulty is the stated sum, with its reasons', async () => {
  const CODE = Array.from({ length: 10 }, (_, at) => `int a${at} = 0; // set\n\n`).join('');
  const Hard = statement('call nightly()').node('tJava_1', { CODE }).node('tHomeMade_1');
  const [hard] = (await reportOf('migration', { Hard })).jobs;
  expect(hard).toMatchObject({ points: 24, level: 'medium' });
  expect(hard.reasons.map(({ what, amount }) => `${amount} ${what}`)).toEqual([
    '1 custom or unknown components',
    '1 procedure calls',
    '3 components',
    '10 lines of Java',
    '1 lines of SQL',
  ]);
});

test('lists what nothing calls, reads or uses', async () => {
  const plan = await reportOf('migration', {
    A: mapping('a', 'b', { reads: 'x y', entries: { x: 'in.x' } }),
    B: passing('b', 'c', 'x'),
    Main: running(['A'], job()),
  });
  expect(
    plan.jobs
      .filter(({ isCalled }) => !isCalled)
      .map(({ name }) => name)
      .sort(),
  ).toEqual(['B', 'Main']);
  expect(plan.unreadOutputs).toMatchObject([{ name: '/c.csv' }]);
  expect(plan.droppedColumns).toMatchObject([{ job: { name: 'A' }, columns: ['y'] }]);
});

test('finds copies and near copies', async () => {
  const columns = 'a b c d e f g h i j k l';
  const load = (table: string, settings = {}) =>
    loading(`select ${columns.replaceAll(' ', ', ')} from s`, table, columns, settings);
  const { copies } = await reportOf('migration', {
    A: load('t'),
    B: load('t', { HOST: '"other"' }),
    C: load('u'),
    D: passing('a', 'b', 'm n o p q r s'),
  });
  expect(copies.map(({ job, of, likeness }) => `${job.name} ${of.name} ${likeness === 1 ? 'copy' : 'near'}`)).toEqual([
    'B A copy',
    'C A near',
  ]);
});
