/** Reads and assigns variables and the fields of records. */
import { gaps } from '../gaps';
import type { SqlGap, SqlIdentifier, SqlSpan, SqlValue } from '../model';
import type { Expression, Name } from '../syntax/tree';
import { traceExpression } from './expressions';
import { traceQuery } from './queries';
import { callFunction } from './routines';
import { byPosition, findColumn, hasColumn, mapValues, openStar, wholeRow, withoutColumns } from './rows';
import type { Field, Rows } from './rows';
import { fieldsOf, findRelation, inheritInfluences, innerScope, type Scope } from './scope';
import type { Session } from './session';
import { textsOf } from './texts';
import { constantValue, derived, keyOf, passing, unite, unknownValue, withGap } from './values';
import { holding, uniteHeld, type Held } from './variables';
import { inTableOrder } from './writes';

/** What an expression gives, with its fields if it is a record, and its texts if it is put together from strings. */
export function evaluate(expression: Expression, outer: Scope): Held {
  const { session } = outer;
  const scope = innerScope(outer);
  const whole = heldBy(expression, scope) ?? (expression.kind === 'call' ? callFunction(expression, scope) : undefined);
  const rows =
    expression.kind === 'subquery' && session.rules.colonVariables ? traceQuery(expression.query, scope) : undefined;
  const held = whole ?? (rows ? heldRows(rows, session) : holding(traceExpression(expression, scope)));
  return {
    ...held,
    isUnset: false,
    influences: new Set([...held.influences, ...scope.influences]),
    reads: [...new Set([...held.reads, ...session.readsOfStatement])],
    texts: whole ? whole.texts : textsOf(expression, scope),
  };
}

export function heldRows({ fields, influences }: Rows, session: Session): Held {
  return { value: wholeRow(fields), fields, influences, reads: [...session.readsOfStatement] };
}

/** The variable that the expression is, as a whole: `v`, `@v`, `$1`, `r.a` or `list(i).a`. */
export function heldBy(expression: Expression, scope: Scope): Held | undefined {
  const { variables } = scope.session;
  if (expression.kind === 'name') return heldByName(expression.parts, scope);
  if (expression.kind === 'operation') {
    const [record] = expression.operands;
    const held = expression.field && record && heldBy(record, scope);
    return held && expression.field && fieldOf(held, [expression.field]);
  }
  // PL/SQL writes an element as `list(i)`, and MySQL may have a variable and a function of one name.
  if (expression.kind === 'call' && !scope.session.rules.declareOpensBlock) return undefined;
  const name = expression.kind === 'call' ? expression.name.map(keyOf).join('.') : variableOf(expression);
  const slot = name === undefined ? undefined : variables.find(name);
  if (!slot && expression.kind === 'call' && expression.name.length > 1) return heldByName(expression.name, scope);
  return slot && variables.heldIn(slot);
}

/** The name by which an argument can be assigned. */
export function variableOf(expression: Expression): string | undefined {
  if (expression.kind === 'name') return expression.parts.map(keyOf).join('.');
  if (expression.kind === 'parameter') return `?${expression.index}`;
  return expression.kind === 'variable' ? expression.name : undefined;
}

/** The value of a variable where a statement reads it. What chose its rows shapes those of the statement too. */
export function read(held: Held, scope: Scope): SqlValue {
  inheritInfluences(scope, { fields: [], influences: held.influences });
  for (const table of held.reads) scope.session.readsOfStatement.add(table);
  return held.value;
}

/** With `adds`, the variable keeps what it held. The conditions of the code around it choose the value too. */
export function assign(
  name: string,
  given: Held,
  session: Session,
  options: { adds?: boolean; span?: SqlSpan } = {},
): void {
  const { variables } = session;
  const [record = '', field] = name.split('.');
  const owner = field === undefined ? undefined : variables.find(record);
  const slot = owner ?? variables.find(name) ?? variables.declare(name);
  const earlier = variables.heldIn(slot);
  let held = underGuards(given, session, name, options.span);
  session.countSteps(1 + held.influences.size / 4);
  if (owner && field !== undefined) {
    const column = { text: field, quoted: false };
    const fields = earlier.fields ?? [openStar(earlier.value)];
    const old = options.adds ? findColumn(fields, column) : undefined;
    const value = old ? unite([old, held.value]) : held.value;
    const at = fields.findIndex((each) => each.kind === 'column' && each.name && keyOf(each.name) === field);
    const changed: Field = {
      kind: 'column',
      name: fields[at]?.kind === 'column' ? fields[at].name : column,
      value,
      span: options.span,
    };
    held = {
      ...uniteHeld(earlier, held),
      texts: undefined,
      fields: at < 0 ? [...withoutColumns(fields, [column]), changed] : fields.with(at, changed),
    };
  } else if (options.adds) {
    held = uniteHeld(earlier, held);
  }
  variables.set(slot, held);
}

/** `INTO a, b` takes the columns by position, and `INTO r` may take all of them as a record. */
export function assignRows(names: (string | undefined)[], rows: Rows, session: Session): void {
  const [only, another] = names;
  const [first] = rows.fields;
  const rowOf = only && names.length === 1 && session.variables.find(only)?.rowOf;
  if (only && !another && names.length === 1) {
    const fields = rowOf ? asRowOf(rowOf, rows.fields, session) : rows.fields;
    const span = rows.fields.length === 1 ? first?.span : undefined;
    return assign(only, heldRows({ ...rows, fields }, session), session, { span });
  }
  const columns = byPosition(
    rows.fields,
    names.map(() => undefined),
  );
  columns.forEach(({ value, span }, at) => {
    const name = names[at];
    if (name)
      assign(name, { ...heldRows({ ...rows, fields: [] }, session), value, fields: undefined }, session, { span });
  });
}

/** The fields under the names of a table's columns. `SELECT * FROM orders` has them already. */
export function asRowOf(table: Name, fields: Field[], session: Session): Field[] {
  const [only, another] = fields;
  const isOwn = only?.kind === 'star' && !another && only.tables[0] === session.table(table).table;
  return isOwn || session.variables.find(table.map(keyOf).join('.'))
    ? fields
    : inTableOrder(fields, session.table(table), session);
}

/** Gives a gap to the variables that a statement may have assigned without our seeing how. */
export function taint(names: string[], gap: SqlGap, session: Session): void {
  for (const name of names) {
    const slot = session.variables.find(name) ?? session.variables.find(name.replace(/\..*/, ''));
    if (!slot && !/^[@?]/.test(name)) continue;
    const earlier = slot ? session.variables.heldIn(slot) : holding();
    const fields = earlier.fields
      ? mapValues(earlier.fields, (value) => withGap(value, gap))
      : [openStar(unknownValue(gap))];
    const held = { ...earlier, value: withGap(earlier.value, gap), fields, texts: undefined, isUnset: false };
    session.variables.set(slot ?? session.variables.declare(name), held);
  }
}

/** What a value becomes when it is assigned or returned inside `IF`s and loops. */
export function underGuards(held: Held, session: Session, label: string, span: SqlSpan | undefined): Held {
  const { condition: choosing, driving } = session.guards;
  const isChosen = choosing.uses.length + choosing.gaps.length > 0;
  const chosen = (value: SqlValue): SqlValue => (isChosen ? unite([value, choosing]) : value);
  return {
    ...held,
    value: chosen(passing(held.value, label, span)),
    fields: held.fields && (isChosen ? mapValues(held.fields, chosen) : held.fields),
    influences: driving.length > 0 ? new Set([...held.influences, ...driving]) : held.influences,
  };
}

function heldByName(parts: Name, scope: Scope): Held | undefined {
  const { variables, rules } = scope.session;
  if (variables.state.size === 0) return undefined;
  const length = [2, 1].find(
    (each) => each <= parts.length && variables.find(parts.slice(0, each).map(keyOf).join('.')),
  );
  const slot = length && variables.find(parts.slice(0, length).map(keyOf).join('.'));
  if (!slot || rules.transactSql) return undefined;
  const held = variables.heldIn(slot);
  const [name] = parts as [SqlIdentifier];
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    if (parts.length > 1 && findRelation(level.relations, [name])) return undefined;
    if (parts.length > 1 || level.relations.length === 0 || rules.variablesHideColumns) continue;
    const presence = hasColumn(fieldsOf(level.relations), name, 'anywhere');
    // In `SELECT total INTO total FROM t`, the variable has nothing to give yet.
    if (presence === 'yes' || (presence === 'maybe' && (held.isUnset || rules.colonVariables))) return undefined;
  }
  return length === parts.length ? held : fieldOf(held, parts.slice(length));
}

/** `list.COUNT`, `list.FIRST`, `list.LAST` and `new.rowid` tell of its rows only. */
export function fieldOf(held: Held, [name, deeper]: Name): Held {
  const field = name as SqlIdentifier;
  const isMeasure =
    /^(count|first|last|rowid)$/.test(keyOf(field)) && hasColumn(held.fields ?? [], field, 'in-text') !== 'yes';
  const [only, another] = held.fields ?? [];
  const isObject = !held.fields || (only?.kind === 'column' && !only.name && !another);
  let value = isMeasure || held.isUnset ? constantValue() : undefined;
  if (isObject)
    value ??=
      held.value.uses.length > 1
        ? withGap(derived(held.value, 'transformation'), gaps.member(field))
        : derived(held.value, 'transformation');
  value ??= findColumn(held.fields ?? [], field, { mustExist: true }) ?? unknownValue(gaps.missing([field]));
  return { influences: held.influences, reads: held.reads, value: deeper ? derived(value, 'transformation') : value };
}
