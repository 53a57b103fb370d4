import type { Place } from '../model/place';
import type { Use } from '../model/step';
import type { Value } from './value';

/** A database that Java has a connection to. */
export interface Database {
  /** Equal for two connections of one origin. */
  id: string;
  /** Records what the SQL reads and writes. */
  run(sql: Value, place: Place): QueryResult;
}

export interface QueryResult {
  /** By its name or by its position from 1. If that is not known, any of them. */
  column(which: Value | undefined): Value;
  /** The columns that decide which rows arrive, as conditions. */
  conditions: Use[];
}

export interface JdbcConnection {
  kind: 'connection';
  database: Database;
  /** Stands for what the code may do with it unseen, until we see it used. */
  doubt?: Value;
}

export interface JdbcStatement {
  database: Database;
  sql?: Value;
  /** By position from 1. Under 0 are those whose position is not known. */
  parameters: Map<number, Value>;
  results: QueryResult[];
}

/** An object of a routine that uses JDBC. */
export interface RoutineInstance {
  kind: 'instance';
  className: string;
  doubt: Value;
}

/** What a variable may hold. After a branch, that can be one of several statements or result sets. */
export type JdbcObject =
  | JdbcConnection
  | { kind: 'statements'; statements: JdbcStatement[] }
  | { kind: 'results'; results: QueryResult[] }
  | RoutineInstance;

export function eitherJdbc(a: JdbcObject | undefined, b: JdbcObject | undefined): JdbcObject | undefined {
  if (a?.kind === 'statements' && b?.kind === 'statements')
    return { kind: 'statements', statements: [...new Set([...a.statements, ...b.statements])] };
  if (a?.kind === 'results' && b?.kind === 'results')
    return { kind: 'results', results: [...new Set([...a.results, ...b.results])] };
  if (a?.kind === 'instance' && b?.kind === 'instance') return a.className === b.className ? a : undefined;
  return a?.kind === 'connection' && b?.kind === 'connection' && a.database.id === b.database.id ? a : undefined;
}
