import { isSecretName } from '../talend/secrets';
import { Evaluator } from './evaluator';
import { parseRoutine } from './parser';
import { keys, Store } from './store';
import type { Call, Effects, Expression, Routine } from './syntax';
import { derivedFrom, hole, portable, readsData, type Value } from './value';

/** Bounds routines that call each other, and themselves. */
const MAX_ROUTINE_DEPTH = 4;

export function routineConstant(caller: Evaluator, className: string, name: string): Value | undefined {
  if (isSecretName(name)) return hole('secret');
  return evaluateMember(caller, className, (routine) => routine.constants.get(name));
}

/** The result of a method that is one `return`. */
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

export function routineEffects({ world }: Evaluator, className: string, name: string): Effects | undefined {
  const source = className ? world.routine(className) : undefined;
  return source && parseRoutine(source.text).tree.effectsOf(name);
}

/**
 * A routine can keep data in its class's fields, for a later call to return. `kept` are the arguments of a call that
 * is a statement. Any other call gets back what the fields that it mentions hold.
 */
export function exchangeState(
  evaluator: Evaluator,
  call: Call,
  className: string,
  effects: Effects,
  kept: Value[] | undefined,
): Value[] {
  const held = (field: string): Value[] => {
    const value = evaluator.store.get(keys.field(className, field));
    return value ? [value] : [];
  };
  if (!kept) {
    const values = [...effects.reads].flatMap(held);
    if (!values.some(readsData)) return values;
    return [
      ...values,
      evaluator.assumed(`${className}.${call.name} is assumed to return what was stored in ${className} before.`, call),
    ];
  }
  for (const field of effects.writes) {
    evaluator.store.set(keys.field(className, field), derivedFrom([...held(field), ...kept]));
  }
  return [];
}

/** A class's fields outlive the job, so one that this job did not fill holds what another job put there. */
export function stateFromElsewhere(evaluator: Evaluator, call: Call, className: string, effects: Effects): Value[] {
  if ([...effects.handsOut].every((field) => evaluator.store.get(keys.field(className, field)))) return [];
  return [
    evaluator.opaque(
      `${className}.${call.name} returns what was stored in ${className} by code that was not followed.`,
      call,
    ),
  ];
}

function evaluateMember(
  caller: Evaluator,
  className: string,
  find: (routine: Routine, store: Store) => Expression | undefined,
): Value | undefined {
  const depth = (caller.routine?.depth ?? 0) + 1;
  const source = className && depth <= MAX_ROUTINE_DEPTH ? caller.world.routine(className) : undefined;
  if (!source) return undefined;
  const store = new Store();
  const member = find(parseRoutine(source.text).tree, store);
  if (!member) return undefined;
  const evaluator = new Evaluator(source, store, caller.world);
  evaluator.routine = { className, depth };
  return portable(evaluator.evaluate(member));
}
