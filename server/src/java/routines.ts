import { isSecretName } from '../talend/secrets';
import { either } from './choose';
import { CallFrame, keys, type VariableStore } from './environment';
import type { Evaluator } from './evaluator';
import { Executor } from './execute';
import type { RoutineInstance } from './jdbc-objects';
import { isMasking } from './method-names';
import { parseRoutine } from './parser';
import type { Call, Expression, Routine, RoutineEffects, RoutineMethod } from './syntax';
import { derivedFrom, hole, NULL, readsData, transformed, withoutFileText, type Value } from './value';

/** Routines can call each other, and themselves. */
const MAX_ROUTINE_DEPTH = 4;

export function routineConstant(caller: Evaluator, className: string, name: string): Value | undefined {
  if (isSecretName(name)) return hole('secret');
  return evaluateMember(caller, className, (routine) => routine.constants.get(name));
}

/** Computes a routine's method whose body is one `return`. Undefined for any other. */
export function routineResult(caller: Evaluator, className: string, name: string, values: Value[]): Value | undefined {
  if (isSecretName(name)) return undefined;
  return evaluateMember(caller, className, (routine, store) => {
    const overloads = routine.methods.filter((each) => each.name === name && takes(each, values));
    const method = overloads.length === 1 && !overloads[0]?.isVariadic ? overloads[0] : undefined;
    method?.parameters.forEach((parameter, index) =>
      store.set(keys.local(parameter), values[index] ?? hole('runtime')),
    );
    return method?.result;
  });
}

/**
 * Follows a method statement by statement if it uses JDBC or gets `globalMap`, and with it the methods that it calls.
 * Undefined for any other, and where we cannot tell which code runs.
 */
export function followMethod(
  caller: Evaluator,
  call: Call,
  className: string,
  values: Value[],
  { isCertain = false } = {},
): Value | undefined {
  const depth = (caller.routine?.depth ?? 0) + 1;
  const source = className && depth <= MAX_ROUTINE_DEPTH ? caller.job.routine(className) : undefined;
  const { tree: routine, hasErrors } = source ? parseRoutine(source.text) : { tree: undefined, hasErrors: true };
  const effects = routineEffects(caller, className, call.name);
  if (!source || !routine || !effects || hasErrors) return undefined;
  const isHelper = caller.routine?.isFollowed && caller.routine.className === className;
  const getsMore = values.some(({ jdbc }) => jdbc) || call.arguments.some((each) => caller.isGlobalMap(each));
  if (!isCertain && !effects.usesJdbc && !getsMore && !isHelper) return undefined;
  const overloads = routine.methods.filter((each) => each.name === call.name && takes(each, values));
  if (overloads.length === 0 || (isSecretName(call.name) && !effects.usesJdbc)) return undefined;

  const results = overloads.flatMap(({ parameters, isVariadic, body }) => {
    const frame = new CallFrame(caller.store);
    const callee = caller.inRoutine(source, frame, { className, depth, isFollowed: true });
    for (const [index, parameter] of parameters.entries()) {
      const isRest = isVariadic && index === parameters.length - 1;
      frame.set(keys.local(parameter), isRest ? derivedFrom(values.slice(index)) : (values[index] ?? NULL));
      if (caller.isGlobalMap(call.arguments[index])) callee.namesOfGlobalMap.add(parameter);
    }
    callee.loopDepth = caller.loopDepth;
    const executor = new Executor(callee);
    executor.run(body);
    call.arguments.forEach((argument, index) => {
      const after = frame.get(keys.local(parameters[index] ?? ''));
      if (after && after !== values[index] && caller.objects.isMutable(argument)) caller.change(argument, after, call);
    });
    return executor.results;
  });
  const result = results.length > 0 ? results.reduce(either) : NULL;
  if (result.jdbc) return result;
  const unseen = caller.routine || result === NULL ? [] : stateFromElsewhere(caller, call, className, effects);
  const masking = isMasking(className, call.name);
  const isPlain = unseen.length === 0 && !masking && result.pieces.some(({ kind }) => kind === 'text');
  return isPlain ? { ...result, uses: transformed([result]) } : derivedFrom([result, ...unseen], { masking });
}

function takes({ parameters, isVariadic }: RoutineMethod, values: Value[]): boolean {
  return isVariadic ? values.length >= parameters.length - 1 : values.length === parameters.length;
}

/** `new Finder(connection)`, for a routine that reaches data. It is a gap until a method of it is followed. */
export function newRoutine(
  caller: Evaluator,
  creation: Expression & { kind: 'new' },
  values: Value[],
): Value | undefined {
  const className = creation.type;
  const source = caller.job.routine(className);
  const routine = source && parseRoutine(source.text).tree;
  if (!routine?.usesJdbc && !routine?.reachesData) return undefined;
  const doubt = caller.ownAccess(creation);
  const instance: RoutineInstance = { kind: 'instance', className, doubt };
  const call: Call = { ...creation, kind: 'call', name: className, target: undefined };
  const isFollowed =
    routine.usesJdbc && (!routine.effectsOf(className) || callInstance(caller, call, instance, values));
  return isFollowed ? { ...doubt, jdbc: instance } : derivedFrom([...values, doubt]);
}

/** The objects of one class are not told apart, so a field keeps all that any of them was given. */
export function callInstance(
  caller: Evaluator,
  call: Call,
  { className, doubt }: RoutineInstance,
  values: Value[],
): Value | undefined {
  const { store, job } = caller;
  const before = [...store.entries()].filter(([key]) => key.startsWith(keys.field(className, '')));
  const result = followMethod(caller, call, className, values, { isCertain: true });
  for (const [key, value] of before)
    if (store.get(key) !== value) store.set(key, either(store.get(key) ?? NULL, value));
  if (result) job.withdraw(doubt);
  return result;
}

/** The gap of a call to a routine whose code does not parse. */
export function damageIn(caller: Evaluator, call: Call, className: string): Value[] {
  const source = className && !caller.routine ? caller.job.routine(className) : undefined;
  if (!source || !parseRoutine(source.text).hasErrors) return [];
  const message = `The routine ${className} is not valid Java, so ${call.name} is assumed to use only its arguments.`;
  return [caller.job.unknown({ status: 'assumed', reason: 'unparsed-java', message, place: caller.placeOf(call) })];
}

/** Whether a name in a routine's code means a field of its class. */
export function isOwnField({ routine, store, job }: Evaluator, name: string): boolean {
  const source = routine && !store.get(keys.local(name)) ? job.routine(routine.className) : undefined;
  return source !== undefined && parseRoutine(source.text).tree.fields.has(name);
}

/** A method reaches data also through the other routines that it calls. */
export function routineEffects({ job }: Evaluator, className: string, name: string): RoutineEffects | undefined {
  const effectsOf = (owner = '', method = ''): RoutineEffects | undefined => {
    const source = owner ? job.routine(owner) : undefined;
    return source && parseRoutine(source.text).tree.effectsOf(method);
  };
  const own = effectsOf(className, name);
  if (!own) return undefined;
  const [all, calls] = [{ ...own }, new Set(own.calls)];
  for (const call of calls) {
    const other = effectsOf(...(call.split('.') as [string, string]));
    all.reachesData ||= other?.reachesData ?? false;
    all.usesJdbc ||= other?.usesJdbc ?? false;
    for (const further of other?.calls ?? []) calls.add(further);
  }
  return all;
}

/**
 * A routine can keep data in static fields: `Cache.put(row1.a);` stores it, and a later `Cache.get()` returns it.
 * `kept` are the arguments of a call that is a statement. Any other call gets the values of the fields that its method
 * mentions.
 */
export function exchangeState(
  evaluator: Evaluator,
  call: Call,
  className: string,
  effects: RoutineEffects,
  kept: Value[] | undefined,
): Value[] {
  const held = (field: string): Value[] => {
    const value = evaluator.store.get(keys.field(className, field));
    return value ? [value] : [];
  };
  if (!kept) {
    const values = [...effects.reads].flatMap(held);
    if (!values.some(readsData)) return values;
    const message = `${className}.${call.name} is assumed to return what was stored in ${className} before.`;
    return [...values, evaluator.assumed(message, call)];
  }
  for (const field of effects.writes) {
    evaluator.store.set(keys.field(className, field), derivedFrom([...held(field), ...kept]));
  }
  return [];
}

/** A static field outlives the job. If this job did not fill it, `Cache.get()` returns what another job put there. */
export function stateFromElsewhere(
  evaluator: Evaluator,
  call: Call,
  className: string,
  effects: RoutineEffects,
): Value[] {
  if ([...effects.handsOut].every((field) => evaluator.store.get(keys.field(className, field)))) return [];
  const message = `${className}.${call.name} returns what was stored in ${className} by code that was not followed.`;
  return [evaluator.opaque(message, call)];
}

function evaluateMember(
  caller: Evaluator,
  className: string,
  find: (routine: Routine, store: VariableStore) => Expression | undefined,
): Value | undefined {
  const depth = (caller.routine?.depth ?? 0) + 1;
  const source = className && depth <= MAX_ROUTINE_DEPTH ? caller.job.routine(className) : undefined;
  if (!source) return undefined;
  const store = new CallFrame(caller.store);
  const member = find(parseRoutine(source.text).tree, store);
  if (!member) return undefined;
  return withoutFileText(caller.inRoutine(source, store, { className, depth }).evaluate(member));
}
