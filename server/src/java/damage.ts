import type { PlacedText } from '../model/place';
import { keys, type JavaEnvironment, type VariableStore } from './environment';
import { derivedFrom, NULL, type Value } from './value';

/** A name that starts a statement, or that is assigned or called on. */
const CHANGED =
  /(?<=(?:^|[;{})\n]|\belse)\s{0,200})(context\s*\.\s*)?(\w+)|(\bcontext\s*\.\s*)?\b(\w+)\s*(?:[-+*/]?=(?!=)|\.\s*(?:add|put|set|append))/g;
/** A stray quote turns the literals inside out, so whatever stands between two quotes counts. */
const GLOBAL_KEY = /(?<!\bget\s*\(\s*)"(?=([^"\r\n]*)")/g;

/** Code that does not parse may have assigned any variable that it names, so each of them now carries its gap. */
export function doubtVariables(code: PlacedText, store: VariableStore, job: JavaEnvironment, doubt: Value): void {
  const doubted = (key: string): Value => derivedFrom([store.get(key) ?? NULL, doubt]);
  const assignment = { place: code.place, code: '' };
  const named = [...code.text.matchAll(CHANGED)].map(([, a, first, b, second]) =>
    (a ?? b) ? `context.${first ?? second}` : (first ?? second ?? ''),
  );
  for (const name of new Set(named)) {
    const variable = name.replace(/^context\./, '');
    if (variable !== name && store.get(keys.context(variable)))
      job.writeContext(store, variable, doubted(keys.context(variable)), assignment);
    else if (store.get(keys.local(name))) store.set(keys.local(name), doubted(keys.local(name)));
  }
  // A global that nothing else sets is a gap wherever it is read.
  for (const key of new Set([...code.text.matchAll(GLOBAL_KEY)].map(([, each = '']) => each)))
    if (store.get(keys.global(key))) job.writeGlobal(store, key, doubted(keys.global(key)), assignment);
}
