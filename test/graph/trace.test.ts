import { describe, expect, test } from 'vitest';
import type { Refusal } from '../../server/src/model/refusal';
import type { TraceAnswer, TraceQuestion } from '../../server/src/model/trace';
import { formatTrace } from '../../server/src/views/trace/formats';
import type { Workspace } from '../../server/src/workspace/workspace';
import { job } from '../support/job-builder';
import { ask, DATABASE, serviceOf, mapping, passing, projectOf, statement, workspaceOf } from './support';

const DOWN = { direction: 'downstream' } as const;

function reached({ nodes }: TraceAnswer): string[] {
  return nodes.map(({ name, column, exposure }) => [name, column, exposure].filter(Boolean).join(' '));
}

function refusal(workspace: Workspace, question: Partial<TraceQuestion>): string[] {
  try {
    return reached(ask(workspace, question));
  } catch (error) {
    return [(error as Refusal).message, ...(error as Refusal).candidates];
  }
}

describe('paths', () => {
  const chain = {
    One: mapping('a', 'b', { reads: 'x keep idle', entries: { y: 'in.x + 1' }, filter: 'in.keep' }),
    Two: mapping('b', 'c', { reads: 'y', entries: { z: 'in.y' } }),
  };

  test('lead upstream across jobs, with what decides the rows beside them', async () => {
    const answer = ask(await workspaceOf(chain), { dataset: 'c.csv', column: 'z' });
    expect(formatTrace(answer, 'tree')).toMatchInlineSnapshot(`
      "/c.csv:z
      └─ /b.csv:y  identity in Two
         └─ /a.csv:x  transformation in One: in.x + 1

      rows of /c.csv
      └─ rows of /b.csv  by Two
         └─ /a.csv:keep  filter in One: in.keep

      Upstream: 3 columns and 2 datasets, through 2 jobs.
      "
    `);
    expect(answer.complete).toBe(true);
  });

  test('lead from a filter to the rows of everything after it, unless rows are left out', async () => {
    const workspace = await workspaceOf(chain);
    const question = { dataset: 'a.csv', column: 'keep', ...DOWN };
    expect(reached(ask(workspace, question))).toEqual(['/a.csv keep', '/b.csv', '/c.csv']);
    expect(reached(ask(workspace, { ...question, rows: false }))).toEqual(['/a.csv keep']);
  });

  test('name a job that reads a column and drops it', async () => {
    const answer = ask(await workspaceOf(chain), { dataset: 'a.csv', column: 'idle', ...DOWN });
    expect(formatTrace(answer, 'tree')).toContain('└─ read by One, and handed to no dataset');
  });

  test('cross projects', async () => {
    const workspace = await workspaceOf(
      { Load: passing('a', 'b', 'id') },
      projectOf({ Load: passing('b', 'c', 'id') }, 'Q'),
    );
    expect(formatTrace(ask(workspace, { dataset: 'a.csv', ...DOWN }), 'tree')).toContain(
      '└─ /b.csv  by Load (talend://p)\n   └─ /c.csv  by Load (talend://q)',
    );
  });

  test('end in a cycle', async () => {
    const workspace = await workspaceOf({ There: passing('a', 'b', 'id'), Back: passing('b', 'a', 'id') });
    expect(formatTrace(ask(workspace, { dataset: 'a.csv', column: 'id', ...DOWN }), 'tree')).toMatchInlineSnapshot(`
      "/a.csv:id
      └─ /b.csv:id  identity in There
         └─ /a.csv:id  identity in Back  (cycle)

      Downstream: 1 column and 1 dataset, through 2 jobs.
      "
    `);
  });

  test('are shown once where they part and meet again, however often', async () => {
    const layer = (at: number) =>
      mapping(`f${at}`, `f${at + 1}`, { reads: 'a b', entries: { a: 'in.a + in.b', b: 'in.a - in.b' } });
    const workspace = await workspaceOf(
      Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`J${at}`, layer(at)])),
    );
    const lines = formatTrace(ask(workspace, { dataset: 'f30.csv', column: 'a', rows: false }), 'tree').split('\n');
    expect(lines.filter((line) => line.includes('─'))).toHaveLength(2 + 29 * 4);
  });
});

describe('columns that no job names', () => {
  const copy = job().node('tFileCopy_1', { FILENAME: '"/a.csv"', DESTINATION: '"/x"' });

  test('travel inside a *, as an assumption', async () => {
    const workspace = await workspaceOf({ All: passing('a', 'b', 'all:Dynamic'), Some: passing('b', 'c', 'email') });
    const up = ask(workspace, { dataset: 'c.csv', column: 'email', rows: false });
    expect(reached(up)).toEqual(['/c.csv email', '/b.csv email', '/a.csv email']);
    expect(up.edges.map((edge) => edge.status)).toEqual(['traced', 'assumed']);
    expect(up.complete).toBe(false);
    expect(reached(ask(workspace, { dataset: 'a.csv', column: 'email', ...DOWN }))).toEqual(reached(up).toReversed());
    expect(reached(ask(workspace, { dataset: 'a.csv', column: 'phone', ...DOWN }))).toEqual([
      '/a.csv phone',
      '/b.csv phone',
    ]);
    expect(reached(ask(workspace, { dataset: 'a.csv', column: '*', ...DOWN }))).toContain('/c.csv email');
  });

  test('do not come out of a * when the job writes them by name', async () => {
    const workspace = await workspaceOf({
      Load: mapping('a', 'b', { reads: 'id all:Dynamic', entries: { email: '"none"', all: 'in.all' } })
        .xml()
        .replaceAll('name="all" type="id_String"', 'name="all" type="id_Dynamic"'),
    });
    expect(reached(ask(workspace, { dataset: 'b.csv', column: 'email', rows: false }))).toEqual(['/b.csv email']);
    expect(reached(ask(workspace, { dataset: 'b.csv', column: 'city', rows: false }))).toContain('/a.csv city');
  });

  test('keep their names in a copied file', async () => {
    const workspace = await workspaceOf({ Make: passing('s', 'a', 'id'), Copy: copy, Use: passing('x/a', 't', 'id') });
    const answer = ask(workspace, { dataset: 's.csv', column: 'id', ...DOWN });
    expect(reached(answer)).toEqual(['/s.csv id', '/a.csv id', '/x/a.csv id', '/t.csv id']);
    expect(answer.gaps.map((gap) => gap.reason)).toEqual(['copied-file']);
  });
});

describe('an answer may be incomplete', () => {
  const reasons = (answer: TraceAnswer) => [answer.complete, ...answer.gaps.map((gap) => gap.reason)];

  test('where a value passes an unknown component, but not beside it', async () => {
    const odd = job()
      .node('tFileInputDelimited_1', { FILENAME: '"/a.csv"' }, 'id')
      .node('tOdd_1', {}, 'id')
      .node('tFileOutputDelimited_1', { FILENAME: '"/b.csv"' }, 'id')
      .flow('tFileInputDelimited_1', 'row1', 'tOdd_1')
      .flow('tOdd_1', 'row2', 'tFileOutputDelimited_1');
    const workspace = await workspaceOf({ Odd: odd, Plain: passing('c', 'd', 'id') });
    const up = ask(workspace, { dataset: 'b.csv', column: 'id' });
    expect(formatTrace(up, 'tree')).toMatch(/This may be incomplete:\n {2}\[1\] assumed at Odd, tOdd_1: /);
    expect(formatTrace(up, 'mermaid')).toContain('may be incomplete');
    expect(ask(workspace, { dataset: 'a.csv', column: 'id', ...DOWN }).complete).toBe(false);
    expect(ask(workspace, { dataset: 'd.csv', column: 'id' }).complete).toBe(true);
  });

  test('where a statement that was not understood writes the same table', async () => {
    const workspace = await workspaceOf({
      Load: statement('insert into t (a) select a from s; insert into t select b + 1 from s'),
    });
    expect(reasons(ask(workspace, { dataset: 't', column: 'a', rows: false }))).toEqual([
      false,
      'insert-without-columns',
    ]);
  });

  test('where writer and reader give a file other columns, and may not split it alike', async () => {
    const workspace = await workspaceOf({ Write: passing('a', 'b', 'mail'), Read: passing('b', 'c', 'id email') });
    expect(reasons(ask(workspace, { dataset: 'c.csv', column: 'email' }))).toEqual([false, 'unnamed-column']);
    expect(reasons(ask(workspace, { dataset: 'a.csv', column: 'mail', ...DOWN }))).toEqual([false, 'unnamed-column']);
  });

  test('where a name is unresolved, or a file could not be read', async () => {
    const stamped = passing('a', 'b', 'id')
      .xml()
      .replace('/a.csv&quot;', '/a&quot; + TalendDate.getDate(&quot;DD&quot;)');
    const workspace = await workspaceOf({ Load: stamped, Cut: passing('c', 'd', 'id').xml().slice(0, 600) });
    expect(reasons(ask(workspace, { dataset: 'b.csv' }))).toEqual([false, 'unresolved-name', 'unreadable-file']);
  });
});

describe('names', () => {
  const jobs = {
    Load: statement('insert into sales.orders (id, net_total, gross_total) select id, n, g from staging.orders'),
    Lines: statement('insert into sales.order_lines (id) select id from staging.lines'),
  };

  test.each([
    ['sales.orders', undefined, 'dw.sales.orders'],
    ['LINES', undefined, 'dw.staging.lines'],
    ['order_l', 'ID', 'dw.sales.order_lines id'],
    ['postgres://db:5432/dw.sales.orders', 'net', 'dw.sales.orders net_total'],
  ])('%s %s is found', async (dataset, column, found) => {
    expect(reached(ask(await workspaceOf(jobs), { dataset, column }))[0]).toBe(found);
  });

  test('that fit several, or nothing, give candidates', async () => {
    const workspace = await workspaceOf(jobs);
    const orders = ['postgres://db:5432/dw.sales.orders', 'postgres://db:5432/dw.staging.orders'];
    expect(refusal(workspace, { dataset: 'orders' })).toEqual(['"orders" fits 2 datasets:', ...orders]);
    expect(refusal(workspace, { dataset: 'sales.odrers' }).slice(0, 2)).toEqual([
      'No dataset is named "sales.odrers". The nearest names are:',
      orders[0],
    ]);
    expect(refusal(workspace, { dataset: 'sales.orders', column: 'total' }).slice(1)).toEqual([
      'net_total',
      'gross_total',
    ]);
    expect(refusal(workspace, { dataset: 'sales.orders', column: 'net_totl' })[1]).toBe('net_total');
  });
});

describe('tags', () => {
  const jobs = {
    Hash: statement(
      "insert into b (hashed, plain, flag) select md5(email), email, case when email = '' then 1 end from a",
    ),
    Mix: statement('insert into c (copy, mixed) select hashed, hashed || plain from b'),
  };
  const config = (rules: string) => ({ 'talend-lineage.yaml': `columnTags:\n${rules}` });

  test('are followed to every column, which is masked only if every path to it is', async () => {
    const workspace = await workspaceOf(jobs, config('  - { dataset: public.a, column: "*MAIL", tags: [pii] }'));
    const answer = ask(workspace, { tag: 'pii' });
    expect(reached(answer).sort()).toEqual([
      'dw.public.a email clear',
      'dw.public.b flag influence',
      'dw.public.b hashed masked',
      'dw.public.b plain clear',
      'dw.public.c copy masked',
      'dw.public.c mixed clear',
    ]);
    expect(formatTrace(answer, 'tree')).toContain('Columns reached: 2 not masked, 2 masked, 1 influence only.');
  });

  test('can be narrowed to a dataset, and an unknown one lists the others', async () => {
    const workspace = await workspaceOf(jobs, config('  - { column: "{email,plain}", tags: [pii, contact] }'));
    expect(reached(ask(workspace, { tag: 'PII', dataset: 'b' }))).toEqual([
      'dw.public.b plain clear',
      'dw.public.c mixed clear',
    ]);
    expect(refusal(workspace, { tag: 'pci' })).toEqual([
      'No column has the tag "pci". The tags are:',
      'contact',
      'pii',
    ]);
    expect(refusal(workspace, { tag: 'pii', dataset: 'c' })).toEqual(['dw.public.c has no tag "pii".']);
  });

  test('match a file by a pattern, and a column that lies inside a *', async () => {
    const workspace = await workspaceOf(
      { All: passing('in/deep/a', 'b', 'all:Dynamic') },
      config('  - { dataset: "/in/*.csv", column: email, tags: [pii] }'),
    );
    expect(reached(ask(workspace, { tag: 'pii' }))).toEqual(['/in/deep/a.csv email clear', '/b.csv email clear']);
  });
});

test('Mermaid gets markup in names as entities', async () => {
  const workspace = await workspaceOf({ Load: passing('<b>"x"`*y*`]#1;', 'b', 'id') });
  expect(formatTrace(ask(workspace, { dataset: 'b.csv' }), 'mermaid')).toMatchInlineSnapshot(`
    "flowchart LR
      n0["/b.csv"]
      n1["/#60;b#62;#34;x#34;#96;#42;y#42;#96;#93;#35;1#59;.csv"]
      n1 -->|"Load"| n0
      classDef start stroke-width:3px
      class n0 start
    "
  `);
});

test("a bulk loader's columns each meet the writer's column at their position, in a trace and in events", async () => {
  const loader = { ...DATABASE, TABLE: '"t"', FILENAME: '"/b.csv"' };
  const { service } = serviceOf({
    Load: job().node('tPostgresqlBulkExec_1', loader, 'p q'),
    Write: passing('a', 'b', 'x y'),
  });
  const { nodes } = await service.trace({ dataset: 'a.csv', column: 'y', direction: 'downstream', rows: false });
  expect(nodes.map(({ column }) => column)).toEqual(['y', 'y', 'q']);
  const outputs = [...(await service.events({ job: ['Load'] })).units()].flat().flatMap((event) => event.outputs ?? []);
  expect(outputs.at(-1)!.facets.columnLineage.fields.q.inputFields).toMatchObject([{ name: '/b.csv', field: 'y' }]);
});
