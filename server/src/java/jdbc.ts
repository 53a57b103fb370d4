import { either } from './choose';
import type { Evaluator } from './evaluator';
import type { JdbcConnection, JdbcObject, JdbcStatement, QueryResult } from './jdbc-objects';
import { callInstance } from './routines';
import type { Call } from './syntax';
import { derivedFrom, flatten, hole, NULL, slice, text, textOf, type Piece, type Value } from './value';

/** Follows JDBC from a connection, through a statement and its parameters, to the columns of a result set. */

const MOVES_NO_DATA =
  /^(?:close|commit|rollback|abort|cancel|is[A-Z]\w*|clear\w+|toString|releaseSavepoint|[gs]et(?:AutoCommit|ReadOnly|TransactionIsolation|Savepoint|Fetch\w+|QueryTimeout|\w*MaxRows|Warnings|Poolable|EscapeProcessing)|getUpdateCount|getMoreResults|registerOutParameter)$/;

/** `globalMap.get("conn_tDBConnection_1")`. Until it is seen in use, it is a gap: code may run any SQL on it. */
export function jobConnection(evaluator: Evaluator, call: Call, key: Value | undefined): Value | undefined {
  const name = call.name === 'get' && key ? textOf(key) : undefined;
  if (!name || !/^conn_/.test(name)) return undefined;
  const [doubt, database] = [evaluator.ownAccess(call), evaluator.job.databaseUnder(name)];
  return { ...doubt, jdbc: database && { kind: 'connection', database, doubt } };
}

/** `DriverManager.getConnection(url, user, password)`. */
export function ownConnection(evaluator: Evaluator, call: Call, [url, user]: Value[]): Value | undefined {
  const database = url && evaluator.job.databaseAt(url, user, evaluator.placeOf(call));
  const doubt = database && evaluator.ownAccess(call);
  return doubt && { ...doubt, jdbc: { kind: 'connection', database, doubt } };
}

/** Undefined for a method that we do not know, such as `getMetaData`. */
export function callJdbc(evaluator: Evaluator, call: Call, object: JdbcObject, values: Value[]): Value | undefined {
  if (object.kind === 'instance') return callInstance(evaluator, call, object, values);
  if (MOVES_NO_DATA.test(call.name)) {
    if (object.kind === 'connection' && object.doubt) evaluator.job.withdraw(object.doubt);
    return hole('runtime');
  }
  if (object.kind === 'connection') return callConnection(evaluator, call, object, values);
  if (/^(?:update|insert|delete)Row$/.test(call.name)) return evaluator.ownAccess(call);
  if (object.kind === 'results') return callResults(call, object.results, values);
  const answers = object.statements.map((statement) => callStatement(evaluator, call, statement, values));
  return answers.every((answer) => answer !== undefined) ? answers.reduce(either) : undefined;
}

/** Whether code that gets this value can reach a database with it. */
export function reachesDatabase({ jdbc }: Value): boolean {
  return jdbc !== undefined && jdbc.kind !== 'results';
}

function callConnection(
  { job }: Evaluator,
  { name }: Call,
  { database, doubt }: JdbcConnection,
  [sql]: Value[],
): Value | undefined {
  if (!/^(?:prepare(?:Statement|Call)|createStatement)$/.test(name)) return undefined;
  if (doubt) job.withdraw(doubt);
  const statement = { database, sql: name === 'createStatement' ? undefined : sql, parameters: new Map(), results: [] };
  return { ...hole('runtime'), jdbc: { kind: 'statements', statements: [statement] } };
}

function callStatement(evaluator: Evaluator, call: Call, statement: JdbcStatement, values: Value[]): Value | undefined {
  const { name } = call;
  const [first, second] = values;
  if (name.startsWith('set') && first && second) {
    // In a loop over the parameters, the index has no one value.
    const index = (evaluator.loopDepth > 0 && call.arguments[0]?.kind !== 'literal' ? 0 : Number(textOf(first))) || 0;
    const [given, earlier] = [name === 'setNull' ? NULL : second, statement.parameters.get(index)];
    // Which branch set it is not known here, so each value counts.
    statement.parameters.set(index, earlier ? either(earlier, given) : given);
    return NULL;
  }
  if (/^(?:execute(?:Query|Update|LargeUpdate)?|addBatch)$/.test(name)) {
    const sql = statement.sql ? withParameters(evaluator, call, statement, statement.sql) : first;
    if (!sql) return undefined;
    statement.results = [statement.database.run(sql, evaluator.placeOf(call))];
    return name === 'executeQuery' ? resultSet(statement.results) : hole('runtime');
  }
  if (name === 'getResultSet') return resultSet(statement.results);
  // A key that the database generates has no source column.
  if (name === 'getGeneratedKeys') return resultSet([{ column: () => hole('runtime'), conditions: [] }]);
  return /^execute(?:Large)?Batch$/.test(name) ? hole('runtime') : undefined;
}

/** As a whole, a result set is made of all its columns. */
function resultSet(results: QueryResult[]): Value {
  return { ...derivedFrom(results.map((result) => result.column(undefined))), jdbc: { kind: 'results', results } };
}

function callResults({ name }: Call, results: QueryResult[], [which]: Value[]): Value | undefined {
  const conditions = results.flatMap((result) => result.conditions);
  if (/^(?:next|first|last|wasNull|getRow|beforeFirst)$/.test(name)) return hole('runtime', conditions);
  if (!name.startsWith('get') || !which || results.length === 0) return undefined;
  return hole('runtime', [...results.flatMap((result) => result.column(which).uses), ...conditions]);
}

const QUOTED_OR_MARK = /'[^']*'|"[^"]*"|--.*|\/\*[^]*?\*\/|\?/g;

/** Puts each parameter in place of its `?`, quoted, as a value whose text is not known. */
function withParameters(evaluator: Evaluator, call: Call, { parameters }: JdbcStatement, sql: Value): Value {
  const unplaced = parameters.get(0);
  const message = 'The position of a parameter is computed, so each is assumed to take any of the values.';
  const others = unplaced?.uses.length ? [...unplaced.uses, ...evaluator.assumed(message, call).uses] : [];
  const pieces: Piece[] = [];
  let [offset, count] = [0, 0];
  for (const { 0: found, index } of flatten(sql.pieces).matchAll(QUOTED_OR_MARK)) {
    if (found !== '?') continue;
    const value = hole('runtime', [...(parameters.get(++count)?.uses ?? []), ...others]);
    pieces.push(...slice(sql.pieces, offset, index), ...text("'"), ...value.pieces, ...text("'"));
    offset = index + 1;
  }
  return { ...sql, pieces: [...pieces, ...slice(sql.pieces, offset)] };
}
