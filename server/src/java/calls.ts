import { either } from './choose';
import { doubtAllGlobals } from './damage';
import { keys } from './environment';
import type { Evaluator } from './evaluator';
import { runLambda } from './execute';
import { callJdbc, jobConnection, ownConnection, reachesDatabase } from './jdbc';
import { computeMethod, computeStatic, isLibraryMethod, type Computed } from './library';
import { CHANGES_TARGET, isMasking, isPlatformClass, LOADS_STREAM, mayFetch, REACHES_DATA } from './method-names';
import { damageIn, exchangeState, followMethod, routineEffects, routineResult, stateFromElsewhere } from './routines';
import { isNamed, type Call, type Expression, type ExpressionUse, type RoutineEffects } from './syntax';
import { asCondition, derivedFrom, hole, NULL, readsData, render, textOf, transformed, type Value } from './value';

/** A call's result is made from its target and arguments. Its text is computed for known methods, such as `trim`. */
export function evaluateCall(evaluator: Evaluator, call: Call, usage: ExpressionUse): Value {
  const { target } = call;
  if (isNamed(target, 'context')) return callContext(evaluator, call, evaluator.evaluateAll(call.arguments));
  if (evaluator.isGlobalMap(target)) {
    const values = evaluator.evaluateAll(call.arguments);
    const isOwnKey = values[0] && evaluator.store.get(keys.global(render(values[0].pieces)));
    return (!isOwnKey && jobConnection(evaluator, call, values[0])) || callGlobalMap(evaluator, call, values);
  }
  const className = target ? evaluator.classOf(target) : (evaluator.routine?.className ?? '');
  return target && className === undefined
    ? callOnObject(evaluator, call, target, usage)
    : callOnClass(evaluator, call, className ?? '', usage);
}

/** The gap of a call that reaches a file or a database where we cannot follow it. */
function unseenAccess(evaluator: Evaluator, call: Call, operands: Value[]): Value[] {
  return REACHES_DATA.test(call.name) || operands.some(reachesDatabase) ? [evaluator.ownAccess(call)] : [];
}

/** Code that gets `globalMap` and is not followed may take any value or connection from it, and put its data there. */
function unseenGlobals(evaluator: Evaluator, call: Call, className: string, values: Value[]): Value[] {
  if (isPlatformClass(className) || !call.arguments.some((each) => evaluator.isGlobalMap(each))) return [];
  const message = `${call.name} gets globalMap, and what it takes from there or puts there is not known.`;
  const doubt = evaluator.opaque(message, call);
  if (values.some(readsData)) doubtAllGlobals(evaluator.store, doubt);
  return [doubt];
}

/** Such as `System.out.println(row1.name);` or `log.info(row1.name);`. */
function noteMessage(evaluator: Evaluator, call: Call, values: Value[]): void {
  if (!call.target || !/^(?:print(?:ln|f)?|trace|debug|info|warn|error|fatal)$/.test(call.name)) return;
  const target = evaluator.source(call.target);
  const medium = /\bSystem\s*\.\s*(?:out|err)$/.test(target) ? 'console' : /log/i.test(target) ? 'log' : undefined;
  if (medium) evaluator.job.show(medium, values, evaluator.placeOf(call));
}

function withAll(result: Value, unseen: Value[]): Value {
  return unseen.length > 0 ? derivedFrom([result, ...unseen]) : result;
}

function callOnObject(evaluator: Evaluator, call: Call, target: Expression, { isStatement }: ExpressionUse): Value {
  const { name } = call;
  if (isStatement || evaluator.dropped === call) evaluator.dropped = target;
  const owner = evaluator.evaluate(target);
  const values = call.arguments.map((argument) =>
    argument.kind === 'lambda'
      ? runLambda(evaluator, argument, derivedFrom([owner]), { isStatement: /^(?:forEach|ifPresent)/.test(name) })
      : evaluator.evaluate(argument),
  );
  noteMessage(evaluator, call, values);
  const followed = owner.jdbc
    ? callJdbc(evaluator, call, owner.jdbc, values)
    : jobConnection(evaluator, call, values[0]);
  if (followed) return followed;
  const member = name === 'getColumnValue' && values[0] && evaluator.job.member(owner, values[0]);
  if (member) return member;

  const operands = [owner, ...values];
  const computed = resultOf(computeMethod(name, owner, values), operands, name);
  const result = withAll(computed, unseenAccess(evaluator, call, operands));
  const holder = holderOf(target);
  if (isStatement && LOADS_STREAM.test(name) && values.length === 1) {
    evaluator.change(holder, derivedFrom([result, evaluator.ownAccess(call)]), call);
  } else if (changesTarget(name, values, { isStatement, isMutable: evaluator.objects.isMutable(holder) })) {
    evaluator.change(holder, result, call);
    if (/^(?:add|put|set|push|offer)(?!All)|^appendChild$/.test(name))
      for (const argument of call.arguments) evaluator.objects.nest(argument, holder);
  }
  return result;
}

function callOnClass(evaluator: Evaluator, call: Call, className: string, { isStatement }: ExpressionUse): Value {
  const { name } = call;
  const isDropped = evaluator.dropped === call;
  const values = evaluator.evaluateAll(call.arguments);
  noteMessage(evaluator, call, values);
  const { job } = evaluator;
  const place = evaluator.placeOf(call);
  const isConnecting = className === 'DriverManager' && name === 'getConnection';
  const followed = isConnecting
    ? ownConnection(evaluator, call, values)
    : (job.describedCall(`${className}.${name}`, values, place) ?? followMethod(evaluator, call, className, values));
  if (followed) return followed;

  const computed = computeStatic(className, name, values) ?? routineResult(evaluator, className, name, values);
  const unseen = [
    ...unseenAccess(evaluator, call, values),
    ...unseenGlobals(evaluator, call, className, values),
    ...damageIn(evaluator, call, className),
  ];
  const result = withAll(resultOf(computed, values, name, className), unseen);
  const effects = routineEffects(evaluator, className, name);
  if (isStatement) fillArguments(evaluator, call, values, effects);
  // `Util.clean(row1.a)` works on its argument. `Util.nextId()` gets no data, so its result may come from anywhere.
  const isUnexplained = !isStatement && !isDropped && !values.some(readsData);
  if (!effects) {
    if (!className || isPlatformClass(className) || job.routine(className)) return result;
    if (job.isRoutine(className) || values.some(reachesDatabase)) job.reportMissingRoutine(className, place);
    const message = `The code of ${className} is not in the project, so where ${name} gets its result is not known.`;
    return withAll(result, isUnexplained && mayFetch(className, call) ? [evaluator.opaque(message, call)] : []);
  }
  return withAll(result, [
    ...(effects.reachesData ? [evaluator.ownAccess(call)] : []),
    ...exchangeState(evaluator, call, className, effects, isStatement ? values : undefined),
    ...(isUnexplained ? stateFromElsewhere(evaluator, call, className, effects) : []),
  ]);
}

function resultOf(computed: Computed, operands: Value[], method: string, className?: string): Value {
  const masking = isMasking(className, method);
  if (!computed || masking) return derivedFrom(operands, { masking });
  return { pieces: computed.pieces, type: computed.type, uses: transformed(operands) };
}

/**
 * Whether a call changes the object that it is called on. `list.add(x)` and `builder.replace(…)` do, but a BigDecimal's
 * `add` and a String's `replace` give a new value. An unknown method that gets data and whose result is dropped, as in
 * `cache.store(row1.a);`, is taken to keep that data.
 */
function changesTarget(
  method: string,
  values: Value[],
  { isStatement, isMutable }: ExpressionUse & { isMutable: boolean },
): boolean {
  if (method === 'replace' || method === 'reverse') return isMutable;
  if (method.startsWith('add')) return isStatement || isMutable;
  if (CHANGES_TARGET.test(method)) return true;
  const mayKeep = isStatement && isMutable && !isLibraryMethod(method) && !/^(?:forEach|remove|contains)/.test(method);
  return mayKeep && values.some(({ uses }) => uses.length > 0);
}

/** `Util.fill(list, row1.a);` may put its other arguments into a list, map, array or builder among them. */
function fillArguments(evaluator: Evaluator, call: Call, values: Value[], effects: RoutineEffects | undefined): void {
  if (effects?.changesArguments === false) return;
  for (const [index, argument] of call.arguments.entries()) {
    if (!evaluator.objects.isMutable(argument)) continue;
    const bringsData = values.some((value, other) => other !== index && value.uses.length > 0);
    const message = `${call.name} is assumed to put its other arguments into ${evaluator.source(argument)}.`;
    const doubt = bringsData ? [evaluator.assumed(message, call)] : [];
    evaluator.change(argument, derivedFrom([...values, ...doubt]), call);
  }
}

/** The variable that a chain of calls changes: `a` in `a.append(x).append(y)`. */
function holderOf(target: Expression): Expression {
  const isChained = target.kind === 'call' && target.target && CHANGES_TARGET.test(target.name);
  return isChained && target.target ? holderOf(target.target) : target;
}

/** A call such as `globalMap.put("key", row1.a)` or `globalMap.get("key")`. */
function callGlobalMap(evaluator: Evaluator, call: Call, [key, value, ...more]: Value[]): Value {
  if (!key) return hole('runtime');
  const { store, job } = evaluator;
  const name = render(key.pieces);
  const place = evaluator.placeOf(call);
  const earlier = store.get(keys.global(name));
  // The value is read back, because it loses its text when the key names a secret.
  const write = (written: Value): Value => {
    job.writeGlobal(store, name, written, { place, code: evaluator.source(call) });
    return store.get(keys.global(name)) ?? NULL;
  };

  if (value && /^(?:put|putIfAbsent|replace)$/.test(call.name)) {
    const written = write(earlier && call.name === 'putIfAbsent' ? either(earlier, value) : value);
    const kept = call.arguments[1];
    if (kept?.kind === 'name') evaluator.objects.keepAlso(kept.name, { ...call, name: 'get' });
    // `put` returns what the key held before, which is how a tMap gets at the previous row's value.
    return either(earlier ?? NULL, written);
  }
  if (value && /^(?:merge|compute\w*)$/.test(call.name)) {
    return write(derivedFrom([earlier ?? NULL, value, ...more]));
  }
  if (call.name === 'remove') {
    if (earlier) write(NULL);
    return earlier ?? NULL;
  }
  if (!call.name.startsWith('get')) return derivedFrom([key]);
  const stored = value && !earlier ? value : job.readGlobal(store, name, place);
  const found = value ? either(stored, value) : stored;
  return key.uses.length > 0 ? { ...found, uses: [...found.uses, ...asCondition(key)] } : found;
}

/** A call such as `context.getProperty("host")` or `context.getHost()`. */
function callContext(evaluator: Evaluator, call: Call, values: Value[]): Value {
  const { store, job } = evaluator;
  const [key, value] = values;
  const place = evaluator.placeOf(call);
  const name = key && textOf(key);
  if (name && value && /^(?:setProperty|put)$/.test(call.name)) {
    // This changes the Properties behind the context, which `getProperty` reads, and not the field `context.name`.
    store.set(keys.local(`property ${name}`), job.record(name, value, { place, code: evaluator.source(call) }));
    return NULL;
  }
  if (name && /^get(?:Property|StringValue)?$/.test(call.name)) {
    return store.get(keys.local(`property ${name}`)) ?? job.readContext(store, name, place);
  }
  const variable = key ? undefined : variablesOfGetter(call.name).find((each) => store.get(keys.context(each)));
  return variable ? job.readContext(store, variable, place) : derivedFrom(values);
}

/** Studio generates `getHost()` for `host` and for `Host`. */
function variablesOfGetter(method: string): string[] {
  const [, first, rest = ''] = /^get(.)(.*)$/.exec(method) ?? [];
  return first ? [first.toLowerCase() + rest, first + rest] : [];
}
