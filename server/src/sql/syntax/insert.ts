import type { DialectRules } from '../dialects';
import { gaps } from '../gaps';
import { readAssignments } from './changes';
import { readExpression, readItems } from './expression';
import { readTableName, skipHints } from './from';
import { readQuery, skipTop } from './query';
import { Cursor, identifierOf, isHole, namesIn, splitAt, startsQuery, words, type Token } from './tokens';
import { Unreadable, type Clause, type Insert, type Query, type Statement } from './tree';

const MODIFIERS = words('LOW_PRIORITY HIGH_PRIORITY DELAYED IGNORE OR REPLACE ABORT FAIL ROLLBACK');
const BRANCHES = words('WHEN ELSE INTO');

/** The cursor stands behind `INSERT`. */
export function readInsert(cursor: Cursor, rules: DialectRules): Statement[] {
  if ((cursor.sees('ALL') || cursor.sees('FIRST')) && BRANCHES.has(cursor.word(1))) return readInsertAll(cursor, rules);
  cursor.skipAll(MODIFIERS);
  skipTop(cursor);
  const overwrite = cursor.take('OVERWRITE');
  if (overwrite && (cursor.take('DIRECTORY') || cursor.take('LOCAL', 'DIRECTORY'))) {
    const path = cursor.next().text;
    cursor.until(() => cursor.sees('SELECT'));
    return [{ kind: 'unload', path, query: readQuery(cursor.rest(), rules) }];
  }
  const insert = { ...readTarget(cursor, rules), overwrite };
  const source = cursor.until(
    () =>
      atUpsert(cursor) ||
      cursor.sees('RETURNING') ||
      cursor.sees('LOG', 'ERRORS') ||
      cursor.sees('WITH', 'PRIMARY', 'KEY'),
  );
  // MySQL's `VALUES (…) AS new` names the row for the upsert.
  const rowAlias =
    source[0]?.word === 'VALUES' && source.at(-2)?.word === 'AS' ? identifierOf(source.splice(-2)[1]) : undefined;
  Object.assign(insert, readSource(new Cursor(source), rules));
  if (atUpsert(cursor)) {
    const upsert = new Cursor(cursor.until(() => cursor.sees('RETURNING')));
    upsert.until(() => upsert.sees('UPDATE'));
    if (upsert.take('UPDATE')) {
      upsert.take('SET');
      insert.upsert = {
        assignments: readAssignments(
          upsert.until(() => upsert.sees('WHERE')),
          rules,
        ),
        rowAlias,
        seesSource: upsert.tokens[1]?.word === 'DUPLICATE',
      };
    }
  }
  if (cursor.take('RETURNING'))
    insert.returning = readItems(
      cursor.until(() => cursor.sees('INTO')),
      rules,
    );
  return [insert];
}

/** Hive's `FROM s INSERT … SELECT a INSERT … SELECT b WHERE c`. The cursor stands behind `FROM`. */
export function readMultiInsert(cursor: Cursor, rules: DialectRules): Statement[] {
  const from = [cursor.peek(-1) as Token, ...cursor.until(() => cursor.sees('INSERT'))];
  const statements: Statement[] = [];
  while (cursor.take('INSERT')) {
    const branch = new Cursor(cursor.until(() => cursor.sees('INSERT')));
    const head = branch.until(() => /^(WHERE|GROUP|ORDER|SORT|CLUSTER|DISTRIBUTE|LIMIT|LATERAL)$/.test(branch.word()));
    statements.push(...readInsert(new Cursor([...head, ...from, ...branch.rest()]), rules));
  }
  if (statements.length === 0) throw new Unreadable();
  return statements;
}

function atUpsert(cursor: Cursor): boolean {
  return cursor.sees('ON', 'CONFLICT') || cursor.sees('ON', 'DUPLICATE');
}

function readTarget(cursor: Cursor, rules: DialectRules): Insert {
  cursor.take('INTO');
  cursor.take('TABLE');
  const insert: Insert = { kind: 'insert', table: readTableName(cursor, rules) };
  const isBareAlias =
    cursor.peek()?.kind === 'name' &&
    !isHole(cursor.peek()) &&
    !/^(VALUES?|SELECT|WITH|PARTITION|SET|DEFAULT|OUTPUT|EXEC|EXECUTE|TABLE|OVERRIDING|INTO|WHEN|ELSE)$/.test(
      cursor.word(),
    );
  if (cursor.take('AS') || isBareAlias) insert.alias = identifierOf(cursor.next());
  if (cursor.take('PARTITION')) {
    const keys = splitAt(cursor.group().children);
    if (rules.partitionValues)
      insert.partition = keys.map((run) => ({
        name: identifierOf(run[0]),
        value: run.length > 2 ? readExpression(run.slice(2), rules) : undefined,
      }));
    cursor.take('IF', 'NOT', 'EXISTS');
  }
  if (cursor.sees('WITH')) skipHints(cursor);
  const list = cursor.peek();
  if (list?.kind === 'group' && !startsQuery(list.children) && (cursor.peek(1) || !rules.shortVerbs))
    insert.columns = namesIn(cursor.next());
  if (cursor.sees('WITH')) skipHints(cursor);
  if (cursor.take('OVERRIDING')) cursor.position += 2;
  if (cursor.take('OUTPUT')) cursor.until(() => /^(SELECT|VALUES|DEFAULT|EXEC)$/.test(cursor.word()));
  return insert;
}

function readSource(cursor: Cursor, rules: DialectRules): Partial<Insert> {
  if (cursor.sees('DEFAULT', 'VALUES')) return {};
  if (cursor.take('EXEC') || cursor.take('EXECUTE'))
    return { query: { kind: 'opaque', gap: gaps.procedure(cursor.takeKind('name')?.parts), tables: [] } };
  if (cursor.take('SET')) {
    const assignments = readAssignments(cursor.rest(), rules);
    const items = assignments.flatMap(({ values, span }) =>
      values.map((value) => ({ kind: 'value', value, span }) as const),
    );
    return {
      columns: assignments.flatMap(({ columns }) => columns.flatMap((name) => name.slice(-1))),
      query: { kind: 'select', items, relations: [], clauses: [], isValues: true },
    };
  }
  const tokens = cursor.rest();
  const [first] = tokens;
  // Teradata's `INSERT t (1, 2)` has no `VALUES`.
  const isBareRow = rules.shortVerbs && first?.kind === 'group' && !startsQuery(first.children);
  return { query: readQuery(isBareRow ? [{ ...first, kind: 'name', word: 'VALUES' }, ...tokens] : tokens, rules) };
}

/** Oracle's `INSERT ALL WHEN c THEN INTO t VALUES (a) … SELECT …`. */
function readInsertAll(cursor: Cursor, rules: DialectRules): Statement[] {
  const stopsAtFirst = cursor.next().word === 'FIRST';
  const branches = new Cursor(
    cursor.until(
      () =>
        cursor.sees('SELECT') || cursor.sees('WITH') || (!cursor.peek(1) && startsQuery(cursor.peek()?.children ?? [])),
    ),
  );
  const source = readQuery(cursor.rest(), rules);
  const conditions: Clause[] = [];
  let clauses: Clause[] = [];
  const inserts: Insert[] = [];
  while (!branches.done) {
    if (branches.take('WHEN')) {
      conditions.push({
        kind: 'filter',
        value: readExpression(
          branches.until(() => branches.sees('THEN')),
          rules,
        ),
        aliases: 'none',
      });
      clauses = conditions.slice(stopsAtFirst ? 0 : -1);
      branches.expect('THEN');
    } else if (branches.take('ELSE')) {
      clauses = [...conditions];
    }
    const insert = readTarget(branches, rules);
    const items = readItems(
      branches.take('VALUES')
        ? branches.group().children
        : [{ ...(branches.peek(-1) as Token), kind: 'star', parts: [] }],
      rules,
    );
    const query: Query = {
      kind: 'select',
      items,
      relations: [{ source: { kind: 'query', query: source } }],
      clauses,
      isValues: true,
    };
    inserts.push({ ...insert, query });
  }
  return inserts;
}
