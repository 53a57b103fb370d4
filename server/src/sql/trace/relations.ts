/** Binds what a `FROM` clause names. */
import { gaps } from '../gaps';
import type { SqlIdentifier, SqlValue } from '../model';
import type { Expression, Name, Relation, Source } from '../syntax/tree';
import { functionName, receiverOf, traceAll, traceExpression } from './expressions';
import { ROW_GENERATORS } from './functions';
import { traceQuery } from './queries';
import { expand, findColumn, openStar, presence, renamed, without, type Column, type Field } from './rows';
import { absorb, addInfluence, fieldsOf, newScope, type Binding, type Scope } from './scope';
import { keyOf, nothing, through, unite, unknownValue } from './values';

const DUMMY_TABLES = /^((sys\.)?dual|sysibm\.(sysdummy1|dual))$/;

export function bindRelations(relations: Relation[], scope: Scope): void {
  for (const relation of relations) {
    const binding = bindRelation(relation, scope);
    if (relation.using) joinOnNames(relation.using, binding, scope);
    scope.bindings.push(binding);
  }
}

/** A CTE, a temporary table that the text fills, or else a physical table, which is then among the reads. */
export function readTable(name: Name, scope: Scope): Binding {
  const binding = findTable(name, scope);
  if (binding.state && !binding.state.contents) scope.session.read(binding.state.table);
  return binding;
}

export function findTable(name: Name, scope: Scope): Binding {
  const key = name.map(keyOf).join('.');
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    const cte = level.ctes.get(key);
    if (!cte) continue;
    cte.isUsed = true;
    absorb(scope, cte.rows);
    return { name, fields: cte.rows.fields, tables: cte.rows.tables };
  }
  if (DUMMY_TABLES.test(key) || key === scope.session.rules.dummyTable) return { name, fields: [] };
  const state = scope.session.table(name);
  if (state.contents) absorb(scope, state.contents);
  for (const table of state.filledFrom ?? []) scope.session.readsOfStatement.add(table);
  return { name: withoutLink(name), fields: state.contents?.fields ?? [state.star], state };
}

/** The columns of a bare `*`: one that two tables are joined on comes once, and first. */
export function allFields(scope: Scope): Field[] {
  const names = scope.joined.flatMap((column) => column.name ?? []);
  return [...scope.joined, ...without(fieldsOf(scope.bindings), names)];
}

export function bindRelation({ source, alias, columns }: Relation, scope: Scope): Binding {
  const binding = source.kind === 'function' ? bindFunction(source, alias, columns, scope) : bindSource(source, scope);
  return { ...binding, name: alias ? [alias] : binding.name, fields: renamed(binding.fields, columns) };
}

/** Oracle's `orders@remote` is `orders` to the rest of the statement. */
function withoutLink(name: Name): Name {
  return name.map((part) =>
    part.quoted || part.text.indexOf('@') < 1 ? part : { ...part, text: part.text.replace(/@.*/, '') },
  );
}

function bindSource(source: Exclude<Source, { kind: 'function' }>, scope: Scope): Binding {
  if (source.kind === 'table') return readTable(source.name, scope);
  if (source.kind === 'query') {
    const rows = traceQuery(source.query, scope);
    absorb(scope, rows);
    return { name: [], fields: rows.fields, tables: rows.tables };
  }
  const inner = { ...newScope(scope.session, scope), influences: scope.influences };
  bindRelations(source.input, inner);
  return { name: [], fields: source.kind === 'pivot' ? pivot(source, inner) : unpivot(source, inner) };
}

function bindFunction(
  { name, operands }: Extract<Source, { kind: 'function' }>,
  alias: SqlIdentifier | undefined,
  columns: SqlIdentifier[] | undefined,
  scope: Scope,
): Binding {
  const values = [...receiverOf(name, scope), ...operands].map((operand) =>
    through(traceExpression(operand, scope), 'transformation'),
  );
  const shape = ROW_GENERATORS.get(functionName(name));
  if (!shape) scope.session.gaps.push(gaps.procedure(name));
  const value = shape ? unite(values) : unknownValue(gaps.procedure(name));
  const column = (columnName: SqlIdentifier, own: SqlValue = value): Column => ({
    kind: 'column',
    name: columnName,
    value: own,
  });
  const zips = functionName(name) === 'UNNEST';
  if (columns)
    return {
      name,
      fields: columns.map((columnName, index) =>
        column(columnName, zips && values.length > 1 ? (values[index] ?? nothing()) : value),
      ),
    };
  if (shape === 'alias') return { name, fields: [column(alias ?? (name.at(-1) as SqlIdentifier))], whole: value };
  if (!Array.isArray(shape)) return { name, fields: [openStar(value)] };
  return {
    name,
    fields: shape.map((text) => column({ text, quoted: false })),
    whole: shape.length === 1 ? value : undefined,
  };
}

function joinOnNames({ names, manner }: NonNullable<Relation['using']>, right: Binding, scope: Scope): void {
  const left = [...scope.joined, ...fieldsOf(scope.bindings)];
  for (const name of names === 'natural' ? commonNames(left, right.fields, scope) : names) {
    scope.session.spend(left.length + right.fields.length);
    const sides = [left, right.fields].map(
      (fields) => findColumn(fields, name, true) ?? unknownValue(gaps.missing([name])),
    );
    addInfluence(scope, 'join', unite(sides), undefined, manner);
    const value = unite(
      manner === 'full outer' ? sides : manner === 'right outer' ? sides.slice(1) : sides.slice(0, 1),
    );
    scope.joined = [
      ...scope.joined.filter((column) => column.name && keyOf(column.name) !== keyOf(name)),
      { kind: 'column', name, value },
    ];
  }
}

function commonNames(left: Field[], right: Field[], scope: Scope): SqlIdentifier[] {
  const listed = expand(right) ?? expand(left);
  const names = listed?.flatMap((column) => column.name ?? []) ?? [];
  const answers = names.map((name) => [presence(left, name, true), presence(right, name, true)]);
  if (!listed || answers.flat().includes('maybe')) addInfluence(scope, 'join', unknownValue(gaps.naturalJoin()));
  return names.filter((_, index) => answers[index]?.every((answer) => answer === 'yes'));
}

function pivot({ aggregates, keys, names }: Extract<Source, { kind: 'pivot' }>, scope: Scope): Field[] {
  scope.session.spend(names.length * aggregates.length);
  const condition = through(traceAll(keys, scope), 'conditional');
  const made = names.flatMap((name) =>
    aggregates.map(({ value, alias }): Column => ({
      kind: 'column',
      name: alias ? { ...name, text: `${name.text}_${alias.text}` } : name,
      value: unite([traceExpression(value, scope), condition]),
    })),
  );
  const kept = without(allFields(scope), [...keys, ...aggregates.map(({ value }) => value)].flatMap(columnsNamedIn));
  addInfluence(scope, 'group', unite(kept.flatMap((field) => (field.kind === 'column' ? [field.value] : []))));
  return [...kept, ...made];
}

function unpivot({ value, label, columns }: Extract<Source, { kind: 'unpivot' }>, scope: Scope): Field[] {
  return [
    ...without(allFields(scope), columns.flatMap(columnsNamedIn)),
    { kind: 'column', name: value, value: traceAll(columns, scope) },
    { kind: 'column', name: label, value: nothing() },
  ];
}

function columnsNamedIn(expression: Expression): SqlIdentifier[] {
  if (expression.kind === 'name') return expression.parts.slice(-1);
  return 'operands' in expression ? expression.operands.flatMap(columnsNamedIn) : [];
}
