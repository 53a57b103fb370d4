import { isSecretName } from '../talend/secrets';
import { either } from './choose';
import { CallFrame, keys, type VariableStore } from './environment';
import type { Evaluator } from './evaluator';
import { Executor } from './execute';
import { isMasking } from './method-names';
import { parseRoutine } from './parser';
import type { Call, Expression, Routine, RoutineEffects } from './syntax';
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
    const overloads = routine.methods.filter((each) => each.name === name && each.parameters.length === values.length);
    const method = overloads.length === 1 ? overloads[0] : undefined;
    method?.parameters.forEach((parameter, index) =>
      store.set(keys.local(parameter), values[index] ?? hole('runtime')),
    );
    return method?.result;
  });
}

/**
 * Follows a method that uses JDBC statement by statement, and with it the methods of its class that it calls. Undefined
 * for any other, and where we cannot tell which code runs.
 */
export function followMethod(caller: Evaluator, call: Call, className: string, values: Value[]): Value | undefined {
  const depth = (caller.routine?.depth ?? 0) + 1;
  const source = className && depth <= MAX_ROUTINE_DEPTH ? caller.job.routine(className) : undefined;
  const { tree: routine, hasErrors } = source ? parseRoutine(source.text) : { tree: undefined, hasErrors: true };
  const effects = routine?.effectsOf(call.name);
  if (!source || !routine || !effects || hasErrors) return undefined;
  if (!effects.usesJdbc && !values.some(({ jdbc }) => jdbc) && !caller.routine?.isFollowed) return undefined;
  const overloads = routine.methods.filter(
    (each) => each.name === call.name && each.parameters.length === values.length,
  );
  if (overloads.length === 0 || (isSecretName(call.name) && !effects.usesJdbc)) return undefined;

  const results = overloads.flatMap(({ parameters, body }) => {
    const frame = new CallFrame(caller.store);
    parameters.forEach((parameter, index) => frame.set(keys.local(parameter), values[index] ?? NULL));
    const callee = caller.inRoutine(source, frame, { className, depth, isFollowed: true });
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

export function routineEffects({ job }: Evaluator, className: string, name: string): RoutineEffects | undefined {
  const source = className ? job.routine(className) : undefined;
  return source && parseRoutine(source.text).tree.effectsOf(name);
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
