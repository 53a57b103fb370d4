import { dialects, type Dialect } from '../../sql/dialects';
import { LimitError } from '../../sql/gaps';
import { words, type Token } from '../../sql/syntax/cursor';
import { tokenise } from '../../sql/syntax/lexer';

/** What is shorter than this stays on one line. */
const SHORT = 60;
const STEP = '  ';
const JOIN_WORDS = 'LEFT RIGHT FULL INNER CROSS NATURAL';
const CLAUSES = words(
  `SELECT FROM WHERE GROUP HAVING QUALIFY ORDER LIMIT UNION EXCEPT INTERSECT MINUS JOIN ${JOIN_WORDS} ` +
    'INSERT UPDATE DELETE MERGE USING WHEN VALUES SET RETURNING CREATE ALTER DROP TRUNCATE',
);
/** After these, a clause's word opens none: `DELETE FROM`, `LEFT JOIN`, `FOR UPDATE`. */
const LEAD_INS = words(`DELETE DISTINCT FOR KEY DO ON WITHIN CHARACTER OUTER = , ${JOIN_WORDS}`);
const PROCEDURAL = words('BEGIN DECLARE PROCEDURE FUNCTION TRIGGER');

/**
 * A line for each clause, list item and condition, with subqueries indented. Only the space between tokens changes.
 * A procedure keeps its author's layout.
 */
export function laidOut(sql: string, dialect: string): string {
  try {
    const tokens = tokenise(sql, dialects[dialect as Dialect] ?? dialects.generic);
    if (sql.length <= SHORT || tokens.some(({ word }) => PROCEDURAL.has(word))) return sql;
    return layOut(sql, { children: tokens, start: -1, end: sql.length + 1 }, '').trim();
  } catch (error) {
    if (error instanceof LimitError) return sql;
    throw error;
  }
}

/** What stands between two brackets, or in the whole text. */
function layOut(sql: string, group: Pick<Token, 'children' | 'start' | 'end'>, margin: string): string {
  const tokens = group.children;
  const isQuery = group.start < 0 || /^(?:SELECT|WITH)$/.test(tokens[0]?.word ?? '');
  const isLong = sql.slice(group.start + 1, group.end).replace(/\s+/g, ' ').length > SHORT;
  const isBlock = group.start >= 0 && isLong && (isQuery || isListOfNames(tokens));
  const inner = isBlock ? margin + STEP : margin;
  const depths = isLong ? lineDepths(tokens, { isQuery, isBlock }) : [];
  let [text, end, indent] = ['', group.start + 1, inner];
  tokens.forEach((token, at) => {
    const depth = depths[at];
    if (depth !== undefined) indent = inner + STEP.repeat(depth);
    text += space(sql.slice(end, token.start), indent, { breaks: depth !== undefined });
    const written = sql.slice(token.start, (end = token.end));
    text += token.kind === 'brackets' ? written.charAt(0) + layOut(sql, token, indent) + written.at(-1) : written;
  });
  return text + space(sql.slice(end, group.end - 1), margin, { breaks: isBlock });
}

function isListOfNames(tokens: Token[]): boolean {
  return tokens.filter(({ word }) => word === ',').length > 3 && tokens[0]?.kind === 'name';
}

/** For each token that starts a line, how far it is indented. */
function lineDepths(
  tokens: Token[],
  { isQuery, isBlock }: Record<'isQuery' | 'isBlock', boolean>,
): (number | undefined)[] {
  const item = isQuery ? 1 : 0;
  let cases = 0;
  let isInBetween = false;
  return tokens.map(({ word }, at) => {
    const [before, after] = [tokens[at - 1]?.word, tokens[at + 1]?.word];
    if (word === 'CASE') cases++;
    else if (cases > 0 && word === 'END') return cases--;
    else if (cases > 0) return word === 'WHEN' || word === 'ELSE' ? cases + 1 : undefined;
    if (before === undefined || before === ';') return isQuery || isBlock ? 0 : undefined;
    if (before === ',') return isQuery || isBlock ? item : undefined;
    if (word === 'BETWEEN') isInBetween = true;
    else if (word === 'AND' && isInBetween) isInBetween = false;
    else if (word === 'AND' || word === 'OR') return 1;
    // `LEFT(name, 3)` is a function.
    const isCall = after === '()' && (word === 'LEFT' || word === 'RIGHT');
    return isQuery && CLAUSES.has(word) && !LEAD_INS.has(before) && !isCall ? 0 : undefined;
  });
}

/** What lies between two tokens may hold comments, and a line that one of them ends must stay ended. */
function space(between: string, indent: string, { breaks }: { breaks: boolean }): string {
  const comment = between.trim();
  const spaceFor = (own: string): string => (/[\r\n]/.test(own) ? `\n${indent}` : own && ' ');
  if (!comment) return breaks ? `\n${indent}` : between && ' ';
  const [before = '', after = ''] = between.split(comment);
  return spaceFor(before) + comment + (breaks ? `\n${indent}` : spaceFor(after));
}
