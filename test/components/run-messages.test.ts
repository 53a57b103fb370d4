import { expect, it } from 'vitest';
import { job, type JobBuilder, type SettingValues } from '../support/job-builder';
import { analyse, edges, from, into, reading, writing } from '../support/lineage';
import { says } from './support';

/** The catcher comes first in the file, before the component whose message it takes. */
function caught(catcher: string, takes: SettingValues, columns: string, sender: string, settings: SettingValues) {
  return into(sender, settings, 'id email', from(catcher, takes, columns));
}

it.each([
  ['tWarn', { CATCH_TWARN: true }, 'out.message <- f(in.email)'],
  ['tDie', { CATCH_TDIE: true }, 'out.message <- f(in.email)'],
  ['tWarn', { CATCH_TDIE: true, CATCH_TWARN: false }, 'out.message <- constant'],
])('a tLogCatcher and the message of a %s, with %j', (sender, takes, expected) =>
  says(
    caught('tLogCatcher', takes, 'code message', sender, { MESSAGE: '"No customer " + row1.email', CODE: '4' }),
    `out.code <- constant; ${expected}`,
  ),
);

it("a tAssertCatcher's status depends on what is asserted", () =>
  says(
    caught('tAssertCatcher', { CATCH_TASSERT: true }, 'description status', 'tAssert', {
      DESCRIPTION: 'row1.email',
      EXPRESSION: 'row1.id > 0',
    }),
    'out.description <- in.email; out.status <- if(in.id)',
  ));

function afterJavaRow(code: string): JobBuilder {
  return reading('a', job().context({ last: '', fixed: 'x' }))
    .node('tJavaRow_1', { CODE: code })
    .flow('tFileInputDelimited_1', 'row1', 'tJavaRow_1');
}

it('a tContextDump holds what the job has put into its context', () =>
  says(
    from('tContextDump', {}, 'key value', afterJavaRow('context.last = input_row.a;')).trigger(
      'tFileInputDelimited_1',
      'SUBJOB_OK',
      'tContextDump_1',
    ),
    'out.key <- constant; out.value <- in.a',
  ));

it.each<[SettingValues, string, string]>([
  [{ FROM: '(Integer) globalMap.get("first")', STEP: '1' }, 'globalMap.get("tLoop_1_CURRENT_VALUE")', 'f(in.a)'],
  [{ FROM: '1', STEP: '1' }, 'globalMap.get("tLoop_1_CURRENT_VALUE")', 'constant'],
  [{ WHILELOOP: true, DECLARATION: 'int page = 0', CONDITION: 'page < 9', ITERATION: 'page++' }, 'page', 'constant'],
  [
    { WHILELOOP: true, DECLARATION: 'int id = (Integer) globalMap.get("first")', CONDITION: 'true', ITERATION: 'id++' },
    'id',
    'f(in.a)',
  ],
])("a tLoop's counter, with %j", async (settings, counter, expected) => {
  const builder = afterJavaRow('globalMap.put("first", input_row.a);')
    .node('tLoop_1', settings)
    .node('tFixedFlowInput_1', { VALUES: [{ SCHEMA_COLUMN: 'n', VALUE: counter }] }, 'n')
    .trigger('tFileInputDelimited_1', 'SUBJOB_OK', 'tLoop_1')
    .trigger('tLoop_1', 'ITERATE', 'tFixedFlowInput_1');
  const lineage = await analyse(writing(builder, 'tFixedFlowInput_1', 'n'));
  expect([edges(lineage), lineage.gaps]).toEqual([[`out.n <- ${expected}`], []]);
});
