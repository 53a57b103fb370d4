import { expect, it } from 'vitest';
import { job } from '../support/job-builder';
import { analyse, datasets, from, reading } from '../support/lineage';

it.each([
  ['path.equals("day.csv")', '/tmp/day_*.csv'],
  ['"/TMP/DAY.TXT".equalsIgnoreCase(path)', '/tmp/day_*.csv'],
  ['path.equals("/tmp/day_1.csv")', '/tmp/*.csv'],
])('with a name that is known in part, %s leads to %s', async (condition, name) => {
  const CODE = `String path = "/tmp/day_" + pid + ".csv"; globalMap.put("file", ${condition} ? "/tmp/other.csv" : path);`;
  const builder = from(
    'tFileInputDelimited',
    { FILENAME: 'globalMap.get("file")' },
    'a',
    job().node('tJava_1', { CODE }),
  );
  const lineage = await analyse(builder.trigger('tJava_1', 'SUBJOB_OK', 'tFileInputDelimited_1'));
  expect(datasets(lineage)[0]).toBe(`< file ${name}`);
});

it.each([
  ['input_row.key', 'assumed', ['value']],
  ['"rate_" + input_row.key', 'assumed', ['value']],
  ['"total_" + input_row.key', 'unknown', []],
])('after a put under %s, the global "rate_eur" is %s', async (key, status, sources) => {
  const filling = reading('key value')
    .node('tJavaRow_1', { CODE: `globalMap.put(${key}, input_row.value);` })
    .flow('tFileInputDelimited_1', 'row1', 'tJavaRow_1');
  const VALUES = [{ SCHEMA_COLUMN: 'rate', VALUE: 'globalMap.get("rate_eur")' }];
  const builder = from('tFixedFlowInput', { VALUES }, 'rate', filling);
  const { outputs } = await analyse(builder.trigger('tFileInputDelimited_1', 'SUBJOB_OK', 'tFixedFlowInput_1'));
  const [column] = outputs[0]!.columns;
  expect([column!.status, column!.origins.map((origin) => origin.column)]).toEqual([status, sources]);
});
