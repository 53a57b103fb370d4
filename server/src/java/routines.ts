import { isSecretName } from '../talend/secrets';
import { Evaluator } from './evaluator';
import { parseRoutine } from './parser';
import { keys, Store } from './store';
import type { Expression, Routine } from './syntax';
import { hole, portable, type Value } from './value';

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
