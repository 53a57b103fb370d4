import type { PlacedText } from '../model/place';
import { keys, type JavaEnvironment, type VariableStore } from './environment';
import { parseRoutine } from './parser';
import { derivedFrom, NULL, type Value } from './value';

/** What code that does not parse may have written. Its signs cannot be trusted, so these patterns go by its words. */

/** A name that starts a statement, or that is assigned or called on. */
const CHANGED =
  /(?<=(?:^|[;{})\n]|\belse)\s{0,200})(context\W{1,20})?(\w+)|(\bcontext\W{1,20})?\b(\w+)(?=[^\w;=!<>]{0,20}(?:=(?!=)|\b(?:add|put|set|append)))/g;
const CHANGES_OBJECT = /\b(?:add|put|set|append|push|offer|merge|compute|replace|remove)/;
/** A stray quote turns the literals inside out, so whatever stands between two quotes counts. */
const QUOTED = /"(?=([^"\r\n]*)")/g;
/** In `globalMap.put("rate_" + day, …)`, any global may be meant. */
const PUTS_ANY_KEY = /\bglobalMap\W{1,20}(?:put|merge|compute|replace)\w*\b(?!\s*\(\s*"[\w.]*"\s*,)/;

/** Each variable that the code may have assigned now carries its gap. */
export function doubtVariables(code: PlacedText, store: VariableStore, job: JavaEnvironment, doubt: Value): void {
  const { text, place } = code;
  const doubted = (key: string): Value => derivedFrom([store.get(key) ?? NULL, doubt]);
  for (const name of new Set([...text.matchAll(CHANGED)].map(changedName))) {
    const variable = name.replace(/^context\./, '');
    if (variable !== name && store.get(keys.context(variable)))
      job.writeContext(store, variable, doubted(keys.context(variable)), { place, code: '' });
    else if (store.get(keys.local(name))) store.set(keys.local(name), doubted(keys.local(name)));
  }
  if (PUTS_ANY_KEY.test(text)) doubtAllGlobals(store, doubt);
  // A global that nothing else sets is a gap wherever it is read.
  for (const key of CHANGES_OBJECT.test(text) ? new Set([...text.matchAll(QUOTED)].map(([, each = '']) => each)) : [])
    if (store.get(keys.global(key))) job.writeGlobal(store, key, doubted(keys.global(key)), { place, code: '' });
  for (const className of new Set(text.match(/\b[A-Za-z_]\w*/g))) {
    const source = job.routine(className);
    const { fields, constants } = source ? parseRoutine(source.text).tree : { fields: [], constants: undefined };
    for (const field of fields)
      if (!constants?.has(field)) store.set(keys.field(className, field), doubted(keys.field(className, field)));
  }
}

/** Each global keeps its text, since most hold paths that the code has nothing to do with. */
export function doubtAllGlobals(store: VariableStore, doubt: Pick<Value, 'uses'>): void {
  for (const [key, value] of store.entries())
    if (key.startsWith(keys.global(''))) store.set(key, { ...value, uses: [...value.uses, ...doubt.uses] });
}

function changedName([, startsContext, starting, isContext, assigned]: RegExpMatchArray): string {
  return `${(startsContext ?? isContext) ? 'context.' : ''}${starting ?? assigned}`;
}
