import { expect, test } from 'vitest';
import { compareStates } from '../../server/src/views/diff/changes';
import { formatChanges } from '../../server/src/views/diff/formats';
import { job, type JobBuilder, type Row } from '../support/job-builder';
import { lookingUp, reading, through, writing } from '../support/lineage';
import { loading, statement, workspaceOf } from './support';

const reader = loading('select id, n from t', 'later', 'id n');

async function changes(old: JobBuilder, current: JobBuilder) {
  const locate = () => ({ file: 'f', line: 1, column: 1, endLine: 1, endColumn: 1 });
  const side = async (Load: JobBuilder) => ({
    label: '',
    workspace: await workspaceOf({ Load, Reader: reader }),
    locate,
    warnings: [],
  });
  return compareStates(await side(old), await side(current));
}

/** The lines under the components. */
async function told(old: JobBuilder, current: JobBuilder) {
  const { jobs, ...rest } = await changes(old, current);
  const own = jobs.map((each) => ({
    ...each,
    differences: each.differences.filter(({ subject }) => subject === 'component'),
  }));
  const lines = formatChanges({ ...rest, jobs: own }, 'text').split('\n');
  return lines.flatMap((line) => (/^ {4}\S {5}/.test(line) ? line.trim().replace(/ +/g, ' ') : []));
}

const load = (settings = {}, columns = '*id n') =>
  loading('select id, n from s', 't', columns, { DATA_ACTION: 'UPDATE_OR_INSERT', ...settings });
const deleting = (limit: string) =>
  statement(
    `with d as (select *, row_number() over (partition by id order by n) as rownum from t)\ndelete from d where rownum > ${limit}`,
  );
const java = (CODE: string, flow = 'row1') =>
  reading('a').node('tJavaRow_1', { CODE }, 'a').flow('tFileInputDelimited_1', flow, 'tJavaRow_1');
const joining = (lookup: Row, output: Row = {}) => {
  const inputs = [{ name: 'row1' }, { name: 'row2', entries: { id: 'row1.id' }, attributes: lookup }];
  const mapper = reading('id')
    .map('tMap_1', { inputs, outputs: [{ name: 'out', entries: { id: 'row1.id' }, attributes: output }] })
    .flow('tFileInputDelimited_1', 'row1', 'tMap_1');
  return writing(lookingUp(mapper, 'tMap_1', 'id'), 'tMap_1', 'id');
};
const sorting = (ORDER: string) => through('tSortRow', { CRITERIA: [{ COLNAME: 'a', SORT: 'num', ORDER }] }, 'a');
const branching = (CONDITION: string) =>
  job().node('tJava_1').node('tDie_1').trigger('tJava_1', 'RUN_IF', 'tDie_1', 'If1', { CONDITION });
const options = (UPDATABLE: string) => ({
  USE_FIELD_OPTIONS: true,
  FIELD_OPTIONS: [{ SCHEMA_COLUMN: 'n', UPDATE_KEY: 'false', UPDATABLE, INSERTABLE: 'true' }],
});

test.each<[string, JobBuilder, JobBuilder, string[]]>([
  [
    'a load action',
    load(),
    load({ DATA_ACTION: 'INSERT' }),
    ['- action on data: UPDATE_OR_INSERT', '+ action on data: INSERT'],
  ],
  ['a key', load(), load({}, 'id *n'), ['- keys: id', '+ keys: n']],
  [
    'a column that is no longer updated',
    load(options('true')),
    load(options('false')),
    ['+ left out of the update: n'],
  ],
  [
    'the way a table is emptied',
    load({ TABLE_ACTION: 'CLEAR' }),
    load({ TABLE_ACTION: 'TRUNCATE' }),
    ['- action on table: CLEAR', '+ action on table: TRUNCATE'],
  ],
  [
    'a number in a DELETE',
    deleting('1'),
    deleting('0'),
    ['- SQL delete from d where rownum > 1', '+ SQL delete from d where rownum > 0'],
  ],
  [
    'a line of Java',
    java('int a = 1;\nif (a > 1) System.exit(1);'),
    java('int a = 1;\nif (a > 2) System.exit(1);'),
    ['- Java if (a > 1) System.exit(1);', '+ Java if (a > 2) System.exit(1);'],
  ],
  [
    'a literal beside a secret',
    java('login("etl", "first-value");'),
    java('login("etl", "other-value");'),
    ['+ Java (a literal that is not shown)'],
  ],
  [
    'a match mode',
    joining({}),
    joining({ matchingMode: 'FIRST_MATCH', innerJoin: 'true' }),
    [
      '- lookup row2: left outer join, unique match (the last row for a key), on row2.id = row1.id',
      '+ lookup row2: inner join, first match, on row2.id = row1.id',
    ],
  ],
  [
    'a reject',
    joining({}),
    joining({}, { reject: 'true' }),
    ["+ output out: the rows that fail the other outputs' filters"],
  ],
  ["a sort's direction", sorting('asc'), sorting('desc'), ['- sort by: a num asc', '+ sort by: a num desc']],
  [
    'a Run if',
    branching('context.full'),
    branching('!context.full'),
    ['- run if: context.full', '+ run if: !context.full'],
  ],
])('%s is a change', async (_, old, current, expected) => {
  expect(await told(old, current)).toEqual(expected);
});

test.each<[string, JobBuilder, JobBuilder]>([
  [
    'the layout, case and comments of SQL',
    statement('delete from t where n > 1'),
    statement('DELETE\n  FROM t -- old\n WHERE n>1;'),
  ],
  ['the layout and comments of Java', java('int a = 1;'), java('// one\nint a\n  = 1; /* done */')],
  ['a flow that Java names', java('globalMap.put("x", row1.a);'), java('globalMap.put("x", sale.a);', 'sale')],
  ['a setting that a newer Studio stores, switched off', load(), load({ TABLE_ACTION: 'NONE', DIE_ON_ERROR: false })],
  ['a hidden setting', load(), load({ ...options('false'), USE_FIELD_OPTIONS: false })],
  ['a match mode that is spelt out', joining({}), joining({ matchingMode: 'UNIQUE_MATCH' })],
])('%s is none', async (_, old, current) => {
  expect((await changes(old, current)).jobs).toEqual([]);
});

test("a changed action affects the target's readers", async () => {
  const { affected } = await changes(load(), load({ DATA_ACTION: 'INSERT' }));
  expect(affected.map(({ name }) => name)).toEqual(['Reader']);
});
