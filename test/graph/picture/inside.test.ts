import { expect, test } from 'vitest';
import { cardId, DEFAULT_VIEW } from '../../../server/src/model/view';
import { uriOf } from '../../../server/src/protocol/uris';
import { buildGraph } from '../../../server/src/views/graph/build';
import { job } from '../../support/job-builder';
import { item } from '../../workspace/support';
import { mapping } from '../support';
import { drawing, file, litWires, titles } from './support';

const load = mapping('a', 'b', {
  reads: 'x keep idle',
  variables: { v: 'in.x * 2' },
  entries: { y: 'Var.v + 1', other: 'in.idle' },
  filter: 'in.keep',
});
const selected = { card: file('b'), row: 'y' };

test("a dataset's column is lit through the components that make it", async () => {
  const { draw, job } = await drawing({ Load: load });
  const picture = draw({ focus: job('Load'), inside: true, selected, influences: true });
  expect(litWires(picture)).toEqual(['a.csv[keep] ..> tMap_1', 'a.csv[x] -> tMap_1[y]', 'tMap_1[y] -> b.csv[y]']);
  const mapped = picture.wires.find(({ from }) => from.row === 'in.x')!;
  expect(mapped.details.entries.map(({ code }) => code)).toEqual(['in.x * 2', 'Var.v + 1']);
  expect(draw({ focus: job('Load'), selected: picture.selected }).selected).toEqual(selected);
});

test("in the graph, a column's path stands alone, with its expressions and a line for its filter", async () => {
  const { pictures, job } = await drawing({ Load: load.node('tWarn_1') });
  const view = { ...DEFAULT_VIEW, focus: job('Load'), inside: true, selected };
  const { cards, wires } = pictures.picture({ view, isPathAlone: true });
  expect(cards.map(({ title, rows, position }) => [title, ...rows.map(({ label }) => label), position]).sort()).toEqual(
    [
      ['a.csv', 'x', undefined],
      ['b.csv', 'y', undefined],
      ['tMap_1', 'y', 'in.x * 2', 'Var.v + 1', 'filter', undefined],
    ],
  );
  expect(wires).toHaveLength(2);
});

test('the lit column is carried into a job and out again, with a source of another context', async () => {
  const { pictures, workspace, job: id } = await drawing({ Load: load });
  const graph = buildGraph(workspace.jobs());
  const datasets = graph.datasets.map((dataset) => ({ ...dataset, namespace: 'file://prod' }));
  pictures.setSource('prod', { graph: { ...graph, datasets }, faults: [] });
  const draw = (view: object) =>
    pictures.picture({ view: { ...DEFAULT_VIEW, focus: id('Load'), ...view }, source: 'prod' });
  const theirs = { card: cardId('dataset', { namespace: 'file://prod', name: '/b.csv' }), row: 'y' };
  expect(draw({ selected }).selected).toEqual(theirs);
  const inside = draw({ inside: true, selected: theirs });
  expect(litWires(inside)).toEqual(['a.csv[x] -> tMap_1[y]', 'tMap_1[y] -> b.csv[y]']);
  expect(draw({ selected: inside.selected }).selected).toEqual(theirs);
  expect(draw({ selected: { card: cardId('component', { name: 'tMap_1' }), row: 'out.y' } }).selected).toEqual(theirs);
});

test('a column that two subjobs write is lit in both', async () => {
  const twice = job();
  for (const at of [1, 2]) {
    twice
      .node(`tFileInputDelimited_${at}`, { FILENAME: `"/a${at}.csv"` }, 'y')
      .node(`tFileOutputDelimited_${at}`, { FILENAME: '"/b.csv"' }, 'y')
      .flow(`tFileInputDelimited_${at}`, `row${at}`, `tFileOutputDelimited_${at}`);
  }
  const { draw, job: id } = await drawing({ Twice: twice });
  expect(litWires(draw({ focus: id('Twice'), inside: true, selected }))).toEqual([
    'a1.csv[y] -> b.csv[y]',
    'a2.csv[y] -> b.csv[y]',
  ]);
});

test('a path goes through a file that an earlier subjob wrote, and not through one that a later does', async () => {
  const staged = job();
  ['a stage', 'stage b', 'late stage'].forEach((files, at) => {
    const [from, to] = files.split(' ');
    staged
      .node(`tFileInputDelimited_${at}`, { FILENAME: `"/${from}.csv"` }, 'y')
      .node(`tFileOutputDelimited_${at}`, { FILENAME: `"/${to}.csv"` }, 'y')
      .flow(`tFileInputDelimited_${at}`, `row${at}`, `tFileOutputDelimited_${at}`);
    if (at > 0) staged.trigger(`tFileInputDelimited_${at - 1}`, 'SUBJOB_OK', `tFileInputDelimited_${at}`);
  });
  const { draw, job: id } = await drawing({ Staged: staged });
  expect(litWires(draw({ focus: id('Staged'), inside: true, selected }))).toEqual([
    'a.csv[y] -> stage.csv[y]',
    'stage.csv[y] -> b.csv[y]',
    'stage.csv[y] -> stage.csv[y]',
  ]);
});

test('a path goes on after a loop, and through a bulk load', async () => {
  const bulk = job()
    .node('tFileList_1')
    .node('tFileInputDelimited_1', { FILENAME: '"/a.csv"' }, 'y')
    .node('tMysqlOutputBulk_1', { FILENAME: '"/b.csv"' }, 'y')
    .node('tMysqlBulkExec_1', { HOST: '"db"', DBNAME: '"dw"', TABLE: '"sales"', FILENAME: '"/b.csv"' }, 'y')
    .trigger('tFileList_1', 'ITERATE', 'tFileInputDelimited_1')
    .flow('tFileInputDelimited_1', 'row1', 'tMysqlOutputBulk_1')
    .trigger('tFileList_1', 'SUBJOB_OK', 'tMysqlBulkExec_1');
  const { draw, job: id } = await drawing({ Bulk: bulk });
  expect(litWires(draw({ focus: id('Bulk'), inside: true, selected }))).toEqual([
    'a.csv[y] -> b.csv[y]',
    'b.csv[y] -> sales[y]',
  ]);
});

test('a branch that only shares its rows is not lit, and a trigger starts another subjob', async () => {
  const forked = job()
    .node('tFileInputDelimited_1', { FILENAME: '"/a.csv"' }, 'y')
    .node('tReplicate_1', {}, 'y')
    .node('tFileOutputDelimited_1', { FILENAME: '"/b.csv"' }, 'y')
    .node('tFileOutputDelimited_2', { FILENAME: '"/c.csv"' }, 'y')
    .node('tWarn_1')
    .flow('tFileInputDelimited_1', 'row1', 'tReplicate_1')
    .flow('tReplicate_1', 'row2', 'tFileOutputDelimited_1')
    .flow('tReplicate_1', 'row3', 'tFileOutputDelimited_2')
    .trigger('tFileInputDelimited_1', 'SUBJOB_OK', 'tWarn_1');
  const { draw, job: id } = await drawing({ Fork: forked });
  const picture = draw({ focus: id('Fork'), inside: true, selected });
  expect(picture.cards.filter(({ isLit }) => isLit).map(({ title }) => title)).toEqual([
    'a.csv',
    'tReplicate_1',
    'b.csv',
  ]);
  expect(picture.subjobs.map(({ cards }) => cards.length)).toEqual([4, 1]);
  expect(picture.wires.filter(({ style }) => style === 'order').map(({ label }) => label)).toEqual(['OnSubjobOk']);
});

test('a joblet is one card in a job, and its own file shows what is in it', async () => {
  const upper = job()
    .port('INPUT_1', 'y')
    .map('tMap_1', { inputs: [{ name: 'row1' }], outputs: [{ name: 'out', entries: { y: 'row1.y.trim()' } }] })
    .port('OUTPUT_1', 'y')
    .flow('INPUT_1', 'row1', 'tMap_1')
    .flow('tMap_1', 'out', 'OUTPUT_1');
  const user = job()
    .node('tFileInputDelimited_1', { FILENAME: '"/a.csv"' }, 'y')
    .node('Upper_1', { FAMILY: 'Joblets' }, 'y')
    .node('tFileOutputDelimited_1', { FILENAME: '"/b.csv"' }, 'y')
    .flow('tFileInputDelimited_1', 'row1', 'Upper_1')
    .flow('Upper_1', 'row2', 'tFileOutputDelimited_1', { port: 'OUTPUT_1' });
  const {
    draw,
    job: id,
    pictures,
    workspace,
  } = await drawing({ Load: user }, item('P/joblets/Upper_0.1', upper.jobletXml()));
  expect(litWires(draw({ focus: id('Load'), inside: true, selected }))).toEqual([
    'Upper_1[y] -> b.csv[y]',
    'a.csv[y] -> Upper_1[y]',
  ]);
  const uri = uriOf(
    workspace.pathOf(workspace.jobs()[0]!.components.find(({ jobletFile }) => jobletFile)!.jobletFile!),
  );
  const view = { ...DEFAULT_VIEW, ...pictures.start({ uri }) };
  expect(titles(pictures.picture({ view, uri }))).toEqual(['Upper_1_INPUT_1', 'Upper_1_OUTPUT_1', 'Upper_1_tMap_1']);
});

test('the graph begins at what is under the cursor', async () => {
  const { pictures, workspace, job: id } = await drawing({ Load: load });
  const path = workspace.pathOf(workspace.jobs()[0]!.job.file);
  const startAt = (offset: number) =>
    pictures.start({ uri: uriOf(path), position: workspace.rangeOf({ file: path, start: offset, end: offset }).start });
  const text = workspace.textOf(path)!;
  const focus = id('Load');
  expect(startAt(0)).toEqual({ focus, inside: false });
  expect(startAt(text.indexOf('Var.v + 1'))).toEqual({
    focus,
    inside: true,
    selected: { card: cardId('component', { name: 'tMap_1' }), row: 'out.y' },
  });
  expect(startAt(text.lastIndexOf('name="y"'))).toEqual({ focus, inside: false, selected });
  expect(pictures.start({ dataset: '/b.csv', column: 'y' })).toEqual({ focus: file('b'), inside: false, selected });
  expect(pictures.start({ dataset: '/none.csv' })).toBeNull();
});
