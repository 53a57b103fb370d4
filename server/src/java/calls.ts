import { CHANGES_TARGET, LOADS_STREAM, REACHES_DATA } from './effects';
import { isNamed, type Evaluator } from './evaluator';
import { runLambda } from './execute';
import { callContext, callGlobalMap } from './job-maps';
import { computeMethod, computeStatic, isLibraryMethod } from './library';
import { obscures } from './masking';
import { mayFetch } from './platform';
import { exchangeState, routineEffects, routineResult, stateFromElsewhere } from './routines';
import type { Call, Effects, Expression } from './syntax';
import { derivedFrom, readsData, textOf, transformed, type Value } from './value';

/** A call depends on its target and its arguments. Its text is computed where the method is known. */
export function evaluateCall(evaluator: Evaluator, call: Call, isStatement: boolean): Value {
  const { target, name } = call;
  if (isNamed(target, 'context')) return callContext(evaluator, call, evaluator.evaluateAll(call.arguments));
  if (isNamed(target, 'globalMap')) {
    const values = evaluator.evaluateAll(call.arguments);
    noteConnection(evaluator, call, values);
    return callGlobalMap(evaluator, call, values);
  }
  const className = target ? evaluator.classOf(target) : (evaluator.routine?.className ?? '');
  const result =
    target && className === undefined
      ? callOnObject(evaluator, call, target, isStatement)
      : callOnClass(evaluator, call, className ?? '', isStatement);
  return REACHES_DATA.test(name) ? derivedFrom([result, evaluator.ownAccess(call)]) : result;
}

function callOnObject(evaluator: Evaluator, call: Call, target: Expression, isStatement: boolean): Value {
  const { name } = call;
  if (isStatement || evaluator.dropped === call) evaluator.dropped = target;
  const owner = evaluator.evaluate(target);
  const values = call.arguments.map((argument) =>
    argument.kind === 'lambda'
      ? runLambda(evaluator, argument, derivedFrom([owner]), /^(?:forEach|ifPresent)/.test(name))
      : evaluator.evaluate(argument),
  );
  noteConnection(evaluator, call, values);
  const member = name === 'getColumnValue' && values[0] && evaluator.world.member(owner, values[0]);
  if (member) return member;

  const result = resultOf(computeMethod(name, owner, values), [owner, ...values], obscures(undefined, name));
  const holder = holderOf(target);
  if (isStatement && LOADS_STREAM.test(name) && values.length === 1) {
    evaluator.change(holder, derivedFrom([result, evaluator.ownAccess(call)]), call);
  } else if (changesTarget(name, values, isStatement, evaluator.objects.isMutable(holder))) {
    evaluator.change(holder, result, call);
    if (/^(?:add|put|set|push|offer)(?!All)|^appendChild$/.test(name))
      for (const argument of call.arguments) evaluator.objects.nest(argument, holder);
  }
  return result;
}

function callOnClass(evaluator: Evaluator, call: Call, className: string, isStatement: boolean): Value {
  const { name } = call;
  const isDropped = evaluator.dropped === call;
  const values = evaluator.evaluateAll(call.arguments);
  const computed = computeStatic(className, name, values) ?? routineResult(evaluator, className, name, values);
  const result = resultOf(computed, values, obscures(className, name));
  const effects = evaluator.routine ? undefined : routineEffects(evaluator, className, name);
  if (isStatement) fillArguments(evaluator, call, values, effects);
  // Data that is handed in explains a result. Without any, the result may come from anywhere.
  const isUnexplained = !isStatement && !isDropped && !values.some(readsData);
  if (!effects) {
    const isForeign =
      isUnexplained &&
      !computed &&
      className &&
      !evaluator.routine &&
      mayFetch(className, name, values.length > 0) &&
      !evaluator.world.routine(className);
    const message = `The code of ${className} is not in the project, so where ${name} gets its result is not known.`;
    return isForeign ? derivedFrom([result, evaluator.opaque(message, call)]) : result;
  }
  const unseen = [
    ...(effects.reachesData ? [evaluator.ownAccess(call)] : []),
    ...exchangeState(evaluator, call, className, effects, isStatement ? values : undefined),
    ...(isUnexplained ? stateFromElsewhere(evaluator, call, className, effects) : []),
  ];
  return unseen.length > 0 ? derivedFrom([result, ...unseen]) : result;
}

function resultOf(computed: Pick<Value, 'pieces' | 'type'> | undefined, operands: Value[], masking: boolean): Value {
  return computed && !masking
    ? { pieces: computed.pieces, type: computed.type, uses: transformed(operands) }
    : derivedFrom(operands, masking);
}

/**
 * A list's `add` and a builder's `replace` change their target. A BigDecimal's and a String's give a new value.
 * Any other method that is handed data, and whose result is dropped, is there to keep it.
 */
function changesTarget(method: string, values: Value[], isStatement: boolean, isMutable: boolean): boolean {
  if (method === 'replace' || method === 'reverse') return isMutable;
  if (method.startsWith('add')) return isStatement || isMutable;
  if (CHANGES_TARGET.test(method)) return true;
  const mayKeep = isStatement && isMutable && !isLibraryMethod(method) && !/^(?:forEach|remove|contains)/.test(method);
  return mayKeep && values.some(({ uses }) => uses.length > 0);
}

/** A routine that gives nothing back may fill a list, map, array or builder among its arguments. */
function fillArguments(evaluator: Evaluator, call: Call, values: Value[], effects: Effects | undefined): void {
  if (effects?.changesArguments === false) return;
  for (const [index, argument] of call.arguments.entries()) {
    if (!evaluator.objects.isMutable(argument)) continue;
    const bringsData = values.some((value, other) => other !== index && value.uses.length > 0);
    const doubt = bringsData
      ? [
          evaluator.assumed(
            `${call.name} is assumed to put its other arguments into ${evaluator.source(argument)}.`,
            call,
          ),
        ]
      : [];
    evaluator.change(argument, derivedFrom([...values, ...doubt]), call);
  }
}

/** Code that takes a component's connection out of the job's maps runs SQL of its own. */
function noteConnection(evaluator: Evaluator, call: Call, [key]: Value[]): void {
  if (call.name === 'get' && key && textOf(key)?.startsWith('conn_')) evaluator.ownAccess(call);
}

/** `a.append(x).append(y)` changes `a`. */
function holderOf(target: Expression): Expression {
  const isChained = target.kind === 'call' && target.target && CHANGES_TARGET.test(target.name);
  return isChained && target.target ? holderOf(target.target) : target;
}
