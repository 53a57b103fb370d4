import { expect, test } from 'vitest';
import { clauseName } from '../../server/src/model/wording';
import { job, type JobBuilder, type Row } from '../support/job-builder';
import { analyse, from, lookingUp, reading, writing } from '../support/lineage';

/** The clauses of each output, by the output's name. */
async function clauses(builder: JobBuilder) {
  const { outputs } = await analyse(builder);
  return Object.fromEntries(
    outputs.map(({ dataset, influences }) => [dataset.name.replace(/^.*\/|\.csv$/g, ''), influences.map(clauseName)]),
  );
}

function mapper(lookup: Row, outputs: { name: string; filter?: string; attributes?: Row }[]) {
  const builder = reading('id')
    .map('tMap_1', {
      inputs: [{ name: 'row1' }, { name: 'row2', entries: { key: 'row1.id' }, attributes: lookup }],
      outputs: outputs.map((output) => ({ ...output, entries: { id: 'row1.id' } })),
    })
    .flow('tFileInputDelimited_1', 'row1', 'tMap_1');
  for (const { name } of outputs) writing(builder, 'tMap_1', 'id', name);
  return lookingUp(builder, 'tMap_1', 'key');
}

test.each<[Row, string]>([
  [{ matchingMode: 'UNIQUE_MATCH' }, 'join (left outer)'],
  [{ matchingMode: 'FIRST_MATCH' }, 'join (left outer, first match)'],
  [{ matchingMode: 'ALL_MATCHES', innerJoin: 'true' }, 'join (inner, all matches)'],
])('a lookup with %j is a %s', async (lookup, name) => {
  expect(await clauses(mapper(lookup, [{ name: 'out' }]))).toEqual({ out: [name] });
});

test("a mapper's rejects say which clause their rows failed", async () => {
  const builder = mapper({ innerJoin: 'true' }, [
    { name: 'good', filter: 'row1.id > 0' },
    { name: 'bad', attributes: { reject: 'true' } },
    { name: 'lost', attributes: { rejectInnerJoin: 'true' } },
  ]);
  expect(await clauses(builder)).toEqual({
    good: ['join (inner)', 'filter'],
    bad: ['join (inner)', 'filter (rejected rows)'],
    lost: ['join (rejected rows)'],
  });
});

test("so does a filter's", async () => {
  const builder = reading('a')
    .node('tFilterRow_1', { CONDITIONS: [{ INPUT_COLUMN: 'a' }] }, { FLOW: 'a', REJECT: 'a errorMessage' })
    .flow('tFileInputDelimited_1', 'row1', 'tFilterRow_1');
  writing(writing(builder, 'tFilterRow_1', 'a', 'good'), 'tFilterRow_1', 'a errorMessage', 'bad', 'REJECT');
  expect(await clauses(builder)).toEqual({ good: ['filter'], bad: ['filter (rejected rows)'] });
});

test.each([
  ['join u on t.k = u.k', ['join (inner)']],
  ['left join u on t.k = u.k join v using (k)', ['join (left outer)', 'join (inner)']],
  ['left join u join v on u.k = v.k on t.k = u.k', ['join (left outer)', 'join (inner)']],
  ['full outer join u using (k)', ['join (full outer)']],
  // The old marks for an outer join are in the condition's own text.
  [', u where t.k = u.k', ['join']],
])('SQL: t %s', async (rest, names) => {
  const builder = from(
    'tMysqlInput',
    { HOST: '"db"', DBNAME: '"d"', QUERY: `"select t.a from t ${rest}"` },
    'a',
    job(),
  );
  expect((await clauses(builder)).out?.sort()).toEqual(names.sort());
});
