import { expect, test } from 'vitest';
import type { DocumentSymbol, Location, SymbolInformation, WorkspaceSymbol } from 'vscode-languageserver';
import { DATASETS_ROOT } from '../../../server/src/protocol/workspace';
import { job } from '../../support/job-builder';
import { openFiles, type TestClient } from '../support/client';
import { copyJob, LOAD } from '../support/jobs';
import { SALES, shown } from './support';

const capabilities = {
  textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
  workspace: { symbol: { resolveSupport: { properties: ['location.range'] } } },
};
const outline = <T>(client: TestClient) =>
  client.connection.sendRequest<T[]>('textDocument/documentSymbol', { textDocument: { uri: client.uri(LOAD) } });
const symbols = (client: TestClient, query: string) =>
  client.connection.sendRequest<WorkspaceSymbol[]>('workspace/symbol', { query });
const names = (all: { name: string }[]) => all.map(({ name }) => name);

test('the outline nests contexts, components, flows and columns', async () => {
  const client = await openFiles(SALES, { capabilities });
  const lines = (await outline<DocumentSymbol>(client)).flatMap(({ name, detail, children = [] }) => [
    detail ? `${name} (${detail})` : name,
    ...children.map((child) => `  ${child.name}: ${names(child.children!).join(' ')}`.trimEnd()),
  ]);
  expect(lines).toMatchInlineSnapshot(`
    [
      "Dev (context in use)",
      "  host:",
      "Prod (context)",
      "  host:",
      "tPostgresqlInput_1 (reads orders)",
      "  order: id qty currency",
      "tFileInputDelimited_1 (reads rates.csv)",
      "  fx: code rate",
      "tMap_1",
      "  Var: doubled",
      "  out: id total origin",
      "  order:",
      "  fx: code rate",
      "tPostgresqlOutput_1 (writes sales)",
      "  shop.public.sales: id total origin",
    ]
  `);
});

test('a client without nested symbols gets a flat outline, in which no name is blank', async () => {
  const xml = job().context({ ' ': 'x' }).node('tFixedFlowInput_1', {}, 'a').xml();
  const flat = await outline<SymbolInformation>(await openFiles({ [LOAD]: xml }));
  expect(names(flat).every((name) => name.trim() !== '')).toBe(true);
  expect(flat.at(-1)).toMatchObject({ name: 'a', containerName: 'tFixedFlowInput_1' });
});

test('workspace symbols find jobs, datasets and columns, the best first', async () => {
  const client = await openFiles(SALES);
  expect(names(await symbols(client, 'REPORT'))).toEqual(['Report', '/out/report.csv']);
  expect(names(await symbols(client, 'total'))).toEqual(['report.csv.total', 'sales.total']);
  expect(names(await symbols(client, 'total postgres'))).toEqual(['sales.total']);
  expect(names(await symbols(client, 'ordrs'))).toEqual(['shop.public.orders']);
  expect(await symbols(client, '(.*[')).toEqual([]);
  const [column] = await symbols(client, 'sales.tot');
  expect(shown(client, column!.location as Location)).toBe('Load tPostgresqlOutput_1: <column total>');
});

test('workspace symbols are bounded, and their lines are found only on demand', async () => {
  const wide = Array.from({ length: 300 }, (_, at) => `id_${at}`).join(' ');
  const xml = job()
    .node('tFileInputDelimited_1', { FILENAME: '"/w.csv"' }, `${wide} id`)
    .node('tLogRow_1')
    .flow('tFileInputDelimited_1', 'row1', 'tLogRow_1')
    .xml();
  const client = await openFiles({ [LOAD]: xml }, { capabilities });
  const found = await symbols(client, 'id');
  expect(found).toHaveLength(100);
  expect(found[0]!.location).toEqual({ uri: client.uri(LOAD) });
  const resolved = await client.connection.sendRequest<WorkspaceSymbol>('workspaceSymbol/resolve', found[0]);
  expect(shown(client, resolved.location as Location)).toBe('Load tFileInputDelimited_1: <column id>');
});

async function below(client: TestClient, ...labels: string[]) {
  let nodes = await client.children(DATASETS_ROOT);
  for (const label of labels) nodes = await client.children(nodes.find((node) => node.label === label)!.id);
  return nodes.map(({ label, description, location }) =>
    [label, description, location && shown(client, location)].filter(Boolean).join(' | '),
  );
}

test('the side view lists datasets by system, with their writers, readers and columns', async () => {
  const client = await openFiles(SALES);
  const sales = ['postgres://db:5432', 'sales'];
  expect(await below(client)).toEqual(['Local files | 2 datasets', 'postgres://db:5432 | 2 datasets']);
  expect(await below(client, sales[0]!)).toEqual([
    'orders | shop.public · 1 reader',
    'sales | shop.public · 1 writer · 1 reader',
  ]);
  expect(await below(client, ...sales)).toEqual(['Written by | 1', 'Read by | 1', 'Columns | 3']);
  expect(await below(client, ...sales, 'Read by')).toEqual(['Report | tPostgresqlInput_1 | Report tPostgresqlInput_1']);
  expect(await below(client, ...sales, 'Columns', 'origin')).toEqual([
    'Load | writes it · tPostgresqlOutput_1 | Load tPostgresqlOutput_1: <column origin>',
  ]);
});

test('a system with many datasets is divided by folder', async () => {
  const files = Array.from({ length: 14 }, (_, at) => [`P/process/J${at}_0.1.item`, copyJob(`"/in/${at}.csv"`).xml()]);
  const client = await openFiles(Object.fromEntries(files));
  expect(await below(client, 'Local files')).toEqual(['/in | 14 datasets', 'copy.csv | /out · 14 writers']);
  expect(await below(client, 'Local files', '/in')).toHaveLength(14);
});
