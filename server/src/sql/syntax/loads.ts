/** Reads the statements that move rows between tables and files. Each cursor stands behind the first word. */
import { gaps } from '../gaps';
import { holdsQuery, isHole, takeColumnList, type Cursor, type Token } from './cursor';
import { readTableName } from './from';
import { tokenise } from './lexer';
import { readQuery } from './query';
import { opaque, selectAll, type Query, type Statement } from './tree';

/** PostgreSQL's and Redshift's `COPY t FROM 'file'` and `COPY t TO 'file'`, and Snowflake's `COPY INTO`. */
export function readCopy(cursor: Cursor): Statement[] {
  // `COPY INTO @stage FROM t` writes a file, and `COPY INTO t FROM @stage` reads one.
  if (cursor.take('INTO') && (cursor.peek()?.kind === 'string' || cursor.peek()?.text.startsWith('@'))) {
    const path = readPath(cursor) ?? '';
    cursor.expect('FROM');
    const query = cursor.sees('()') ? readQuery(cursor.expectBrackets()) : selectAll(readTableName(cursor));
    return [{ kind: 'unload', path, query }];
  }
  if (cursor.sees('()')) return readDestination(readQuery(cursor.expectBrackets()), cursor);
  const table = readTableName(cursor);
  const columns = takeColumnList(cursor);
  if (!cursor.take('FROM')) {
    const query = selectAll(table);
    if (columns) query.items = columns.map((name) => ({ kind: 'value', value: { kind: 'name', parts: [name] } }));
    return readDestination(query, cursor);
  }
  if (!holdsQuery(cursor.peek())) return [{ kind: 'load', table, columns, path: readPath(cursor) }];
  // `COPY INTO t FROM (SELECT $1 FROM @stage)`.
  const query = cursor.over(cursor.next().children);
  query.until('FROM');
  query.expect('FROM');
  const load: Statement = { kind: 'load', table, columns, path: readPath(query) };
  return [load, opaque(gaps.unsupported('The select list of a COPY INTO'))];
}

/** MySQL's and Hive's `LOAD DATA … 'file' INTO TABLE t … (a, b) SET c = 1`. */
export function readLoad(cursor: Cursor): Statement[] {
  const head = cursor.until('INTO');
  cursor.expect('INTO TABLE', 'INTO');
  const table = readTableName(cursor);
  const options = cursor.until(() => cursor.sees('SET') && !cursor.follows('CHARACTER')).tokens;
  const list = options.at(-2)?.word === 'PARTITION' ? undefined : cursor.over(options.slice(-1)).takeBrackets();
  const columns = list?.splitAtCommas().flatMap((run) => run.peek()?.parts.slice(-1) ?? []);
  const path = head.tokens.find((token) => token.kind === 'string' || isHole(token))?.text;
  const load: Statement = { kind: 'load', table, columns, path, overwrite: head.contains('OVERWRITE') };
  return cursor.done ? [load] : [load, opaque(gaps.unsupported('The SET clause of a LOAD DATA'))];
}

export function readBulkInsert(cursor: Cursor): Statement[] {
  cursor.expect('INSERT');
  const table = readTableName(cursor);
  cursor.expect('FROM');
  return [{ kind: 'load', table, path: readPath(cursor) }];
}

/** Redshift's `UNLOAD ('SELECT …') TO 's3://…'`. */
export function readUnload(cursor: Cursor): Statement[] {
  const inner = cursor.expectBrackets();
  // Offsets inside the string are not those of the text, so each of its tokens gets the span of the brackets.
  const { start, end } = cursor.peek(-1) as Token;
  const placed = (token: Token): Token => ({ ...token, start, end, children: token.children.map(placed) });
  const quoted = inner.takeKind('string');
  return readDestination(
    readQuery(quoted ? cursor.over(tokenise(quoted.text, cursor.rules).map(placed)) : inner),
    cursor,
  );
}

/** Reads `TO 'file'`. With `TO STDOUT`, the rows are returned as a query's are. */
function readDestination(query: Query, cursor: Cursor): Statement[] {
  cursor.expect('TO');
  const path = readPath(cursor);
  return [path === undefined ? { kind: 'query', query } : { kind: 'unload', query, path }];
}

/** A string, a hole, or a stage such as `@landing/orders/`. `STDIN` and `PROGRAM` have no path. */
function readPath(cursor: Cursor): string | undefined {
  const first = cursor.next();
  if (first.kind === 'string' || isHole(first)) return first.text;
  if (!first.text.startsWith('@')) return undefined;
  let path = first.text;
  while (cursor.peek()?.start === cursor.peek(-1)?.end && !cursor.sees('()')) path += cursor.next().text;
  return path;
}
