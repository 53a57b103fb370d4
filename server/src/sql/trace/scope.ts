/** The names that an expression can see, and which column a name then means. */
import { count } from '../../model/text';
import { gaps, LimitError, LIMITS } from '../gaps';
import type { SqlIdentifier, SqlInfluence, SqlTable, SqlValue } from '../model';
import type { Clause, Expression, Name } from '../syntax/tree';
import { findColumn, namedColumn, hasColumn, wholeRow, type Column, type Field, type Rows } from './rows';
import type { Session, TableState } from './session';
import { isSameName, keyOf, constantValue, derived, unknownValue, withGap } from './values';

/** An entry of a `FROM` clause, with the columns that it offers. */
export interface BoundRelation {
  /** Its alias, or else its table's name. */
  name: Name;
  fields: Field[];
  /** Set for a table, but not for a CTE, a subquery or a function. */
  state?: TableState;
  /** For a query: the physical tables of its `FROM` clause. */
  tables?: SqlTable[];
  /** The value of its bare name, as in `SELECT tag FROM unnest(tags) AS tag`. */
  ownValue?: SqlValue;
}

/** What one `SELECT` or statement sees. A subquery's scope has that of the query around it as its parent. */
export interface Scope {
  session: Session;
  parent?: Scope;
  ctes: Map<string, { rows: Rows; isUsed?: boolean }>;
  relations: BoundRelation[];
  /** The columns that `USING (id)` and `NATURAL` merge from both sides. */
  joined: Column[];
  influences: Set<SqlInfluence>;
  windows?: Map<string, Expression>;
  /**
   * The select items that a bare name may mean. They rank `first`, before the tables' columns, in `ORDER BY`, and
   * `last` in `GROUP BY`. `lateral` is for the `b` of `SELECT a + 1 AS b, b * 2`, which a table's `b` would hide.
   */
  aliases?: { columns: Field[]; rank: 'first' | 'last' | 'lateral' };
}

export function newScope(session: Session): Scope {
  return { session, ctes: new Map(), relations: [], joined: [], influences: new Set() };
}

export function innerScope(parent: Scope): Scope {
  return { ...newScope(parent.session), parent };
}

export function addInfluence(scope: Scope, kind: Clause['kind'], value: SqlValue, clause?: Partial<Clause>): void {
  if (value.uses.length > 0 || value.gaps.length > 0)
    scope.influences.add(
      scope.session.interned({ kind, uses: value.uses, gaps: value.gaps, span: clause?.span, manner: clause?.manner }),
    );
}

/** What filters or sorts the rows of a subquery also shapes those of the query around it. */
export function inheritInfluences(scope: Scope, rows: Rows): void {
  if (rows.fields.length > LIMITS.columns)
    throw new LimitError(`has a query of more than ${count(LIMITS.columns, 'column')}`);
  scope.session.countSteps(rows.influences.size / 4 + rows.fields.length);
  for (const influence of rows.influences) scope.influences.add(influence);
  if (rows.distinctStar) addInfluence(scope, 'group', wholeRow(rows.fields));
}

export function fieldsOf(relations: BoundRelation[]): Field[] {
  // It is asked for with every name, and `flatMap` is many times slower.
  return ([] as Field[]).concat(...relations.map((bound) => bound.fields));
}

/**
 * The relation that the qualifier of `t.a` means. `s.t` fits the table `t`, and `t` fits `s.t`, but `s.t` does not fit
 * `u.t`. Of several that fit, the one that is spelt most alike wins.
 */
export function findRelation<T extends { name: Name }>(relations: T[], qualifier: Name): T | undefined {
  const fitting = relations.filter(({ name }) => name.length > 0 && fits(name, qualifier));
  if (fitting.length < 2) return fitting[0];
  const closeness = ({ name }: T): number =>
    Number(name.length === qualifier.length) +
    qualifier.filter((part, index) => name.at(index - qualifier.length)?.text === part.text).length;
  return fitting.reduce((best, other) => (closeness(other) > closeness(best) ? other : best));
}

export function resolveName(scope: Scope, parts: Name): SqlValue {
  return findName(scope, parts) ?? unknownValue(gaps.missing(parts));
}

export function findName(scope: Scope, parts: Name): SqlValue | undefined {
  const [first] = parts;
  return first && parts.length === 1 ? resolveBare(scope, first) : resolveQualified(scope, parts);
}

function resolveBare(scope: Scope, name: SqlIdentifier): SqlValue | undefined {
  scope.session.countSteps((scope.aliases?.columns.length ?? 0) / 16);
  const alias = resolveAlias(scope, name);
  if (alias) return alias;
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    const fields = (level.joined as Field[]).concat(fieldsOf(level.relations));
    scope.session.countSteps(fields.length / 4);
    const ownValue = findRelation(level.relations, [name])?.ownValue;
    const value = ownValue ?? findColumn(fields, name, { mustExist: !seesTables(level.parent) });
    if (value) return value;
  }
  return undefined;
}

function resolveAlias({ aliases, relations }: Scope, name: SqlIdentifier): SqlValue | undefined {
  const alias = aliases && namedColumn(aliases.columns, name);
  if (!alias || aliases.rank === 'first') return alias?.value;
  // `SELECT trim(a) AS a` shows that a table has a column `a`.
  const isOwnSource = alias.value.uses.some(
    ({ source }) => source.kind === 'column' && keyOf(source.column) === keyOf(name),
  );
  const fields = fieldsOf(relations);
  if (hasColumn(fields, name, 'in-text') === 'yes' || (isOwnSource && aliases.rank === 'lateral')) return undefined;
  if (aliases.rank === 'last') return alias.value;
  const isColumn = hasColumn(fields, name, 'anywhere');
  if (isColumn === 'maybe') return withGap(alias.value, gaps.aliasOrColumn(name));
  return isColumn === 'no' ? alias.value : undefined;
}

function resolveQualified(scope: Scope, parts: Name): SqlValue | undefined {
  // What follows the column, in `t.address.city`, is a field of its value.
  for (let length = parts.length - 1; length > 0; length--) {
    for (let level: Scope | undefined = scope; level; level = level.parent) {
      scope.session.countSteps(level.relations.length);
      const bound = findRelation(level.relations, parts.slice(0, length));
      scope.session.countSteps((bound?.fields.length ?? 0) / 16);
      const value =
        bound && (findColumn(bound.fields, parts[length] as SqlIdentifier, { mustExist: true }) ?? bound.ownValue);
      if (value) return length === parts.length - 1 ? value : derived(value, 'transformation');
    }
  }
  // Oracle's `order_ids.NEXTVAL` is a sequence's number.
  if (/^(next|curr)val$/i.test(parts.at(-1)?.text ?? '')) return constantValue();
  const struct = scope.session.rules.structFields && resolveBare(scope, parts[0] as SqlIdentifier);
  return struct ? derived(struct, 'transformation') : undefined;
}

function seesTables(scope: Scope | undefined): boolean {
  return scope !== undefined && (scope.relations.length > 0 || seesTables(scope.parent));
}

function fits(name: Name, qualifier: Name): boolean {
  return qualifier.every((part, index) => {
    const other = name[index + name.length - qualifier.length];
    if (!other?.text || !part.text || isSameName(other, part)) return true;
    return other.text.includes('\uE000') && unnumbered(other) === unnumbered(part);
  });
}

/** In `SELECT ⟨hole⟩.t.a FROM ⟨hole⟩.t`, one unknown schema gives two holes, so their numbers are ignored. */
function unnumbered(name: SqlIdentifier): string {
  return keyOf(name).replace(/\uE000\d+/g, '');
}
