/** What can still be said of tokens that cannot be read: the holes and the tables among them. */
import { gaps } from '../gaps';
import { holesIn } from '../holes';
import type { SqlGap } from '../model';
import { isHole, variableName, words, type Cursor, type Token } from './cursor';
import type { Expression, Name } from './tree';

const AFTER_FROM_CLAUSE = words('WHERE GROUP ORDER HAVING SELECT SET UNION LIMIT WHEN');
const NO_TABLES = words('SELECT VALUES WHERE LATERAL TABLE ONLY STDIN JOIN ON FROM GROUP ORDER');

/** For a hole where no value can stand, as in `WHERE a = 1 ⟨hole⟩`. It may be any piece of SQL. */
export function unknownSql(hole: Token): Expression {
  return { kind: 'unknown', gap: gaps.hole('A part of the statement'), holes: holesIn(hole.text), tables: [] };
}

export function unreadableExpression(tokens: Token[]): Expression {
  const gap = tokens.some(isHole) ? gaps.hole('A part of an expression') : gaps.unreadableExpression();
  return { kind: 'unknown', gap, holes: allHoles(tokens), tables: tablesIn(tokens, 'expression') };
}

/** In a definition, a gap points at its statement. In a component's own SQL, the component is near enough. */
export function placed(gap: SqlGap, { span }: Cursor): SqlGap {
  return span?.within ? { ...gap, span } : gap;
}

/** What may be a variable that the tokens assign: their first, what stands before `=`, and the list after `INTO`. */
export function assignedIn(tokens: Token[]): string[] {
  let clause = '';
  return tokens.flatMap((token, index) => {
    if (/^(INTO|FROM|WHERE|SELECT|VALUES|USING)$/.test(token.word)) clause = token.word;
    const next = tokens.slice(index + 1, index + 3).find(({ word }) => word !== '(' && word !== ')');
    const isSet = clause !== 'FROM' && clause !== 'WHERE' && /^[:+]?=$/.test(next?.word ?? '');
    const isFirst = index === 0 || (index === 1 && tokens[0]?.word === 'SET');
    const isTarget = isFirst || clause === 'INTO' || isSet || /^OUT(PUT)?$/.test(tokens[index + 1]?.word ?? '');
    return isTarget && (token.kind === 'name' || token.kind === 'variable') ? [variableName(token)] : [];
  });
}

/** The names after `FROM`, `JOIN` and `USING`, less those of CTEs. */
export function tablesIn(tokens: Token[], what: 'statement' | 'expression' = 'statement'): Name[] {
  const tables: Name[] = [];
  const ctes = new Set<string>();
  const visit = (run: Token[], holds: 'statement' | 'expression' | 'tables'): void => {
    // In an expression, `FROM` names no table until a `SELECT` has come: `EXTRACT(day FROM shipped)`.
    let inQuery = holds === 'statement';
    let inFromClause = holds === 'tables';
    run.forEach((token, index) => {
      const [before, next] = [run[index - 1]?.word ?? ',', run[index + 1]];
      if (token.word === 'SELECT') inQuery = true;
      if (AFTER_FROM_CLAUSE.has(token.word)) inFromClause = false;
      if (inQuery && token.word === 'FROM' && before !== 'DISTINCT') inFromClause = true;
      const isTablePlace = inFromClause ? /^(,|FROM|JOIN)$/.test(before) : inQuery && /^(JOIN|USING)$/.test(before);
      if (token.word === '()') visit(token.children, isTablePlace && before !== 'USING' ? 'tables' : 'expression');
      if (token.kind !== 'name') return;
      const as = index + (next?.word === '()' ? 2 : 1);
      const isCte = run[as]?.word === 'AS' && run[as + 1]?.word === '()' && /^(WITH|RECURSIVE|,)$/.test(before);
      const isCall = next?.word === '()' && next.children[0]?.word !== 'NOLOCK';
      if (isCte) ctes.add(token.text.toLowerCase());
      else if (isTablePlace && !isCall && !NO_TABLES.has(token.word) && next?.word !== 'TABLE')
        tables.push(token.parts);
    });
  };
  visit(tokens, what);
  return tables.filter((name) => name.length > 1 || !ctes.has(name[0]?.text.toLowerCase() ?? ''));
}

/** Every name among the tokens and in their strings, in lower case. */
export function wordsIn(tokens: Token[]): string[] {
  return tokens.flatMap(({ kind, text, children }) =>
    kind === 'brackets' ? wordsIn(children) : (text.toLowerCase().match(/[\p{L}\p{N}_@#$]+/gu) ?? []),
  );
}

function allHoles(tokens: Token[]): number[] {
  return tokens.flatMap((token) => [...holesIn(token.text), ...allHoles(token.children)]);
}
