import { either } from './choose';
import type { Evaluator } from './evaluator';
import { keys } from './store';
import type { Call } from './syntax';
import { asCondition, derivedFrom, hole, NULL, render, textOf, type Value } from './value';

/** Calls on the two maps that every job has: `globalMap` and `context`. */

export function callGlobalMap(evaluator: Evaluator, call: Call, [key, value, ...more]: Value[]): Value {
  if (!key) return hole('runtime');
  const { store, world } = evaluator;
  const name = render(key.pieces);
  const place = evaluator.placeOf(call);
  const earlier = store.get(keys.global(name));
  // What is stored lacks its text if the key names a secret.
  const write = (written: Value): Value => {
    world.writeGlobal(store, name, written, { place, code: evaluator.source(call) });
    return store.get(keys.global(name)) ?? NULL;
  };

  if (value && /^(?:put|putIfAbsent|replace)$/.test(call.name)) {
    const written = write(earlier && call.name === 'putIfAbsent' ? either(earlier, value) : value);
    const kept = call.arguments[1];
    if (kept?.kind === 'name') evaluator.objects.keepAlso(kept.name, { ...call, name: 'get' });
    // It returns what the key held, which is how a mapper gets at the previous row's value.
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
  const stored = value && !earlier ? value : world.readGlobal(store, name, place);
  const found = value ? either(stored, value) : stored;
  return key.uses.length > 0 ? { ...found, uses: [...found.uses, ...asCondition(key)] } : found;
}

export function callContext(evaluator: Evaluator, call: Call, values: Value[]): Value {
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
  const variable = key ? undefined : variablesOfGetter(call.name).find((each) => store.get(keys.context(each)));
  return variable ? world.readContext(store, variable, place) : derivedFrom(values);
}

/** Studio generates `getHost()` for `host` and for `Host`. */
function variablesOfGetter(method: string): string[] {
  const [, first, rest = ''] = /^get(.)(.*)$/.exec(method) ?? [];
  return first ? [first.toLowerCase() + rest, first + rest] : [];
}
