import { expect, test } from 'vitest';
import { levelOf, type EdgeLevel } from '../../server/src/model/graph';
import { buildEvents } from '../../server/src/openlineage/events';
import { buildGraph } from '../../server/src/views/graph/build';
import { job } from '../support/job-builder';
import { mapping, passing, statement, workspaceOf, type Jobs } from './support';

async function graphOf(jobs: Jobs) {
  const workspace = await workspaceOf(jobs);
  const graph = buildGraph(workspace.jobs());
  const edges = (level: EdgeLevel) =>
    graph.jobs.flatMap((each) => each.edges).filter((edge) => levelOf(edge) === level);
  return { workspace, graph, edges };
}

test('an edge has the formulas on its own way, and the place of the last', async () => {
  const { graph, edges, workspace } = await graphOf({
    Load: mapping('a', 'b', {
      reads: 'price count rate flag',
      variables: { net: 'in.price * in.count // before tax\n + 0' },
      entries: { total: 'Var.net * in.rate', copy: 'in.price', chosen: 'in.flag ? 1 : 2', stamp: '"x"' },
      filter: 'in.count > 0',
    }),
  });
  const net = 'Var.net = in.price * in.count /* before tax */ + 0\nVar.net * in.rate';
  expect(edges('columns').map((edge) => [edge.source.column, edge.target.column, edge.kind, edge.expression])).toEqual([
    ['count', 'total', 'transformation', net],
    ['price', 'total', 'transformation', net],
    ['rate', 'total', 'transformation', 'Var.net * in.rate'],
    ['price', 'copy', 'identity', undefined],
    ['flag', 'chosen', undefined, 'in.flag ? 1 : 2'],
  ]);
  const { file, start, end } = edges('columns')[0]!.place!;
  expect(workspace.textOf(file)!.slice(start, end)).toBe('Var.net * in.rate');
  expect(edges('rows')).toMatchObject([{ influences: ['filter'], expression: 'in.count > 0', component: 'tMap_1' }]);
  expect(graph.jobs[0]!.writes[0]!.columns[3]).toMatchObject({ status: 'constant', expression: '"x"' });
});

test('an edge is explained with the constants that it uses, in the graph and in events alike', async () => {
  const { workspace, edges } = await graphOf({
    Load: mapping('a', 'b', {
      reads: 'price',
      variables: { rate: '0.2', keep: 'in.price > 0' },
      entries: { tax: 'in.price * Var.rate' },
      filter: 'Var.keep',
    }),
  });
  const [formula, filter] = ['Var.rate = 0.2\nin.price * Var.rate', 'Var.keep = in.price > 0\nVar.keep'];
  expect([...edges('columns'), ...edges('rows')].map(({ expression }) => expression)).toEqual([formula, filter]);
  const { fields, dataset } = buildEvents(workspace.jobs())[0]!.outputs[0]!.facets.columnLineage!;
  expect(
    [...fields.tax!.inputFields, ...dataset].map(({ transformations }) => transformations[0]!.description),
  ).toEqual([`formula at tMap_1: ${formula}`, `filter at tMap_1: ${filter}`]);
});

test('a select item is shown without its alias', async () => {
  const { edges } = await graphOf({
    Load: statement('insert into t (a, b) select cast(x as int) as a, cast(y as int) from s'),
  });
  expect(edges('columns').map((edge) => edge.expression)).toEqual(['cast(x as int)', 'cast(y as int)']);
});

test('two spellings are one dataset and one column where the database ignores case', async () => {
  const run = (sql: string) => job().node('tMSSqlRow_1', { HOST: '"db"', DBNAME: '"dw"', QUERY: `"${sql}"` });
  const { graph, edges } = await graphOf({
    Read: run('insert into last (id) select ID from MIDDLE'),
    Write: run('insert into Middle (Id) select id from first'),
  });
  expect(graph.datasets.map(({ name, columns }) => `${name} ${columns.map((column) => column.name)}`)).toEqual([
    'dw.dbo.first id',
    'dw.dbo.last id',
    'dw.dbo.Middle Id',
  ]);
  expect(edges('columns')[0]!.source.id).toBe(edges('columns')[1]!.target.id);
});

test('the graph is plain data', async () => {
  const { graph, edges } = await graphOf({ One: passing('a', 'b', 'id'), Two: passing('b', 'c', 'id') });
  expect(edges('datasets')).toHaveLength(2);
  expect(JSON.parse(JSON.stringify(graph))).toEqual(graph);
});
