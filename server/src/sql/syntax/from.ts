/** Reads a `FROM` clause into a flat list of relations, and the conditions that join them. */
import type { DialectRules } from '../dialects';
import { gaps } from '../gaps';
import type { JoinManner, SqlIdentifier } from '../model';
import { readExpression, readExpressions, readValueItem } from './expression';
import { readQuery } from './query';
import { fragment } from './rewrite';
import { Cursor, identifierOf, isHole, namesIn, spanOf, splitAt, startsQuery, words, type Token } from './tokens';
import { Unreadable, type From, type Name, type Relation, type Source } from './tree';

const JOIN_WORDS = words('NATURAL INNER LEFT RIGHT FULL CROSS OUTER SEMI ANTI ASOF HASH LOOP MERGE REMOTE EXCEPTION');
const JOINS = words('JOIN APPLY STRAIGHT_JOIN');
const MANNERS: [word: string, JoinManner][] = [
  ['SEMI', 'semi'],
  ['ANTI', 'anti'],
  ['FULL', 'full outer'],
  ['RIGHT', 'right outer'],
  ['LEFT', 'left outer'],
];
const NO_ALIASES = words('ON USING WITH SET WHERE FOR PIVOT UNPIVOT WHEN FROM SELECT VALUES OUTPUT RETURNING TABLE');
const RESERVED = words('SELECT FROM WHERE ON JOIN SET AS');
const LOCK_HINTS =
  words(`NOLOCK HOLDLOCK NOHOLDLOCK READPAST READUNCOMMITTED READCOMMITTED ROWLOCK PAGLOCK TABLOCK TABLOCKX
  UPDLOCK XLOCK NOWAIT NOEXPAND INDEX`);
const BRACKETED_HINTS = words('WITH PARTITION SUBPARTITION SAMPLE TABLESAMPLE REPEATABLE SEED AT BEFORE');
const INDEX_HINTS = words('USE FORCE IGNORE');
const PREFIXES = words('LATERAL ONLY');

export function readFrom(tokens: Token[], rules: DialectRules): From {
  const cursor = new Cursor(tokens);
  const from: From = { relations: [], clauses: [] };
  let joined = readRelation(cursor, from, rules);
  // Joins may nest without brackets, and then the last one takes the first condition.
  const manners: (JoinManner | undefined)[] = [];
  while (!cursor.done) {
    const length = joinLength(cursor);
    if (length > 0) {
      const words = Array.from({ length }, () => cursor.next().word);
      const manner = mannerOf(words);
      joined = readRelation(cursor, from, rules);
      if (words.includes('NATURAL')) joined.using = { names: 'natural', manner };
      else if (words.at(-1) === 'JOIN' && !words.includes('CROSS')) manners.push(manner);
    } else if (cursor.take('ON') || cursor.take('MATCH_CONDITION')) {
      const condition = cursor.until(
        () => joinLength(cursor) > 0 || cursor.sees('ON') || cursor.sees('LATERAL', 'VIEW'),
      );
      from.clauses.push({
        kind: 'join',
        manner: manners.pop(),
        value: readExpression(condition, rules),
        aliases: 'none',
        span: spanOf(condition),
      });
    } else if (cursor.take('USING')) {
      joined.using = { names: namesIn(cursor.group()), manner: manners.pop() };
    } else if (cursor.take('LATERAL', 'VIEW')) {
      from.relations.push(readLateralView(cursor, rules));
    } else if (cursor.sees('PIVOT') || cursor.sees('UNPIVOT')) {
      from.relations = [withAlias(readPivot(cursor, from.relations, rules), cursor)];
    } else if (isHole(cursor.peek())) {
      const hole = cursor.next();
      from.clauses.push({ kind: 'filter', value: fragment(hole), aliases: 'none', span: spanOf([hole]) });
      // The hole holds the `WHERE` that these conditions go on from.
      if (cursor.take('AND') || cursor.take('OR'))
        from.clauses.push({ kind: 'filter', value: readExpression(cursor.rest(), rules), aliases: 'none' });
    } else {
      throw new Unreadable();
    }
  }
  return from;
}

/** Also `library/table` (DB2 for i), `my-project.sales.orders`, `@rows` and `IDENTIFIER('t')`. */
export function readTableName(cursor: Cursor, rules: DialectRules): Name {
  const token = cursor.next();
  if (token.kind === 'variable') return [{ text: token.text, quoted: false }];
  if (token.kind === 'string' && rules.doubleQuotedStrings) return [identifierOf(token)];
  const quotedName = token.word === 'IDENTIFIER' ? cursor.takeKind('group')?.children[0]?.text : undefined;
  if (quotedName)
    return quotedName.split('.').map((text) => ({ text: text.replaceAll('"', ''), quoted: text.startsWith('"') }));
  if (token.kind !== 'name' || RESERVED.has(token.word)) throw new Unreadable();
  if (cursor.take('/')) return [...token.parts, identifierOf(cursor.next())];
  let path = token.text;
  while (rules.pathNames && cursor.take('-')) path += `-${cursor.next().text}`;
  return path === token.text ? token.parts : path.split('.').map((text) => ({ text, quoted: false }));
}

export function skipHints(cursor: Cursor): void {
  for (;;) {
    const opensGroup = (offset: number): boolean => cursor.peek(offset)?.kind === 'group';
    if (isLockHint(cursor.peek()) || cursor.sees('HOLDLOCK') || cursor.sees('NOHOLDLOCK') || cursor.sees('*'))
      cursor.position += 1;
    else if (BRACKETED_HINTS.has(cursor.word()) && opensGroup(1)) cursor.position += 2;
    else if (/^(TABLE)?SAMPLE$/.test(cursor.word()) && /^(SYSTEM|BERNOULLI|BLOCK|ROW)$/.test(cursor.word(1)))
      cursor.position += 3;
    else if (INDEX_HINTS.has(cursor.word()) && /^(INDEX|KEY)$/.test(cursor.word(1))) {
      cursor.until(() => opensGroup(0));
      cursor.position++;
    } else if (
      cursor.take('FOR', 'SYSTEM_TIME', 'AS', 'OF') ||
      cursor.take('AS', 'OF', 'TIMESTAMP') ||
      cursor.take('AS', 'OF', 'SCN')
    ) {
      cursor.next();
      cursor.takeKind('group');
    } else if (!cursor.take('FOR', 'SYSTEM_TIME', 'ALL') && !cursor.take('WITH', 'ORDINALITY')) return;
  }
}

function withAlias(source: Source, cursor: Cursor): Relation {
  skipHints(cursor);
  const next = cursor.peek();
  const isBare =
    next?.kind === 'name' &&
    next.parts.length === 1 &&
    !NO_ALIASES.has(next.word) &&
    !isHole(next) &&
    joinLength(cursor) === 0 &&
    !cursor.sees('LATERAL', 'VIEW');
  const alias = cursor.take('AS') || isBare ? identifierOf(cursor.next()) : undefined;
  skipHints(cursor);
  const columns = alias && cursor.peek()?.kind === 'group' ? namesIn(cursor.next()) : undefined;
  return { source, alias, columns };
}

function raise(): never {
  throw new Unreadable();
}

function isLockHint(token: Token | undefined): boolean {
  return token?.kind === 'group' && LOCK_HINTS.has(token.children[0]?.word ?? '');
}

/** Whether an `ASOF JOIN` keeps unmatched rows depends on the database. */
function mannerOf(words: string[]): JoinManner | undefined {
  return MANNERS.find(([word]) => words.includes(word))?.[1] ?? (words.includes('ASOF') ? undefined : 'inner');
}

function joinLength(cursor: Cursor): number {
  if (cursor.sees(',')) return 1;
  let length = 0;
  while (length < 4 && JOIN_WORDS.has(cursor.word(length))) length++;
  return JOINS.has(cursor.word(length)) ? length + 1 : 0;
}

/** Adds the next relation, or all those of a join in brackets, and returns the first. */
function readRelation(cursor: Cursor, from: From, rules: DialectRules): Relation {
  if (cursor.peek(1)) cursor.takeAny(PREFIXES);
  const isWrapped = cursor.peek(1)?.kind === 'group' && cursor.take('TABLE');
  const group = cursor.takeKind('group');
  // Oracle's `TABLE(t.items)` makes rows of a column.
  if (isWrapped && group?.children.length === 1 && group.children[0]?.kind === 'name' && !isHole(group.children[0])) {
    const name = [{ text: 'UNNEST', quoted: false }];
    return add(from, withAlias({ kind: 'function', name, operands: readExpressions(group.children, rules) }, cursor));
  }
  if (group && !startsQuery(group.children)) {
    const inner = readFrom(group.children, rules);
    const first = inner.relations[0] ?? raise();
    const { alias, columns } = withAlias(first.source, cursor);
    if (alias && inner.relations.length > 1) {
      const items = [{ kind: 'star' as const, qualifier: [], except: [], replace: [], rename: [] }];
      return add(from, { source: { kind: 'query', query: { kind: 'select', items, ...inner } }, alias, columns });
    }
    if (alias) Object.assign(first, { alias, columns }, isHole(group.children[0]) ? { source: holeQuery() } : {});
    from.relations.push(...inner.relations);
    from.clauses.push(...inner.clauses);
    return first;
  }
  if (group) return add(from, withAlias({ kind: 'query', query: readQuery(group.children, rules) }, cursor));
  const name = readTableName(cursor, rules);
  const isCall = cursor.peek()?.kind === 'group' && !isLockHint(cursor.peek());
  if (!isCall) return add(from, withAlias({ kind: 'table', name }, cursor));
  const source = readFunction(name, cursor, rules);
  // OPENJSON declares its columns before its alias.
  const declared = cursor.peek(1)?.kind === 'group' && cursor.take('WITH') ? namesIn(cursor.next()) : undefined;
  const relation = withAlias(source, cursor);
  if (cursor.take('WITH', 'OFFSET')) withAlias(source, cursor);
  return add(from, { ...relation, columns: relation.columns ?? declared });
}

function holeQuery(): Source {
  return { kind: 'query', query: { kind: 'opaque', gap: gaps.hole('A subquery'), tables: [] } };
}

function add(from: From, relation: Relation): Relation {
  from.relations.push(relation);
  return relation;
}

function readFunction(name: Name, cursor: Cursor, rules: DialectRules): Source {
  const call = readExpression([cursor.peek(-1) as Token, cursor.group()], rules);
  return { kind: 'function', name, operands: call.kind === 'call' ? call.operands : [call] };
}

/** Hive's `LATERAL VIEW explode(tags) t AS tag`. */
function readLateralView(cursor: Cursor, rules: DialectRules): Relation {
  cursor.take('OUTER');
  const { source, alias } = withAlias(readFunction(cursor.next().parts, cursor, rules), cursor);
  const columns: SqlIdentifier[] = [];
  if (cursor.take('AS')) {
    do columns.push(identifierOf(cursor.next()));
    while (cursor.take(','));
  }
  return { source, alias, columns: columns.length > 0 ? columns : undefined };
}

function readPivot(cursor: Cursor, input: Relation[], rules: DialectRules): Source {
  const isPivot = cursor.next().word === 'PIVOT';
  if (!cursor.take('INCLUDE', 'NULLS')) cursor.take('EXCLUDE', 'NULLS');
  const inner = new Cursor(cursor.group().children);
  const values = inner.until(() => inner.sees('FOR'));
  inner.expect('FOR');
  const key = inner.next();
  inner.expect('IN');
  const listed = splitAt(inner.group().children);
  if (!isPivot) {
    const columns = listed.map((run) => readExpression(run.slice(0, 1), rules));
    return { kind: 'unpivot', input, value: identifierOf(values[0]), label: identifierOf(key), columns };
  }
  const names = listed.map((run) => {
    const last = run.at(-1) ?? raise();
    return last.kind === 'name' ? identifierOf(last) : { text: last.text, quoted: true };
  });
  const aggregates = splitAt(values).map((run) => readValueItem(run, rules));
  return {
    kind: 'pivot',
    input,
    aggregates,
    keys: readExpressions(key.kind === 'group' ? key.children : [key], rules),
    names,
  };
}
