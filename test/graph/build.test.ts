import { expect, test } from 'vitest';
import { buildGraph } from '../../server/src/graph/build';
import { GraphIndex } from '../../server/src/graph/graph-index';
import { job } from '../support/job-builder';
import { mapping, passing, statement, workspaceOf, type Jobs } from './support';

async function graphOf(jobs: Jobs) {
  const workspace = await workspaceOf(jobs);
  const index = new GraphIndex(buildGraph(workspace.jobs()));
  return { workspace, index, graph: index.graph, name: (id: string) => index.column(id).column.name };
}

test('an edge has the formulas on its own way, and the place of the last', async () => {
  const { graph, name, workspace } = await graphOf({
    Load: mapping('a', 'b', {
      reads: 'price count rate flag',
      variables: { net: 'in.price * in.count // before tax\n + 0' },
      entries: { total: 'Var.net * in.rate', copy: 'in.price', chosen: 'in.flag ? 1 : 2', stamp: '"x"' },
      filter: 'in.count > 0',
    }),
  });
  const net = 'Var.net = in.price * in.count /* before tax */ + 0\nVar.net * in.rate';
  expect(graph.columnEdges.map((edge) => [name(edge.source), name(edge.target), edge.kind, edge.expression])).toEqual([
    ['count', 'total', 'transformation', net],
    ['price', 'total', 'transformation', net],
    ['rate', 'total', 'transformation', 'Var.net * in.rate'],
    ['price', 'copy', 'identity', undefined],
    ['flag', 'chosen', undefined, 'in.flag ? 1 : 2'],
  ]);
  const { file, start, end } = graph.columnEdges[0]!.place!;
  expect(workspace.textOf(file)!.slice(start, end)).toBe('Var.net * in.rate');
  expect(graph.rowEdges).toMatchObject([{ kinds: ['filter'], expression: 'in.count > 0', component: 'tMap_1' }]);
  expect(graph.jobs[0]!.writes[0]!.columns[3]).toMatchObject({ status: 'constant', expression: '"x"' });
});

test('a select item is shown without its alias', async () => {
  const { graph } = await graphOf({
    Load: statement('insert into t (a, b) select cast(x as int) as a, cast(y as int) from s'),
  });
  expect(graph.columnEdges.map((edge) => edge.expression)).toEqual(['cast(x as int)', 'cast(y as int)']);
});

test('two spellings are one dataset and one column where the database ignores case', async () => {
  const run = (sql: string) => job().node('tMSSqlRow_1', { HOST: '"db"', DBNAME: '"dw"', QUERY: `"${sql}"` });
  const { graph } = await graphOf({
    Read: run('insert into last (id) select ID from MIDDLE'),
    Write: run('insert into Middle (Id) select id from first'),
  });
  expect(graph.datasets.map(({ name, columns }) => `${name} ${columns.map((column) => column.name)}`)).toEqual([
    'dw.dbo.first id',
    'dw.dbo.last id',
    'dw.dbo.Middle Id',
  ]);
  expect(graph.columnEdges[0]!.source).toBe(graph.columnEdges[1]!.target);
});

test('the graph is plain data', async () => {
  const { graph } = await graphOf({ One: passing('a', 'b', 'id'), Two: passing('b', 'c', 'id') });
  expect(graph.tableEdges).toHaveLength(2);
  expect(JSON.parse(JSON.stringify(graph))).toEqual(graph);
});
