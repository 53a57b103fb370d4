import { execute } from '../../java/evaluator';
import { derivedFrom, readsData } from '../../java/value';
import { textAt } from '../../model/place';
import type { ComponentContext } from '../context/index';

/** tLoop. Its counter can start at a value from the data, and a while loop declares variables for the Java inside it. */
export function loop({ name, component, walk, settings, flows, java }: ComponentContext): void {
  if (settings.isOn('WHILELOOP')) {
    const [declaration, condition, iteration] = ['DECLARATION', 'CONDITION', 'ITERATION'].map((each) =>
      settings.value(each),
    );
    const code = `${declaration}\n; while (${condition}\n) { ${iteration}\n; }`;
    execute(textAt(code, settings.text('DECLARATION')?.place ?? component.place), walk.store, java);
  } else {
    const counter = derivedFrom([settings.evaluate('FROM'), settings.evaluate('STEP')]);
    if (readsData(counter)) java.setGlobal(`${name}_CURRENT_VALUE`, counter);
  }
  flows.passOn();
}
