import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DATABASES, type DatabaseFamily } from '../../server/src/naming/databases';
import { job, type JobBuilder, type SettingValues } from '../support/job-builder';
import { analyse, properties } from '../support/lineage';

/** Every component that touches one table or file gives it one name, however little of that name is known. */

/** The Java of a setting: a literal, a context variable that is set or empty, or a value known only at run time. */
const spelt = (name: string, text: string) =>
  fc.constantFrom(
    `"${text}"`,
    `context.${name}`,
    `context.emptyOne_${name}`,
    `System.getenv("${name}")`,
    `"x_" + context.emptyOne_${name}`,
  );
const optional = (name: string, text: string) => fc.oneof(spelt(name, text), fc.constant('""'));
const VALUES = {
  host: 'db1',
  port: '1234',
  database: 'shop',
  schema: 'sales',
  table: 'orders',
  user: 'etl',
  folder: '/data',
};
const place = fc.record({
  host: spelt('host', 'db1'),
  port: optional('port', '1234'),
  database: spelt('database', 'shop'),
  schema: optional('schema', 'sales'),
  table: spelt('table', 'orders'),
  user: spelt('user', 'etl'),
});
type Place = typeof place extends fc.Arbitrary<infer T> ? T : never;

const WITH_EMPTY_SCHEMA: Place = {
  host: '"db1"',
  port: '""',
  database: '"shop"',
  schema: 'context.emptyOne_schema',
  table: '"orders"',
  user: '"etl"',
};

function withContext(values: Record<string, string>): JobBuilder {
  const empty = Object.keys(values).map((name) => [`emptyOne_${name}`, '']);
  return job().context({ ...values, ...Object.fromEntries(empty) });
}

/** Adds a component with a link, so that it runs. */
function add(builder: JobBuilder, name: string, settings: SettingValues, { takesRows = false } = {}): void {
  const other = `other_${name.replace(/\W/g, '')}`;
  const own = name.split(':')[0]!;
  builder.node(name, settings, 'a').node(`${other}:${takesRows ? 'tRowGenerator' : 'tLogRow'}`, {}, 'a');
  builder.flow(takesRows ? other : own, `row_${own}`, takesRows ? own : other);
}

async function namesIn(builder: JobBuilder, kind: string): Promise<{ names: Set<string>; users: number }> {
  const { inputs, outputs } = await analyse(builder);
  const all = [...inputs, ...outputs].filter(({ dataset }) => dataset.kind === kind);
  return {
    names: new Set(all.map(({ dataset }) => `${dataset.namespace} ${dataset.name}`)),
    users: new Set(all.flatMap(({ components }) => components)).size,
  };
}

function connectionSettings({ system }: DatabaseFamily, at: Place): SettingValues {
  if (system === 'snowflake') return properties({ account: at.host, db: at.database, schemaName: at.schema });
  if (system === 'bigquery') return { PROJECT_ID: at.database, DATASET: at.schema };
  return { HOST: at.host, PORT: at.port, DBNAME: at.database, SCHEMA_DB: at.schema, USER: at.user };
}

const families = DATABASES.flatMap((family) =>
  family.components.slice(0, 1).map((prefix) => [prefix, family] as const),
);

it.each(families)('the components of %s give a table one name', (prefix, family) =>
  fc.assert(
    fc.asyncProperty(place, fc.boolean(), fc.boolean(), async (original, isShared, isQualified) => {
      // A writer that quotes keeps the case, so the names are in the case that the database folds to.
      const cased = (text: string) =>
        family.fold === 'upper'
          ? text.replace(/^(?:orders|sales)$|"(?:orders|sales|x_)"/, (each) => each.toUpperCase())
          : text;
      const at = { ...original, table: cased(original.table), schema: cased(original.schema) };
      const builder = withContext(
        Object.fromEntries(Object.entries(VALUES).map(([name, text]) => [name, cased(text)])),
      );
      builder.node(`t${prefix}Connection_1`, connectionSettings(family, at));
      const shared = isShared
        ? { USE_EXISTING_CONNECTION: true, CONNECTION: `t${prefix}Connection_1` }
        : connectionSettings(family, at);
      // Studio's guessed query puts the schema before the table.
      const hasSchema = isQualified && family.levels.includes('schema') && at.schema !== '""';
      const inQuery = hasSchema ? `${at.schema} + "." + ${at.table}` : at.table;
      const table = { ...shared, TABLE: at.table };
      add(builder, `t${prefix}Input_1`, { ...shared, QUERY: `"select a from " + ${inQuery}` });
      add(builder, `t${prefix}CDC_1`, { ...shared, DATATABLE: at.table });
      add(builder, `t${prefix}Row_1`, { ...shared, QUERY: `"delete from " + ${inQuery} + " where a = 1"` });
      add(builder, `t${prefix}Output_1`, table, { takesRows: true });
      add(builder, `t${prefix}SCD_1`, table, { takesRows: true });
      builder.node(`t${prefix}BulkExec_1`, { ...table, FILENAME: '"/f"' }, 'a');
      const { names, users } = await namesIn(builder, 'table');
      expect([...names]).toEqual([...names].slice(0, 1));
      expect(users).toBe(6);
    }),
    { seed: 12, numRuns: 25, examples: [[WITH_EMPTY_SCHEMA, false, true]] },
  ),
);

it.each([
  ['Postgresql', 'jdbc:postgresql://db1:1234/shop'],
  ['Mysql', 'jdbc:mariadb://DB1:1234/shop?useSSL=true'],
  ['MSSql', 'jdbc:sqlserver://;serverName=db1;portNumber=1234;databaseName=shop'],
  ['Sybase', 'jdbc:sybase:Tds:db1:1234/shop'],
  ['Oracle', 'jdbc:oracle:thin:@db1:1234:shop'],
  ['Teradata', 'jdbc:teradata://db1/DATABASE=shop,DBS_PORT=1234'],
  ['Vertica', 'jdbc:vertica://db1:1234/shop'],
  ['Informix', 'jdbc:informix-sqli://db1:1234/shop:INFORMIXSERVER=ol'],
  ['VectorWise', 'jdbc:ingres://db1:1234/shop'],
  ['JavaDB', 'jdbc:derby://db1:1234/shop'],
  ['HSQLDb', 'jdbc:hsqldb:hsql://db1:1234/shop'],
  ['EXA', 'jdbc:exa:db1:1234;schema=shop'],
])('a JDBC reader and a writer for %s give a table one name', async (prefix, url) => {
  const builder = job();
  add(builder, 'tJDBCInput_1', { URL: `"${url}"`, USER: '"etl"', QUERY: '"select a from orders"' });
  const server = {
    HOST: '"db1"',
    PORT: '"1234"',
    USER: '"etl"',
    [prefix === 'EXA' ? 'DB_SCHEMA' : 'DBNAME']: '"shop"',
  };
  add(builder, `t${prefix}Output_1`, { ...server, TABLE: '"orders"' }, { takesRows: true });
  const { names, users } = await namesIn(builder, 'table');
  expect([[...names].length, users]).toEqual([1, 2]);
});

it('readers, writers, loaders and transfers give a file one name', () =>
  fc.assert(
    fc.asyncProperty(
      spelt('folder', '/data'),
      spelt('table', 'orders'),
      fc.constantFrom('/', '//', '\\\\', '/./'),
      async (folder, name, slash) => {
        const path = `${folder} + "${slash}" + ${name} + ".csv"`;
        const builder = withContext(VALUES);
        add(builder, 'tFileInputDelimited_1', { FILENAME: path });
        add(
          builder,
          'tFileOutputPositional_1',
          { FILENAME: `${folder} + "/" + ${name} + ".csv"` },
          { takesRows: true },
        );
        add(builder, 'tMysqlOutputBulk_1', { FILENAME: path }, { takesRows: true });
        builder.node('tMSSqlBulkExec_1', { REMOTE_FILENAME: path, TABLE: '"t"' }, 'a');
        builder.node('tFileCopy_1', { FILENAME: path, DESTINATION: folder });
        builder.node('tChangeFileEncoding_1', { INFILE_NAME: path, OUTFILE_NAME: path });
        const { names, users } = await namesIn(builder, 'file');
        expect([...names]).toHaveLength(1);
        expect(users).toBe(6);
      },
    ),
    { seed: 12, numRuns: 60 },
  ));
