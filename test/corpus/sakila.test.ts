import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readDefinitionScript } from '../../server/src/definitions/script';
import { withViews } from '../../server/src/model/job-lineage';
import { dialects, type Dialect } from '../../server/src/sql/dialects';
import { readScript } from '../../server/src/sql/syntax/blocks';
import { Cursor } from '../../server/src/sql/syntax/cursor';
import { tokenise } from '../../server/src/sql/syntax/lexer';
import type { Statement } from '../../server/src/sql/syntax/tree';
import { job } from '../support/job-builder';
import { analyseAll } from '../support/lineage';

/** Statements that use everything that a script defines: each view, each table's triggers and each routine. */
function usesOf(text: string, dialect: Dialect): string[] {
  const calls = (statements: Statement[], owner = ''): string[] =>
    statements.flatMap((each) => {
      if (each.kind !== 'routine' || each.role === 'package head') return [];
      const name = owner + each.name.at(-1)!.text;
      if (each.role === 'package') return calls(each.body!, `${name}.`);
      const given = each.parameters.filter(({ isInput }) => isInput || each.role === 'procedure');
      const call = `${name}(${given.map(() => 'NULL').join(', ')})`;
      return each.role === 'procedure' ? `CALL ${call}` : `CREATE TABLE result AS SELECT ${call} AS a FROM dual`;
    });
  return readDefinitionScript('', [text]).changes.flatMap((change) => {
    if (change.kind !== 'define') return [];
    const { kind, name, columns, code } = change.definition;
    const [table, column] = [name.at(-1)!.text, columns?.[0]?.name.text];
    if (kind === 'view') return `SELECT * FROM ${table}`;
    if (column)
      return `INSERT INTO ${table} (${column}) VALUES (1); UPDATE ${table} SET ${column} = 2; DELETE FROM ${table}`;
    if (!code || kind === 'trigger' || /returns\s+"?trigger/i.test(code.text)) return [];
    return calls(readScript(new Cursor(tokenise(code.text, dialects[dialect]), dialects[dialect])));
  });
}

test.each([
  ['postgres', 'Postgresql', ['postgres-sakila-schema'], 7],
  ['mysql', 'Mysql', ['mysql-sakila-schema'], 7],
  ['mssql', 'MSSql', ['sql-server-sakila-schema'], 5],
  ['oracle', 'Oracle', ['oracle-sakila-schema', 'oracle-sakila-schema-pl-sql'], 5],
  ['db2', 'DB2', ['db2-sakila-schema'], 5],
  ['sqlite', 'SQLite', ['sqlite-sakila-schema'], 5],
] as const)('all of Sakila for %s is understood', async (dialect, family, names, viewCount) => {
  const files = names.map((name) => [`${name}.sql`, readFileSync(`../shared/definitions/sakila/${name}.sql`, 'utf8')]);
  const settings = { HOST: '"db"', DBNAME: '"sakila"', USER: '"sakila"' };
  const builders = files
    .flatMap(([, text]) => usesOf(text!, dialect))
    .map((sql, at) => [`Use${at}`, job().node(`t${family}Row_1`, { ...settings, QUERY: JSON.stringify(sql) })]);
  const { workspace } = await analyseAll(Object.fromEntries(builders), Object.fromEntries(files));
  const all = withViews(workspace.jobs());
  const views = all.filter((each) => each.job.kind === 'view');
  const columns = views.flatMap(({ outputs }) => outputs[0]!.columns);
  expect(views).toHaveLength(viewCount);
  expect(columns.filter(({ status }) => status !== 'traced').map(({ name }) => name)).toEqual([]);
  // Oracle's package has overloads that differ only in their parameters' types, which we do not work out.
  const gaps = all.flatMap((each) => each.gaps).filter(({ status }) => dialect !== 'oracle' || status === 'unknown');
  expect(gaps.map(({ message }) => message)).toEqual([]);
  expect(workspace.problems().map(({ message }) => message)).toEqual([]);
});
