import { expect, test } from 'vitest';
import { isCatalogResult, readCatalogResult } from '../../server/src/definitions/catalogs';

const HEADER = ['talend_lineage', 'kind', 'db', 'sch', 'obj', 'item', 'pos', 'total', 'txt'];
const ROWS = [
  ['talend-lineage mssql mssql://db:1433', 'column', 'shop', 'dbo', 'Sales', 'Net%2C raw', '2', '2', 'money~'],
  ['talend-lineage mssql mssql://db:1433', 'column', 'shop', 'dbo', 'Sales', 'Id', '1', '2', 'int~'],
];

test.each([
  ['without a header, on Windows', ROWS.map((row) => `${row.join()}\r\n`)],
  ['with semicolons and quotes', [HEADER, ...ROWS].map((row) => `"${row.join('";"')}"\r\n`)],
  ['with tabs, under a title and empty rows', ['Result\n\t\t\n \n', ...ROWS.map((row) => `${row.join('\t')}\n`)]],
  ['as a drawn table', [HEADER, ...ROWS].map((row) => `+---+\n| ${row.join('   | ')} |\n`)],
])("the catalog query's result is read %s", (_, lines) => {
  expect(isCatalogResult(lines.join(''))).toBe(true);
  const [table] = readCatalogResult('result.csv', lines.join(''));
  expect(table?.columns?.map(({ name, type }) => `${name.text}: ${type}`)).toEqual(['Id: int', 'Net, raw: money']);
});
