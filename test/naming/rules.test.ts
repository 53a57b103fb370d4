import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { adviceOnNamespace, CONVENTIONS } from '../../server/src/naming/conventions';
import { job, type JobBuilder, type Row } from '../support/job-builder';
import { analyse, analyseAll, edges, from } from '../support/lineage';
import { write } from '../workspace/support';
import { codes, configured, reads, readsFile, writes } from './support';

async function named(builder: JobBuilder, yaml = '') {
  const { workspace, jobs } = await analyseAll({ Load: builder }, configured(yaml));
  const { namespace, name } = jobs.Load!.inputs[0]!.dataset;
  return [namespace, name, ...codes(workspace)].join(' ');
}

describe('the configuration', () => {
  test.each([
    ['namespaceAliases: { "postgres://db:5432": "postgres://dw:5432" }', 'postgres://dw:5432 shop.public.orders'],
    ['namespaceAliases: { "postgres://*": "postgres://dw:5432" }', 'postgres://dw:5432 shop.public.orders'],
    ['namespaceAliases: { "postgres://db:5432": a, a: b }', 'b shop.public.orders'],
    [
      'namespaceAliases: { "postgres://db:5432": "arn:aws:glue:eu-west-1:123456789012" }',
      'arn:aws:glue:eu-west-1:123456789012 table/public/orders undrawable-name',
    ],
    [
      'namespaceAliases: { "postgres://db:5432": "postgresql://dw" }',
      'postgresql://dw shop.public.orders unconventional-name',
    ],
    [
      'namespaceAliases: { "postgres://db:5432": "a b" }',
      'postgres://db:5432 shop.public.orders invalid-configuration',
    ],
    [
      'namespaceAliases: { "postgres://db:5432": "postgres://u:p@dw:1" }',
      'postgres://db:5432 shop.public.orders invalid-configuration',
    ],
    [
      'namespaceAliases: { "postgres://db:5432": a, a: "postgres://db:5432" }',
      'postgres://db:5432 shop.public.orders unconventional-name unconventional-name',
    ],
    [
      'defaultSchemas: { "*": any, "postgres://db:5432 shop": core, "* other": no }',
      'postgres://db:5432 shop.core.orders',
    ],
    ['nameCase: { "postgres://*": upper }', 'postgres://db:5432 SHOP.PUBLIC.ORDERS'],
    ['namespaceAliases: { "postgres://db:5432": dw }\nnameCase: { dw: upper }', 'dw SHOP.PUBLIC.ORDERS'],
    ['datasetAliases: { "postgres://db:5432 shop.public.orders": "bigquery p.d.o" }', 'bigquery p.d.o'],
    ['datasetNamespace: company', 'company shop.public.orders'],
  ])('%s', async (yaml, expected) => {
    expect(await named(reads('db', 'orders'), yaml)).toBe(expected);
  });

  test.each([
    ['"d:/Landing/in/a.csv"', 'D:\\landing: s3://lake/raw', 's3://lake raw/in/a.csv'],
    ['"D:/a.csv"', '"D:": "file://etl01/D:"', 'file://etl01 /D:/a.csv undrawable-name'],
    ['"/data/in/a.csv"', '/data: /mnt, /data/in/: "sftp://Drop/up"', 'file://drop /up/a.csv'],
    ['"/database/a.csv"', '/data: /mnt', 'file /database/a.csv'],
    ['"s3a://old/x/a.csv"', '"s3://old": "gs://new/y"', 'gs://new y/x/a.csv'],
    ['"//nas/share/a.csv"', '\\\\nas\\share: /mnt/share', 'file /mnt/share/a.csv'],
  ])('maps the path %s', async (path, mappings, expected) => {
    expect(await named(readsFile(path), `pathMappings: { ${mappings} }`)).toBe(expected);
  });

  test('keeps the physical identity, only where it differs', async () => {
    const { inputs, outputs } = await analyse(
      reads('db', 'orders'),
      configured('namespaceAliases: { "postgres://*": dw }'),
    );
    expect(inputs[0]!.dataset.physical).toEqual({ namespace: 'postgres://db:5432', name: 'shop.public.orders' });
    expect(outputs[0]!.dataset.physical).toBeUndefined();
  });

  test('sets the case of columns on both sides of an edge', async () => {
    const lineage = await analyse(reads('db', 'orders'), configured('columnCase: { "postgres://*": upper }'));
    expect(edges(lineage)).toEqual(['out.id <- orders.ID']);
    expect(lineage.inputs[0]!.columns.map(({ name }) => name)).toEqual(['ID']);
  });

  test('a new alias analyses only the jobs that use its namespace', async () => {
    const { workspace } = await analyseAll({ A: reads('one', 'a'), B: reads('two', 'b') }, configured(''));
    const before = workspace.analysisCount;
    workspace.filesChanged(
      write(
        workspace.pathOf(workspace.projects()[0]!.root),
        configured('namespaceAliases: { "postgres://one:5432": dw }'),
      ),
    );
    await workspace.index();
    expect(workspace.analysisCount - before).toBe(1);
    expect(workspace.jobs()[0]!.inputs[0]!.dataset.namespace).toBe('dw');
  });
});

describe('ol_dataset', () => {
  const DW = 'postgres://dw:5432';
  test.each<[Row, string]>([
    [{ db_host: 'db', db_ol_dataset: DW }, `${DW} shop.public.orders`],
    [{ db_host: '', db_host_ol_dataset: `${DW}/mart.core` }, `${DW} mart.core.orders`],
    [{ dbHost: 'db', dbOlDataset: `${DW} mart` }, `${DW} mart.public.orders`],
    [{ db_host: 'db', ol_dataset: DW }, `${DW} shop.public.orders`],
    [{ db_host: 'db', db_ol_dataset: '' }, 'postgres://db:5432 shop.public.orders'],
    [{ db_host: 'db', crm_ol_dataset: DW }, 'postgres://db:5432 shop.public.orders'],
    [{ db_host: 'db', crm_host: 'crm', ol_dataset: DW }, 'postgres://db:5432 shop.public.orders invalid-stated-name'],
    [{ db_host: 'db', db_ol_dataset: `${DW}/a.b.c` }, 'postgres://db:5432 shop.public.orders invalid-stated-name'],
    [
      { db_host: 'db', db_ol_dataset: 'postgres://u:p@dw:1' },
      'postgres://db:5432 shop.public.orders invalid-stated-name',
    ],
    [{ db_host: 'db', db_ol_dataset: 'postgres://dw' }, 'postgres://dw shop.public.orders unconventional-name'],
    [
      { db_host: 'db', db_ol_dataset: 'arn:aws:glue:eu-west-1:123456789012' },
      'arn:aws:glue:eu-west-1:123456789012 table/public/orders undrawable-name',
    ],
  ])('%j', async (values, expected) => {
    expect(await named(reads(`context.${Object.keys(values)[0]}`, 'orders', job().context(values)))).toBe(expected);
  });

  test('follows the context, and keeps the physical identity', async () => {
    const builder = job().context({ host: 'a', ol_dataset: '' }, 'Dev').context({ host: 'b', ol_dataset: DW }, 'Prod');
    const { jobs } = await analyseAll({ Load: writes('context.host', 'core.t', builder) }, {}, 'Prod');
    expect(jobs.Load!.outputs[0]!.dataset).toMatchObject({
      namespace: DW,
      physical: { namespace: 'postgres://b:5432' },
    });
  });

  test('states a folder, a bucket or a broker', async () => {
    const folder = job().context({ dir: 'C:/in/', dir_ol_dataset: 's3://lake/raw' });
    expect(await named(readsFile('context.dir + "a.csv"', folder))).toBe('s3://lake raw/a.csv');
    const bucket = job().context({ bucket: 'a', ol_dataset: 's3://lake' });
    expect(await named(readsFile('"s3://" + context.bucket + "/a.csv"', bucket))).toBe('s3://lake a.csv');
    const broker = job().context({ brokers: '', ol_dataset: 'kafka://bus:9092' });
    const settings = { BROKER_LIST: 'context.brokers', KAFKA_TOPIC: '"t"' };
    expect(await named(from('tKafkaInput', settings, 'id', broker))).toBe('kafka://bus:9092 t');
  });

  test('may come from contextValues alone', async () => {
    const builder = reads('context.db_host', 'orders', job().context({ db_host: 'db' }));
    expect(await named(builder, `contextValues: { db_ol_dataset: "${DW}" }`)).toBe(`${DW} shop.public.orders`);
  });
});

describe('the naming table', () => {
  test.each([
    ['jdbc:trino://q:8443/lake/Sales?SSL=true', 'trino://q:8443 lake.sales.t'],
    [
      'jdbc:awsathena://AwsRegion=eu-west-1;Schema=raw',
      'awsathena://athena.eu-west-1.amazonaws.com awsdatacatalog.raw.t',
    ],
    [
      'jdbc:athena://Region=eu-west-1;Catalog=lake;Database=raw',
      'awsathena://athena.eu-west-1.amazonaws.com lake.raw.t',
    ],
    ['jdbc:oceanbase://ob/shop', 'oceanbase://ob:2881 shop.t'],
    ['jdbc:snowflake://acme-dw.snowflakecomputing.com/?db=dw', 'snowflake://acme-dw DW.PUBLIC.T'],
    ['jdbc:snowflake://xy1.snowflakecomputing.com/?db=dw', 'snowflake://xy1.us-west-1.aws DW.PUBLIC.T'],
    ['jdbc:netezza://nz/shop', 'netezza://nz:5480 SHOP.ADMIN.T'],
    ['jdbc:vertica://v/shop', 'vertica://v:5433 shop.public.t'],
    ['jdbc:sap://h:30015/?currentschema=S', 'hana://h:30015 S.T'],
    ['jdbc:as400://i/lib;naming=sql', 'as400://i LIB.T'],
    ['jdbc:impala://i/raw', 'impala://i:21050 raw.t'],
    ['jdbc:firebirdsql://f/shop', 'firebird://f:3050 SHOP.T'],
    ['jdbc:pivotal:greenplum://g:5432;DatabaseName=shop', 'postgres://g:5432 shop.public.t'],
    ['jdbc:bigquery://https://www.googleapis.com/bigquery/v2:443;ProjectId=p;DefaultDataset=d', 'bigquery p.d.t'],
  ])('%s', async (url, expected) => {
    expect(await named(from('tJDBCInput', { URL: `"${url}"`, QUERY: '"select a from t"' }, 'a'))).toBe(expected);
    expect(adviceOnNamespace(expected.split(' ')[0]!)).toBeUndefined();
  });

  test('names a Pub/Sub topic of a described component', async () => {
    const yaml = 'components: { iPull: { role: reader, namespace: pubsub, name: TOPIC } }';
    expect(await named(from('iPull', { TOPIC: '"projects/p/topics/t"' }, 'a'), yaml)).toBe(
      'pubsub topic:p:t undrawable-name',
    );
  });

  test('is printed in full in the docs', () => {
    const docs = readFileSync('docs/names.md', 'utf8').replace(/ +/g, ' ');
    for (const { store, namespace, name } of CONVENTIONS)
      expect(docs).toContain(`| ${store} | \`${namespace}\` | \`${name}\` |`);
  });
});
