/** Finds the columns that each entry of a `FROM` clause offers, and puts them in scope. */
import { gaps } from '../gaps';
import type { SqlIdentifier } from '../model';
import type { Expression, Name, Relation, Source } from '../syntax/tree';
import { read } from './assignments';
import { functionName, receiverOf, traceAll, traceExpression } from './expressions';
import { columnsOfGenerator } from './functions';
import { traceQuery } from './queries';
import { callFunction } from './routines';
import { expandStars, findColumn, hasColumn, openStar, withColumnList, withoutColumns } from './rows';
import type { Column, Field } from './rows';
import { inheritInfluences, addInfluence, fieldsOf, innerScope, type BoundRelation, type Scope } from './scope';
import { keyOf, constantValue, derived, unite, unknownValue, withGap } from './values';

type Of<Kind> = Extract<Source, { kind: Kind }>;

const DUMMY_TABLES = /^((sys\.)?dual|sysibm\.(sysdummy1|dual))$/;

export function bindRelations(relations: Relation[], scope: Scope): void {
  for (const relation of relations) {
    const bound = bindRelation(relation, scope);
    if (relation.using) joinOnNames(relation.using, bound, scope);
    scope.relations.push(bound);
  }
}

/** Like `findTable`, but a physical table is also recorded as read. */
export function readTable(name: Name, scope: Scope): BoundRelation {
  const bound = findTable(name, scope);
  if (bound.state && !bound.state.contents) scope.session.read(bound.state.table);
  return bound;
}

/** What a name means: a CTE, `dual`, a temporary table that the text fills, or else a physical table. */
export function findTable(name: Name, scope: Scope): BoundRelation {
  const key = name.map(keyOf).join('.');
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    const cte = level.ctes.get(key);
    if (!cte) continue;
    cte.isUsed = true;
    inheritInfluences(scope, cte.rows);
    return { name, fields: cte.rows.fields, tables: cte.rows.tables };
  }
  if (DUMMY_TABLES.test(key) || key === scope.session.rules.dummyTable) return { name, fields: [] };
  const state = scope.session.table(name);
  if (state.contents) inheritInfluences(scope, state.contents);
  for (const table of state.filledFrom ?? []) scope.session.readsOfStatement.add(table);
  return { name: withoutLink(name), fields: state.contents?.fields ?? [state.star], state };
}

/** The columns of a bare `*`. After `USING (id)`, it has `id` once, and first. */
export function allFields(scope: Scope): Field[] {
  const names = scope.joined.flatMap((column) => column.name ?? []);
  return [...scope.joined, ...withoutColumns(fieldsOf(scope.relations), names)];
}

export function bindRelation(relation: Relation, scope: Scope): BoundRelation {
  const { source, alias, columns } = relation;
  const bound = source.kind === 'function' ? bindFunction(source, relation, scope) : bindSource(source, scope);
  return { ...bound, name: alias ? [alias] : bound.name, fields: withColumnList(bound.fields, columns) };
}

/** Oracle's `orders@remote` is `orders` to the rest of the statement. */
function withoutLink(name: Name): Name {
  return name.map((part) =>
    part.quoted || part.text.indexOf('@') < 1 ? part : { ...part, text: part.text.replace(/@.*/, '') },
  );
}

function bindSource(source: Exclude<Source, { kind: 'function' }>, scope: Scope): BoundRelation {
  if (source.kind === 'table') return readTable(source.name, scope);
  if (source.kind === 'query') {
    const rows = traceQuery(source.query, scope);
    inheritInfluences(scope, rows);
    return { name: [], fields: rows.fields, tables: rows.tables };
  }
  const inner = { ...innerScope(scope), influences: scope.influences };
  bindRelations(source.input, inner);
  return { name: [], fields: source.kind === 'pivot' ? pivot(source, inner) : unpivot(source, inner) };
}

function bindFunction(call: Of<'function'>, { alias, columns }: Relation, scope: Scope): BoundRelation {
  const { name, operands } = call;
  // Snowflake's `RESULT_SCAN(LAST_QUERY_ID())` gives the rows of the statement before.
  const [id] = operands;
  const isLast = id?.kind === 'call' && functionName(id.name) === 'LAST_QUERY_ID' && id.operands.length === 0;
  const earlier = isLast && functionName(name) === 'RESULT_SCAN' ? scope.session.run.results.at(-1) : undefined;
  if (earlier) {
    inheritInfluences(scope, earlier.rows);
    for (const table of earlier.reads) scope.session.readsOfStatement.add(table);
    return { name, fields: earlier.rows.fields };
  }
  const isOwn = !columnsOfGenerator(functionName(name)) && receiverOf(name, scope).length === 0;
  const returned = isOwn ? callFunction(call, scope) : undefined;
  if (returned) {
    const [value, { fields = [] }] = [read(returned, scope), returned];
    const [only, another] = fields;
    if (another || only?.kind === 'star') return { name, fields };
    // One value is a column named like the relation. In Oracle it may be an object, whose fields are the columns.
    const own: Column = { kind: 'column', name: only?.name ?? alias ?? name.at(-1), value };
    const isObject = scope.session.rules.declareOpensBlock && value.uses.length > 1;
    const rest = openStar(isObject ? withGap(value, gaps.member({ text: 'of a row', quoted: false })) : value);
    return { name, fields: scope.session.rules.declareOpensBlock && !only?.name ? [rest] : [own], ownValue: value };
  }
  Object.assign(scope.session.calls.get(call) ?? {}, { mayBeBuiltIn: false });
  const values = [...receiverOf(name, scope), ...operands].map((operand) =>
    derived(traceExpression(operand, scope), 'transformation'),
  );
  const generated = columnsOfGenerator(functionName(name));
  if (!generated) scope.session.gaps.push(gaps.procedure(name));
  const value = generated ? unite(values) : unknownValue(gaps.procedure(name));
  // In `unnest(a, b) AS t (x, y)`, `x` comes from `a` alone.
  const isZipped = columns && functionName(name) === 'UNNEST' && values.length > 1;
  const named = (names: SqlIdentifier[]): Column[] =>
    names.map((name, index) => ({
      kind: 'column',
      name,
      value: isZipped ? (values[index] ?? constantValue()) : value,
    }));
  if (columns) return { name, fields: named(columns) };
  if (generated === 'alias') return { name, fields: named(alias ? [alias] : name.slice(-1)), ownValue: value };
  if (!Array.isArray(generated)) return { name, fields: [openStar(value)] };
  const fields = named(generated.map((text) => ({ text, quoted: false })));
  return { name, fields, ownValue: fields.length === 1 ? value : undefined };
}

/** `USING (id)` and `NATURAL`. The merged `id` comes from the side whose rows are all kept. */
function joinOnNames({ names, manner }: NonNullable<Relation['using']>, right: BoundRelation, scope: Scope): void {
  const left = [...scope.joined, ...fieldsOf(scope.relations)];
  for (const name of names === 'natural' ? commonNames(left, right.fields, scope) : names) {
    scope.session.countSteps(left.length + right.fields.length);
    const sides = [left, right.fields].map(
      (fields) => findColumn(fields, name, { mustExist: true }) ?? unknownValue(gaps.missing([name])),
    );
    addInfluence(scope, 'join', unite(sides), { manner });
    const kept = manner === 'full outer' ? sides : manner === 'right outer' ? sides.slice(1) : sides.slice(0, 1);
    const others = scope.joined.filter((column) => column.name && keyOf(column.name) !== keyOf(name));
    scope.joined = [...others, { kind: 'column', name, value: unite(kept) }];
  }
}

function commonNames(left: Field[], right: Field[], scope: Scope): SqlIdentifier[] {
  const listed = expandStars(right) ?? expandStars(left);
  const names = listed?.flatMap((column) => column.name ?? []) ?? [];
  const answers = names.map((name) => [hasColumn(left, name, 'anywhere'), hasColumn(right, name, 'anywhere')]);
  if (!listed || answers.flat().includes('maybe')) addInfluence(scope, 'join', unknownValue(gaps.naturalJoin()));
  return names.filter((_, index) => answers[index]?.every((answer) => answer === 'yes'));
}

/** Each listed name gets a column for each aggregate, and the input's other columns group the rows. */
function pivot({ aggregates, keys, names }: Of<'pivot'>, scope: Scope): Field[] {
  scope.session.countSteps(names.length * aggregates.length);
  const condition = derived(traceAll(keys, scope), 'conditional');
  const made = names.flatMap((name) =>
    aggregates.map(({ value, alias }): Column => ({
      kind: 'column',
      name: alias ? { ...name, text: `${name.text}_${alias.text}` } : name,
      value: unite([traceExpression(value, scope), condition]),
    })),
  );
  const kept = withoutColumns(
    allFields(scope),
    [...keys, ...aggregates.map(({ value }) => value)].flatMap(columnsNamedIn),
  );
  addInfluence(scope, 'group', unite(kept.flatMap((field) => (field.kind === 'column' ? [field.value] : []))));
  return [...kept, ...made];
}

function unpivot({ value, label, columns }: Of<'unpivot'>, scope: Scope): Field[] {
  return [
    ...withoutColumns(allFields(scope), columns.flatMap(columnsNamedIn)),
    { kind: 'column', name: value, value: traceAll(columns, scope) },
    { kind: 'column', name: label, value: constantValue() },
  ];
}

function columnsNamedIn(expression: Expression): SqlIdentifier[] {
  if (expression.kind === 'name') return expression.parts.slice(-1);
  return 'operands' in expression ? expression.operands.flatMap(columnsNamedIn) : [];
}
