/** `EXECUTE IMMEDIATE`, `EXEC (@text)`, `sp_executesql` and prepared statements. */
import { gaps } from '../gaps';
import { readScript } from '../syntax/blocks';
import { Cursor, type Token } from '../syntax/cursor';
import { tokenise } from '../syntax/lexer';
import { opaque, type Dynamic } from '../syntax/tree';
import { assign, assignRows, evaluate, taint, variableOf } from './assignments';
import { runStatements } from './control';
import { traceQuery } from './queries';
import { firstResult, MAX_CALL_DEPTH } from './routines';
import { newScope, type Scope } from './scope';
import type { Result } from './session';
import { newFrame, uniteHeld, type Held } from './variables';

export function runDynamic(dynamic: Dynamic, scope: Scope): void {
  const { session } = scope;
  const { variables, rules } = session;
  const { arguments: given, into, span } = dynamic;
  const text = evaluate(dynamic.text, scope);
  const texts = session.runs.length > MAX_CALL_DEPTH ? undefined : text.texts;
  const values = given.map(({ value }) => evaluate(value, scope));
  const outputs = given.map(({ value, isOutput }) => (isOutput ? variableOf(value) : undefined));
  const results: Result[] = [];
  const handedBack: (Held | undefined)[] = [];
  if (!texts) {
    const gap = { ...gaps.hole('The text of a dynamic statement'), span };
    const rows = traceQuery(opaque(gap), scope);
    session.suspect(dynamic.words ?? [], gap);
    results.push({ ...session.output({ ...rows, mayBeAbsent: true }), isCertain: false });
    session.addBlindSpot(gap);
    taint(
      outputs.flatMap((name) => name ?? []),
      gap,
      session,
    );
  }
  for (const each of texts ?? []) {
    const inner = { ...rules, inBlock: false };
    const tokens = tokenise(each, inner, { text: each, builtAt: span });
    const marks = [...new Set(bindMarks(tokens))];
    const { home } = session;
    const follow = (): void =>
      variables.within(newFrame(), () => {
        const slots = values.map((held, at) => session.bind([given[at]?.label ?? marks[at], `?${at + 1}`], held));
        const run = session.inRun({}, () => runStatements(readScript(new Cursor(tokens, inner)), newScope(session)));
        results.push(
          ...run.results.map((result) => ({ ...result, isCertain: result.isCertain && texts?.length === 1 })),
        );
        slots.forEach((slot, at) => (handedBack[at] = uniteHeld(handedBack[at], variables.heldIn(slot))));
      });
    if (texts?.length === 1) follow();
    else session.mayBeSkipped([], follow);
    // In Transact-SQL, a `USE` ends with the text.
    if (rules.transactSql) session.home = home;
  }
  outputs.forEach((name, at) => name && handedBack[at] && assign(name, handedBack[at], session));
  const result = into && firstResult(results);
  if (!into) return session.addResults(results);
  for (const table of result?.reads ?? []) session.readsOfStatement.add(table);
  if (result) assignRows(into, result.rows, session);
  else taint(into, gaps.unsupported('What a dynamic statement hands back'), session);
}

/** Oracle's `:name` takes the next value of `USING`, whatever it is called. */
function bindMarks(tokens: Token[]): string[] {
  return tokens.flatMap(({ kind, text, children }) =>
    kind === 'variable' && text.startsWith(':') ? [text.slice(1).toLowerCase()] : bindMarks(children),
  );
}
