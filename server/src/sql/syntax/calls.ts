/** Reads a function's call into a plain list of operands, whatever syntax of its own the function has. */
import type { DialectRules } from '../dialects';
import { holdsQuery, unreadable, variableName, words, type Cursor, type Token } from './cursor';
import { CONSTANT, expectExpression, readExpression } from './expression';
import { readKeys } from './items';
import type { Expression } from './tree';

export const DATE_PARTS = words(`YEAR YEARS QUARTER QUARTERS MONTH MONTHS WEEK WEEKS DAY DAYS HOUR HOURS MINUTE MINUTES
  SECOND SECONDS MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS NANOSECOND DAYOFWEEK DAYOFYEAR ISOWEEK ISOYEAR
  YEAR_MONTH DAY_HOUR DAY_MINUTE DAY_SECOND HOUR_MINUTE HOUR_SECOND MINUTE_SECOND`);
const SHORT_DATE_PARTS = words('EPOCH EPOCH_SECOND DOW DOY YY YYYY MM MON DD HH MI SS W D Y');
export const TYPES = words(`INT INTEGER BIGINT SMALLINT TINYINT BYTEINT BIT DECIMAL NUMERIC FLOAT REAL DOUBLE MONEY CHAR
  CHARACTER VARCHAR NCHAR NVARCHAR TEXT NTEXT DATE TIME DATETIME DATETIME2 SMALLDATETIME DATETIMEOFFSET TIMESTAMP BINARY
  VARBINARY UNIQUEIDENTIFIER XML SIGNED UNSIGNED`);
/** Functions whose first argument is no column, like the `day` of `DATEADD(day, 1, shipped)`. */
const KEYWORD_FIRST = words(`DATEADD DATEPART DATENAME DATEDIFF_BIG DATETRUNC DATE_BUCKET TIMESTAMPADD TIMEADD
  GET_FORMAT TRY_CONVERT IDENTITY XMLELEMENT`);
/** The same, but only with three arguments: MySQL's `DATEDIFF(a, b)` has two dates. */
const KEYWORD_FIRST_OF_THREE = words('DATEDIFF TIMESTAMPDIFF TIMEDIFF');
/** Functions that take a date part first, last or as a string, depending on the database. */
const TAKE_DATE_PART = words(`DATE_TRUNC DATE_PART DATE_DIFF DATETIME_TRUNC DATETIME_DIFF TIMESTAMP_TRUNC
  TIMESTAMP_DIFF TIME_TRUNC TIME_DIFF LAST_DAY`);
/** Functions whose `WITHIN GROUP (ORDER BY a)` gives the value, not just an order. */
const ORDERED_SETS = words('PERCENTILE_CONT PERCENTILE_DISC MODE');
const BEFORE_ARGUMENT = words('DISTINCT ALL UNIQUE LEADING TRAILING BOTH');
const BETWEEN_ARGUMENTS = words(', FROM FOR PLACING SEPARATOR PASSING');
const AFTER_ARGUMENT = words('AS USING RETURNING ON IGNORE RESPECT LIMIT COLUMNS');
const WINDOW_KEYS = ['PARTITION BY', 'ORDER BY', 'DISTRIBUTE BY', 'SORT BY'];
const FRAME_STARTS = words('BETWEEN UNBOUNDED CURRENT INTERVAL');

/** The cursor stands at the brackets, and ends behind `FILTER (…)`, `OVER (…)` and the like. */
export function readCall(name: Token, cursor: Cursor): Expression {
  if (name.kind !== 'name' || !cursor.sees('()')) unreadable();
  const list = cursor.peek()?.children ?? [];
  const operands = holdsQuery(cursor.peek())
    ? [expectExpression(cursor.over([cursor.next()]))]
    : readArguments(name.word, cursor.expectBrackets());
  const labels = list.some(isLabelSign) ? cursor.over(list).splitAtCommas().map(takeLabel) : undefined;
  return { kind: 'call', name: name.parts, operands: [...operands, ...readCallClauses(name.word, cursor)], labels };
}

/** The `day` of `day => 1`. */
export function takeLabel(argument: Cursor): string | undefined {
  if (!isLabelSign(argument.peek(1))) return undefined;
  const label = argument.next();
  argument.next();
  return variableName(label);
}

function isLabelSign(token: Token | undefined): boolean {
  return token?.word === '=>' || token?.word === ':=';
}

/** What stands in the brackets of `OVER (…)`. A frame, such as `ROWS 1 PRECEDING`, adds no source. */
export function readWindow(cursor: Cursor): Expression {
  const atKeysOrFrame = (): boolean =>
    cursor.sees(...WINDOW_KEYS) ||
    (cursor.sees('ROWS', 'RANGE', 'GROUPS') && (FRAME_STARTS.has(cursor.word(1)) || cursor.word(2) === 'PRECEDING'));
  const { span } = cursor;
  const operands: Expression[] = [];
  if (!cursor.done && !atKeysOrFrame()) operands.push({ kind: 'named-window', name: cursor.next().text.toLowerCase() });
  while (cursor.take(...WINDOW_KEYS)) operands.push(...readKeys(cursor.until(atKeysOrFrame)));
  return { kind: 'control', role: 'window', operands, span };
}

/** Reads `a, b`, but also `DISTINCT a ORDER BY b`, `a FROM 2 FOR 3`, `name => a` and `a AS decimal(9, 2)`. */
function readArguments(name: string, cursor: Cursor): Expression[] {
  const atSeparator = (): boolean =>
    (cursor.sees(BETWEEN_ARGUMENTS) &&
      !followsIsDistinct(cursor) &&
      !(cursor.follows('VALUE') && cursor.sees('FOR'))) ||
    (name === 'POSITION' && cursor.sees('IN')) ||
    (name.startsWith('JSON_OBJECT') && cursor.sees('VALUE') && cursor.peek(-1)?.kind === 'string');
  const atOptions = (): boolean =>
    (cursor.sees(AFTER_ARGUMENT) && cursor.peek(1) !== undefined && cursor.peek(1)?.kind !== 'symbol') ||
    cursor.sees('ORDER BY', 'IN BOOLEAN', 'IN NATURAL') ||
    (cursor.sees('DEFAULT') && cursor.word(2) === 'ON');
  const runs: Cursor[] = [];
  const orders: Expression[] = [];
  for (; !cursor.done; cursor.position++) {
    cursor.takeUnlessLast(BEFORE_ARGUMENT);
    if (cursor.word(1) === '=>' || cursor.word(1) === ':=') cursor.position += 2;
    if (name === 'XMLELEMENT' && runs.length === 0) cursor.take('NAME');
    const run = cursor.until(() => atSeparator() || atOptions());
    if (!run.done) runs.push(run);
    if (cursor.take('ORDER BY'))
      orders.push({ kind: 'control', role: 'sort', operands: readKeys(cursor.until('SEPARATOR', 'LIMIT')) });
    // The comma of `CAST(a AS map<string, int>)` starts no argument.
    if (!atSeparator()) cursor.until(() => cursor.sees(',') && !name.endsWith('CAST'));
  }
  const keyword = keywordArgument(name, runs, cursor.rules);
  const values = runs.map((run) => (run === keyword && run.peek()?.kind === 'name' ? CONSTANT : expectExpression(run)));
  return [...values, ...orders];
}

/** The `FROM` of `a IS DISTINCT FROM b` starts neither an argument nor a clause. */
export function followsIsDistinct(cursor: Cursor): boolean {
  return cursor.follows('DISTINCT') && /^(IS|NOT)$/.test(cursor.word(-2));
}

/** The argument that looks like a column, but is a date part or a type. */
function keywordArgument(name: string, runs: Cursor[], rules: DialectRules): Cursor | undefined {
  const [first, second] = runs;
  // Oracle's `EXTRACT(payload, '/order')` takes a column and a path.
  if (name === 'EXTRACT') return second?.peek()?.kind === 'string' && !first?.sees(DATE_PARTS) ? undefined : first;
  if (KEYWORD_FIRST.has(name) || (KEYWORD_FIRST_OF_THREE.has(name) && runs.length === 3)) return first;
  if (name === 'CONVERT') {
    if (rules.transactSql) return first;
    // Either argument may be the type. Where both look like one, as in `CONVERT(date, char)`, the dialect decides.
    const order = rules.doubleQuotedStrings ? [second, first] : [first, second];
    return second && order.find((run) => run?.sees(TYPES));
  }
  if (!TAKE_DATE_PART.has(name) || rules.quotedDateParts || !second) return undefined;
  const part = rules.datePartLast || name === 'LAST_DAY' ? runs.at(-1) : first;
  return part?.sees(DATE_PARTS, SHORT_DATE_PARTS) ? part : undefined;
}

/** `WITHIN GROUP (ORDER BY a)`, `KEEP (… ORDER BY a)`, `FILTER (WHERE a)`, `IGNORE NULLS` and `OVER (…)`. */
function readCallClauses(name: string, cursor: Cursor): Expression[] {
  const operands: Expression[] = [];
  const inBrackets = (): Cursor => {
    const inner = cursor.expectBrackets();
    inner.until('ORDER BY', 'WHERE');
    inner.expect('ORDER BY', 'WHERE');
    return inner.rest();
  };
  for (;;) {
    if (cursor.take('WITHIN GROUP') || (cursor.sees('KEEP ()') && cursor.take('KEEP'))) {
      const keys = readKeys(inBrackets());
      if (ORDERED_SETS.has(name)) operands.push(...keys);
      else operands.push({ kind: 'control', role: 'sort', operands: keys });
    } else if (cursor.sees('FILTER ()') && cursor.take('FILTER')) {
      operands.push({ kind: 'control', role: 'condition', operands: [readExpression(inBrackets())] });
    } else if (cursor.takeUnlessLast('OVER')) {
      operands.push(readWindow(cursor.takeBrackets() ?? cursor.over([cursor.next()])));
    } else if (!cursor.take('IGNORE NULLS', 'RESPECT NULLS')) {
      return operands;
    }
  }
}
