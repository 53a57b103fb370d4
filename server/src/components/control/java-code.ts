import { doubtAllGlobals } from '../../java/damage';
import { keys } from '../../java/environment';
import { execute } from '../../java/evaluator';
import { aroundRows } from '../../java/execute';
import { parseExpression } from '../../java/parser';
import { render, type Value } from '../../java/value';
import type { Gap } from '../../model/gap';
import { textAt, type PlacedText } from '../../model/place';
import type { ComponentContext, Handler } from '../context/index';
import { combineRows, use } from '../flow';

/** Components that are Java. */
export const JAVA_CODE: Record<string, Handler> = {
  tJava: runOnce,
  tJavaRow: (context) => runForRows(context, aroundRows(undefined, codeOf(context, 'CODE'), undefined)),
  tJavaFlex: runFlex,
  tSetGlobalVar: setGlobals,
};

function runOnce(context: ComponentContext): void {
  const { walk, flows, java } = context;
  const code = codeOf(context, 'CODE');
  const whole = walk.isIterating ? aroundRows(undefined, code, undefined) : code;
  const { doubt } = execute(whole, walk.store, java);
  // A tJava that starts a flow can fill its row, as in `row1.a = 1;`.
  flows.passOn([], ({ name }, incoming) => {
    const assigned = walk.store.get(keys.column(flows.outputs[0]?.link.label ?? '', name));
    return assigned ? { uses: assigned.uses } : doubt && { uses: [...use(incoming), ...doubt.uses] };
  });
}

function runFlex(context: ComponentContext): void {
  const { settings, flows } = context;
  const code = aroundRows(codeOf(context, 'CODE_START'), codeOf(context, 'CODE_MAIN'), codeOf(context, 'CODE_END'));
  // The oldest version passes on the input row itself, even if "Data Auto Propagate" is off.
  const isOldest = settings.isOn('Version_V2_0');
  const copies = (isOldest || settings.isOn('DATA_AUTO_PROPAGATE')) && flows.inputs.length > 0;
  runForRows(context, code, !copies ? undefined : isOldest || settings.isOn('Version_V3_2') ? 'after' : 'before');
}

/**
 * Follows code that runs for each row. A column that it does not assign is null, unless tJavaFlex copies the input row
 * before or after the code.
 */
function runForRows(context: ComponentContext, code: PlacedText, copy?: 'before' | 'after'): void {
  const { walk, flows, steps, java } = context;
  const { main } = flows;
  const input = flows.inputs[0]?.link.label ?? 'input_row';
  const output = flows.outputs[0]?.link.label ?? 'output_row';
  java.aliases.set('input_row', input).set('output_row', output);
  java.runsForEachRow = true;
  const copyRow = (): void => {
    for (const { column, step } of main.fields) {
      const value = walk.store.get(keys.column(input, column.name)) ?? steps.valueOf(step);
      walk.store.set(keys.column(output, column.name), value);
    }
  };
  if (copy === 'before') copyRow();
  const { filters, doubt } = execute(code, walk.store, java);
  if (copy === 'after') copyRow();

  const influences = steps.influence('filter', filters, { place: code.place, expression: 'continue' });
  const unseen = doubt?.uses[0]?.step.gaps?.[0] ?? unseenGap(context, code, output);
  flows.send(combineRows([main, { influences }]), ({ name, place }, label) => {
    const value: Value | undefined = walk.store.get(keys.column(output, name));
    if (!value) return steps.make(label, unseen ? use(main.field(name)) : [], { place, gaps: unseen && [unseen] });
    const [assignment] = value.uses;
    const isOwnStep = value.uses.length === 1 && assignment?.kind === 'identity' && assignment.step.label === label;
    const step = isOwnStep ? assignment.step : steps.make(label, value.uses, { place });
    steps.keepText(step, value);
    return step;
  });
}

/** A gap if the code may fill output columns in a way that we do not follow, as `Util.fill(output_row);` does. */
function unseenGap(context: ComponentContext, code: PlacedText, output: string): Gap | undefined {
  const { walk, report, java } = context;
  const isReplaced = [output, 'output_row'].some((name) => walk.store.changes.has(keys.local(name)));
  if (!isReplaced && !java.escapedRows.has(output)) return undefined;
  const message =
    'The code handles the output row as a whole; columns that it does not assign are assumed to pass by name.';
  return report.assumed('opaque-code', message, code.place);
}

function setGlobals({ walk, settings, flows, java }: ComponentContext): void {
  java.runsForEachRow = flows.inputs.length > 0;
  for (const { KEY: key, VALUE: code } of settings.table('VARIABLES')) {
    if (!key || !code) continue;
    const name = java.evaluate(key);
    if (parseExpression(key.text).hasErrors) doubtAllGlobals(walk.store, name);
    java.writeGlobal(walk.store, render(name.pieces), java.evaluate(code), { place: code.place, code: code.text });
  }
  flows.passOn();
}

function codeOf({ component, settings }: ComponentContext, setting: string): PlacedText {
  return settings.text(setting) ?? textAt('', component.place);
}
