import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { rangeIn, type Place } from '../../server/src/model/place';
import { compareStates } from '../../server/src/views/diff/changes';
import { formatChanges } from '../../server/src/views/diff/formats';
import { job } from '../support/job-builder';
import { indexed, running } from '../workspace/support';
import { mapping, passing, projectOf, statement, type Jobs, type Mapping } from './support';

async function changes(old: Jobs, current: Jobs, version?: string) {
  const side = async (label: string, files: ReturnType<typeof projectOf>) => {
    const { workspace } = await indexed(files);
    const locate = (place: Place) => rangeIn(place.file.replace(/.*\//, ''), workspace.rangeOf(place));
    return { label, workspace, locate, warnings: [] };
  };
  return compareStates(await side('old', projectOf(old)), await side('new', projectOf(current, 'P', version)));
}

/** The lines under the jobs, up to those on components, which behaviour.test.ts looks at. */
async function told(old: Jobs, current: Jobs) {
  const text = formatChanges(await changes(old, current), 'text');
  return text
    .split('    ~ component')[0]!
    .split('\n')
    .flatMap((line) => (line.startsWith('    ') ? line.trim().replace(/ +/g, ' ') : []));
}

const load = (details: Partial<Mapping> = {}) =>
  mapping('a', 'b', { reads: 'x y', entries: { d: 'in.x - in.y', e: 'in.x' }, filter: 'in.x > 0', ...details });

const selecting = (item: string) => statement(`insert into t (a) select ${item} from s`);

describe('nothing changes with', () => {
  test.each<[string, string]>([
    ['a moved component', load().xml().replaceAll('posY="64"', 'posY="640"')],
    ['a renamed component', load().xml().replaceAll('tMap_1', 'tMap_7')],
    [
      'a renamed flow',
      load({ flow: 'sale', entries: { d: 'sale.x - sale.y', e: 'sale.x' }, filter: 'sale.x > 0' }).xml(),
    ],
    ['layout and comments', load({ entries: { d: '/* net */ in.x\r\n  -in . y // less', e: ' in.x ' } }).xml()],
    ['the order of columns', load({ entries: { e: 'in.x', d: 'in.x - in.y' } }).xml()],
    [
      'a variable that only hands on',
      load({ variables: { v: 'in.y' }, entries: { d: 'in.x - Var.v', e: 'in.x' } }).xml(),
    ],
  ])('%s', async (_, xml) => {
    expect(await changes({ Load: load() }, { Load: xml })).toMatchObject({ jobs: [], datasets: [], affected: [] });
  });

  test('a comment in SQL', async () => {
    expect(await told({ Load: selecting('a + 1') }, { Load: selecting("a -- it's one\n + 1") })).toEqual([]);
  });

  test('a new version', async () => {
    expect((await changes({ Load: load() }, { Load: load() }, '0.2')).jobs).toEqual([]);
  });

  test('a renamed flow whose columns are read from globalMap', async () => {
    const iterating = (flow: string) =>
      job()
        .node('tFileInputDelimited_1', { FILENAME: '"/a.csv"' }, 'id')
        .node('tFlowToIterate_1', { DEFAULT_MAP: true })
        .node(
          'tFixedFlowInput_1',
          { USE_SINGLEMODE: true, VALUES: [{ SCHEMA_COLUMN: 'id', VALUE: `"#" + globalMap.get("${flow}.id")` }] },
          'id',
        )
        .node('tFileOutputDelimited_1', { FILENAME: '"/b.csv"' }, 'id')
        .flow('tFileInputDelimited_1', flow, 'tFlowToIterate_1')
        .trigger('tFlowToIterate_1', 'ITERATE', 'tFixedFlowInput_1')
        .flow('tFixedFlowInput_1', 'made', 'tFileOutputDelimited_1');
    expect(await told({ Load: iterating('row1') }, { Load: iterating('ids') })).toEqual([]);
  });
});

describe('a change is told of', () => {
  test('an expression, even if only its operands are swapped', async () => {
    expect(await told({ Load: load() }, { Load: load({ entries: { d: 'in.y - in.x', e: 'in.x' } }) })).toEqual([
      '~ column /b.csv:d',
      '- expression in.x - in.y',
      '+ expression in.y - in.x',
    ]);
  });

  test('a join that becomes an outer one', async () => {
    const joining = (join: string) => statement(`insert into t (a) select s.a from s ${join} u on s.k = u.k`);
    const lines = await told({ Load: joining('join') }, { Load: joining('left join') });
    expect(lines.slice(1).map((line) => line.split(' s.k')[0])).toEqual(['- join (inner)', '+ join (left outer)']);
    expect(await told({ Load: joining('left outer join') }, { Load: joining('left join') })).toEqual([]);
  });

  test('white space inside a literal', async () => {
    const joined = (glue: string) => load({ entries: { d: `in.x + "${glue}" + in.y` } });
    expect(await told({ Load: joined(' ') }, { Load: joined('  ') })).toHaveLength(3);
  });

  test("what follows the other language's mark for a comment", async () => {
    expect(await told({ Load: selecting('a // 2') }, { Load: selecting('a // 3') })).toHaveLength(3);
    const counting = (limit: number) => load({ entries: { d: `in.x-- > ${limit}` } });
    expect(await told({ Load: counting(1) }, { Load: counting(2) })).toHaveLength(3);
  });

  test('the same text over swapped columns', async () => {
    const through = (variables: Record<string, string>) => load({ variables, entries: { d: 'Var.p - Var.q' } });
    const lines = await told({ Load: through({ p: 'in.x', q: 'in.y' }) }, { Load: through({ p: 'in.y', q: 'in.x' }) });
    expect(lines).toContain('~ expression Var.p - Var.q');
  });

  test('a source, a filter and a column', async () => {
    const current = load({ entries: { e: 'in.y', f: '1' }, filter: 'in.x > 1' });
    expect(await told({ Load: load() }, { Load: current })).toMatchInlineSnapshot(`
      [
        "~ column /b.csv:e",
        "- source /a.csv:x (identity)",
        "+ source /a.csv:y (identity)",
        "+ column /b.csv:f",
        "+ expression 1",
        "+ type String",
        "~ rows of /b.csv",
        "- filter in.x > 0 (/a.csv:x)",
        "+ filter in.x > 1 (/a.csv:x)",
        "- column /b.csv:d",
      ]
    `);
  });

  test('jobs, calls and datasets that come and go', async () => {
    const found = await changes(
      { Main: running(['Old']), Old: passing('a', 'b', 'id') },
      { Main: running(['New']), New: passing('a', 'c', 'id name') },
    );
    expect(formatChanges(found, 'text')).toMatchInlineSnapshot(`
      "Jobs
        Main was changed (Main_0.1.item:2:1)
          + calls New
          - calls Old
        New was added (New_0.1.item:2:1)
          + reads /a.csv
          + writes /c.csv
        Old was removed
          - reads /a.csv
          - writes /b.csv

      Datasets
        /a.csv gained name
        /b.csv was removed
        /c.csv was added

      From old to new: 1 job added, 1 job removed, 1 job changed; 0 jobs affected downstream; 0 breaking changes.
      "
    `);
  });
});

describe('downstream', () => {
  const readers = { UsesD: passing('b', 'c', 'd'), UsesE: passing('b', 'f', 'e'), Later: passing('c', 'g', 'd') };
  const after = (current: Jobs) => changes({ Load: load(), ...readers }, { ...readers, ...current });

  test('a changed column affects the jobs that it reaches, and no others', async () => {
    const { affected, breaks } = await after({ Load: load({ entries: { d: 'in.x + in.y', e: 'in.x' } }) });
    expect(affected.map(({ name }) => name)).toEqual(['Later', 'UsesD']);
    expect(breaks).toEqual([]);
  });

  test('a changed filter affects every reader', async () => {
    const { affected } = await after({ Load: load({ filter: 'in.x > 9' }) });
    expect(affected.map(({ name }) => name)).toEqual(['Later', 'UsesD', 'UsesE']);
  });

  test('a column that another job reads breaks when it goes, alone or with its job', async () => {
    const { breaks } = await after({ Load: load({ entries: { e: 'in.x' } }) });
    expect(breaks).toMatchObject([{ column: 'd', formerWriters: [{ name: 'Load' }], readers: [{ name: 'UsesD' }] }]);
    expect((await after({})).breaks.map(({ column }) => column)).toEqual(['d', 'e']);
  });

  test('nothing breaks when its readers go too, or another job writes it', async () => {
    const narrow = load({ entries: { e: 'in.x' } });
    expect((await changes({ Load: load(), UsesD: readers.UsesD }, { Load: narrow })).breaks).toEqual([]);
    expect((await after({ Load: narrow, Other: passing('z', 'b', 'd') })).breaks).toEqual([]);
    expect((await after({ Load: passing('z', 'b', 'all:Dynamic') })).breaks).toEqual([]);
  });
});

describe('Markdown', () => {
  test('keeps names and expressions as text', async () => {
    const name = '<img src=x> `a` **b** [c](d) @e';
    const entries = { d: 'in.x + "\n```\n# <script>" + in.y' };
    const found = await changes(
      { Load: passing('a', name, 'd') },
      { Load: mapping('a', name, { reads: 'x y', entries }) },
    );
    const html = marked.parse(formatChanges(found, 'markdown')) as string;
    const tags = new Set([...html.matchAll(/<(\w+)/g)].map(([, tag]) => tag));
    expect([...tags].sort()).toEqual(['code', 'h2', 'h3', 'li', 'p', 'pre', 'ul']);
    expect(html).toContain('/&lt;img src=x&gt; `a` **b** [c](d) @e.csv');
    expect(html.match(/<pre/g)).toHaveLength(1);
  });

  test('fits a comment, and says what it leaves out', async () => {
    const found = await changes({}, { Load: statement('insert into t (a) select a from s') });
    const jobs = Array.from({ length: 2000 }, (_, at) => ({ ...found.jobs[0]!, name: `Load${at}` }));
    const markdown = formatChanges({ ...found, jobs }, 'markdown');
    expect(markdown.length).toBeLessThan(65_536);
    expect(markdown).toMatch(/- and \d+ more.*\n\n### Datasets/);
  });
});

test('in a long chain of changes, a job names the nearest causes and says that there are more', async () => {
  const chain = (more: number) =>
    Object.fromEntries(
      Array.from({ length: 20 }, (_, at) => [
        `J${at}`,
        statement(`insert into t${at + 1} (a) select a + ${more} from t${at}`),
      ]),
    );
  const { affected } = await changes(chain(1), chain(2));
  const causesOf = (name: string) => affected.find((each) => each.name === name)!;
  expect(causesOf('J2')).toMatchObject({ causes: [{ name: 'J1' }, { name: 'J0' }], hasMoreCauses: undefined });
  expect([causesOf('J19').causes.length, causesOf('J19').causes[0]!.name, causesOf('J19').hasMoreCauses]).toEqual([
    12,
    'J18',
    true,
  ]);
});
