import { either } from './choose';
import type { Evaluator } from './evaluator';
import { computeMethod, computeStatic } from './library';
import { obscures } from './masking';
import { routineResult } from './routines';
import { keys } from './store';
import type { Expression } from './syntax';
import { asCondition, derivedFrom, hole, NULL, render, textOf, transformed, type Value } from './value';

type Call = Expression & { kind: 'call' };

const CHANGES_TARGET = /^(?:append|insert|delete\w*|add\w*|put\w*|set(?!Scale)\w*|push|offer|update|write)$/;

/** A call depends on its target and its arguments. Its text is computed where the method is known. */
export function evaluateCall(evaluator: Evaluator, call: Call, isStatement: boolean): Value {
  const { target, name } = call;
  const values = evaluator.evaluateAll(call.arguments);
  if (reachesData(name, values)) evaluator.world.noteOwnAccess(evaluator.placeOf(call));
  if (target?.kind === 'name' && target.name === 'globalMap') return callGlobalMap(evaluator, call, values);
  if (target?.kind === 'name' && target.name === 'context') return callContext(evaluator, call, values);

  const className = target ? evaluator.classOf(target) : (evaluator.routine?.className ?? '');
  const owner = target && className === undefined ? evaluator.evaluate(target) : undefined;
  const computed = owner
    ? computeMethod(name, owner, values)
    : (computeStatic(className ?? '', name, values) ?? routineResult(evaluator, className ?? '', name, values));
  const operands = owner ? [owner, ...values] : values;
  const masking = obscures(className, name);
  const result =
    computed && !masking
      ? { pieces: computed.pieces, type: computed.type, uses: transformed(operands) }
      : derivedFrom(operands, masking);
  const holder = owner && target && holderOf(target);
  if (holder && changesTarget(name, isStatement, evaluator.objects.isMutable(holder))) {
    evaluator.change(holder, result, call);
  }
  if (isStatement && !owner) fillArguments(evaluator, call, values);
  return result;
}

/** A list's `add` and a builder's `replace` change their target. A BigDecimal's and a String's give a new value. */
function changesTarget(method: string, isStatement: boolean, isMutable: boolean): boolean {
  if (method === 'replace' || method === 'reverse') return isMutable;
  return method.startsWith('add') ? isStatement || isMutable : CHANGES_TARGET.test(method);
}

/** A routine that gives nothing back may put what it is handed into a list, map or array among its arguments. */
function fillArguments(evaluator: Evaluator, call: Call, values: Value[]): void {
  for (const [index, argument] of call.arguments.entries()) {
    const bringsData = values.some((value, other) => other !== index && value.uses.length > 0);
    if (!bringsData || !evaluator.objects.isMutable(argument)) continue;
    const message = `${call.name} is assumed to put its other arguments into ${evaluator.source(argument)}.`;
    const place = evaluator.placeOf(call);
    const doubt = evaluator.world.unknown({ status: 'assumed', reason: 'opaque-code', message, place });
    evaluator.change(argument, derivedFrom([...values, doubt]), call);
  }
}

/** JDBC's and `Files`' own methods, or taking a component's connection out of the job's maps. */
function reachesData(method: string, [first]: Value[]): boolean {
  if (method === 'get') return first !== undefined && textOf(first)?.startsWith('conn_') === true;
  return /^(?:getConnection|prepare(?:Statement|Call)|execute(?:Query|Update)|openConnection|readAll(?:Lines|Bytes)|newBuffered(?:Reader|Writer))$/.test(
    method,
  );
}

/** `a.append(x).append(y)` changes `a`. */
function holderOf(target: Expression): Expression {
  const isChained = target.kind === 'call' && target.target && CHANGES_TARGET.test(target.name);
  return isChained && target.target ? holderOf(target.target) : target;
}

function callGlobalMap(evaluator: Evaluator, call: Call, [key, value]: Value[]): Value {
  if (!key) return hole('runtime');
  const { store, world } = evaluator;
  const name = render(key.pieces);
  const place = evaluator.placeOf(call);
  if (value && call.name.startsWith('put')) {
    const earlier = call.name === 'putIfAbsent' ? store.get(keys.global(name)) : undefined;
    world.writeGlobal(store, name, earlier ? either(earlier, value) : value, { place, code: evaluator.source(call) });
    const kept = call.arguments[1];
    if (kept?.kind === 'name') evaluator.objects.keepAlso(kept.name, { ...call, name: 'get' });
    return NULL;
  }
  if (!call.name.startsWith('get')) return derivedFrom([key]);
  const stored = value && !store.get(keys.global(name)) ? value : world.readGlobal(store, name, place);
  const found = value ? either(stored, value) : stored;
  return key.uses.length > 0 ? { ...found, uses: [...found.uses, ...asCondition(key)] } : found;
}

function callContext(evaluator: Evaluator, call: Call, values: Value[]): Value {
  const { store, world } = evaluator;
  const [key, value] = values;
  const place = evaluator.placeOf(call);
  const name = key && textOf(key);
  if (name && value && /^(?:setProperty|put)$/.test(call.name)) {
    // This changes the Properties behind the context, which `getProperty` reads, and not the field `context.name`.
    store.set(keys.local(`property ${name}`), world.record(name, value, { place, code: evaluator.source(call) }));
    return NULL;
  }
  if (name && /^get(?:Property|StringValue)?$/.test(call.name)) {
    return store.get(keys.local(`property ${name}`)) ?? world.readContext(store, name, place);
  }
  return derivedFrom(values);
}
