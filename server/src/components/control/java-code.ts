import { keys } from '../../java/environment';
import { execute, type Execution } from '../../java/evaluator';
import { aroundRows } from '../../java/execute';
import { render, type Value } from '../../java/value';
import type { Gap } from '../../model/gap';
import { textAt, type PlacedText } from '../../model/place';
import { combineRows, literalRows, spelledOut, use, valueOfColumn } from '../flow';
import { passOn } from '../passing';
import type { Handler, Site } from '../site';

/** Components that are Java. */
export const JAVA_CODE: Record<string, Handler> = {
  tJava: runOnce,
  tJavaRow: (site) => runForRows(site, aroundRows(undefined, codeOf(site, 'CODE'), undefined)),
  tJavaFlex: runFlex,
  tSetGlobalVar: setGlobals,
};

function runOnce(site: Site): void {
  const code = codeOf(site, 'CODE');
  const { hasErrors, excess } = execute(
    site.run.isIterating ? aroundRows(undefined, code, undefined) : code,
    site.run.store,
    site.world,
  );
  if (hasErrors) parseGap(site, code, excess);
  // As the first of a flow, its code fills the row.
  passOn(site, [], ({ name }) => {
    const assigned = site.run.store.get(keys.column(site.outputs[0]?.link.label ?? '', name));
    return assigned && { uses: assigned.uses };
  });
}

function runFlex(site: Site): void {
  const { settings } = site;
  const code = aroundRows(codeOf(site, 'CODE_START'), codeOf(site, 'CODE_MAIN'), codeOf(site, 'CODE_END'));
  // The oldest version hands on the input row itself, whatever the switch says.
  const isOldest = settings.isOn('Version_V2_0');
  const copies = (isOldest || settings.isOn('DATA_AUTO_PROPAGATE')) && site.inputs.length > 0;
  runForRows(site, code, !copies ? undefined : isOldest || settings.isOn('Version_V3_2') ? 'after' : 'before');
}

/** Nothing is copied from the input row unless the code, or tJavaFlex's switch, does so. */
function runForRows(site: Site, code: PlacedText, copy?: 'before' | 'after'): void {
  const { run, world, main } = site;
  const input = site.inputs[0]?.link.label ?? 'input_row';
  const output = site.outputs[0]?.link.label ?? 'output_row';
  world.aliases.set('input_row', input).set('output_row', output);
  world.runsForEachRow = true;
  const copyRow = (): void => {
    for (const { column, step } of main.fields) {
      run.store.set(
        keys.column(output, column.name),
        run.store.get(keys.column(input, column.name)) ?? valueOfColumn(step),
      );
    }
  };
  if (copy === 'before') copyRow();
  const execution = execute(code, run.store, world);
  if (copy === 'after') copyRow();

  const influences = site.influence('filter', execution.filters, { place: code.place, expression: 'continue' });
  const unseen = unseenGap(site, code, execution, output);
  site.produce(combineRows([main, { influences }]), ({ name, place }, label) => {
    const value: Value | undefined = run.store.get(keys.column(output, name));
    if (!value) return site.step(label, unseen ? use(main.field(name)) : [], { place, gaps: unseen && [unseen] });
    const [assignment] = value.uses;
    const isOwnStep = value.uses.length === 1 && assignment?.kind === 'identity' && assignment.step.label === label;
    const step = isOwnStep ? assignment.step : site.step(label, value.uses, { place });
    const text = literalRows.has(step) ? undefined : spelledOut(value);
    if (text) literalRows.set(step, [text]);
    return step;
  });
}

/** Set if the code may fill output columns in ways that were not followed. */
function unseenGap(site: Site, code: PlacedText, { hasErrors, excess }: Execution, output: string): Gap | undefined {
  if (hasErrors) return parseGap(site, code, excess);
  const isReplaced = [output, 'output_row'].some((name) => site.run.store.changes.has(keys.local(name)));
  if (!isReplaced && !site.world.escapedRows.has(output)) return undefined;
  const message =
    'The code handles the output row as a whole; columns that it does not assign are assumed to pass by name.';
  return site.gap('assumed', 'opaque-code', message, code.place);
}

function parseGap(site: Site, code: PlacedText, excess = 'not valid Java'): Gap {
  return site.gap(
    'assumed',
    'unparsed-java',
    `Part of the code is ${excess}, so some of its assignments may be missed.`,
    code.place,
  );
}

function setGlobals(site: Site): void {
  site.world.runsForEachRow = site.inputs.length > 0;
  for (const { KEY: key, VALUE: code } of site.settings.table('VARIABLES')) {
    if (!key || !code) continue;
    const name = render(site.evaluate(key).pieces);
    site.world.writeGlobal(site.run.store, name, site.evaluate(code), { place: code.place, code: code.text });
  }
  passOn(site);
}

function codeOf(site: Site, setting: string): PlacedText {
  return site.settings.text(setting) ?? textAt('', site.component.place);
}
