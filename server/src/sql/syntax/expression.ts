/** Reads expressions and select items. One that cannot be read costs only its own lineage. */
import type { DialectRules } from '../dialects';
import { gaps } from '../gaps';
import { tablesIn } from './fallback';
import { parseItem, parseValue } from './parse';
import { fragment, rewrite } from './rewrite';
import { Cursor, holesIn, identifierOf, isHole, namesIn, spanOf, splitAt, words, type Token } from './tokens';
import { orElse, Unreadable, type Expression, type Item, type StarItem, type ValueItem } from './tree';

const DIRECTIONS = words('ASC DESC');
const FRAMES = words('ROWS RANGE GROUPS');
const FRAME_STARTS = words('BETWEEN UNBOUNDED CURRENT INTERVAL');
const KEY_CLAUSES = words('PARTITION ORDER DISTRIBUTE SORT');
const STAR_EXCLUSIONS = words('EXCEPT EXCLUDE');

export function readExpression(tokens: Token[], rules: DialectRules): Expression {
  return orElse(
    () => parseValue(rewrite(tokens, rules)),
    () => unreadable(tokens),
  );
}

export function readExpressions(tokens: Token[], rules: DialectRules): Expression[] {
  return splitAt(tokens).map((run) => readExpression(run, rules));
}

/** The keys of an `ORDER BY` or `GROUP BY`. */
export function readKeys(tokens: Token[], rules: DialectRules): Expression[] {
  return splitAt(tokens).flatMap((run) => {
    const cursor = new Cursor(run);
    cursor.take('GROUPING', 'SETS');
    const key = cursor.until(
      () => DIRECTIONS.has(cursor.word()) || (cursor.word() === 'NULLS' && cursor.peek(1) !== undefined),
    );
    return [readExpression(key, rules), ...cursor.rest().filter(isHole).map(fragment)];
  });
}

/** What stands in the brackets of `OVER (…)`. */
export function readWindow(tokens: Token[], rules: DialectRules): Expression {
  const cursor = new Cursor(tokens);
  const atKeys = (): boolean => KEY_CLAUSES.has(cursor.word()) && cursor.word(1) === 'BY';
  const atFrame = (): boolean =>
    FRAMES.has(cursor.word()) && (FRAME_STARTS.has(cursor.word(1)) || cursor.word(2) === 'PRECEDING');
  const operands: Expression[] = [];
  if (!cursor.done && !atKeys() && !atFrame())
    operands.push({ kind: 'named-window', name: cursor.next().text.toLowerCase() });
  while (atKeys()) {
    cursor.position += 2;
    operands.push(
      ...readKeys(
        cursor.until(() => atKeys() || atFrame()),
        rules,
      ),
    );
  }
  return { kind: 'control', role: 'window', operands };
}

export function readItems(tokens: Token[], rules: DialectRules): Item[] {
  const runs = splitAt(tokens);
  if (runs.at(-1)?.length === 0) runs.pop();
  return runs.flatMap((run): Item[] => {
    const [first, last] = [run[0], run.at(-1)];
    if (!first || !last) throw new Unreadable();
    // `a ⟨hole⟩` most likely goes on with more items.
    const before = run.at(-2);
    if (
      isHole(last) &&
      before &&
      (before.kind !== 'symbol' || (run.length === 2 && before.word === '*')) &&
      before.word !== 'AS'
    )
      return [...readItems(run.slice(0, -1), rules), { kind: 'value', value: fragment(last), span: spanOf([last]) }];
    return [first.kind === 'star' || first.word === '*' ? readStar(run, rules) : readValueItem(run, rules)];
  });
}

export function readValueItem(tokens: Token[], rules: DialectRules): ValueItem {
  const [first, second] = tokens;
  const item = { kind: 'value', span: spanOf(tokens) } as const;
  if (first?.kind === 'variable' && (second?.word === ':=' || (second?.word === '=' && !rules.doubleQuotedStrings))) {
    const assigned = readValueItem(tokens.slice(2), rules);
    const name = first.text.toLowerCase();
    return { ...assigned, ...item, ...(second.word === '=' ? { variable: name } : { remembers: name }) };
  }
  if (rules.transact && second?.word === '=' && (first?.kind === 'string' || first?.parts.length === 1))
    return { ...item, alias: identifierOf(first), value: readExpression(tokens.slice(2), rules) };
  const attributes = tokens.at(-1)?.children ?? [];
  const named = attributes.findIndex((token) => token.word === 'NAMED');
  const written =
    tokens.at(-2)?.word === 'AS' ? tokens.at(-1) : rules.suffixCasts && named >= 0 ? attributes[named + 1] : undefined;
  const alias = written?.kind === 'name' || written?.kind === 'string' ? identifierOf(written) : undefined;
  return orElse(
    () => {
      const parsed = parseItem(rewrite(tokens, rules));
      return { ...item, value: parsed.value, alias: parsed.alias ?? alias };
    },
    () => ({ ...item, value: unreadable(tokens), alias }),
  );
}

function readStar(tokens: Token[], rules: DialectRules): StarItem {
  const cursor = new Cursor(tokens);
  const star: StarItem = {
    kind: 'star',
    qualifier: cursor.next().parts,
    except: [],
    replace: [],
    rename: [],
    span: spanOf(tokens),
  };
  const changes = (): ValueItem[] =>
    splitAt(cursor.takeKind('group')?.children ?? [cursor.next(), cursor.next(), cursor.next()]).map((run) =>
      readValueItem(run, rules),
    );
  while (!cursor.done) {
    if (cursor.takeAny(STAR_EXCLUSIONS))
      star.except = cursor.peek()?.kind === 'group' ? namesIn(cursor.next()) : [identifierOf(cursor.next())];
    else if (cursor.take('REPLACE')) star.replace = changes();
    else if (cursor.take('RENAME')) star.rename = changes();
    else throw new Unreadable();
  }
  return star;
}

function unreadable(tokens: Token[]): Expression {
  const holes = allHoles(tokens);
  const gap = tokens.some(isHole) ? gaps.hole('A part of an expression') : gaps.unparsed('An expression');
  return { kind: 'unknown', gap, holes, tables: tablesIn(tokens, false) };
}

function allHoles(tokens: Token[]): number[] {
  return tokens.flatMap((token) => [...holesIn(token.text), ...allHoles(token.children)]);
}
