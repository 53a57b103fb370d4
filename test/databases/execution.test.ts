import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { shortName } from '../../server/src/model/names';
import { withViews, type JobLineage } from '../../server/src/model/job-lineage';
import { queryFor } from '../../server/src/views/definitions';
import { job } from '../support/job-builder';
import { analyseAll, edges, from } from '../support/lineage';
import type { Files } from '../workspace/support';
import { Generator, OUTPUT_COLUMNS, SOURCES, type Database, type Sample } from './generate';
import { startMariadb, startPostgres, type Server } from './servers';

const SEED = Number(process.env.SEED ?? 20240131);
const EACH = Number(process.env.SAMPLES ?? 10);
/** What the generator lacks: a second schema, names that need quotes, and text that a CSV must escape. */
const AWKWARD = {
  postgres: `CREATE SCHEMA "Sales; EU"; CREATE TABLE "Sales; EU"."Größe" ("Net, ""raw""" int, gone int, y varchar(9));
    ALTER TABLE "Sales; EU"."Größe" DROP COLUMN gone;
    CREATE MATERIALIZED VIEW kept AS SELECT g.*, 'it''s | 100%0A\\' AS note FROM "Sales; EU"."Größe" g WHERE y LIKE 'a%';
    CREATE FUNCTION twin(a int) RETURNS bigint LANGUAGE sql AS 'SELECT max(a0)::bigint + $1 FROM a';
    CREATE FUNCTION twin(a int, n int) RETURNS bigint LANGUAGE sql RETURN (SELECT max(b0)::bigint + n FROM b);
    CREATE VIEW awkward AS SELECT "Net, ""raw""" AS p, twin(1) AS q, twin(1, length(y)) AS r FROM kept;\n`,
  mysql: `CREATE TABLE \`Größe; EU\` (\`Net, "raw"\` int, gone int, y varchar(9)); ALTER TABLE \`Größe; EU\` DROP gone;
    CREATE VIEW kept AS SELECT g.*, 'it''s | 100%0A\\\\' AS note FROM \`Größe; EU\` g WHERE y LIKE 'a%';
    CREATE FUNCTION twin(a int) RETURNS int RETURN (SELECT max(a0) + a FROM a);
    CREATE VIEW awkward AS SELECT \`Net, "raw"\` AS p, twin(1) AS q, concat(y, note) AS r FROM kept;\n`,
};
const CHANGES = ['COLUMN + 1', 'mod(id * 7 + 3, 5)', 'NULL'];

describe.each([
  ['postgres', 'Postgresql', startPostgres],
  ['mysql', 'Mysql', startMariadb],
] as const)('%s', (database, family, start) => {
  const generator = new Generator(database, SEED);
  const samples = (['query', 'view', 'procedure'] as const).flatMap((kind) =>
    Array.from({ length: EACH }, () => generator[kind]()),
  );
  samples.push({ name: 'awkward', query: 'SELECT * FROM awkward', columns: ['p', 'q', 'r'] });
  const lineageWith = async (files: Files) =>
    (await analyseAll(Object.fromEntries(samples.map((each) => [each.name, jobOf(family, each)])), files)).jobs;
  const script = { 'db/shop.sql': generator.script() + AWKWARD[database] };
  let server: Server;

  beforeAll(async () => {
    server = await start();
    await server.run(script['db/shop.sql']);
  });
  afterAll(() => server.stop());

  test('every dependence that a run shows is an edge', async () => {
    const [seen, jobs] = [await observe(server, database, samples), await lineageWith(script)];
    const claims = samples.flatMap((sample) =>
      outputsOf(sample).map((output) => ({
        output: `${sample.name} ${output}`,
        ...sourcesOf(jobs[sample.name]!, output),
      })),
    );
    const missed = claims.flatMap(({ output, values, rows }) =>
      [...(seen.get(output) ?? [])].flatMap((each) =>
        values.has(each) || rows.has(each) ? [] : `${output} <- ${each}`,
      ),
    );
    expect(missed).toEqual([]);
    expect(withViews(Object.values(jobs)).flatMap(({ gaps }) => gaps)).toEqual([]);

    // To name every column as a source would pass the above. Many true edges never show, in a branch not taken or an empty result.
    const claimed = claims.flatMap(({ output, values }) => [...values].map((each) => seen.get(output)?.has(each)));
    const shown = claimed.filter(Boolean).length;
    const total = [...seen.values()].reduce((sum, sources) => sum + sources.size, 0);
    console.info(`${database}: ${total} dependences seen, and ${shown} of our ${claimed.length} column edges`);
    expect(shown / claimed.length).toBeGreaterThan(0.4);
  });

  test("its dump and the catalog query's result give the lineage that the script gives", async () => {
    // PostgreSQL prints a view's implicit casts, which turn an identity into a transformation.
    const wordsOf = (line: string) => (database === 'postgres' ? line.replace(/\bf\((\S+)\)/g, '$1') : line).split(' ');
    const facts = async (files: Files) =>
      withViews(Object.values(await lineageWith(files))).flatMap((each) =>
        edges(each)
          .map((line) => `${each.job.name}: ${wordsOf(line).sort().join(' ')}`)
          .sort(),
      );
    const expected = await facts(script);
    expect(await facts({ 'dump.sql': await server.dump() })).toEqual(expected);
    const bare = Object.values(await lineageWith({}));
    // PostgreSQL can run Greenplum's query too.
    for (const dialect of database === 'postgres' ? [database, 'greenplum'] : [database]) {
      const { sql } = queryFor(
        bare.map((each) => ({ ...each, objects: each.objects?.map((one) => ({ ...one, dialect })) })),
      );
      expect(await facts({ 'result.csv': await server.save(sql) })).toEqual(expected);
    }
  });
});

function jobOf(family: string, sample: Sample) {
  const settings = {
    HOST: '"db"',
    DBNAME: '"shop"',
    QUERY: JSON.stringify('query' in sample ? sample.query : sample.call),
  };
  return 'query' in sample
    ? from(`t${family}Input`, settings, sample.columns.join(' '))
    : job().node(`t${family}Row_1`, settings);
}

/** Each as `table.column`. A query's job writes the file `out`. */
function outputsOf(sample: Sample): string[] {
  return 'query' in sample
    ? sample.columns.map((name) => `out.${name}`)
    : sample.tables.flatMap((table) => OUTPUT_COLUMNS.map((name) => `${table}.${name}`));
}

/** For each output, the source columns whose change has changed it. */
async function observe(server: Server, database: Database, samples: Sample[]) {
  const reads = samples.flatMap((sample) => {
    const read = (table: string, query: string) => [`SELECT '# ${sample.name} ${table}'`, query];
    return 'query' in sample
      ? read('out', sample.query)
      : [sample.call, ...sample.tables.flatMap((table) => read(table, `SELECT * FROM ${table}`))];
  });
  const setUp = database === 'mysql' ? 'SET max_sp_recursion_depth = 10' : 'SET client_min_messages = error';
  const valuesAfter = async (change: string) => {
    const printed = await server.run([setUp, 'BEGIN', change, ...reads, 'ROLLBACK;'].join(';\n'));
    const results = printed.split(/^# /m).slice(1);
    return new Map(
      results.flatMap((result) => {
        const [heading = '', ...rows] = result.slice(0, -1).split('\n');
        const [name, table] = heading.split(' ');
        const outputs = outputsOf(samples.find((each) => each.name === name)!).filter((each) =>
          each.startsWith(`${table}.`),
        );
        return outputs.map((output, at) => [
          `${name} ${output}`,
          String(rows.map((row) => row.split('\t')[at]).sort()),
        ]);
      }),
    );
  };
  const before = await valuesAfter('UPDATE a SET a0 = a0');
  const seen = new Map([...before.keys()].map((output) => [output, new Set<string>()]));
  for (const { sql: table, columns } of SOURCES)
    for (const column of columns)
      for (const change of CHANGES)
        for (const [output, values] of await valuesAfter(
          `UPDATE ${table} SET ${column} = ${change.replace('COLUMN', column)}`,
        ))
          if (values !== before.get(output)) seen.get(output)!.add(`${table}.${column}`);
  return seen;
}

/** The columns of the source tables that an output comes from, and that choose its rows, through views and tables. */
function sourcesOf(lineage: JobLineage, output: string) {
  const written = withViews([lineage]).flatMap(({ outputs }) => outputs);
  const nameOf = (origin: JobLineage['outputs'][0]['rows'][0] | JobLineage['outputs'][0]['columns'][0]['origins'][0]) =>
    `${shortName(origin.dataset)}.${origin.column}`;
  const reach = (withRows: boolean) => {
    const reached = new Set([output]);
    for (const each of reached) {
      const [table, name] = each.split('.');
      const dataset = written.find((one) => shortName(one.dataset) === table);
      const origins = dataset?.columns.find((column) => column.name === name)?.origins ?? [];
      for (const origin of [...origins, ...((withRows && dataset?.rows) || [])]) reached.add(nameOf(origin));
      // A view's filters also choose the rows of a query that takes none of its columns.
      if (withRows)
        for (const view of lineage.views ?? []) for (const row of view.outputs[0]!.rows) reached.add(nameOf(row));
    }
    return new Set([...reached].filter((each) => /^[abc]\.[abc]\d$/.test(each)));
  };
  return { values: reach(false), rows: reach(true) };
}
