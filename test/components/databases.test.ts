import { describe, expect, it } from 'vitest';
import { job, type SettingValues } from '../support/job-builder';
import {
  analyse,
  analyseAll,
  check,
  datasets,
  edges,
  from,
  into,
  lines,
  properties,
  reading,
  writing,
} from '../support/lineage';

const SERVER = { HOST: '" DB.example.com"', PORT: '""', DBNAME: '"Shop"', USER: '"etl"' };
const PG = { HOST: '"db"', DBNAME: '"shop"' };

/** Family, namespace, and the name of `Orders` when a query names it and when a writer does. */
const FAMILIES = [
  ['Postgresql', 'postgres://db.example.com:5432', 'Shop.public.orders', 'Shop.public.Orders'],
  ['Greenplum', 'postgres://db.example.com:5432', 'Shop.public.orders', 'Shop.public.Orders'],
  ['Redshift', 'redshift://db.example.com:5439', 'shop.public.orders'],
  ['Mysql', 'mysql://db.example.com:3306', 'Shop.Orders'],
  ['AmazonAurora', 'mysql://db.example.com:3306', 'Shop.Orders'],
  ['MSSql', 'mssql://db.example.com:1433', 'Shop.dbo.Orders'],
  ['Sybase', 'sybase://db.example.com:5000', 'Shop.dbo.Orders'],
  ['Oracle', 'oracle://db.example.com:1521', 'SHOP.ETL.ORDERS'],
  ['AmazonOracle', 'oracle://db.example.com:1521', 'SHOP.ETL.ORDERS'],
  ['DB2', 'db2://db.example.com:50000', 'SHOP.ETL.ORDERS', 'SHOP.ETL.Orders'],
  ['AS400', 'as400://db.example.com', 'SHOP.ORDERS'],
  ['Teradata', 'teradata://db.example.com:1025', 'Shop.Orders'],
  ['Netezza', 'netezza://db.example.com:5480', 'SHOP.ADMIN.ORDERS'],
  ['SAPHana', 'hana://db.example.com:30015', 'ETL.ORDERS', 'ETL.Orders'],
  ['Vertica', 'vertica://db.example.com:5433', 'Shop.public.Orders'],
  ['Firebird', 'firebird://db.example.com:3050', 'SHOP.ORDERS'],
  ['Hive', 'hive://db.example.com:10000', 'shop.orders'],
  ['Impala', 'impala://db.example.com:21050', 'shop.orders'],
  ['Cassandra', 'cassandra://db.example.com:9042', 'Shop.orders'],
  ['SQLite', 'sqlite', 'Shop/Orders'],
  ['Access', 'access', 'Shop/Orders'],
  ['DB', 'odbc', 'Shop/Orders'],
] as [string, string, string, string?][];

describe.each(FAMILIES)('%s', (family, namespace, read, written = read) => {
  const existing = { USE_EXISTING_CONNECTION: true, CONNECTION: 'tDBConnection_1', HOST: '"stale"', DBNAME: '"stale"' };
  const connected = () => job().node(`tDBConnection_1:t${family}Connection`, SERVER);
  const folded = (lineage: Parameters<typeof edges>[0]) => edges(lineage).map((edge) => edge.toLowerCase());

  it('Input', async () => {
    const lineage = await analyse(
      from(`t${family}Input`, { ...SERVER, TABLE: '"stale"', QUERY: '"select Id from Orders"' }, 'key'),
    );
    expect(datasets(lineage)).toEqual([`< ${namespace} ${read}`, '> file /out']);
    expect(folded(lineage)).toEqual(['out.key <- orders.id']);
  });

  it('Connection and Output', async () => {
    const lineage = await analyse(into(`t${family}Output`, { ...existing, TABLE: '"Orders"' }, 'key=Id', connected()));
    expect(datasets(lineage)).toEqual(['< file /in', `> ${namespace} ${written}`]);
    expect(folded(lineage)).toEqual(['orders.id <- in.key']);
  });

  it('Row', async () => {
    const lineage = await analyse(
      connected().node(`t${family}Row_1`, {
        ...existing,
        QUERY: '"insert into Totals (n) select sum(Amount) from Orders"',
      }),
    );
    expect(datasets(lineage)).toContain(`< ${namespace} ${read}`);
    expect(folded(lineage)).toEqual(['totals.n <- agg(orders.amount)']);
  });
});

describe('an input', () => {
  const input = (query: string, columns: string) =>
    from('tPostgresqlInput', { ...PG, QUERY: JSON.stringify(query) }, columns);

  it('binds by position, and leaves surplus columns empty', () =>
    check(
      input('select b, upper(a) from t where c > 0', 'a b c'),
      'out.a <- t.b \n out.b <- f(t.a) \n out.c <- constant \n out rows: filter t.c',
    ));

  it('takes the stored database names for a star, around other items', () =>
    check(
      input('select 1, t.*, now() from t', 'one key=Id name day'),
      'out.one <- constant \n out.key <- t.Id \n out.name <- t.name \n out.day <- constant',
    ));

  it('does not guess the table of an unqualified column', () =>
    check(input('select name from a, b', 'name'), 'out.name <- [unknown: ambiguous-column]'));

  it('assumes the table when another job loads the other one without that column', async () => {
    const { jobs } = await analyseAll({
      Read: input('select name from a, b', 'name'),
      Fill: into('tPostgresqlOutput', { ...PG, TABLE: '"b"' }, 'id'),
    });
    expect(edges(jobs.Read!)).toEqual(['out.name <- a.name [assumed: ambiguous-column]']);
  });

  it('keeps the tables of a query that does not parse', async () => {
    const lineage = await check(input('select a ]] from t join u on', 'a'), 'out.a <- [unknown: unparsed-sql]');
    expect(datasets(lineage)).toEqual([
      '< postgres://db:5432 shop.public.t',
      '< postgres://db:5432 shop.public.u',
      '> file /out',
    ]);
  });

  it('links a step to its select item in the file', async () => {
    const { jobs, workspace } = await analyseAll({ Load: input('select "A" as x,\n\tb & 1 as y from t', 'x y') });
    const { file, start, end } = jobs.Load!.components[0]!.flows[0]!.columns[1]!.steps[0]!.place;
    expect(workspace.textOf(file)!.slice(start, end)).toMatch(/^b &amp; 1/);
  });
});

describe('a dynamic schema', () => {
  const copy = (query: string, columns = 'rest:Dynamic') =>
    job()
      .node('tMysqlInput_1', { ...PG, QUERY: query }, columns)
      .node('tMysqlOutput_1', { ...PG, TABLE: '"copy"' }, columns)
      .flow('tMysqlInput_1', 'row1', 'tMysqlOutput_1');

  it('is traced by the names in the select list', () =>
    check(
      copy('"select id, a, trim(b) as c from t"', 'key rest:Dynamic'),
      'copy.key <- t.id \n copy.a <- t.a \n copy.c <- f(t.b)',
    ));

  it('is one marked edge where nothing names its columns', () =>
    check(copy('"select * from t"'), 'copy.* <- t.* [assumed: dynamic-schema]'));

  it('is one marked edge where the select list is built at run time', () =>
    check(copy('"select " + Lists.columns() + " from t"'), 'copy.* <- t.* [assumed: dynamic-schema]'));

  it('is unknown where the query does not parse', () =>
    check(copy('"selekt a from t"'), 'copy.* <- [unknown: unparsed-sql]'));

  it('takes its columns from the job that writes the table', async () => {
    const { jobs } = await analyseAll({
      Copy: copy('"select * from t"'),
      Fill: into('tMysqlOutput', { ...PG, TABLE: '"t"' }, 'a b'),
    });
    expect(edges(jobs.Copy!)).toEqual(['copy.a <- t.a', 'copy.b <- t.b']);
  });

  it.each([
    ['select * except (a) from t', ['copy.b <- t.b']],
    ['select * replace (b as a) from t', ['copy.a <- t.b', 'copy.b <- t.b']],
    ['select * from t, u', ['copy.a <- [unknown: ambiguous-column]', 'copy.b <- t.b', 'copy.z <- u.z']],
    [
      'select * from t union all select * from u',
      ['copy.a <- t.a u.a [assumed: ambiguous-column]', 'copy.b <- t.b u.b [assumed: ambiguous-column]'],
    ],
  ])('follows what %s does to the columns that other jobs name', async (query, expected) => {
    const { jobs } = await analyseAll({
      Copy: copy(`"${query}"`),
      FillT: into('tMysqlOutput', { ...PG, TABLE: '"t"' }, 'a b'),
      FillU: into('tMysqlOutput', { ...PG, TABLE: '"u"' }, 'a z'),
    });
    expect(edges(jobs.Copy!)).toEqual(expected);
  });

  it('gives tExtractDynamicFields its columns by name', () =>
    check(
      writing(
        reading('rest:Dynamic')
          .node('tExtractDynamicFields_1', {}, 'a')
          .flow('tFileInputDelimited_1', 'row1', 'tExtractDynamicFields_1'),
        'tExtractDynamicFields_1',
        'a',
      ),
      'out.a <- in.a',
    ));
});

describe('an output', () => {
  const output = (settings: SettingValues) => into('tPostgresqlOutput', { ...PG, TABLE: '"t"', ...settings }, '*id a');

  it.each<[SettingValues, string]>([
    [{ DATA_ACTION: 'UPDATE' }, 't.a <- in.a \n t rows: filter in.id'],
    [{ DATA_ACTION: 'DELETE' }, 't rows: filter in.id'],
    [{ DATA_ACTION: 'INSERT_OR_UPDATE' }, 't.id <- in.id \n t.a <- in.a'],
    [{ USE_FIELD_OPTIONS: true, FIELD_OPTIONS: [{ SCHEMA_COLUMN: 'id', INSERTABLE: 'false' }] }, 't.a <- in.a'],
    [
      {
        ADD_COLS: [
          { NAME: '"big"', SQL: '"upper(?)"', POS: 'REPLACE', REFCOL: 'a' },
          { NAME: '"at"', SQL: '"now()"', POS: 'AFTER', REFCOL: 'a' },
        ],
      },
      't.id <- in.id \n t.big <- f(in.a) \n t.at <- constant',
    ],
  ])('%j', async (settings, expected) => {
    await check(output(settings), expected);
  });

  it('reports a table that is emptied first as overwritten', async () => {
    expect((await analyse(output({ TABLE_ACTION: 'DROP_CREATE' }))).outputs[0]!.lifecycle).toBe('OVERWRITE');
  });

  it('unites two spellings where the database ignores case', () =>
    check(
      into('tMSSqlOutput', { ...PG, TABLE: '"Sales"' }, 'Id').node('tMSSqlRow_1', {
        ...PG,
        QUERY: '"update SALES set ID = 0"',
      }),
      'Sales.Id <- in.Id',
    ));

  it("takes an alternate schema over its connection's", async () => {
    const connection = job().node('tPostgresqlConnection_1', { ...PG, SCHEMA_DB: '"live"' });
    const settings = {
      USE_EXISTING_CONNECTION: true,
      CONNECTION: 'tPostgresqlConnection_1',
      USE_ALTERNATE_SCHEMA: true,
      ALTERNATE_SCHEMA: '"stage"',
      TABLE: '"t"',
    };
    expect(datasets(await analyse(into('tPostgresqlOutput', settings, 'a', connection)))).toContain(
      '> postgres://db:5432 shop.stage.t',
    );
  });
});

describe('a Row component', () => {
  it.each(['merge into copy using t ]]', 'insert into copy ]] from t', 'create table copy as selekt a from t'])(
    'guesses no column edge for %s, which does not parse',
    async (query) => {
      const { jobs } = await analyseAll({
        Copy: job().node('tMysqlRow_1', { ...PG, QUERY: `"${query}"` }),
        Fill: into('tMysqlOutput', { ...PG, TABLE: '"t"' }, 'a b'),
      });
      expect(edges(jobs.Copy!)).toEqual([expect.stringMatching(/^copy\.\* <- \[unknown: .*unparsed-sql/)]);
      expect(datasets(jobs.Copy!)).toContain('< mysql://db:3306 shop.t');
    },
  );

  it('fills prepared parameters and spliced values from its flow', () =>
    check(
      into(
        'tMysqlRow',
        {
          ...PG,
          QUERY: '"update t set a = ?, b = \'" + row1.b + "\' where id = ?"',
          SET_PREPAREDSTATEMENT_PARAMETERS: [
            { PARAMETER_INDEX: '1', PARAMETER_VALUE: 'row1.a' },
            { PARAMETER_INDEX: '2', PARAMETER_VALUE: 'row1.id' },
          ],
        },
        'id a b',
      ),
      't.a <- in.a \n t.b <- in.b \n t rows: filter in.id \n t rows: filter t.id',
    ));

  it('passes lineage through a temporary table that another component reads', async () => {
    const builder = job().node('tMSSqlRow_1', { ...PG, QUERY: '"select a into #work from t where b = 1"' });
    const lineage = await check(
      from('tMSSqlInput', { ...PG, QUERY: '"select a from #work"' }, 'a', builder),
      'out.a <- t.a \n out rows: filter t.b',
    );
    expect(datasets(lineage)).toEqual(['< mssql://db:1433 shop.dbo.t', '> file /out']);
  });

  it('has no gap for a row of literals, whichever columns they go to', async () => {
    const lineage = await check(
      job()
        .context({ n: '' })
        .node('tMysqlRow_1', { ...PG, QUERY: '"insert into t values (1, " + context.n + ")"' }),
      '',
    );
    expect([datasets(lineage), lineage.gaps]).toEqual([['> mysql://db:3306 shop.t'], []]);
  });

  it('unloads a query to a file', () =>
    check(job().node('tPostgresqlRow_1', { ...PG, QUERY: `"copy (select a from t) to '/dump'"` }), 'dump.a <- t.a'));

  it('does not take the rows of a procedure for constants', () =>
    check(from('tMSSqlInput', { ...PG, QUERY: '"exec report"' }, 'rest:Dynamic'), 'out.* <- [unknown: procedure]'));

  it('hands a record set to tParseRecordSet', () =>
    check(
      writing(
        job()
          .node(
            'tMysqlRow_1',
            { ...PG, QUERY: '"select max(a) as top from t"', PROPAGATE_RECORD_SET: true, RECORD_SET_COLUMN: 'set' },
            'set',
          )
          .node(
            'tParseRecordSet_1',
            { RECORDSET_FIELD: 'set', ATTRIBUTE_TABLE: [{ SCHEMA_COLUMN: 'x', VALUE: '"top"' }] },
            'x',
          )
          .flow('tMysqlRow_1', 'row1', 'tParseRecordSet_1'),
        'tParseRecordSet_1',
        'x',
      ),
      'out.x <- agg(t.a)',
    ));
});

it('a stored procedure is a named gap', () =>
  check(
    from('tOracleSP', { SP_NAME: '"count_open"', SP_ARGS: [{ COLUMN: 'n', TYPE: 'OUT' }] }, 'n'),
    'out.n <- [unknown: procedure]',
  ));

it('an SCD writes its listed columns and its own, and does not read its table', async () => {
  const settings = {
    ...PG,
    TABLE: '"dim"',
    SOURCE_KEYS: [{ NAME: 'id' }],
    SURROGATE_KEY: 'sk',
    SK_CREATION: 'TABLE_MAX',
    SK_INPUT_FIELD: 'id',
    USE_L2: true,
    L2_FIELDS: [{ NAME: 'city' }],
    L2_STARTDATE_FIELD: 'since',
    L2_STARTDATE_VALUE: 'INPUT_FIELD',
    L2_STARTDATE_INPUT_FIELD: 'day',
    L2_ENDDATE_FIELD: 'until',
    USE_L3: true,
    L3_FIELDS: [{ CURRENT_VALUE: 'pay', PREV_VALUE: 'old_pay' }],
  };
  const lineage = await check(
    into('tMysqlSCD', settings, 'id city pay day'),
    'dim.id <- in.id \n dim.city <- in.city \n dim.pay <- in.pay \n dim.sk <- constant \n dim.since <- in.day \n dim.until <- constant \n dim.old_pay <- in.pay',
  );
  expect(datasets(lineage)).toEqual(['< file /in', '> mysql://db:3306 shop.dim']);
});

describe('bulk loaders', () => {
  it('the two halves meet at their file', async () => {
    const builder = into('tMysqlOutputBulk', { FILENAME: '"/bulk"' }, 'a').node(
      'tMysqlBulkExec_1',
      { ...PG, TABLE: '"t"', FILENAME: '"/bulk"' },
      'x',
    );
    await check(builder, 'bulk.a <- in.a \n t.x <- bulk.a');
  });

  it('the combined component has no file', async () => {
    const lineage = await check(
      into('tOracleOutputBulkExec', { ...SERVER, TABLE: '"t"', DATA: '"/bulk"' }, 'a'),
      'T.A <- in.a',
    );
    expect(datasets(lineage)).toEqual(['< file /in', '> oracle://db.example.com:1521 SHOP.ETL.T']);
  });

  it('tRedshiftBulkExec loads from S3, and tRedshiftUnload writes there', async () => {
    const cluster = { HOST: '"dw.abc123.eu-west-1.redshift.amazonaws.com"', DBNAME: '"dw"', BUCKET: '"lake"' };
    const builder = job()
      .node('tRedshiftBulkExec_1', { ...cluster, TABLE: '"t"', KEY: '"in/t.csv"' }, 'a')
      .node('tRedshiftUnload_1', { ...cluster, QUERY: '"select a from t"', OBJECTS_PREFIX: '"out/t_"' });
    const lineage = await check(builder, 't.a <- t.csv.a \n t_*.a <- t.a');
    expect(datasets(lineage)).toEqual(
      lines(`
      < redshift://dw.eu-west-1:5439 dw.public.t
      < s3://lake in/t.csv
      > redshift://dw.eu-west-1:5439 dw.public.t
      > s3://lake out/t_*`),
    );
  });
});

describe('Snowflake', () => {
  const connection = () =>
    job().node(
      'tDBConnection_1:tSnowflakeConnection',
      properties({ account: '"acme-eu"', db: '"dw"', schemaName: '"core"' }),
    );
  const existing = {
    'connection.referencedComponent.componentInstanceId': 'tDBConnection_1',
    'connection.account': '"stale"',
  };

  it('Input reads its table unless the query is manual', async () => {
    const settings = {
      ...existing,
      manualQuery: false,
      query: '"select 1"',
      'table.tableName': '"orders"',
      condition: '"state = 1"',
    };
    const lineage = await check(
      from('tSnowflakeInput', properties(settings), 'key=id', connection()),
      'out.key <- ORDERS.ID \n out rows: filter ORDERS.STATE',
    );
    expect(datasets(lineage)[0]).toBe('< snowflake://acme-eu DW.CORE.ORDERS');
  });

  it('Row returns the rows of a select', () =>
    check(
      from('tSnowflakeRow', properties({ ...existing, query: '"select id from orders"' }), 'key', connection()),
      'out.key <- ORDERS.ID',
    ));

  it('BulkExec names its table, and says that nothing fills its stage', () =>
    check(
      connection().node('tSnowflakeBulkExec_1', properties({ ...existing, 'table.tableName': '"t"' }), 'a'),
      'T.A <- [unknown: unsupported-setting]',
    ));

  it.each(['tSnowflakeOutput', 'tSnowflakeOutputBulkExec'])('%s keeps the case only when told to', async (type) => {
    const writer = (upper: boolean) =>
      into(
        type,
        properties({ ...existing, 'table.tableName': '"Sales"', convertColumnsAndTableToUppercase: upper }),
        'Id',
        connection(),
      );
    await check(writer(true), 'SALES.ID <- in.Id');
    await check(writer(false), 'Sales.Id <- in.Id');
  });
});

it('BigQuery reads any project, and writes no staging file', async () => {
  const builder = job()
    .node('tBigQueryInput_1', { PROJECT_ID: '"mine"', QUERY: '"select id from open-data.geo.states"' }, 'id')
    .node('tBigQueryOutput_1', { PROJECT_ID: '"mine"', DATASET: '"dw"', TABLE: '"states"', FILENAME: '"/tmp/x"' }, 'id')
    .flow('tBigQueryInput_1', 'row1', 'tBigQueryOutput_1');
  expect(datasets(await analyse(builder))).toEqual(['< bigquery open-data.geo.states', '> bigquery mine.dw.states']);
});

it('JDBC components take their family from the URL, in both stored forms', async () => {
  const builder = job()
    .node('tJDBCConnection_1', properties({ 'connection.jdbcUrl': '"jdbc:postgresql://db/shop"' }))
    .node(
      'tJDBCInput_1',
      properties({ 'referencedComponent.componentInstanceId': 'tJDBCConnection_1', sql: '"select A from T"' }),
      'a',
    )
    .node('tJDBCOutput_1', { URL: '"jdbc:mysql://dw/sales"', TABLE: '"u"' }, 'a')
    .flow('tJDBCInput_1', 'row1', 'tJDBCOutput_1');
  expect(datasets(await check(builder, 'u.a <- t.a'))).toEqual([
    '< postgres://db:5432 shop.public.t',
    '> mysql://dw:3306 sales.u',
  ]);
});

describe.each([
  ['Oracle', { ...SERVER }, 'oracle://db.example.com:1521 SHOP.DW.TOTALS'],
  ['Mysql', { ...PG }, 'mysql://db:3306 dw.totals'],
  ['', { URL: '"jdbc:snowflake://acme-eu.snowflakecomputing.com/?db=shop"' }, 'snowflake://acme-eu SHOP.DW.TOTALS'],
])('ELT %s', (family, server, target) => {
  const data = `<nodeData>
    <InputTables name="o" alias="o" tableName="orders" joinType="NO_JOIN"><DBMapperTableEntries name="state" operator="=" expression="context.state"/></InputTables>
    <InputTables name="c" alias="c" tableName="customers" joinType="LEFT_OUTER_JOIN"><DBMapperTableEntries name="id" operator="=" join="true" expression="o.customer"/></InputTables>
    <OutputTables name="table1" tableName="totals">
      <DBMapperTableEntries name="x" expression="c.name"/><DBMapperTableEntries name="y" expression="sum(o.amount)"/>
      <FilterEntries expression="GROUP BY c.name" filterKind="OTHER_FILTER"/>
    </OutputTables></nodeData>`;

  const elt = (settings: SettingValues) =>
    job()
      .context({ state: '1' })
      .node(`in_1:tELT${family}Input`, { ELT_TABLE_NAME: '"orders"' })
      .node(`in_2:tELT${family}Input`, { ELT_TABLE_NAME: '""' })
      .node(`map_1:tELT${family}Map`, server, '', data)
      .node(
        `out_1:tELT${family}Output`,
        { ELT_TABLE_NAME: '"other"', ELT_SCHEMA_NAME: '"dw"', ...settings },
        'name total',
      )
      .trigger('in_1', 'TABLE', 'map_1', 'orders')
      .trigger('in_2', 'TABLE', 'map_1', 'customers')
      .trigger('map_1', 'TABLE', 'out_1', 'totals');

  it.each<SettingValues>([
    {
      DATA_ACTION: 'MERGE',
      USE_MERGE_UPDATE: true,
      SCHEMA_UPDATE: [{ SCHEMA_COLUMN: 'total', UPDATE: 'true' }],
      SCHEMA_INSERT: [{ SCHEMA_COLUMN: 'name', INSERT: 'true' }],
    },
    {
      DATA_ACTION: 'UPDATE',
      SET_COLUMN: [
        { SCHEMA_COLUMN: 'name', UPDATE_COLUMN: 'false' },
        { SCHEMA_COLUMN: 'total', UPDATE_COLUMN: 'true' },
      ],
    },
  ])('writes only the ticked columns of a $DATA_ACTION', async (settings) => {
    const { outputs } = await analyse(elt(settings));
    expect(outputs[0]!.columns.map(({ name }) => name.toLowerCase())).toEqual(['total']);
  });

  it('binds the select that its map describes by position', async () => {
    const lineage = await analyse(elt({ DATA_ACTION: 'INSERT' }));
    expect(datasets(lineage).at(-1)).toBe(`> ${target}`);
    expect(edges(lineage).map((edge) => edge.toLowerCase())).toEqual(
      lines(`
      totals.name <- customers.name
      totals.total <- agg(orders.amount)
      totals rows: join customers.id
      totals rows: group customers.name
      totals rows: join orders.customer
      totals rows: filter orders.state`),
    );
    expect(lineage.problems.map(({ code }) => code)).toEqual(['conflicting-table-name']);
  });
});

it('SQL templates and tCreateTable use the connection of their database type', () =>
  check(
    job()
      .node('tMysqlConnection_1', PG)
      .node(
        'tCreateTable_1',
        {
          DBTYPE: 'MYSQL',
          USE_EXISTING_CONNECTION: true,
          CONNECTION_MYSQL: 'tMysqlConnection_1',
          TABLE: '"copy"',
          TABLEACTION: 'CREATE',
        },
        'p q',
      )
      .node('tMysqlRow_1', { ...PG, QUERY: '"insert into copy select a, b from t"' })
      .node('tSQLTemplateAggregate_1', {
        DBTYPE: 'MYSQL',
        CONNECTION_MYSQL: 'tMysqlConnection_1',
        TABLE_NAME: '"t"',
        TABLE_NAME_TARGET: '"sums"',
        GROUPBY: [{ OUTPUT_COLUMN: 'k', INPUT_COLUMN: 'a' }],
        OPERATION: [{ OUTPUT_COLUMN: 's', FUNCTION: 'sum', INPUT_COLUMN: 'b' }],
      }),
    'copy.p <- t.a \n copy.q <- t.b \n sums.k <- t.a \n sums.s <- agg(t.b) \n sums rows: group t.a',
  ));
