import { describe, expect, it } from 'vitest';
import { job, type SettingValues } from '../support/job-builder';
import { analyse, analyseAll, check, edges, lookingUp, reading, through, writing } from '../support/lineage';
import { indexed, item } from '../workspace/support';
import { says } from './support';

it.each<[string, SettingValues, string, string]>([
  [
    'tUnpivotRow',
    { ROW_KEYS: [{ COLUMN: 'a' }] },
    'a pivot_key pivot_value',
    'out.a <- in.a; out.pivot_key <- constant; out.pivot_value <- in.b f(in.n)',
  ],
  ['tExtractPositionalFields', { FIELD: 'a' }, 'a b x', 'out.a <- constant; out.b <- in.b; out.x <- f(in.a)'],
  [
    'tHashRow',
    { OUTPUT_COLUMN: 'h', COLUMN_CONFIG: [{ SCHEMA_COLUMN: 'a', USE: 'true' }] },
    'b h',
    'out.b <- in.b; out.h <- masked f(in.a)',
  ],
  [
    'tXSDValidator',
    { MODE: 'FLOW_MODE', MANUALTABLE: [{ INPUT_COLUMN: 'b' }] },
    'a',
    'out.a <- in.a; out rows: filter in.b',
  ],
  [
    'tDataprepRun',
    { PREPARATION_NAME: 'Clean' },
    'a x',
    'out.a <- in.a [assumed: opaque-code]; out.x <- [unknown: opaque-code]; gap opaque-code',
  ],
  [
    'tSqlRow',
    { SQL_QUERY: '"select a, sum(n) from row1 group by a"' },
    'x y',
    'out.x <- in.a; out.y <- agg(in.n); out rows: group in.a',
  ],
  ['tSqlRow', { SQL_QUERY: '"select * from row1"' }, 'a', 'out.a <- in.a'],
  ['tTop', { CRITERIA: [{ COLNAME: 'b' }] }, 'a', 'out.a <- in.a; out rows: sort in.b'],
])('%s %j', (type, settings, columns, expected) => says(through(type, settings, 'a b n:Integer', columns), expected));

it('rows cross from a tPartitioner to its tCollector, and from a tDepartitioner to its tRecollector', () => {
  const starts = (source: string, target: string) => ({
    connectorName: 'STARTS',
    label: 'Starts',
    lineStyle: '19',
    source,
    target,
  });
  const builder = reading('a')
    .node('tPartitioner_1', {}, 'a')
    .node('tCollector_1', {}, 'a')
    .node('tDepartitioner_1', {}, 'a')
    .node('tRecollector_1', {}, 'a')
    .flow('tFileInputDelimited_1', 'row1', 'tPartitioner_1')
    .link(starts('tPartitioner_1', 'tCollector_1'))
    .flow('tCollector_1', 'row2', 'tDepartitioner_1')
    .link(starts('tDepartitioner_1', 'tRecollector_1'));
  return says(writing(builder, 'tRecollector_1', 'a'), 'out.a <- in.a');
});

it("a row that an inner join rejects has none of the lookup's values, also through a variable", () => {
  const builder = reading('k').map('tMap_1', {
    inputs: [{ name: 'row1' }, { name: 'row2', entries: { id: 'row1.k' }, attributes: { innerJoin: 'true' } }],
    variables: { v: 'row2.name' },
    outputs: [
      { name: 'out', entries: { k: 'row1.k', name: 'row2.name', v: 'Var.v' }, attributes: { rejectInnerJoin: 'true' } },
    ],
  });
  return check(
    writing(
      lookingUp(builder.flow('tFileInputDelimited_1', 'row1', 'tMap_1'), 'tMap_1', 'id name'),
      'tMap_1',
      'k name v',
    ),
    'out.k <- in.k \n out.name <- constant \n out.v <- constant \n out rows: join in.k \n out rows: join lookup.id',
  );
});

it.each([
  ['a b', ['out.a <- in.a', 'out.b <- in.b']],
  ['a', ['out.a <- constant']],
])('a tRunJob whose child returns nothing copies its row only into the same schema: %s', async (columns, expected) => {
  const Load = through('tRunJob', { PROCESS: 'Child', PROPAGATE_CHILD_RESULT: true }, 'a b', columns);
  expect(edges((await analyseAll({ Load, Child: job() })).jobs.Load!)).toEqual(expected);
});

describe('a renamed copy of a stock component', () => {
  const settings = { NORMALIZE_COLUMN: 'a', ITEMSEPARATOR: '","' };

  it('is followed like its original once it is declared', () =>
    check(through('AcmeSplit', settings, 'a'), 'out.a <- f(in.a)', {
      'talend-lineage.yaml': 'components:\n  AcmeSplit: { copyOf: tNormalize }',
    }));

  it.each<[string, SettingValues, string]>([
    ['AcmeSplit', settings, 'tNormalize'],
    ['tMysqlOutput_v2', {}, 'tMysqlOutput'],
    ['iWriter', { TYPE: 'PostgreSQL', DBNAME: '"d"', DATA_ACTION: 'INSERT' }, 'tPostgresqlOutput'],
  ])('%s is offered that line first', async (type, stored, copyOf) => {
    const { problems } = await analyse(through(type, stored, 'a'));
    expect(problems.map(({ fixes }) => fixes?.[0]?.changes)).toEqual([
      [{ key: 'components', entry: type, value: { copyOf } }],
    ]);
  });

  it.each<[string, SettingValues]>([
    ['tMondrianInput', { TYPE: 'MySQL', DBNAME: '"d"', QUERY: '""' }],
    ['tKafkaInputAvro', {}],
    ['tDynamoDBLookupInput', {}],
    ['tSurviveFields', { GROUPBYS: [], OPERATIONS: [] }],
    ['ZendeskInput', { 'configuration.dataset.type': 'TICKETS' }],
  ])("is not suspected in %s, which is one of Talend's", async (type, stored) => {
    const { problems, gaps } = await analyse(through(type, stored, 'a'));
    expect([problems, gaps.map(({ reason }) => reason)]).toEqual([[], ['unknown-component']]);
  });
});

it.each([
  ['process_storm', 'StormProcessItem', ['Load']],
  ['process_mr', 'MapReduceProcessItem', ['Load']],
  ['process', 'BusinessProcessItem', []],
])('an item in %s of the type %s gives the jobs %j', async (folder, type, names) => {
  const files = item(`${folder}/Load_0.1`, reading('a').xml());
  const properties = `${folder}/Load_0.1.properties`;
  const { workspace } = await indexed({
    ...files,
    [properties]: String(files[properties]).replaceAll('ProcessItem', type),
  });
  expect(workspace.jobs().map(({ job: { name } }) => name)).toEqual(names);
});
