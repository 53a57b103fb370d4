/**
 * The one query that fetches missing definitions from a server's catalog. Its rows are
 * `source, kind, database, schema, name, item, position, total, text`, and `catalogs.ts` reads them back.
 */
import {
  DB2,
  GREENPLUM,
  MYSQL,
  ORACLE,
  POSTGRES,
  REDSHIFT,
  SNOWFLAKE,
  SQL_SERVER,
  TERADATA,
  type CatalogSql,
} from './query-texts';

export const CATALOG_MARK = 'talend-lineage';

/** Clients disagree on how to save these, so the query writes them as in a URL. `%` comes first. */
const ESCAPED = ['%', '\n', '\r', '\t', '"', ',', ';', '\\', '|'];

const QUERIES: Record<string, CatalogSql | undefined> = {
  postgres: POSTGRES,
  greenplum: GREENPLUM,
  redshift: REDSHIFT,
  mysql: MYSQL,
  mssql: SQL_SERVER,
  oracle: ORACLE,
  snowflake: SNOWFLAKE,
  db2: DB2,
  teradata: TERADATA,
};

export function canBeQueried(dialect: string): boolean {
  return Object.hasOwn(QUERIES, dialect);
}

/** Objects are wanted by name in every schema, since a job may leave the schema to the server. */
export function catalogQuery(system: string, namespace: string, names: string[]): string | undefined {
  const query = canBeQueried(system) ? QUERIES[system] : undefined;
  if (!query) return undefined;
  const literal = (text: string): string => `${system === 'mssql' ? 'N' : ''}'${text.replaceAll("'", "''")}'`;
  // What a backslash means in a literal depends on the server's settings.
  const wanted = [...new Set(names.map((name) => name.toLowerCase()))]
    .filter((name) => !/[\\\p{Cc}]/u.test(name))
    .sort()
    .map(literal);
  const escape = (expression: string): string =>
    ESCAPED.reduce(
      (inner, mark) => `replace(${inner}, ${query.character(mark.charCodeAt(0))}, '${escaped(mark)}')`,
      expression,
    );
  const source = literal(`${CATALOG_MARK} ${system} ${escaped(namespace).replace(/[\s']/g, '')}`);
  const cells = [
    `${source} AS talend_lineage`,
    'r.kind',
    ...['db', 'sch', 'obj', 'item'].map((column) => `${escape(`r.${column}`)} AS ${column}`),
    'r.pos',
    `${system === 'redshift' ? '(SELECT count(*) FROM r)' : 'count(*) OVER ()'} AS total`,
    `${query.joined(escape('r.txt'), "'~'")} AS txt`,
  ];
  return `${query.text(wanted, cells.join(',\n  ')).trim()};\n`;
}

export function unescaped(text: string): string {
  return text.replace(/%([\dA-F]{2})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

function escaped(text: string): string {
  return text.replace(/[^]/g, (mark) =>
    ESCAPED.includes(mark) ? `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}` : mark,
  );
}
