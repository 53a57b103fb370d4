import { describe, expect, it } from 'vitest';
import { job, type SettingValues } from '../support/job-builder';
import { analyse, datasets, from, into, properties } from '../support/lineage';

async function named(type: string, settings: SettingValues) {
  const builder = job().context({ blank: '', host: 'db', 'secret:Password': 'x' });
  const lineage = await analyse(from(type, { QUERY: '"select a from t"', ...settings }, 'a', builder));
  return [datasets(lineage)[0]!.slice(2), ...lineage.problems.map(({ code }) => code)].join(' ');
}

it.each([
  ['jdbc:postgresql://DB:5433/Shop?currentSchema=core,other', 'postgres://db:5433 Shop.core.t'],
  ['jdbc:postgresql://a:5432,b:5432/shop', 'postgres://a:5432 shop.public.t'],
  ['jdbc:mariadb://db/shop?x=1', 'mysql://db:3306 shop.t'],
  ['jdbc:sqlserver://db\\\\SALES;databaseName=Shop', 'mssql://db/sales Shop.dbo.t'],
  ['jdbc:sqlserver://db:1500;instanceName=SALES;database=Shop', 'mssql://db:1500 Shop.dbo.t'],
  ['jdbc:jtds:sqlserver://db:1433/Shop;x=1', 'mssql://db:1433 Shop.dbo.t'],
  ['jdbc:sybase:Tds:db:5001/shop', 'sybase://db:5001 shop.dbo.t'],
  ['jdbc:oracle:thin:@db:1522:orcl', 'oracle://db:1522 ORCL.ETL.T'],
  ['jdbc:oracle:thin:@//db/sales.example.com', 'oracle://db:1521 SALES.EXAMPLE.COM.ETL.T'],
  [
    'jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(HOST=db)(PORT=1530))(CONNECT_DATA=(SERVICE_NAME=s)))',
    'oracle://db:1530 S.ETL.T',
  ],
  ['jdbc:db2://db:50001/shop:currentSchema=CORE;', 'db2://db:50001 SHOP.CORE.T'],
  ['jdbc:teradata://db/DATABASE=shop,DBS_PORT=1026', 'teradata://db:1026 shop.t'],
  ['jdbc:hive2://db:10001/;ssl=true', 'hive://db:10001 default.t'],
  ['jdbc:redshift://c.x1.us-east-1.redshift.amazonaws.com:5439/dw', 'redshift://c.us-east-1:5439 dw.public.t'],
  ['jdbc:snowflake://xy1.eu-west-1.snowflakecomputing.com/?db=dw&schema=s', 'snowflake://xy1.eu-west-1.aws DW.S.T'],
  ['jdbc:sqlite:C:\\\\data\\\\a.db', 'sqlite C:/data/a.db/t'],
  ['jdbc:acme://db:9/shop', 'acme://db:9 shop.t'],
  ['jdbc:mysql://db/shop?user=u&password=hunter22', 'mysql://db:3306 shop.t credentials-in-url'],
  ['jdbc:mysql://u:hunter22@db/shop', 'mysql://db:3306 shop.t credentials-in-url'],
  ['jdbc:oracle:thin:etl/hunter22@db:1521:orcl', 'oracle://db:1521 ORCL.ETL.T credentials-in-url'],
])('%s', async (url, expected) => {
  expect(await named('tJDBCInput', { URL: `"${url}"`, USER: '"etl"' })).toBe(expected);
});

it.each([
  ['"C:\\\\in\\\\\\\\a.csv"', 'file C:/in/a.csv'],
  ['"./in/./a.csv"', 'file in/a.csv'],
  ['"\\\\\\\\FILES\\\\share\\\\a.csv"', 'file://files /share/a.csv'],
  ['"file:///C:/a.csv"', 'file C:/a.csv'],
  ['"s3a://lake/raw/a.csv"', 's3://lake raw/a.csv'],
  ['"abfss://c@acme.dfs.core.windows.net/a"', 'abfss://c@acme.dfs.core.windows.net a'],
  ['"https://u:hunter22@api/a/?token=abc"', 'https://api /a credentials-in-url'],
  ['"https://u:" + context.secret + "@api/a?token=" + context.secret', 'https://api /a'],
  ['"/in/" + Clock.now()', 'file unresolved/shop/Load/in/*'],
  ['context.blank', 'file unresolved/shop/Load/context.blank empty-context-variable'],
  ['context.nowhere + "/a"', 'file context.nowhere/a undefined-context-variable'],
  ['globalMap.get("never") + "/a"', 'file */a unresolved-name'],
  ['""', 'file unresolved/shop/Load/* missing-name'],
  [`"/${'a'.repeat(255)}"`, `file /${'a'.repeat(255)} unstorable-name`],
])('the file %s', async (path, expected) => {
  expect(await named('tFileInputDelimited', { FILENAME: path })).toBe(expected);
});

describe("a component's own settings", () => {
  const shop = { DBNAME: '"shop"' };

  it.each<[string, SettingValues, string]>([
    [
      'tPostgresqlInput',
      { HOST: 'context.host', PORT: 'context.blank', DBNAME: '"shop?ssl=true"', SCHEMA_DB: 'context.blank' },
      'postgres://db:5432 shop.public.t',
    ],
    [
      'tPostgresqlInput',
      { ...shop, HOST: '"db"', SCHEMA_DB: '"s"', PROPERTIES: '"currentSchema=path"' },
      'postgres://db:5432 shop.path.t',
    ],
    [
      'tPostgresqlInput',
      { ...shop, HOST: 'context.blank' },
      'postgres://unresolved.shop.context.blank shop.public.t empty-context-variable',
    ],
    [
      'tPostgresqlInput',
      { HOST: '""', DBNAME: '""' },
      'postgres://unresolved.shop.tpostgresqlinput_1 *.public.t missing-host',
    ],
    [
      'tPostgresqlInput',
      { ...shop, HOST: '"my server"' },
      'postgres://unresolved.shop.tpostgresqlinput_1 shop.public.t unstorable-name',
    ],
    ['tPostgresqlInput', { ...shop, HOST: '"https://db"' }, 'postgres://db:5432 shop.public.t unconventional-name'],
    ['tMysqlInput', { HOST: '"db"', DBNAME: '""' }, 'mysql://db:3306 *.t missing-database'],
    ['tMysqlInput', { HOST: '"db"', DBNAME: '""', QUERY: '"select a from shop.t"' }, 'mysql://db:3306 shop.t'],
    [
      'tMysqlInput',
      { USE_EXISTING_CONNECTION: true, CONNECTION: 'tDBConnection_9', HOST: '"stale"', ...shop },
      'mysql://unresolved.shop.tmysqlinput_1 shop.t missing-connection',
    ],
    ['tMSSqlInput', { ...shop, HOST: '"db,1500"' }, 'mssql://db:1500 shop.dbo.t'],
    ['tMSSqlInput', { ...shop, HOST: '"db"', PORT: '""', PROPERTIES: '"instance=A"' }, 'mssql://db/a shop.dbo.t'],
    [
      'tMSSqlInput',
      { ...shop, HOST: '"db"', QUERY: '"select a from far.hr.dbo.t"' },
      'mssql://unresolved.shop.far hr.dbo.t',
    ],
    ['tOracleInput', { ...shop, HOST: '"db"', USER: '""' }, 'oracle://db:1521 SHOP.*.T missing-schema'],
    [
      'tOracleInput',
      { CONNECTION_TYPE: 'ORACLE_OCI', HOST: '"stale"', LOCAL_SERVICE_NAME: '"erp"', SCHEMA_DB: '"s"' },
      'oracle://unresolved.shop.toracleinput_1 ERP.S.T',
    ],
  ])('%s %j', async (type, settings, expected) => {
    expect(await named(type, settings)).toBe(expected);
  });
});

it.each<[Record<string, unknown>, string]>([
  [{ account: '"XY1"' }, 'xy1.us-west-1.aws'],
  [{ account: '"xy1"', region: { name: 'AWS_EU_CENTRAL_1' } }, 'xy1.eu-central-1.aws'],
  [
    {
      account: '"xy1"',
      region: { name: 'AWS_US_EAST_1' },
      useCustomRegion: true,
      customRegionID: '"west-europe.azure"',
    },
    'xy1.west-europe.azure',
  ],
  [{ account: '"https://org-acct.snowflakecomputing.com?db=x"' }, 'org-acct'],
])('the Snowflake account %j', async (connection, account) => {
  const prefixed = Object.entries({ ...connection, db: '"d"' }).map(([key, value]) => [`connection.${key}`, value]);
  const lineage = await analyse(
    into('tSnowflakeOutput', properties({ ...Object.fromEntries(prefixed), 'table.tableName': '"t"' }), 'a'),
  );
  expect(lineage.outputs[0]!.dataset.namespace).toBe(`snowflake://${account}`);
});
