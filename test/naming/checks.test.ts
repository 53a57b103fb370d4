import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { helpOf } from '../../server/src/checks/problem-help';
import { withAnswer } from '../../server/src/model/fix';
import { DEFAULT_SEVERITY, type ProblemCode } from '../../server/src/model/problem';
import { editConfiguration } from '../../server/src/workspace/settings/edit-configuration';
import { job, type JobBuilder } from '../support/job-builder';
import { analyseAll, from } from '../support/lineage';
import { open, write } from '../workspace/support';
import { codes, configured, reads, readsFile, writes } from './support';

type Jobs = Record<string, JobBuilder>;

const environments = (dev: string, prod: string) => job().context({ host: dev }, 'Dev').context({ host: prod }, 'Prod');

describe('one problem, on its cause, which each of its fixes removes', () => {
  test.each<[ProblemCode, Jobs, string, string?]>([
    [
      'two-spellings',
      {
        A: writes('dw', 's.a'),
        B: reads('dw.example.com', 's.a'),
        C: writes('dw', 's.b'),
        D: reads('dw.example.com', 's.b'),
      },
      '"HOST"',
    ],
    ['two-spellings', { A: writes('warehouse', 's.a'), B: reads('warehuose', 's.a') }, '"HOST"'],
    ['two-spellings', { A: writes('dw', 's.a'), B: reads('dw:5433', 's.a') }, '"HOST"'],
    ['two-spellings', { A: reads('dw', 's.orders'), B: writes('dw', 's.Orders') }, '"TABLE"'],
    ['two-spellings', { A: writes('dw', 'core.a'), B: reads('dw', 'a') }, '"QUERY"'],
    ['machine-local-name', { A: reads('localhost', 's.a'), B: reads('localhost', 's.b') }, '"HOST"', 'postgres://a:1'],
    ['undrawable-name', { A: readsFile('"/in/a#1"'), B: readsFile('"/in/a#1"') }, '"FILENAME"', 'file /in/a1'],
    ['undrawable-name', { A: reads('dw', 's."a:b"') }, '"QUERY"', 'postgres://dw:5432 shop.s.a_b'],
    [
      'production-uses-development',
      { A: writes('context.host', 's.a', environments('db', 'db')) },
      'name="host"',
      'live',
    ],
    [
      'production-uses-development',
      { A: reads('context.host', 's.a', environments('db', 'db-dev2')) },
      'name="host"',
      'live',
    ],
    ['empty-context-variable', { A: reads('context.host', 's.a', environments('', 'db')) }, 'name="host"', 'db-dev'],
    ['undefined-context-variable', { A: reads('context.host', 's.a') }, '"HOST"', 'db'],
    [
      'custom-component',
      { A: from('iCsv', { FILENAME: '"/a"' }, 'id'), B: from('iCsv', { FILENAME: '"/b"' }, 'id') },
      'iCsv',
    ],
  ])('%s (%#)', async (code, jobs, line, answer = '') => {
    const { workspace } = await analyseAll(jobs);
    expect(codes(workspace)).toEqual([code]);
    const { place, fixes = [] } = workspace.problems()[0]!;
    expect(workspace.textOf(place.file)!.split('\n')[workspace.rangeOf(place).start.line]).toContain(line);
    expect(fixes.length).toBeGreaterThan(0);
    for (const fix of fixes) {
      const yaml = editConfiguration('', withAnswer(fix, answer).changes)!;
      workspace.filesChanged(write(workspace.pathOf(workspace.projects()[0]!.root), configured(yaml)));
      await workspace.index();
      expect(codes(workspace), yaml).toEqual([]);
    }
  });
});

test.each<[string, Jobs]>([
  ['numbered servers', { A: writes('server1', 's.a'), B: reads('server2', 's.a') }],
  ['unrelated servers', { A: writes('crm', 's.a'), B: reads('dw', 's.a') }],
  ['two stated schemas', { A: writes('dw', 'stage.a'), B: reads('dw', 'core.a') }],
  ['a table in many schemas', { A: writes('dw', 'x.a'), B: writes('dw', 'y.a'), C: reads('dw', 'a') }],
  ['a job that uses both', { A: reads('dw', 'a join core.a using (id)') }],
  ['a source that all environments share', { A: reads('context.host', 's.a', environments('erp', 'erp')) }],
  [
    'a host that only contains the letters',
    { A: writes('context.host', 's.a', environments('a', 'devices.example.dev')) },
  ],
])('nothing is reported for %s', async (_, jobs) => {
  expect(codes((await analyseAll(jobs)).workspace)).toEqual([]);
});

test('environments names the contexts', async () => {
  const builder = writes('context.host', 's.a', job().context({ host: 'db' }).context({ host: 'db' }, 'Echt'));
  const yaml = 'environments: { production: [Echt], development: [Default] }';
  expect(codes((await analyseAll({ A: builder })).workspace)).toEqual([]);
  expect(codes((await analyseAll({ A: builder }, configured(yaml))).workspace)).toEqual([
    'production-uses-development',
  ]);
});

test('datasetNamespace reports what it merges', async () => {
  const { workspace } = await analyseAll(
    { A: writes('crm', 's.a'), B: reads('dw', 's.a') },
    configured('datasetNamespace: all'),
  );
  expect(codes(workspace)).toEqual(['merged-datasets']);
});

test("a team's pattern is reported once for each dataset, and follows the file as it is typed", async () => {
  const yaml = (pattern: string) =>
    `namePatterns:\n  - { namespace: 'postgres://*', only: outputs, pattern: '${pattern}', message: Use dim_. }`;
  const jobs = { A: writes('dw', 's.dim_a'), B: writes('dw', 's.b'), C: writes('dw', 's.b'), D: reads('dw', 's.d') };
  const { workspace } = await analyseAll(jobs, configured(yaml('.*\\.dim_.*')));
  expect(workspace.problems().map(({ message }) => message)).toEqual(['shop.s.b breaks a naming rule. Use dim_.']);
  for (const [pattern, expected] of [
    ['(.*.*)*', []],
    ['(', ['invalid-configuration']],
  ] as const) {
    workspace.setOpenText(`${workspace.projects()[0]!.root}/talend-lineage.yaml`, yaml(pattern));
    await workspace.index();
    expect(codes(workspace)).toEqual(expected);
  }
});

test('after any edits, the problems are those of a fresh index', async () => {
  const { workspace } = await analyseAll({ A: job(), B: job(), C: job() });
  const root = workspace.pathOf(workspace.projects()[0]!.root);
  const edit = fc.tuple(
    fc.constantFrom('A', 'B', 'C'),
    fc.constantFrom(reads, writes),
    fc.constantFrom('dw', 'dw.example.com', 'localhost'),
    fc.constantFrom('a', 's.a', 's.A'),
  );
  for (const [name, use, host, table] of fc.sample(edit, { seed: 4, numRuns: 25 })) {
    workspace.filesChanged(write(root, { [`process/${name}_0.1.item`]: use(host, table).xml() }));
    const fresh = await open(root);
    await Promise.all([workspace.index(), fresh.index()]);
    expect(workspace.problems()).toEqual(fresh.problems());
  }
});

test('a drive is local and cannot be drawn, and one fix mends both', async () => {
  const jobs = { A: readsFile('"C:/a"'), B: readsFile('"c:/b"') };
  const { workspace } = await analyseAll(jobs);
  expect(codes(workspace).sort()).toEqual(['machine-local-name', 'undrawable-name']);
  for (const { fixes } of workspace.problems()) {
    const yaml = editConfiguration('', withAnswer(fixes![0]!, 'file://etl/C').changes)!;
    expect(codes((await analyseAll(jobs, configured(yaml))).workspace)).toEqual([]);
  }
});

test('docs/problems.md explains every code with its severity, and no other', () => {
  const headings = [...readFileSync('docs/problems.md', 'utf8').matchAll(/^### (.*)/gm)].map(([, code]) => code);
  expect(headings.sort()).toEqual(Object.keys(DEFAULT_SEVERITY).sort());
  for (const [code, severity] of Object.entries(DEFAULT_SEVERITY)) {
    expect(helpOf(code as ProblemCode)?.markdown.toLowerCase()).toMatch(new RegExp(`^${severity}\\. .{40}`));
  }
});
