/** Reads `INSERT`, with its upserts and the forms that fill several tables. */
import { readAssignments, takeReturning } from './changes';
import { holdsQuery, identifierOf, isHole, takeColumnList, unreadable, words, type Cursor, type Token } from './cursor';
import { readExpression } from './expression';
import { readTableName, skipHints } from './from';
import { readSelectItems } from './items';
import { readExecute } from './procedural';
import { readQuery, skipTop } from './query';
import { select, type Clause, type Insert, type Relation, type Statement } from './tree';

const MODIFIERS = words('LOW_PRIORITY HIGH_PRIORITY DELAYED IGNORE OR REPLACE ABORT FAIL ROLLBACK');
const NO_ALIASES = words(
  'VALUE VALUES SELECT WITH PARTITION SET DEFAULT OUTPUT EXEC EXECUTE TABLE OVERRIDING INTO WHEN ELSE',
);
const UPSERTS = ['ON CONFLICT', 'ON DUPLICATE'];

/** The cursor stands behind `INSERT`. */
export function readInsert(cursor: Cursor): Statement[] {
  if (cursor.sees('ALL', 'FIRST') && /^(WHEN|ELSE|INTO)$/.test(cursor.word(1))) return readInsertAll(cursor);
  cursor.skipAll(MODIFIERS);
  skipTop(cursor);
  if (cursor.take('OVERWRITE DIRECTORY', 'OVERWRITE LOCAL DIRECTORY')) {
    const path = cursor.next().text;
    cursor.until('SELECT');
    return [{ kind: 'unload', path, query: readQuery(cursor.rest()) }];
  }
  const overwrite = cursor.take('OVERWRITE');
  const target = readTarget(cursor);
  const source = cursor.until(...UPSERTS, 'RETURNING', 'LOG ERRORS', 'WITH PRIMARY KEY');
  // MySQL's `VALUES (…) AS new` names the row for the upsert.
  const hasRowAlias = source.sees('VALUES') && source.tokens.at(-2)?.word === 'AS';
  const rowAlias = hasRowAlias ? identifierOf(source.tokens.splice(-2)[1]) : undefined;
  const insert: Insert = { ...target, overwrite, ...readSource(source) };
  if (cursor.sees(...UPSERTS)) {
    const seesQueryTables = cursor.sees('ON DUPLICATE');
    cursor.until('UPDATE', 'RETURNING');
    if (cursor.take('UPDATE SET', 'UPDATE'))
      insert.upsert = { assignments: readAssignments(cursor.until('WHERE', 'RETURNING')), rowAlias, seesQueryTables };
    cursor.until('RETURNING');
  }
  return [{ ...insert, returning: target.returning ?? takeReturning(cursor) }];
}

/** Hive's `FROM s INSERT … SELECT a INSERT … SELECT b WHERE c`. Each insert is read with the `FROM` put back in it. */
export function readMultiInsert(cursor: Cursor): Statement[] {
  const from = [cursor.peek(-1) as Token, ...cursor.until('INSERT').tokens];
  const statements: Statement[] = [];
  while (cursor.take('INSERT')) {
    const branch = cursor.until('INSERT');
    const head = branch.until('WHERE', 'GROUP', 'ORDER', 'SORT', 'CLUSTER', 'DISTRIBUTE', 'LIMIT', 'LATERAL');
    statements.push(...readInsert(cursor.over([...head.tokens, ...from, ...branch.rest().tokens])));
  }
  return statements.length > 0 ? statements : unreadable();
}

/** `INTO orders o PARTITION (day = 1) (a, b)`, with the hints and options around it. */
function readTarget(cursor: Cursor): Insert {
  cursor.take('INTO');
  cursor.take('TABLE');
  const insert: Insert = { kind: 'insert', table: readTableName(cursor) };
  const isBareAlias = cursor.peek()?.kind === 'name' && !isHole(cursor.peek()) && !cursor.sees(NO_ALIASES);
  if (cursor.take('AS') || isBareAlias) insert.alias = identifierOf(cursor.next());
  if (cursor.take('PARTITION')) {
    const keys = cursor.expectBrackets().splitAtCommas();
    if (cursor.rules.partitionValues)
      insert.partition = keys.map(({ tokens: [name, , ...value] }) => ({
        name: identifierOf(name),
        value: value.length > 0 ? readExpression(cursor.over(value)) : undefined,
      }));
    cursor.take('IF NOT EXISTS');
  }
  if (cursor.sees('WITH')) skipHints(cursor);
  // The only brackets of Teradata's `INSERT t (1, 2)` hold values.
  const holdsValues = holdsQuery(cursor.peek()) || (cursor.rules.shortForms && !cursor.peek(1));
  if (!holdsValues) insert.columns = takeColumnList(cursor);
  if (cursor.sees('WITH')) skipHints(cursor);
  if (cursor.take('OVERRIDING')) cursor.position += 2;
  if (cursor.sees('OUTPUT')) insert.returning = takeReturning(cursor);
  return insert;
}

/** Where the rows come from: a query, `VALUES`, a procedure, or MySQL's `SET a = 1`, which names the columns too. */
function readSource(run: Cursor): Pick<Insert, 'columns' | 'query'> {
  if (run.sees('DEFAULT VALUES')) return {};
  if (run.take('EXEC', 'EXECUTE')) return { query: { kind: 'result', of: readExecute(run) } };
  if (run.take('SET')) {
    const assignments = readAssignments(run);
    const columns = assignments.flatMap(({ columns }) => columns.flatMap((name) => name.slice(-1)));
    const items = assignments.flatMap(({ values, span }) =>
      values.map((value) => ({ kind: 'value', value, span }) as const),
    );
    return { columns, query: select({ items, isValues: true }) };
  }
  const first = run.peek();
  if (run.rules.shortForms && first?.word === '()' && !holdsQuery(first))
    run.tokens.unshift({ ...first, kind: 'name', word: 'VALUES' });
  return { query: readQuery(run) };
}

/** Oracle's `INSERT ALL WHEN c THEN INTO t VALUES (a) … SELECT …`. Each `INTO` selects from that last query. */
function readInsertAll(cursor: Cursor): Statement[] {
  // With `INSERT FIRST`, a branch depends on the conditions before it too.
  const stopsAtFirst = cursor.next().word === 'FIRST';
  const branches = cursor.until(() => cursor.sees('SELECT', 'WITH') || (!cursor.peek(1) && holdsQuery(cursor.peek())));
  const relations: Relation[] = [{ source: { kind: 'query', query: readQuery(cursor.rest()) } }];
  const conditions: Clause[] = [];
  let clauses: Clause[] = [];
  const inserts: Insert[] = [];
  while (!branches.done) {
    if (branches.take('WHEN')) {
      conditions.push({ kind: 'filter', value: readExpression(branches.until('THEN')) });
      clauses = conditions.slice(stopsAtFirst ? 0 : -1);
      branches.expect('THEN');
    } else if (branches.take('ELSE')) {
      clauses = [...conditions];
    }
    const target = readTarget(branches);
    // Without `VALUES`, all the columns are taken, as if a `*` stood at the end of the target.
    const star = branches.over([{ ...(branches.peek(-1) as Token), kind: 'star', parts: [] }]);
    const items = readSelectItems(branches.take('VALUES') ? branches.expectBrackets() : star);
    inserts.push({ ...target, query: select({ items, relations, clauses, isValues: true }) });
  }
  return inserts;
}
