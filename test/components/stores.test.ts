import { describe, expect, it } from 'vitest';
import { job, type SettingValues } from '../support/job-builder';
import { analyse, check, datasets, from, into, lines, properties, through } from '../support/lineage';

describe('readers', () => {
  it.each<[string, SettingValues, string]>([
    ...['Delimited', 'Excel', 'Raw', 'Positional', 'XML', 'JSON', 'FullRow', 'Regex'].map(
      (format): [string, SettingValues, string] => [`tFileInput${format}`, { FILENAME: '"/data/x"' }, 'file /data/x'],
    ),
    [
      'tFileInputJSON',
      { USEURL: true, URLPATH: '"https://api.example.com/x?y=1"', FILENAME: '"/stale"' },
      'https://api.example.com /x',
    ],
    ['tHDFSInput', { FS_DEFAULT_NAME: '"hdfs://nn:8020/"', FILENAME: '"/x"' }, 'hdfs://nn:8020 /x'],
    ['tPigLoad', { FS_DEFAULT_NAME: '"hdfs://nn:8020"', INPUT_FILENAME: '"/x"' }, 'hdfs://nn:8020 /x'],
    ['tHCatalogInput', { TEMPLETON_HOST: '"h"', DATABASE_NAME: '"d"', TABLE_NAME: '"x"' }, 'hive://h:10000 d.x'],
    ['tKafkaInput', { BROKER_LIST: '"k1:9093,k2:9093"', KAFKA_TOPIC: '"x"' }, 'kafka://k1:9093 x'],
    ['tMongoDBInput', { HOST: '"m"', DATABASE: '"d"', COLLECTION: '"x"', QUERY: '"{}"' }, 'mongodb://m:27017 d.x'],
    ['tHBaseInput', { ZOOKEEPER_QUORUM: '"z"', ZOOKEEPER_CLIENT_PORT: '"2181"', TABLE: '"x"' }, 'hbase://z:2181 x'],
    [
      'tSalesforceInput',
      properties({ 'connection.endpoint': '"https://acme.example.com/services"', 'module.moduleName': '"x"' }),
      'salesforce://acme.example.com x',
    ],
    [
      'tRESTClient',
      { URL: '"https://API.example.com:443/v1/"', PATH: '"/x/"', METHOD: 'GET' },
      'https://api.example.com /v1/x',
    ],
    ['tREST', { URL: '"http://api:8080/x"', METHOD: 'GET' }, 'http://api:8080 /x'],
    ['tHttpRequest', { URI: '"http://api/x"', METHOD_CHOSED: 'GET' }, 'http://api /x'],
    ['tRESTRequest', { REST_ENDPOINT: '"/x"' }, 'http://unresolved.shop.load /x'],
  ])('%s %j', async (type, settings, identity) => {
    expect(
      datasets(await check(from(type, settings, 'a'), 'out.a <- x.a')).filter((line) => line.startsWith('<')),
    ).toEqual([`< ${identity}`]);
  });

  it('one that is not linked reads nothing', async () => {
    expect(datasets(await analyse(job().node('tFileInputExcel_1', { FILENAME: '"/x"' }, 'a')))).toEqual([]);
  });

  it('MongoDB filters and nests', () =>
    check(
      from(
        'tMongoDBInput',
        {
          HOST: '"m"',
          DATABASE: '"d"',
          COLLECTION: '"x"',
          QUERY: `"{$or: [{state: 'a:b'}, {'n': {$gt: 1}}]}"`,
          MAPPING: [{ SCHEMA_COLUMN: 'city', PARENT_NODE_PATH: '"address"' }],
        },
        'city',
      ),
      'out.city <- x.address.city \n out rows: filter x.n \n out rows: filter x.state',
    ));

  it('Salesforce takes the object and the conditions of a manual query', () =>
    check(
      from(
        'tSalesforceInput',
        properties({
          'connection.endpoint': '"https://s"',
          'module.moduleName': '"Stale"',
          manualQuery: true,
          query: `"SELECT Name, Id FROM Lead WHERE Status = 'a = b' AND CreatedDate > LAST_N_DAYS:3 ORDER BY Name"`,
        }),
        'Id',
      ),
      'out.Id <- Lead.Id \n out rows: filter Lead.CreatedDate \n out rows: sort Lead.Name \n out rows: filter Lead.Status',
    ));
});

describe('writers', () => {
  it.each<[string, SettingValues, string]>([
    ...['Delimited', 'Excel', 'Raw', 'Positional', 'XML', 'JSON', 'MSDelimited'].map(
      (format): [string, SettingValues, string] => [`tFileOutput${format}`, { FILENAME: '"/data/x"' }, 'file /data/x'],
    ),
    ['tAdvancedFileOutputXML', { FILENAME: '"/x"', LOOP: [{ PATH: '/r/a', COLUMN: 'a' }] }, 'file /x'],
    ['tHDFSOutput', { FS_DEFAULT_NAME: '"hdfs://nn:8020"', FILENAME: '"/x"' }, 'hdfs://nn:8020 /x'],
    ['tKafkaOutput', { BROKER_LIST: '"k"', KAFKA_TOPIC: '"x"' }, 'kafka://k:9092 x'],
    ['tMongoDBOutput', { HOST: '"m"', PORT: '27018', DATABASE: '"d"', COLLECTION: '"x"' }, 'mongodb://m:27018 d.x'],
    [
      'tSalesforceOutput',
      properties({ 'connection.endpoint': '"https://s"', 'module.moduleName': 'x', outputAction: { name: 'INSERT' } }),
      'salesforce://s x',
    ],
    ['tMomOutput', { SERVER: 'ActiveMQ', SERVERADDRESS: '"mq"', SERVERPORT: '"61616"', TO: '"x"' }, 'jms://mq:61616 x'],
  ])('%s %j', async (type, settings, identity) => {
    expect(datasets(await check(into(type, settings, 'a'), 'x.a <- in.a'))).toEqual(['< file /in', `> ${identity}`]);
  });

  it('a POST writes its endpoint, and reads it if the response is used', async () => {
    const lineage = await check(
      through('tRESTClient', { URL: '"https://api/x"', METHOD: 'POST' }, 'string'),
      'out.string <- x.string \n x.string <- in.string',
    );
    expect(datasets(lineage)).toEqual(['< file /in', '< https://api /x', '> file /out', '> https://api /x']);
  });

  it('a pivot has one marked column for those that the data names', () =>
    check(
      into(
        'tPivotToColumnsDelimited',
        { FILENAME: '"/x"', PIVOT_COLUMN: 'q', AGGREGATION_COLUMN: 'v', GROUPBYS: [{ INPUT_COLUMN: 'id' }] },
        'id q v',
      ),
      'x.id <- in.id \n x.* <- if(in.q) agg(in.v) [assumed: dynamic-schema] \n x rows: group in.id',
    ));
});

describe('transfers', () => {
  const folders = { LOCALDIR: '"/l"', REMOTEDIR: '"/r"', FILES: [{ FILEMASK: '"*.csv"', NEWNAME: '""' }] };

  it.each<[string, SettingValues, string, string]>([
    [
      'tFileCopy',
      { FILENAME: '"/a/x.csv"', DESTINATION: '"/b"', DESTINATION_RENAME: '"stale"' },
      'file /a/x.csv',
      'file /b/x.csv',
    ],
    ['tFileArchive', { SOURCE: '"/a"', ALL_FILES: true, TARGET: '"/a.zip"' }, 'file /a/*', 'file /a.zip'],
    ['tFileUnarchive', { ZIPFILE: '"/a.zip"', DIRECTORY: '"/a"' }, 'file /a.zip', 'file /a/*'],
    ['tS3Put', { FILE: '"/x"', BUCKET: '"lake/raw"', KEY: '"/x"' }, 'file /x', 's3://lake raw/x'],
    ['tS3Get', { FILE: '"/x"', BUCKET: '"lake"', KEY: '"x"' }, 's3://lake x', 'file /x'],
    ['tS3Copy', { FROM_BUCKET: '"a"', FROM_KEY: '"x"', TO_BUCKET: '"b"', TO_KEY: '"y"' }, 's3://a x', 's3://b y'],
    [
      'S3Put',
      { 'configuration.file': '"/x"', 'configuration.bucket': 'lake-1', 'configuration.key': 'a/x.txt' },
      'file /x',
      's3://lake-1 a/x.txt',
    ],
    ['tGSPut', { ...folders, BUCKET: '"b"' }, 'file /l/*', 'gs://b r/*'],
    [
      'tGSGet',
      { USE_KEYS_LIST: true, KEYS: [{ BUCKET_NAME: '"b"', KEY: '"r/x"' }], DIRECTORY: '"/l"' },
      'gs://b r/x',
      'file /l/x',
    ],
    [
      'tGSCopy',
      { SOURCE_BUCKET: '"a"', SOURCE_OBJECTKEY: '"r/x"', TARGET_BUCKET: '"b"', TARGET_FOLDER: '"s"' },
      'gs://a r/x',
      'gs://b s/x',
    ],
    [
      'tAzureStoragePut',
      properties({ 'connection.accountName': '"acme"', container: '"c"', localFolder: '"/l"', remoteFolder: '"r"' }),
      'file /l/*',
      'wasbs://c@acme.dfs.core.windows.net r/*',
    ],
    [
      'tAzureStorageGet',
      properties({
        'connection.accountName': '"acme"',
        container: '"c"',
        localFolder: '"/l"',
        'remoteBlobsGet.prefix': ['"r/x"'],
      }),
      'wasbs://c@acme.dfs.core.windows.net r/x*',
      'file /l/r/x*',
    ],
    ['tFTPPut', { ...folders, HOST: '"FTP.example.com"' }, 'file /l/*.csv', 'file://ftp.example.com /r/*.csv'],
    ['tFTPGet', { ...folders, HOST: '"ftp"', SFTP: true }, 'file://ftp /r/*.csv', 'file /l/*.csv'],
    ['tSCPPut', { HOST: '"h"', FILELIST: [{ SOURCE: '"/l/x"' }], REMOTEDIR: '"/r"' }, 'file /l/x', 'file://h /r/x'],
    ['tSCPGet', { HOST: '"h"', FILELIST: [{ SOURCE: '"/r/x"' }], LOCALDIR: '"/l"' }, 'file://h /r/x', 'file /l/x'],
    ['tHDFSPut', { ...folders, FS_DEFAULT_NAME: '"hdfs://nn:8020"' }, 'file /l/*.csv', 'hdfs://nn:8020 /r/*.csv'],
    ['tHDFSGet', { ...folders, FS_DEFAULT_NAME: '"hdfs://nn:8020"' }, 'hdfs://nn:8020 /r/*.csv', 'file /l/*.csv'],
    [
      'tHttpRequest',
      { URI: '"http://h/x"', METHOD_CHOSED: 'POST', POST_PARAMS_FROM_FILE: '"/body"' },
      'file /body',
      'http://h /x',
    ],
    [
      'tFileFetch',
      { PROTO: 'https', URI: '"https://h/a/x.csv?v=1"', DIRECTORY: '"/l"', FILENAME: '""' },
      'https://h /a/x.csv',
      'file /l/x.csv',
    ],
    [
      'tSqoopImport',
      {
        CONNECTION: '"jdbc:mysql://db/shop"',
        TABLE: '"t"',
        FS_DEFAULT_NAME: '"hdfs://nn"',
        USE_TARGET: true,
        TARGET: '"/t"',
      },
      'mysql://db:3306 shop.t',
      'hdfs://nn /t',
    ],
  ])('%s', async (type, settings, source, target) => {
    const lineage = await analyse(job().node(`${type}_1`, settings));
    expect(datasets(lineage)).toEqual([`< ${source}`, `> ${target}`]);
    expect(lineage.outputs[0]!.sources).toEqual([lineage.inputs[0]!.dataset]);
  });

  it('join the file that the job writes, however its path is spelt', async () => {
    const builder = into('tFileOutputDelimited', { FILENAME: '"C:\\\\out\\\\x.csv"' }, 'a').node('tS3Put_1', {
      FILE: '"C:/out//x.csv"',
      BUCKET: '"b"',
      KEY: '"x"',
    });
    expect(datasets(await analyse(builder))).toEqual([
      '< file /in',
      '< file C:/out/x.csv',
      '> file C:/out/x.csv',
      '> s3://b x',
    ]);
  });

  it('listing, testing and deleting a file do not read it', async () => {
    const builder = job()
      .node('tFileList_1', { DIRECTORY: '"/a"' })
      .node('tFileExist_1', { FILE_NAME: '"/a"' })
      .node('tFileDelete_1', { FILENAME: '"/a"' });
    const lineage = await analyse(builder);
    expect([datasets(lineage), lineage.gaps]).toEqual([[], []]);
  });
});

it('described components read and write what their settings name', async () => {
  const builder = job()
    .node('tPostgresqlConnection_1', { HOST: '"db"', DBNAME: '"shop"' })
    .node('acmeReader_1', { PATH: '"/x.nc"' }, 'a')
    .node('acmeWriter_1', { CONNECTION: 'tPostgresqlConnection_1', TARGET: '"t"' }, 'a=b')
    .flow('acmeReader_1', 'row1', 'acmeWriter_1');
  const lineage = await check(builder, 't.b <- x.nc.a', {
    'talend-lineage.yaml':
      'components:\n  acmeReader: { role: reader, file: PATH }\n  acmeWriter: { role: writer, table: TARGET }',
  });
  expect(datasets(lineage)).toEqual(lines('< file /x.nc \n > postgres://db:5432 shop.public.t'));
});

it.each<[SettingValues, string]>([
  [{ COMPRESS: true }, '/v1.0/day.zip'],
  [{ COMPRESS: true, APPEND: true }, '/v1.0/day.csv'],
  [{ SPLIT: true }, '/v1.0/day*.csv'],
  [{ SPLIT: true, FILENAME: '"/v1.0/day"' }, '/v1.0/day*'],
])('a delimited writer with %o writes %s', async (settings, name) => {
  const lineage = await analyse(into('tFileOutputDelimited', { FILENAME: '"/v1.0/day.csv"', ...settings }, 'a'));
  expect(datasets(lineage)).toContain(`> file ${name}`);
});

it.each<[string, SettingValues, string, string]>([
  ['tFileOutputDelimited', { FILENAME: '"/a.csv"' }, 'FILE_NAME', '/a.csv'],
  ['tFileExist', { FILE_NAME: '"/a.csv"' }, 'FILENAME', '/a.csv'],
  ['tFileCopy', { FILENAME: '"/a.csv"', DESTINATION: '"/to"' }, 'DESTINATION_FILEPATH', '/to/a.csv'],
  ['tFileArchive', { SOURCE: '"/from"', TARGET: '"/a.zip"' }, 'ARCHIVE_FILEPATH', '/a.zip'],
  ['tFileUnarchive', { ZIPFILE: '"/a.zip"', DIRECTORY: '"/to"' }, 'CURRENT_FILEPATH', '/to/*'],
  ['tXSLT', { XML_FILE: '"/a.xml"', OUTPUT_FILE: '"/a.html"' }, 'OUTPUT_FILEPATH', '/a.html'],
])('the path that %s leaves in globalMap names a later file', async (type, settings, key, name) => {
  const builder = into(type, settings, 'a').trigger('writer_1', 'COMPONENT_OK', 'tFileInputRaw_1');
  const lineage = await analyse(
    from('tFileInputRaw', { FILENAME: `(String) globalMap.get("writer_1_${key}")` }, 'x', builder),
  );
  expect(lineage.outputs.find(({ dataset }) => dataset.name === '/out')!.sources.map((each) => each.name)).toEqual([
    name,
  ]);
});

it('tHCatalogLoad says that its source is missing from the inputs', async () => {
  const settings = { TEMPLETON_HOST: '"h"', DATABASE_NAME: '"d"', TABLE_NAME: '"x"', FILE_LOCATION: '"/data/x"' };
  const lineage = await analyse(job().node('tHCatalogLoad_1', settings));
  expect(datasets(lineage)).toEqual(['> hive://h:10000 d.x']);
  expect(lineage.gaps.map(({ message }) => message)).toEqual([expect.stringContaining('loaded from /data/x')]);
});
