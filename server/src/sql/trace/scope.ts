/** The names that an expression can see. */
import { gaps } from '../gaps';
import { LimitError, MAX_COLUMNS } from '../limits';
import type { JoinManner, SqlIdentifier, SqlInfluence, SqlSpan, SqlTable, SqlValue } from '../model';
import type { Expression, Name } from '../syntax/tree';
import { findColumn, namedColumn, presence, wholeRow, type Column, type Field, type Rows } from './rows';
import type { Session, TableState } from './session';
import { isSameName, keyOf, nothing, through, unknownValue, withGap } from './values';

export interface Binding {
  /** Its alias, or else its table's name. */
  name: Name;
  fields: Field[];
  state?: TableState;
  /** For a query: the physical tables of its `FROM` clause. */
  tables?: SqlTable[];
  /** For `unnest(a) AS x`, where `x` is also the value. */
  whole?: SqlValue;
}

export interface Scope {
  session: Session;
  parent?: Scope;
  ctes: Map<string, { rows: Rows; isUsed?: boolean }>;
  bindings: Binding[];
  /** The columns that `USING` and `NATURAL` make of two. */
  joined: Column[];
  influences: Set<SqlInfluence>;
  windows?: Map<string, Expression>;
  /** The select items that a bare name may mean, and how they rank against the tables' columns. */
  aliases?: { columns: Field[]; rank: 'first' | 'last' | 'lateral' };
}

export function newScope(session: Session, parent?: Scope): Scope {
  return { session, parent, ctes: new Map(), bindings: [], joined: [], influences: new Set() };
}

export function addInfluence(
  scope: Scope,
  kind: SqlInfluence['kind'],
  value: SqlValue,
  span?: SqlSpan,
  manner?: JoinManner,
): void {
  if (value.uses.length > 0 || value.gaps.length > 0)
    scope.influences.add({ kind, uses: value.uses, gaps: value.gaps, span, manner });
}

/** What shapes the rows of an inner query shapes those of the outer one. */
export function absorb(scope: Scope, rows: Rows): void {
  if (rows.fields.length > MAX_COLUMNS)
    throw new LimitError(`has a query of more than ${MAX_COLUMNS.toLocaleString('en')} columns`);
  scope.session.spend(rows.influences.size / 4 + rows.fields.length);
  for (const influence of rows.influences) scope.influences.add(influence);
  if (rows.distinctStar) addInfluence(scope, 'group', wholeRow(rows.fields));
}

export function fieldsOf(bindings: Binding[]): Field[] {
  return bindings.flatMap((binding) => binding.fields);
}

/** `s.t` fits the table `t` and `t` fits `s.t`, but neither fits `u.t`. */
export function findBinding<T extends { name: Name }>(bindings: T[], qualifier: Name): T | undefined {
  const fitting = bindings.filter(({ name }) => name.length > 0 && fits(name, qualifier));
  if (fitting.length < 2) return fitting[0];
  const closeness = ({ name }: T): number =>
    Number(name.length === qualifier.length) +
    qualifier.filter((part, index) => name.at(index - qualifier.length)?.text === part.text).length;
  return fitting.reduce((best, other) => (closeness(other) > closeness(best) ? other : best));
}

export function resolveName(scope: Scope, parts: Name): SqlValue {
  const [first] = parts;
  const found = first && parts.length === 1 ? resolveBare(scope, first) : resolveQualified(scope, parts);
  return found ?? unknownValue(gaps.missing(parts));
}

function resolveBare(scope: Scope, name: SqlIdentifier): SqlValue | undefined {
  scope.session.spend((scope.aliases?.columns.length ?? 0) / 16);
  const alias = resolveAlias(scope, name);
  if (alias) return alias;
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    const fields = [...level.joined, ...fieldsOf(level.bindings)];
    scope.session.spend(fields.length / 4);
    const whole = findBinding(level.bindings, [name])?.whole;
    const value = whole ?? findColumn(fields, name, !seesTables(level.parent));
    if (value) return value;
  }
  return undefined;
}

function resolveAlias({ aliases, bindings }: Scope, name: SqlIdentifier): SqlValue | undefined {
  const alias = aliases && namedColumn(aliases.columns, name);
  if (!alias || aliases.rank === 'first') return alias?.value;
  const isOwnSource = alias.value.uses.some(
    ({ source }) => source.kind === 'column' && keyOf(source.column) === keyOf(name),
  );
  const fields = fieldsOf(bindings);
  if (presence(fields, name, false) === 'yes' || (isOwnSource && aliases.rank === 'lateral')) return undefined;
  if (aliases.rank === 'last') return alias.value;
  const asColumn = presence(fields, name, true);
  return asColumn === 'yes'
    ? undefined
    : asColumn === 'no'
      ? alias.value
      : withGap(alias.value, gaps.aliasOrColumn(name));
}

function resolveQualified(scope: Scope, parts: Name): SqlValue | undefined {
  // What follows the column, in `t.address.city`, is a field of its value.
  for (let length = parts.length - 1; length > 0; length--) {
    for (let level: Scope | undefined = scope; level; level = level.parent) {
      scope.session.spend(level.bindings.length);
      const binding = findBinding(level.bindings, parts.slice(0, length));
      scope.session.spend((binding?.fields.length ?? 0) / 16);
      const value = binding && (findColumn(binding.fields, parts[length] as SqlIdentifier, true) ?? binding.whole);
      if (value) return length === parts.length - 1 ? value : through(value, 'transformation');
    }
  }
  if (/^(next|curr)val$/i.test(parts.at(-1)?.text ?? '')) return nothing();
  const struct = scope.session.rules.structFields && resolveBare(scope, parts[0] as SqlIdentifier);
  return struct ? through(struct, 'transformation') : undefined;
}

function seesTables(scope: Scope | undefined): boolean {
  return scope !== undefined && (scope.bindings.length > 0 || seesTables(scope.parent));
}

function fits(name: Name, qualifier: Name): boolean {
  return qualifier.every((part, index) => {
    const other = name[index + name.length - qualifier.length];
    return (
      !other ||
      !other.text ||
      !part.text ||
      isSameName(other, part) ||
      (other.text.includes('\uE000') && unnumbered(other) === unnumbered(part))
    );
  });
}

/** The same unknown schema is a new hole each time that it is spliced in. */
function unnumbered(name: SqlIdentifier): string {
  return keyOf(name).replace(/\uE000\d+/g, '');
}
