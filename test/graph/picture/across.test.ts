import { describe, expect, test } from 'vitest';
import { around } from '../../../client/src/graph/renderer/geometry';
import { layOut } from '../../../client/src/graph/renderer/layout';
import { routesOf } from '../../../client/src/graph/renderer/routes';
import { fullName } from '../../../server/src/model/names';
import { DEFAULT_VIEW, withExpansion, type View } from '../../../server/src/model/view';
import { NEIGHBOUR_PAGE } from '../../../server/src/views/picture/neighbourhood';
import { Pictures } from '../../../server/src/views/picture/pictures';
import { job } from '../../support/job-builder';
import { running } from '../../workspace/support';
import { mapping, passing } from '../support';
import { drawing, file, litWires, titles } from './support';

const chain = {
  One: mapping('a', 'b', { reads: 'x keep idle', entries: { y: 'in.x + 1', other: 'in.idle' }, filter: 'in.keep' }),
  Two: mapping('b', 'c', { reads: 'y other', entries: { z: 'in.y', flag: 'in.y > 0 ? 1 : 0' } }),
  Three: passing('c', 'd', 'z'),
};

describe('the neighbourhood', () => {
  test('reaches as deep as asked, in the direction asked', async () => {
    const { draw, job } = await drawing(chain);
    expect(titles(draw({ focus: file('b'), depth: 1 }))).toEqual(['One', 'Two', 'a.csv', 'b.csv', 'c.csv']);
    expect(titles(draw({ focus: file('c'), depth: 1, direction: 'upstream' }))).toEqual(['Two', 'b.csv', 'c.csv']);
    expect(titles(draw({ focus: job('One'), depth: 2, direction: 'downstream' }))).toEqual([
      'One',
      'Two',
      'b.csv',
      'c.csv',
    ]);
  });

  test('counts what it hides, and expands by one level', async () => {
    const { draw, job } = await drawing(chain);
    const view = { ...DEFAULT_VIEW, focus: job('One'), depth: 1 };
    expect(draw(view).cards.find(({ id }) => id === file('b'))!.hidden).toEqual({ upstream: 0, downstream: 1 });
    expect(titles(draw(withExpansion(view, file('b'), 'downstream')))).toEqual([
      'One',
      'Two',
      'a.csv',
      'b.csv',
      'c.csv',
    ]);
  });

  test('keeps what was opened beyond a card when that card is expanded again', async () => {
    const { draw, job } = await drawing({ ...chain, Four: passing('d', 'e', 'z') });
    const view = ['b', 'c', 'd', 'c', 'b'].reduce((last, name) => withExpansion(last, file(name), 'downstream'), {
      ...DEFAULT_VIEW,
      focus: job('One'),
      depth: 1,
    } as View);
    expect(titles(draw(view))).toContain('e.csv');
  });

  test('of a job that only calls others shows what they touch', async () => {
    const { draw, job } = await drawing({ One: chain.One, Main: running(['One']) });
    const picture = draw({ focus: job('Main') });
    expect(titles(picture)).toEqual(['Main', 'One', 'a.csv', 'b.csv']);
    expect(picture.wires.filter(({ style }) => style === 'order').map(({ details }) => details.title)).toEqual([
      'Main calls One',
    ]);
  });

  test('ends at a cycle', async () => {
    const { draw } = await drawing({ There: passing('a', 'b', 'x'), Back: passing('b', 'a', 'x') });
    expect(litWires(draw({ focus: file('a'), depth: 9, selected: { card: file('a'), row: 'x' } }))).toHaveLength(4);
  });

  test('says so when its focus is gone', async () => {
    const picture = (await drawing(chain)).draw({ focus: file('gone') });
    expect(picture).toMatchObject({ cards: [], notice: expect.stringContaining('no dataset named "/gone.csv"') });
  });

  test('says so when its selected column is gone', async () => {
    const { draw } = await drawing(chain);
    expect(draw({ focus: file('b'), selected: { card: file('b'), row: 'gone' } }).notice).toBe(
      'No path is lit: there is no column "gone" in "/b.csv" here.',
    );
  });

  test('begins at a table however a job spells it', async () => {
    const selecting = (table: string) =>
      job()
        .node('tMSSqlInput_1', { HOST: '"db"', DBNAME: '"dw"', QUERY: `"select id from dbo.${table}"` }, 'id')
        .node('tLogRow_1')
        .flow('tMSSqlInput_1', 'row1', 'tLogRow_1');
    const { pictures, workspace } = await drawing({ Lower: selecting('orders'), Upper: selecting('ORDERS') });
    const names = workspace.jobs().map(({ inputs }) => fullName(inputs[0]!.dataset));
    expect(new Set(names).size).toBe(2);
    const [first, second] = names.map((dataset) => pictures.start({ dataset }));
    expect(first).not.toBeNull();
    expect(second).toEqual(first);
  });

  test("carries a job's last run", async () => {
    const { workspace } = await drawing(chain);
    const run = { status: 'failed', startTime: '2026-01-01T00:00:00Z', rowCount: 7 };
    const { cards } = new Pictures(workspace, ({ job }) => (job.name === 'Two' ? run : undefined)).picture({
      view: DEFAULT_VIEW,
    });
    expect(cards.filter((card) => card.run).map(({ title, run }) => [title, run])).toEqual([['Two', run]]);
  });
});

describe('folding', () => {
  test('shows 300 neighbours a page at a time, on a lit path too', async () => {
    const readers = Array.from({ length: 300 }, (_, at) => [`Read${at}`, passing('hub', `out${at}`, 'x')]);
    const { draw } = await drawing(Object.fromEntries(readers));
    const view = { ...DEFAULT_VIEW, focus: file('hub'), selected: { card: file('hub'), row: 'x' } };
    const first = draw(view);
    expect(first.cards).toHaveLength(1 + 2 * NEIGHBOUR_PAGE);
    expect(first.cards[0]!.hidden!.downstream).toBe(300 - NEIGHBOUR_PAGE);
    expect(first.notice).toContain('292 more steps');
    expect(litWires(draw(withExpansion(view, file('hub'), 'downstream')))).toHaveLength(4 * NEIGHBOUR_PAGE);
  }, 60_000);

  test('keeps a 200-column table short, but never hides a lit column', async () => {
    const { draw } = await drawing({
      Wide: passing('a', 'b', Array.from({ length: 200 }, (_, at) => `c${at}`).join(' ')),
    });
    const card = (view: object) => draw({ focus: file('a'), ...view }).cards.find(({ id }) => id === file('b'))!;
    const lit = card({ selected: { card: file('a'), row: 'c150' } });
    expect(lit.rows.map(({ label }) => label)).toEqual(['c150']);
    expect(lit.folded).toBe(199);
    expect(card({}).folded).toBe(192);
    expect(card({ unfolded: [file('b')] }).rows).toHaveLength(200);
  });
});

test('the overview of a large project holds every job and dataset, in groups that open', async () => {
  const loads = Array.from({ length: 30 }, (_, at) => [`Load${at}`, passing(`in/${at}`, `out${at % 10}/${at}`, 'x')]);
  const { draw } = await drawing(Object.fromEntries(loads));
  const { cards, wires } = draw({});
  const sizes = (stage: string) =>
    cards.filter((card) => card.stage === stage).map(({ rows, folded }) => rows.length + folded);
  expect([sizes('sources'), sizes('targets')]).toEqual([[30], [3, 3, 3, 3, 3, 15]]);
  expect(sizes('jobs').reduce((a, b) => a + b)).toBe(30);
  expect(wires).toHaveLength(12);
  const opened = draw({ unfolded: cards.map(({ id }) => id) }).cards.flatMap(({ rows }) => rows);
  expect(new Set(opened.map(({ leadsTo }) => leadsTo)).size).toBe(90);
  expect(titles(draw({ focus: opened[0]!.leadsTo }))).toEqual(['0.csv', '0.csv', 'Load0']);
});

describe('a lit path', () => {
  const selected = { card: file('b'), row: 'y' };

  test('runs both ways, beyond the depth, with influences dotted', async () => {
    expect(litWires((await drawing(chain)).draw({ focus: file('b'), depth: 1, selected, influences: true }))).toEqual([
      'One[filter] ..> b.csv',
      'One[in.x + 1] -> b.csv[y]',
      'Three[unchanged] -> d.csv[z]',
      'Two[in.y > 0 ? 1 : 0] ..> c.csv[flag]',
      'Two[unchanged] -> c.csv[z]',
      'a.csv[keep] ..> One[filter]',
      'a.csv[x] -> One[in.x + 1]',
      'b.csv[y] -> Two[unchanged]',
      'b.csv[y] ..> Two[in.y > 0 ? 1 : 0]',
      'c.csv[z] -> Three[unchanged]',
    ]);
  });

  test('is shown alone, with the joins and filters of a job in one line', async () => {
    const { draw } = await drawing({ ...chain, Aside: passing('a', 'e', 'idle') });
    const picture = draw({ focus: file('a'), selected });
    expect(titles(picture)).toEqual(['One', 'Three', 'Two', 'a.csv', 'b.csv', 'c.csv', 'd.csv']);
    expect(picture.wires.filter(({ isLit }) => !isLit)).toEqual([]);
    const rowsOf = (title: string) => picture.cards.find((card) => card.title === title)!.rows;
    expect(rowsOf('a.csv').map(({ label }) => label)).toEqual(['x']);
    expect(rowsOf('One').map(({ label }) => label)).toEqual(['in.x + 1', 'filter']);
    expect(rowsOf('One')[1]!.details!.entries).toMatchObject([{ code: 'in.keep' }]);
  });

  test('begins at the job that sets a constant', async () => {
    const { draw } = await drawing({
      Fix: mapping('a', 'b', { reads: 'x', entries: { y: '42' } }),
      Two: passing('b', 'c', 'y'),
    });
    expect(litWires(draw({ selected: { card: file('c'), row: 'y' } }))).toEqual([
      'Fix[42] -> b.csv[y]',
      'Two[unchanged] -> c.csv[y]',
      'b.csv[y] -> Two[unchanged]',
    ]);
  });

  test('says where the value only decides rows, which it does not draw unasked', async () => {
    const picture = (await drawing(chain)).draw({ selected: { card: file('a'), row: 'keep' } });
    expect([titles(picture), picture.notice]).toEqual([['a.csv'], expect.stringContaining('decides rows in 1 job')]);
  });

  test('runs from left to right though it comes back to a dataset', async () => {
    const { draw } = await drawing({ There: passing('a', 'b', 'x'), Back: passing('b', 'a', 'x') });
    const picture = draw({ selected: { card: file('a'), row: 'x' } });
    const { boxes } = layOut(picture, () => 200);
    expect(picture.cards.toSorted((a, b) => boxes.get(a.id)!.x - boxes.get(b.id)!.x).map(({ title }) => title)).toEqual(
      ['a.csv', 'There', 'b.csv', 'Back', 'a.csv'],
    );
  });

  test('goes on in a second band where one would not fit the screen', async () => {
    const steps = Array.from({ length: 6 }, (_, at) => [`Step${at}`, passing(`f${at}`, `f${at + 1}`, 'x')]);
    const picture = (await drawing(Object.fromEntries(steps))).draw({ selected: { card: file('f6'), row: 'x' } });
    const layout = layOut(picture, () => 180, { width: 1440, height: 600 });
    expect(around([...layout.boxes.values()]).width).toBeLessThan(1440 / 0.88);
    const routes = routesOf(picture.wires, new Map(picture.cards.map((card) => [card.id, card])), layout);
    expect(routes.flatMap(({ breaks = [] }) => breaks)).toHaveLength(1);
    expect(routes.map(({ angle }) => angle)).toEqual(Array(12).fill(0));
  });

  test('keeps to the direction, and gives each edge its expression and place', async () => {
    const { draw, workspace } = await drawing(chain);
    const picture = draw({ focus: file('b'), selected, direction: 'upstream', influences: false });
    expect(litWires(picture)).toEqual(['One[in.x + 1] -> b.csv[y]', 'a.csv[x] -> One[in.x + 1]']);
    const { entries, place } = picture.wires.find(({ isLit }) => isLit)!.details;
    expect(entries).toMatchObject([{ title: 'From a.csv.x', code: 'in.x + 1' }]);
    expect(workspace.textOf(place!.file)!.slice(place!.start, place!.end)).toContain('in.x + 1');
  });

  test('marks an assumption, and says that it may be incomplete', async () => {
    const odd = job()
      .node('tFileInputDelimited_1', { FILENAME: '"/a.csv"' }, 'x')
      .node('tNobodyKnows_1', {}, 'x')
      .node('tFileOutputDelimited_1', { FILENAME: '"/b.csv"' }, 'x')
      .flow('tFileInputDelimited_1', 'row1', 'tNobodyKnows_1')
      .flow('tNobodyKnows_1', 'row2', 'tFileOutputDelimited_1');
    const picture = (await drawing({ Odd: odd })).draw({ focus: file('b'), selected: { card: file('b'), row: 'x' } });
    expect(litWires(picture).map((line) => line.endsWith('(assumed)'))).toEqual([true, true]);
    expect(picture.details!.subtitle).toContain('may be incomplete');
  });

  test('is dropped when its column is gone', async () => {
    const picture = (await drawing(chain)).draw({ focus: file('b'), selected: { card: file('b'), row: 'gone' } });
    expect([picture.selected, litWires(picture)]).toEqual([undefined, []]);
  });
});

test('search finds jobs, datasets and columns, whole names first', async () => {
  const { pictures } = await drawing(chain);
  const found = (text: string) =>
    pictures.search({ view: DEFAULT_VIEW, text }).map(({ card, label, row }) => (row ? [card, row] : label));
  expect(found('TWO')).toEqual(['Two']);
  expect(found('d.csv z')).toEqual([[file('d'), 'z']]);
  expect(found('b.csv')[0]).toBe('b.csv');
  expect([found(' '), found('nothing')]).toEqual([[], []]);
});

test("a job's many lookups share one card, whose rows lead to them", async () => {
  const names = ['d1', 'd2', 'd3'];
  const star = job()
    .node('tFileInputDelimited_1', { FILENAME: '"/a.csv"' }, 'x key')
    .map('tMap_1', {
      inputs: [{ name: 'in' }, ...names.map((name) => ({ name, entries: { id: 'in.key' } }))],
      outputs: [{ name: 'out', entries: { y: 'in.x' } }],
    })
    .node('tFileOutputDelimited_1', { FILENAME: '"/b.csv"' }, 'y')
    .flow('tFileInputDelimited_1', 'in', 'tMap_1')
    .flow('tMap_1', 'out', 'tFileOutputDelimited_1');
  names.forEach((name, at) =>
    star
      .node(`tFileInputDelimited_${at + 2}`, { FILENAME: `"/${name}.csv"` }, 'id')
      .flow(`tFileInputDelimited_${at + 2}`, name, 'tMap_1', { lookup: true }),
  );
  const picture = (await drawing({ Star: star })).draw({ selected: { card: file('b'), row: 'y' }, influences: true });
  expect(titles(picture)).toEqual(['3 datasets', 'Star', 'a.csv', 'b.csv']);
  const { rows } = picture.cards.find(({ title }) => title === '3 datasets')!;
  expect(rows.map(({ leadsTo, note }) => [leadsTo, note])).toEqual(names.map((name) => [file(name), 'id']));
  expect(litWires(picture)).toContain('3 datasets ..> Star[join]');
});

test('depth does not lead through a table that many jobs write', async () => {
  const writers = Array.from({ length: 20 }, (_, at) => [`Load${at}`, passing(`a${at}`, 'log', 'x')]);
  const { draw, job } = await drawing({ ...Object.fromEntries(writers), Report: passing('log', 'b', 'x') });
  expect(titles(draw({ focus: job('Report') }))).toEqual(['Report', 'b.csv', 'log.csv']);
  expect(titles(draw({ focus: file('log') }))).toContain('Load0');
});
