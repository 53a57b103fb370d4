import type { SqlGap, SqlIdentifier } from './model';

/** Past any of these, the whole text gets one gap that names the limit. */
export const LIMITS = {
  characters: 1_000_000,
  depth: 100,
  /** `SELECT *, *` over a chain of CTEs doubles the columns at each link. */
  columns: 5000,
  /** Bounds the work on one text to a second or two. */
  steps: 2_000_000,
};

/** Its message ends the sentence "The SQL was not traced, because it…". */
export class LimitError extends Error {}

/** Every gap's wording. None quotes a literal of the SQL, since that may be a secret. */
export const gaps = {
  unreadableExpression: (): SqlGap => unknown('unparsed-sql', 'An expression could not be read as SQL.'),
  unreadableStatement: (): SqlGap =>
    unknown('unparsed-sql', 'A statement could not be read as SQL, so at most its tables are known.'),
  limit: (why: string): SqlGap => unknown('unparsed-sql', `The SQL was not traced, because it ${why}.`),
  unsupported: (what: string): SqlGap => unknown('unsupported-sql', `${what} is not traced.`),
  hole: (what: string): SqlGap => unknown('sql-hole', `${what} is known only at run time.`),
  procedure: (name: SqlIdentifier[]): SqlGap =>
    unknown('procedure', `What ${dotted(name)} reads and writes is known only to the database.`),
  otherLanguage: (name: SqlIdentifier[]): SqlGap =>
    unknown('unsupported-sql', `${dotted(name) || 'The block'} is not written in SQL, so it is not followed.`),
  noOverload: (name: SqlIdentifier[]): SqlGap =>
    unknown('procedure', `No definition of ${dotted(name)} takes these arguments.`),
  overloads: (name: SqlIdentifier[]): SqlGap =>
    assumed('procedure', `Several definitions of ${dotted(name)} take these arguments, so all are followed.`),
  deepCall: (name: SqlIdentifier[]): SqlGap =>
    unknown('limit', `The calls of ${dotted(name)} nest too deeply to be followed further.`),
  described: (name: SqlIdentifier[]): SqlGap =>
    unknown('no-column-lineage', `The configuration gives the tables of ${dotted(name)}, but not what it returns.`),
  member: (name: SqlIdentifier): SqlGap =>
    assumed('unsupported-sql', `The field ${name.text} is taken to come from all that its object is made of.`),
  unknownCursor: (name: string): SqlGap =>
    unknown('unknown-variable', `The cursor ${name} is not opened by a statement that could be followed.`),
  unsetVariable: (name: string): SqlGap =>
    unknown('unknown-variable', `The SQL variable ${name} is not set by a statement that could be followed.`),
  ambiguous: (name: SqlIdentifier, tables: string[]): SqlGap =>
    unknown(
      'ambiguous-column',
      `The column ${name.text} could belong to ${tables.join(' or ')}. Qualify it with its table.`,
    ),
  missing: (name: SqlIdentifier[]): SqlGap =>
    unknown('ambiguous-column', `No table of the statement has the column ${dotted(name)}.`),
  aliasOrColumn: (name: SqlIdentifier): SqlGap =>
    assumed('ambiguous-column', `${name.text} is taken for the select list's alias, not for a column of that name.`),
  firstTarget: (name: SqlIdentifier): SqlGap =>
    assumed('ambiguous-column', `The UPDATE sets ${name.text} without naming its table, so the first one is taken.`),
  starByName: (): SqlGap => ({
    ...assumed('ambiguous-column', 'The order of the columns behind * is not known, so they are matched by name.'),
    restsOnOrder: true,
  }),
  starOrder: (): SqlGap => ({
    ...unknown('ambiguous-column', 'The order of the columns behind * is not known, and their names do not match.'),
    restsOnOrder: true,
  }),
  naturalJoin: (): SqlGap =>
    unknown('ambiguous-column', 'The keys of a NATURAL JOIN depend on columns that the statement does not name.'),
  insertByName: (): SqlGap =>
    assumed('insert-without-columns', 'The INSERT has no column list, so the names of the select items are taken.'),
  insertUnnamed: (): SqlGap =>
    unknown('insert-without-columns', 'The INSERT has no column list, and the order of its columns is not known.'),
  countMismatch: (): SqlGap => unknown('unsupported-sql', 'The values do not match the columns in number.'),
};

export function dotted(parts: SqlIdentifier[]): string {
  return parts.map((part) => part.text).join('.');
}

function unknown(reason: SqlGap['reason'], message: string): SqlGap {
  return { status: 'unknown', reason, message };
}

function assumed(reason: SqlGap['reason'], message: string): SqlGap {
  return { status: 'assumed', reason, message };
}
