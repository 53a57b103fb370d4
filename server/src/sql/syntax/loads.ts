/** Reads the statements that move rows between tables and files. Each cursor stands behind the first word. */
import type { DialectRules } from '../dialects';
import { gaps } from '../gaps';
import type { SqlIdentifier } from '../model';
import { readTableName } from './from';
import { tokenise } from './lexer';
import { readQuery } from './query';
import { Cursor, isHole, namesIn, splitAt, startsQuery, type Token } from './tokens';
import { selectAll, type Name, type Query, type Statement } from './tree';

/** PostgreSQL's and Redshift's `COPY t FROM …` and `COPY … TO …`; Snowflake's `COPY INTO`. */
export function readCopy(cursor: Cursor, rules: DialectRules): Statement[] {
  if (cursor.take('INTO') && (cursor.peek()?.kind === 'string' || cursor.peek()?.text.startsWith('@'))) {
    const path = readPath(cursor) ?? '';
    cursor.expect('FROM');
    const query = cursor.takeKind('group');
    return [
      {
        kind: 'unload',
        path,
        query: query ? readQuery(query.children, rules) : selectAll(readTableName(cursor, rules)),
      },
    ];
  }
  const source = cursor.takeKind('group');
  if (source) {
    cursor.expect('TO');
    return unload(readQuery(source.children, rules), readPath(cursor));
  }
  const table = readTableName(cursor, rules);
  const list = cursor.takeKind('group');
  const columns = list && namesIn(list);
  if (cursor.take('TO')) return unload(selectColumns(table, columns), readPath(cursor));
  cursor.expect('FROM');
  if (!startsQuery(cursor.peek()?.children ?? [])) return [{ kind: 'load', table, columns, path: readPath(cursor) }];
  const inner = new Cursor(cursor.next().children);
  inner.until(() => inner.sees('FROM'));
  inner.expect('FROM');
  const gap = gaps.unsupported('The select list of a COPY INTO');
  return [
    { kind: 'load', table, columns, path: readPath(inner) },
    { kind: 'opaque', gap, tables: [] },
  ];
}

/** MySQL's and Hive's `LOAD DATA … 'file' INTO TABLE t`. */
export function readLoad(cursor: Cursor, rules: DialectRules): Statement[] {
  const head = cursor.until(() => cursor.sees('INTO'));
  cursor.expect('INTO');
  cursor.take('TABLE');
  const table = readTableName(cursor, rules);
  const options = cursor.until(() => cursor.sees('SET') && cursor.word(-1) !== 'CHARACTER');
  const list = options.at(-1)?.kind === 'group' && options.at(-2)?.word !== 'PARTITION' ? options.at(-1) : undefined;
  const columns = list && splitAt(list.children).flatMap(([name]) => name?.parts.slice(-1) ?? []);
  const path = head.find((token) => token.kind === 'string' || isHole(token))?.text;
  const load: Statement = {
    kind: 'load',
    table,
    columns,
    path,
    overwrite: head.some((token) => token.word === 'OVERWRITE'),
  };
  return cursor.done
    ? [load]
    : [load, { kind: 'opaque', gap: gaps.unsupported('The SET clause of a LOAD DATA'), tables: [] }];
}

export function readBulkInsert(cursor: Cursor, rules: DialectRules): Statement[] {
  cursor.expect('INSERT');
  const table = readTableName(cursor, rules);
  cursor.expect('FROM');
  return [{ kind: 'load', table, path: readPath(cursor) }];
}

/** Redshift's `UNLOAD ('SELECT …') TO 's3://…'`. Every part of the query takes the place of its string. */
export function readUnload(cursor: Cursor, rules: DialectRules): Statement[] {
  const group = cursor.group();
  const placed = (token: Token): Token => ({
    ...token,
    start: group.start,
    end: group.end,
    children: token.children.map(placed),
  });
  const [first] = group.children;
  const tokens = first?.kind === 'string' ? tokenise(first.text, rules).map(placed) : group.children;
  cursor.expect('TO');
  return unload(readQuery(tokens, rules), readPath(cursor));
}

function unload(query: Query, path: string | undefined): Statement[] {
  return [path === undefined ? { kind: 'query', query } : { kind: 'unload', query, path }];
}

function selectColumns(table: Name, columns: SqlIdentifier[] | undefined): Query {
  const all = selectAll(table);
  return {
    ...all,
    items: columns?.map((name) => ({ kind: 'value', value: { kind: 'name', parts: [name] } })) ?? all.items,
  };
}

/** A string, a hole, or a stage such as `@landing/orders/`. `STDIN` and `PROGRAM` have no path. */
function readPath(cursor: Cursor): string | undefined {
  const first = cursor.next();
  if (first.kind === 'string' || isHole(first)) return first.text;
  if (!first.text.startsWith('@')) return undefined;
  let path = first.text;
  while (cursor.peek()?.start === cursor.peek(-1)?.end && cursor.peek()?.kind !== 'group') path += cursor.next().text;
  return path;
}
