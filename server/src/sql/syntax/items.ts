/** Reads the lists of a query: its select items, and the keys that it groups or sorts by. */
import { identifierOf, isHole, orElse, takeColumnList, unreadable, type Cursor, type Token } from './cursor';
import { expectAliasedExpression, readExpression } from './expression';
import { unknownSql, unreadableExpression } from './recovery';
import type { Expression, SelectItem, StarItem, ValueItem } from './tree';

export function readSelectItems(list: Cursor): SelectItem[] {
  const runs = list.splitAtCommas();
  if (runs.at(-1)?.done) runs.pop();
  return runs.flatMap(readSelectItem);
}

export function readValueItem(run: Cursor): ValueItem {
  const { tokens, rules, span } = run;
  const [first] = tokens;
  const afterSign = (): Cursor => run.over(tokens.slice(2));
  if (first?.kind === 'variable' && run.word(1) === ':=')
    return { ...readValueItem(afterSign()), span, alsoSets: first.text.toLowerCase() };
  if (first?.kind === 'variable' && run.word(1) === '=' && !rules.doubleQuotedStrings)
    return { ...readValueItem(afterSign()), span, onlySets: first.text.toLowerCase() };
  // Transact-SQL's `total = a + b` is `a + b AS total`.
  if (rules.transactSql && run.word(1) === '=' && (first?.kind === 'string' || first?.parts.length === 1))
    return { kind: 'value', span, alias: identifierOf(first), value: readExpression(afterSign()) };
  const { value, alias } = orElse(
    () => expectAliasedExpression(run),
    () => ({ value: unreadableExpression(tokens), alias: undefined }),
  );
  const named = aliasAtEnd(run);
  const hasName = named?.kind === 'name' || named?.kind === 'string';
  return { kind: 'value', span, value, alias: alias ?? (hasName ? identifierOf(named) : undefined) };
}

/** The keys of an `ORDER BY` or `GROUP BY`, without `DESC`, `NULLS LAST` and the like. */
export function readKeys(list: Cursor): Expression[] {
  return list.splitAtCommas().flatMap((run) => {
    run.take('GROUPING SETS');
    const key = run.until(() => run.sees('ASC', 'DESC') || (run.sees('NULLS') && run.peek(1) !== undefined));
    return [readExpression(key), ...run.rest().tokens.filter(isHole).map(unknownSql)];
  });
}

function readSelectItem(run: Cursor): SelectItem[] {
  const { tokens, span } = run;
  const [before, last = unreadable()] = [tokens.at(-2), tokens.at(-1)];
  // The hole of `SELECT a ⟨hole⟩` and of `SELECT * ⟨hole⟩` most likely holds more items.
  const endsItem = before?.kind === 'symbol' ? tokens.length === 2 && before.word === '*' : before?.word !== 'AS';
  if (before && endsItem && isHole(last)) {
    const more: SelectItem = { kind: 'value', value: unknownSql(last), span: run.over([last]).span };
    return [...readSelectItem(run.over(tokens.slice(0, -1))), more];
  }
  // Hive's `explode(prices) AS (product, price)` gives several columns.
  if (
    tokens.at(-3)?.word === '()' &&
    before?.word === 'AS' &&
    last.word === '()' &&
    last.children[0]?.kind === 'name'
  ) {
    const value = readExpression(run.over(tokens.slice(0, -2)));
    return (takeColumnList(run.over([last])) ?? []).map((alias) => ({ kind: 'value', value, alias, span }));
  }
  return [run.peek()?.kind === 'star' || run.sees('*') ? readStar(run) : readValueItem(run)];
}

/** The `total` of `… AS total` or of Teradata's `… (NAMED total)`, which is found even if the value is unreadable. */
function aliasAtEnd({ tokens, rules }: Cursor): Token | undefined {
  if (tokens.at(-2)?.word === 'AS') return tokens.at(-1);
  const attributes = (rules.suffixCasts && tokens.at(-1)?.children) || [];
  return attributes.find((_, index) => attributes[index - 1]?.word === 'NAMED');
}

function readStar(run: Cursor): StarItem {
  const star: StarItem = { kind: 'star', qualifier: run.next().parts, span: run.span };
  // Without brackets there is one change, of three tokens: `RENAME a AS b`.
  const readChanges = (): ValueItem[] =>
    (run.takeBrackets() ?? run.over([run.next(), run.next(), run.next()])).splitAtCommas().map(readValueItem);
  while (!run.done) {
    if (run.take('EXCEPT', 'EXCLUDE')) star.except = takeColumnList(run) ?? [identifierOf(run.next())];
    else if (run.take('REPLACE')) star.replace = readChanges();
    else if (run.take('RENAME')) star.rename = readChanges();
    else unreadable();
  }
  return star;
}
