/** Rewrites each function's own syntax into a plain list of arguments. */
import type { DialectRules } from '../dialects';
import { readExpression, readKeys, readWindow } from './expression';
import { alreadyRead, rewrite, symbol } from './rewrite';
import { Cursor, startsQuery, words, type Token } from './tokens';
import { constant, type Expression } from './tree';

export const DATE_PARTS = words(`YEAR YEARS QUARTER QUARTERS MONTH MONTHS WEEK WEEKS DAY DAYS HOUR HOURS MINUTE MINUTES
  SECOND SECONDS MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS NANOSECOND DAYOFWEEK DAYOFYEAR ISOWEEK ISOYEAR
  YEAR_MONTH DAY_HOUR DAY_MINUTE DAY_SECOND HOUR_MINUTE HOUR_SECOND MINUTE_SECOND`);
/** Their first argument is a date part or a type. */
const KEYWORD_FIRST = words(`DATEADD DATEPART DATENAME DATEDIFF_BIG DATETRUNC DATE_BUCKET TIMESTAMPADD TIMEADD
  GET_FORMAT TRY_CONVERT IDENTITY`);
/** The same, but only with three arguments: MySQL's `DATEDIFF(a, b)` has two dates. */
const KEYWORD_FIRST_OF_THREE = words('DATEDIFF TIMESTAMPDIFF TIMEDIFF');
const DATE_PART_ANYWHERE = words(`DATE_TRUNC DATE_PART DATE_DIFF DATETIME_TRUNC DATETIME_DIFF TIMESTAMP_TRUNC
  TIMESTAMP_DIFF TIME_TRUNC TIME_DIFF LAST_DAY`);
const SHORT_DATE_PARTS = words('EPOCH EPOCH_SECOND DOW DOY YY YYYY MM MON DD HH MI SS W D Y');
/** Their `WITHIN GROUP (ORDER BY a)` gives the value, not just its order. */
const ORDERED_SETS = words('PERCENTILE_CONT PERCENTILE_DISC MODE');
const LEADING_WORDS = words('DISTINCT ALL UNIQUE LEADING TRAILING BOTH');
const SEPARATORS = words(', FROM FOR PLACING SEPARATOR PASSING');
const TRAILING_WORDS = words('AS USING RETURNING ON IGNORE RESPECT LIMIT COLUMNS');
const TYPES =
  words(`INT INTEGER BIGINT SMALLINT TINYINT BYTEINT BIT DECIMAL NUMERIC FLOAT REAL DOUBLE MONEY CHAR CHARACTER
  VARCHAR NCHAR NVARCHAR TEXT NTEXT DATE TIME DATETIME DATETIME2 SMALLDATETIME DATETIMEOFFSET TIMESTAMP BINARY VARBINARY
  UNIQUEIDENTIFIER XML SIGNED UNSIGNED`);
const TYPE_TAILS = words('PRECISION VARYING');
const ATTRIBUTES = words('FORMAT TITLE NAMED');
const CASE_ATTRIBUTES = words('CASESPECIFIC CS UPPERCASE');
const NULL_HANDLING = words('IGNORE RESPECT');

/** The cursor stands at the arguments, and ends behind `FILTER`, `OVER` and the like. */
export function rewriteCall(name: Token, cursor: Cursor, rules: DialectRules): Token[] {
  const group = cursor.group();
  const controls: Expression[] = [];
  const runs = startsQuery(group.children) ? [[group]] : argumentsOf(name.word, group.children, controls, rules);
  controls.push(...suffixes(name.word, cursor, rules));
  const all = [...runs.map((run) => rewrite(run, rules)), ...controls.map((control) => [alreadyRead(control, group)])];
  const children = all.flatMap((run, index) => (index > 0 ? [symbol(',', group), ...run] : run));
  return [name, { ...group, children }];
}

/** Brackets after a value that are no call: Oracle's `(+)`, Teradata's `(FORMAT '…')` and `(INTEGER)`. */
export function isAttributeList({ children }: Token, rules: DialectRules): boolean {
  const [first, second] = children;
  if (!first) return false;
  if (first.word === '+') return !second;
  if (ATTRIBUTES.has(first.word))
    return second?.kind === 'string' || (first.word === 'NAMED' && second?.kind === 'name');
  if (!rules.suffixCasts) return false;
  if (CASE_ATTRIBUTES.has((first.word === 'NOT' ? second : first)?.word ?? '')) return true;
  return (
    TYPES.has(first.word) &&
    (!second || second.kind === 'group' || children.some((token) => ATTRIBUTES.has(token.word)))
  );
}

export function skipType(cursor: Cursor): void {
  cursor.next();
  cursor.takeAny(TYPE_TAILS);
  cursor.takeKind('group');
  if (!cursor.take('WITH', 'TIME', 'ZONE')) cursor.take('WITHOUT', 'TIME', 'ZONE');
  while (cursor.takeKind('list'));
}

function argumentsOf(name: string, tokens: Token[], controls: Expression[], rules: DialectRules): Token[][] {
  const cursor = new Cursor(tokens);
  const runs: Token[][] = [];
  const separates = (): boolean =>
    (SEPARATORS.has(cursor.word()) &&
      !(cursor.word(-1) === 'DISTINCT' && /^(IS|NOT)$/.test(cursor.word(-2))) &&
      !(cursor.word(-1) === 'VALUE' && cursor.sees('FOR'))) ||
    (name === 'POSITION' && cursor.sees('IN')) ||
    (name.startsWith('JSON_OBJECT') && cursor.sees('VALUE') && cursor.peek(-1)?.kind === 'string');
  const trails = (): boolean =>
    (TRAILING_WORDS.has(cursor.word()) && cursor.peek(1) !== undefined && cursor.peek(1)?.kind !== 'symbol') ||
    cursor.sees('IN', 'BOOLEAN') ||
    cursor.sees('IN', 'NATURAL') ||
    (cursor.sees('DEFAULT') && cursor.word(2) === 'ON');
  while (!cursor.done) {
    if (cursor.peek(1)) cursor.takeAny(LEADING_WORDS);
    if (cursor.word(1) === '=>' || cursor.word(1) === ':=') cursor.position += 2;
    if (name === 'XMLELEMENT' && runs.length === 0) cursor.take('NAME');
    const run = cursor.until(() => separates() || trails() || cursor.sees('ORDER', 'BY'));
    if (run.length > 0) runs.push(run);
    if (cursor.take('ORDER', 'BY'))
      controls.push({
        kind: 'control',
        role: 'sort',
        operands: readKeys(
          cursor.until(() => cursor.sees('SEPARATOR') || cursor.sees('LIMIT')),
          rules,
        ),
      });
    if (!separates()) cursor.until(() => cursor.sees(',') && !name.endsWith('CAST'));
    cursor.position++;
  }
  const keyword = keywordArgument(name, runs, rules);
  return runs.map((run, index) =>
    index === keyword && run[0]?.kind === 'name' ? [alreadyRead(constant, run[0])] : run,
  );
}

/** The position of the argument that looks like a column but is a date part or a type. */
function keywordArgument(name: string, runs: Token[][], rules: DialectRules): number {
  const wordAt = (index: number): string => runs[index]?.[0]?.word ?? '';
  if (name === 'EXTRACT') return runs[1]?.[0]?.kind === 'string' && !DATE_PARTS.has(wordAt(0)) ? -1 : 0;
  if (name === 'XMLELEMENT' || KEYWORD_FIRST.has(name) || (KEYWORD_FIRST_OF_THREE.has(name) && runs.length === 3))
    return 0;
  if (name === 'CONVERT') {
    if (rules.transact) return 0;
    return TYPES.has(wordAt(1)) && (rules.doubleQuotedStrings || !TYPES.has(wordAt(0)))
      ? 1
      : TYPES.has(wordAt(0)) && runs.length > 1
        ? 0
        : -1;
  }
  if (!DATE_PART_ANYWHERE.has(name) || rules.quotedDateParts || runs.length < 2) return -1;
  const position = rules.pathNames || name === 'LAST_DAY' ? runs.length - 1 : 0;
  return DATE_PARTS.has(wordAt(position)) || SHORT_DATE_PARTS.has(wordAt(position)) ? position : -1;
}

function suffixes(name: string, cursor: Cursor, rules: DialectRules): Expression[] {
  const controls: Expression[] = [];
  const inside = (): Token[] => {
    const inner = new Cursor(cursor.group().children);
    inner.until(() => inner.sees('ORDER', 'BY') || inner.sees('WHERE'));
    if (!inner.take('WHERE')) inner.expect('ORDER', 'BY');
    return inner.rest();
  };
  for (;;) {
    const opensGroup = cursor.peek(1)?.kind === 'group';
    if (cursor.take('WITHIN', 'GROUP') || (opensGroup && cursor.take('KEEP'))) {
      const operands = readKeys(inside(), rules);
      controls.push(...(ORDERED_SETS.has(name) ? operands : [{ kind: 'control', role: 'sort', operands } as const]));
    } else if (opensGroup && cursor.take('FILTER')) {
      controls.push({ kind: 'control', role: 'condition', operands: [readExpression(inside(), rules)] });
    } else if (cursor.peek(1) && cursor.take('OVER')) {
      const window = cursor.next();
      controls.push(readWindow(window.kind === 'group' ? window.children : [window], rules));
    } else if (NULL_HANDLING.has(cursor.word()) && cursor.word(1) === 'NULLS') {
      cursor.position += 2;
    } else {
      return controls;
    }
  }
}
