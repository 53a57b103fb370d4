import { appendFileSync, copyFileSync, renameSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { HOUR, parseMoment, TimeZone } from '../../server/src/runs/moment';
import type { ReaderOptions } from '../../server/src/runs/reader';
import { temporaryFolder } from '../support/temporary-folder';
import { execution, LOGS_HEADER, NOON, outline, readerIn, STATS_HEADER } from './support';

const load = execution('aaaaa1', 'Load');
const other = execution('bbbbb2', 'Other');
const child = execution('ccccc3', 'Child', { father: 'aaaaa1' });
const STATS = load.begin('10:00:00') + load.end('10:00:01', 'failure');

function read(files: Record<string, string | Buffer>, options: Partial<ReaderOptions> = {}, now = NOON) {
  const folder = temporaryFolder();
  for (const [table, content] of Object.entries(files)) writeFileSync(path.join(folder, `${table}.txt`), content);
  const { faults, read } = readerIn(folder, Object.keys(files), options);
  const runs = read(now);
  return { runs, faults, last: runs.at(-1)! };
}

describe('runs', () => {
  test('of interleaved jobs get their own times, errors, meters and parents', () => {
    const { runs, faults } = read({
      stats: [
        load.begin('10:00:00'),
        other.begin('10:00:00'),
        load.begin('10:00:01', 'tMap_1'),
        child.begin('10:00:02'),
        other.end('10:00:03', 'success', 3100),
        child.end('10:00:04', 'failure'),
        load.end('10:00:05', 'failure'),
      ].join(''),
      logs: load.log('10:00:01', 'careful', 'tWarn') + child.log('10:00:04', 'first') + load.log('10:00:05', 'second'),
      meter: other.meter('10:00:01', 'tFlowMeter_1', 'row1', 5) + other.meter('10:00:03', 'tFlowMeter_1', 'row1', 7),
    });
    expect(outline(runs)).toEqual([
      ...['running Load', 'running Other', 'running Load.Child'],
      ...['completed Other', 'failed Load.Child', 'failed Load'],
    ]);
    expect(runs[3]).toMatchObject({
      startTime: NOON - 2 * HOUR,
      durationMs: 3100,
      meters: [{ label: 'row1', count: 12 }],
    });
    expect(runs.slice(3).map(({ errors }) => errors)).toEqual([[], ['tMap_1: first'], ['tMap_1: second']]);
    expect(faults).toEqual([]);
  });

  test('keep their ids for ever, in any time zone, and from the end row alone', () => {
    const { id } = read({ stats: STATS }).last;
    expect(id).toMatchInlineSnapshot(`"08c83583-44fe-5260-b6f5-38684b11e320"`);
    expect(read({ stats: STATS }, { timeZone: new TimeZone('Asia/Tokyo') }).last.id).toBe(id);
    expect(read({ stats: load.end('10:00:01') }).last).toMatchObject({ id, startTime: NOON - 2 * HOUR });
  });

  test.each(['nightly', 'daily1'])('that share the chosen pid %s stay apart', (pid) => {
    const same = execution(pid, 'Load');
    const { runs } = read({
      stats: same.begin('09:00:00') + same.end('09:00:01') + same.begin('10:00:00') + same.end('10:00:01', 'failure'),
      logs: same.log('10:00:01', 'late'),
    });
    expect(new Set(runs.map(({ id }) => id)).size).toBe(2);
    expect(runs.map(({ errors }) => errors)).toEqual([[], [], [], ['tMap_1: late']]);
  });

  test('that a file holds twice come out once', () => {
    expect(outline(read({ stats: STATS + STATS }).runs)).toEqual(['running Load', 'failed Load']);
  });

  test("called from tPrejob wait for their parent's begin, and go without one that never shows", () => {
    const rows = child.begin('10:00:00') + child.end('10:00:01');
    expect(outline(read({ stats: rows + load.begin('10:00:02') }).runs)).toEqual([
      'running Load',
      'running Load.Child',
      'completed Load.Child',
    ]);
    expect(outline(read({ stats: rows }).runs)).toEqual(['running Child', 'completed Child']);
  });

  test('that never end are aborted in their place in the log, as of their last row', () => {
    const stats =
      load.begin('08:00:00') + child.begin('08:30:00') + other.begin('10:00:00') + other.begin('11:30:00', 'tMap_1');
    const { runs } = read({ stats }, { abortAfterMs: HOUR });
    expect(outline(runs).slice(2)).toEqual(['aborted Load.Child', 'aborted Load', 'running Other']);
    expect(runs[3]!.lastTime).toBe(NOON - 3.5 * HOUR);
  });

  test('that end after all are corrected', () => {
    const { runs } = read(
      { stats: load.begin('08:00:00') + other.begin('11:30:00') + load.end('11:45:00') },
      { abortAfterMs: HOUR },
    );
    const own = runs.filter(({ job }) => job === 'Load');
    expect(outline(own)).toEqual(['running Load', 'aborted Load', 'completed Load']);
    expect(new Set(own.map(({ id }) => id)).size).toBe(1);
  });

  test('cross the hour that the clocks show twice', () => {
    const stats = load.begin('2023-10-29 02:10:00') + load.end('2023-10-29 02:20:00', 'success', 4_200_000);
    const { last } = read({ stats }, { timeZone: new TimeZone('Europe/Paris') });
    expect([last.startTime, last.lastTime]).toEqual(['2023-10-29T00:10:00Z', '2023-10-29T01:20:00Z'].map(Date.parse));
  });

  test('of several files are merged by time', () => {
    const folder = temporaryFolder({
      'stats_1.txt': STATS,
      'stats_2.txt': child.begin('10:00:00') + child.end('10:00:00'),
    });
    const { read } = readerIn(folder, [], {
      files: { stats: [path.join(folder, 'stats_*.txt')], logs: [], meter: [] },
    });
    expect(outline(read())).toEqual(['running Load', 'running Load.Child', 'completed Load.Child', 'failed Load']);
  });
});

describe('messages', () => {
  test.each([
    'a;b;c',
    'line one;1\n\tat x.y(Z.java:1);\n\nlast',
    '"quoted" start; and an odd " quote',
    'value\n2024-01-01 10:00:00;is no row',
  ])('stay whole: %j', (message) => {
    const { last, faults } = read({ stats: STATS, logs: load.log('10:00:01', message) + load.log('10:00:01', 'next') });
    expect([last.errors, faults]).toEqual([[`tMap_1: ${message}`, 'tMap_1: next'], []]);
  });

  test('lose their secrets', () => {
    const { last } = read({
      stats: STATS,
      logs: load.log('10:00:01', 'jdbc:sqlserver://h;user=a;password=hunter2;x=1'),
    });
    expect(last.errors).toEqual(['tMap_1: jdbc:sqlserver://h;user=a;password=•••;x=1']);
  });

  test('of megabytes are cut, and cost no other row', () => {
    const { last } = read({
      stats: STATS,
      logs: load.log('10:00:01', 'x '.repeat(2e6)) + load.log('10:00:01', 'next'),
    });
    expect(last.errors.map(({ length }) => length)).toEqual([4008, 12]);
  });

  test.each(['utf8', 'iso-8859-15', 'windows-1252', 'utf-16le', 'utf-16be'])('are read from %s', (encoding) => {
    const encode = (text: string) =>
      iconv.encode(text.replaceAll('\n', '\r\n'), encoding, { addBOM: encoding.startsWith('utf') });
    const { last } = read({ stats: encode(STATS), logs: encode(load.log('10:00:01', 'échec\n5 €')) });
    expect(last.errors).toEqual(['tMap_1: échec\n5 €']);
  });

  test.each(['utf-16le', 'utf-16be'])('in %s without a byte order mark need their encoding named', (encoding) => {
    const stats = iconv.encode(STATS, encoding);
    expect(read({ stats }).faults).toEqual([expect.stringMatching(/^stats.txt.*UTF-16 without a byte order mark/)]);
    expect(read({ stats }, { encoding }).runs).toEqual(read({ stats: STATS }).runs);
  });

  test('are read from an encoding that is named', () => {
    const logs = iconv.encode(load.log('10:00:01', '接続エラー'), 'Shift_JIS');
    expect(read({ stats: STATS, logs }, { encoding: 'Shift_JIS' }).last.errors).toEqual(['tMap_1: 接続エラー']);
  });
});

describe('CSV', () => {
  test('is read by its header, in any order of columns and rows', () => {
    const { runs, faults } = read({
      stats:
        'Runs of March\nJOB,PID,Moment,ORIGIN,MESSAGE_TYPE,MESSAGE,DURATION,extra\n' +
        'Load,aaaaa1,2024-03-01 10:00:01.000,NULL,end,failure,"1,000",x\nLoad,aaaaa1,2024-03-01T10:00:00,NULL,begin,NULL,NULL,x\n(2 rows)\n',
      logs: 'message,moment,pid,type\n"a, ""b""\n2024-03-01 10:00:00,c,d,e",2024-03-01 10:00:01,aaaaa1,tDie\n',
    });
    expect([outline(runs), faults]).toEqual([['running Load', 'failed Load'], []]);
    expect(runs[1]).toMatchObject({ durationMs: 1000, errors: ['a, "b"\n2024-03-01 10:00:00,c,d,e'] });
  });

  test.each(['4.242E+03', '4,2420e3'])('keeps the run id when the system_pid is written as %s', (systemPid) => {
    const { last, faults } = read({ stats: STATS_HEADER + STATS.replaceAll('4242', systemPid) });
    expect([last.id, faults]).toEqual([read({ stats: STATS }).last.id, []]);
  });

  test.each(['4.24E+03', '#VALUE!'])(
    'leaves out a row with the system_pid %s, which would make a second run',
    (text) => {
      const { runs, faults } = read({ stats: STATS_HEADER + STATS.replaceAll('4242', text) });
      expect(runs).toEqual([]);
      expect(faults[0]).toContain(`its system_pid "${text}" is rounded or no number`);
    },
  );

  test('of the wrong table is named as such', () => {
    expect(read({ stats: LOGS_HEADER + load.log('10:00:01', 'x') }).faults).toEqual([
      expect.stringContaining('its header has no message_type, so it is not the stats table'),
    ]);
  });

  test('with dates that could be either way round asks for their order', () => {
    const stats = STATS_HEADER + STATS.replaceAll('2024-03-01', '01/03/2024');
    expect(read({ stats }).faults[0]).toMatch(/stats.txt:2 .*"01\/03\/2024 10:00:00" does not say whether the day/);
    expect(read({ stats }, { dateOrder: 'dmy' }).last.startTime).toBe(NOON - 2 * HOUR);
  });
});

test.each([
  ['01-MAR-24 12.00.00.000000 PM', NOON],
  ['01.03.2024 12:00', NOON],
  ['2024-03-01 13:00:00+01', NOON],
  ['2024-02-30 12:00:00', undefined],
])('the time %s', (text, expected) => {
  const moment = parseMoment(text);
  expect(typeof moment === 'string' ? undefined : new TimeZone('UTC').instantsOf(moment)[0]).toBe(expected);
});

test('a bad row costs only itself, and a half-written last one nothing', () => {
  const { runs, faults } = read({
    stats: `${load.begin('10:00:00')}garbage\n${other.begin('10:00:01')}${load.end('10:00:02').slice(0, -9)}`,
  });
  expect(outline(runs)).toEqual(['running Load', 'running Other']);
  expect(faults).toEqual(['stats.txt:2 The row is left out: it has 1 of the 14 fields of the stats table.']);
});

describe('reading on', () => {
  /** Each reading is by a new reader, from the state as JSON. */
  function follower(files: Record<string, string>) {
    const folder = temporaryFolder(files);
    let state: string | undefined;
    const faults: string[] = [];
    const read = () => {
      const next = readerIn(folder, ['logs'], { isResumable: true }, state && JSON.parse(state));
      const runs = next.read();
      state = JSON.stringify(next.reader.state());
      faults.push(...next.faults);
      return runs;
    };
    return { read, faults, file: (name: string) => path.join(folder, name) };
  }

  test('gives the same runs wherever the writing was interrupted', () => {
    const writes = [
      ['stats', load.begin('11:59:00')],
      ['stats', child.begin('11:59:01')],
      ['logs', child.log('11:59:02', 'é;\nsecond line')],
      ['logs', child.log('11:59:02', 'more')],
      ['stats', child.end('11:59:02', 'failure', 1234)],
      ['logs', load.log('11:59:03', 'child failed')],
      ['stats', load.end('11:59:03', 'failure', 3456)],
    ] as const;
    const whole = (table: string) => writes.flatMap(([each, text]) => (each === table ? text : [])).join('');
    const expected = read({ stats: whole('stats'), logs: whole('logs') }).runs;
    const cuts = fc.array(fc.nat(130), { minLength: writes.length, maxLength: writes.length });
    const property = fc.property(cuts, (offsets) => {
      const { read, file, faults } = follower({});
      const runs = writes.flatMap(([table, text], index) => {
        const cut = offsets[index];
        return [Buffer.from(text).subarray(0, cut), Buffer.from(text).subarray(cut)].flatMap((part) => {
          appendFileSync(file(`${table}.txt`), part);
          return read();
        });
      });
      expect([runs, faults]).toEqual([expected, []]);
    });
    fc.assert(property, { seed: 6, numRuns: 60 });
  });

  test.each(['rename', 'copy and truncate'])('finishes a file that was rotated by %s', (way) => {
    const { read, file, faults } = follower({ 'stats.txt': load.begin('10:00:00') });
    expect(outline(read())).toEqual(['running Load']);
    appendFileSync(file('stats.txt'), other.begin('10:00:01'));
    if (way === 'rename') {
      renameSync(file('stats.txt'), file('stats.txt.1'));
    } else {
      copyFileSync(file('stats.txt'), file('stats-2024-03-01.txt'));
      truncateSync(file('stats.txt'));
    }
    expect(outline(read())).toEqual(['running Other']);
    expect(read()).toEqual([]);
    appendFileSync(file('stats.txt'), load.end('10:00:02') + other.end('10:00:03') + child.begin('10:00:04'));
    expect([outline(read()), read(), faults]).toEqual([
      ['completed Load', 'completed Other', 'running Load.Child'],
      [],
      [],
    ]);
  });

  test('catches up on several rotations, and leaves older files alone', () => {
    const { read, file } = follower({ 'stats.txt': load.begin('10:00:00'), 'stats.txt.3': child.begin('09:00:00') });
    read();
    renameSync(file('stats.txt'), file('stats.txt.2'));
    writeFileSync(file('stats.txt.1'), other.begin('10:00:01'));
    for (const age of [1, 2, 3]) utimesSync(file(`stats.txt.${age}`), 1e9 - age, 1e9 - age);
    writeFileSync(file('stats.txt'), other.end('10:00:02'));
    expect(outline(read())).toEqual(['running Other', 'completed Other']);
  });

  test('says so when the earlier file is gone, and repeats nothing of a table exported anew', () => {
    const { read, file, faults } = follower({ 'stats.txt': STATS });
    read();
    writeFileSync(file('stats.txt'), STATS_HEADER + STATS + other.begin('11:00:00'));
    expect(outline(read())).toEqual(['running Other']);
    expect(faults).toEqual([expect.stringContaining('the earlier file is not beside it')]);
  });
});

test('what is remembered stays bounded', () => {
  const runs = Array.from({ length: 45_000 }, (_, index) => execution(index.toString(36).padStart(6, '0'), 'Load'));
  const folder = temporaryFolder({
    'stats.txt': runs
      .slice(0, 3000)
      .map((each) => each.begin('10:00:00') + each.end('10:00:01'))
      .join(''),
    'logs.txt': runs.map((each) => each.log('10:00:01', 'x')).join(''),
  });
  const { reader, read } = readerIn(folder, ['logs']);
  expect(read()).toHaveLength(6000);
  expect(reader.state().recent).toHaveLength(2000);
  expect(reader.state().details.length).toBeLessThan(40_000);
});
