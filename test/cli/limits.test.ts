import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, truncateSync, watch } from 'node:fs';
import { expect, test } from 'vitest';
import { job } from '../support/job-builder';
import { from, into, reading, through, writing } from '../support/lineage';
import { copying, folderOf, item, running, zip, type Files } from '../workspace/support';
import { CLI, readExport, run } from './run';

const times = (count: number, files: (at: number) => Files): Files =>
  Object.assign({}, ...Array.from({ length: count }, (_, at) => files(at)));

function mapping(expression: string): string {
  const tables = { inputs: [{ name: 'row1' }], outputs: [{ name: 'out', entries: { a: expression } }] };
  return writing(
    reading('a').map('tMap_1', tables).flow('tFileInputDelimited_1', 'row1', 'tMap_1'),
    'tMap_1',
    'a',
  ).xml();
}

const querying = (sql: string) =>
  from(
    'tMysqlInput',
    { HOST: '"db"', DBNAME: '"shop"', QUERY: sql.replace(/[^]{1,50000}/g, '"$&"+') + '""' },
    'a',
  ).xml();

const returning = (child: string) =>
  job()
    .node('tRunJob_1', { PROCESS: child, 'PROCESS:PROCESS_TYPE_PROCESS': `_${child}` }, 'a')
    .node('tBufferOutput_1', {}, 'a')
    .flow('tRunJob_1', 'row1', 'tBufferOutput_1');

test('each limit is named with its file, and the other jobs are exported', async () => {
  const jobs = {
    Fine: copying('/data').xml(),
    Huge: '',
    DeepXml: job()
      .node('tJava_1', {}, '', '<a>'.repeat(300) + '</a>'.repeat(300))
      .xml(),
    Doctype: job().xml().replace('?>', '?><!DOCTYPE a [<!ENTITY e "x">]>'),
    DeepJava: mapping(`${'f('.repeat(20_000)}row1.a${')'.repeat(20_000)}`),
    LongJava: through('tJavaRow', { CODE: 'output_row.a = input_row.a;'.repeat(40_000) }, 'a').xml(),
    DeepSql: querying(`select ${'('.repeat(200)}a${')'.repeat(200)} from t`),
    LongSql: querying(`select a from t where b in (${'1, '.repeat(400_000)}1)`),
    DeepCalls: from('tRunJob', { PROCESS: 'Call0', 'PROCESS:PROCESS_TYPE_PROCESS': '_Call0' }, 'a').xml(),
    DeepJoblets: job().node('Joblet0_1').xml(),
  };
  const folder = folderOf({
    ...Object.assign({}, ...Object.entries(jobs).map(([name, xml]) => item(`P/process/${name}_0.1`, xml))),
    ...times(25, (at) =>
      item(
        `P/joblets/Joblet${at}_0.1`,
        job()
          .node(`Joblet${at + 1}_1`)
          .jobletXml(),
      ),
    ),
    ...times(32, (at) => item(`P/process/Call${at}_0.1`, returning(`Call${at + 1}`).xml())),
    ...item('P/process/Call32_0.1', into('tBufferOutput', {}, 'a').xml()),
    [`P/process/${'d/'.repeat(101)}x`]: '',
    'deep.zip': await zip({
      ...item('Q/process/Zipped_0.1'),
      'b.zip': await zip({ 'c.zip': await zip({ 'd.zip': await zip({ x: '' }) }) }),
    }),
  });
  truncateSync(`${folder}/P/process/Huge_0.1.item`, 65 * 2 ** 20);

  const { status } = await run(folder, ['export', '.', '--out', 'events']);
  const { completed, summary } = readExport(`${folder}/events`);
  const told = [...summary.errors, ...summary.gaps].map(({ file, message }) => `${file}: ${message}`).join('\n');
  for (const refusal of [
    /Huge_0.1.item: .*limit of 64 MB/,
    /DeepXml_0.1.item: .*200 elements/,
    /Doctype_0.1.item: .*document type declaration/,
    /DeepJava_0.1.item: .*limit of 400 levels/,
    /LongJava_0.1.item: .*limit of 1,000,000 characters/,
    /DeepSql_0.1.item: .*100 deep/,
    /LongSql_0.1.item: .*1,000,000 characters/,
    /Joblet19_0.1.item: .*limit of 20 joblets/,
    /Call\d+_0.1.item: .*more than 30 jobs/,
    /d\/d: .*limit of 100/,
    /d\.zip: .*limit of 3/,
  ]) {
    expect.soft(told).toMatch(refusal);
  }
  expect(status).toBe(1);
  expect(completed.map((event) => event.job.name)).toEqual(expect.arrayContaining(['Fine', 'Zipped']));
});

test('a long chain of calls is followed to its end', async () => {
  const folder = folderOf({
    ...times(300, (at) =>
      item(`P/process/Call${at}_0.1`, running([`Call${at + 1}`], job().context({ dir: `/${at}` })).xml()),
    ),
    ...item('P/process/Call300_0.1', copying('/own').xml()),
  });
  const { status, stdout } = await run(folder, ['export', '.', '--print', '--job', 'Call300']);
  expect([status, stdout]).toEqual([0, expect.stringContaining('/0/in.csv')]);
});

test.each(['SIGINT', 'SIGKILL'] as const)('an export that %s ends leaves whole events only', async (signal) => {
  const columns = Array.from({ length: 40 }, (_, at) => `c${at}`).join(' ');
  const folder = folderOf(times(60, (at) => item(`P/process/J${at}_0.1`, through('tLogRow', {}, columns).xml())));
  const out = `${folder}/events`;
  mkdirSync(out);
  const child = spawn(process.execPath, [CLI, 'export', 'P', '--out', out], { cwd: folder, stdio: 'ignore' });
  const watcher = watch(out, (_, name) => name?.endsWith('.complete.json') && child.kill(signal));
  await once(child, 'exit');
  watcher.close();

  const events = readdirSync(out).filter((name) => name.endsWith('.json'));
  expect(events.length).toBeGreaterThan(0);
  for (const name of events) expect(JSON.parse(readFileSync(`${out}/${name}`, 'utf8'))).toHaveProperty('producer');
  await run(folder, ['export', 'P', '--out', out, '--job', 'J1']);
  expect(readdirSync(out)).toHaveLength(3);
});
