import { describe, it } from 'vitest';
import type { SettingValues } from '../support/job-builder';
import { from, into, properties } from '../support/lineage';
import { alone, quoted, says } from './support';

const server = quoted({ HOST: 'h', DBNAME: 'd', TABLE: 't', USER: 'u' });
const MSSQL = 'mssql://h:1433 d.dbo.t';
const ORACLE = 'oracle://h:1521 D.U.T';
const teradata = { ...server, LOAD_FILE: '"/f"' };

describe('a loader', () => {
  it.each<[string, SettingValues, string]>([
    [
      'tVerticaBulkExec',
      { REMOTE_FILENAME: '"/f"' },
      '< file /f; > vertica://h:5433 d.public.t; t.k <- f.k; t.a <- f.a',
    ],
    [
      'tMSSqlBulkExec',
      { REMOTE_FILENAME: '"/f"', ACTION: 'UPDATE' },
      `< file /f; > ${MSSQL}; t.a <- f.a; t rows: filter f.k`,
    ],
    [
      'tMSSqlBulkExec',
      { ACTION: 'EXPORT', ...quoted({ SERVER: 's', QUERY: 'select a from x.dbo.y', OUTPUT_FILE_NAME: '/f' }) },
      '< mssql://s:1433 x.dbo.y; > file /f; f.a <- y.a',
    ],
    [
      'tOracleBulkExec',
      { DATA: '"/stale"', USE_EXISTING_CLT_FILE: true, DATA_ACTION: 'UPDATE' },
      `> ${ORACLE}; T.K <- [unknown: unsupported-setting]; T.A <- [unknown: unsupported-setting]; gap unsupported-setting`,
    ],
    [
      'tOracleBulkExec',
      { DATA: '"/f"', INPUT_INTO_TABLE_CLAUSE: true },
      `< file /f; > ${ORACLE}; T.K <- f.k [assumed: unsupported-setting]; T.A <- f.a [assumed: unsupported-setting]; gap unsupported-setting`,
    ],
    [
      'tRedshiftBulkExec',
      { DATA_SOURCE_TYPE: 'DYNAMODB', ...quoted({ BUCKET: 'stale', KEY: 'k' }) },
      '> redshift://h:5439 d.public.t; t.k <- [unknown: unsupported-setting]; t.a <- [unknown: unsupported-setting]; gap unsupported-setting',
    ],
    [
      'tSQLDWHBulkExec',
      { AZURE_STORAGE: 'ADLS', ...quoted({ ACCOUNT_NAME: 'lake', AZURE_LOCATION: 'f' }) },
      `< file://lake.azuredatalakestore.net /f; > ${MSSQL}; t.k <- f.k; t.a <- f.a`,
    ],
    [
      'tTeradataTPump',
      { ...teradata, ACTION: 'Update' },
      '< file /f; > teradata://h:1025 d.t; t.a <- f.a; t rows: filter f.k',
    ],
    [
      'tTeradataTPTExec',
      { ...teradata, CUSTOM_SCRIPT: true },
      '> teradata://h:1025 d.t; t.k <- [unknown: unsupported-setting]; t.a <- [unknown: unsupported-setting]; gap unsupported-setting',
    ],
    [
      'tAzureSynapseBulkExec',
      {
        AZURE_STORAGE: 'ADLS_GEN2',
        LOAD_METHOD: 'COPY',
        ...quoted({ ACCOUNT_NAME: 'lake', CONTAINER: 'c', AZURE_LOCATION: 'stale' }),
        EXTERNAL_LOCATIONS: [quoted({ EXTERNAL_LOCATION: 'f' })],
      },
      `< abfss://c@lake.dfs.core.windows.net f; > ${MSSQL}; t.k <- f.k; t.a <- f.a`,
    ],
    [
      'tTeradataTPTExec',
      { ...teradata, ACTION: 'Load', DML_TYPE: 'Delete' },
      '< file /f; > teradata://h:1025 d.t; t.k <- f.k; t.a <- f.a',
    ],
    [
      'tTeradataFastExport',
      { EXPORTED_FILE: '"/f"', QUERY: '"select stale from old"', USE_QUERY: false },
      '< teradata://h:1025 d.t; > file /f; f.k <- t.k; f.a <- t.a',
    ],
    [
      'tGreenplumGPLoad',
      {
        DATA_FILE: '"/f"',
        DATA_ACTION: 'UPDATE',
        UPDATE_OPTIONS: [
          { SCHEMA_COLUMN: 'k', MATCH_KEY: 'false', UPDATE_KEY: 'true' },
          { SCHEMA_COLUMN: 'a', MATCH_KEY: 'true', UPDATE_KEY: 'false' },
        ],
      },
      '< file /f; > postgres://h:5432 d.public.t; t.k <- f.k; t rows: filter f.a',
    ],
  ])('%s %j', (type, settings, expected) => says(alone(type, { ...server, ...settings }, '*k a'), expected));

  it.each(['tTeradataFastLoad', 'tTeradataTPTUtility'])('%s takes rows, and has no file', (type) =>
    says(into(type, { ...server, FILENAME: '"/stage"' }, 'a'), '> teradata://h:1025 d.t; t.a <- in.a'),
  );

  it("for Snowflake is assumed to take what the job put into its stage's folder", () => {
    const stage = (folder: string) =>
      properties(
        quoted({ 'connection.account': 'o-a', 'connection.db': 'D', 'table.tableName': 'T', stageFolder: folder }),
      );
    const staging = (folder: string) =>
      into('tSnowflakeOutputBulk', stage('/x'), 'a')
        .node('tSnowflakeBulkExec_1', stage(folder), 'b')
        .trigger('tFileInputDelimited_1', 'SUBJOB_OK', 'tSnowflakeBulkExec_1');
    const facts = (edge: string) => `> snowflake://o-a D.PUBLIC.T; ${edge}; gap unsupported-setting`;
    return Promise.all([
      says(staging('/x'), facts('T.B <- in.a [assumed: unsupported-setting]')),
      says(staging('/y'), facts('T.B <- [unknown: unsupported-setting]')),
    ]);
  });
});

describe('a writer', () => {
  it.each<[string, SettingValues, string]>([
    [
      'tMSSqlOutput',
      { TABLE_ACTION: 'CREATE', SPECIFY_IDENTITY_FIELD: true, IDENTITY_FIELD: 'k' },
      `> ${MSSQL}; t.a <- in.a`,
    ],
    [
      'tMSSqlOutput',
      { TABLE_ACTION: 'NONE', SPECIFY_IDENTITY_FIELD: true, IDENTITY_FIELD: 'k' },
      `> ${MSSQL}; t.k <- in.k; t.a <- in.a`,
    ],
    [
      'tMSSqlOutput',
      {
        DATA_ACTION: 'DELETE',
        ADD_COLS: [{ ...quoted({ NAME: 'id', SQL: 'upper(?)' }), POS: 'REPLACE', REFCOL: 'k' }],
      },
      `> ${MSSQL}; t rows: filter in.k`,
    ],
    [
      'tMysqlOutput',
      {
        DATA_ACTION: 'INSERT',
        ON_DUPLICATE_KEY_UPDATE: true,
        DUPLICATED_KEYS: [quoted({ DUPLICATED_KEY: 'n', DUPLICATED_VALUE: 'n + VALUES(a)' })],
      },
      '< mysql://h:3306 d.t; > mysql://h:3306 d.t; t.k <- in.k; t.a <- in.a; t.n <- f(in.a) f(t.n)',
    ],
    [
      'tMysqlSCD',
      {
        SOURCE_KEYS: [{ NAME: 'k' }],
        SURROGATE_KEY: 's',
        SK_CREATION: 'ROUTINE',
        SK_ROUTINE: 'row1.k + row1.a',
        SK_INPUT_FIELD: 'k',
      },
      '> mysql://h:3306 d.t; t.k <- in.k; t.s <- f(in.a) f(in.k)',
    ],
    ['tEXAOutput', { DB_SCHEMA: '"s"' }, '> exasol://h:8563 S.T; T.K <- in.k; T.A <- in.a'],
    [
      'tHSQLDbOutput',
      { RUNNING_MODE: 'HSQLDB_INPROGRESS_PERSISTENT', DBPATH: '"/db"' },
      '> hsqldb /db/d/T; T.K <- in.k; T.A <- in.a',
    ],
  ])('%s %j', (type, settings, expected) => says(into(type, { ...server, ...settings }, '*k a'), expected));

  it("takes tJDBCOutput's additional columns from its JSON", () =>
    says(
      into(
        'tJDBCOutput',
        properties({
          ...quoted({ 'connection.jdbcUrl': 'jdbc:mysql://h/d', 'tableSelection.tablename': 't' }),
          'additionalColumns.names': ['"b"'],
          'additionalColumns.sqlExpressions': ['"upper(?)"'],
          'additionalColumns.positions': ['REPLACE'],
          'additionalColumns.referenceColumns': ['a'],
        }),
        'a',
      ),
      '> mysql://h:3306 d.t; t.b <- f(in.a)',
    ));
});

describe('inside the database', () => {
  it('an SCD ELT component copies the listed columns of its source table', () =>
    says(
      alone(
        'tOracleSCDELT',
        {
          ...server,
          TABLE_SRC: '"s"',
          SURROGATE_KEY: 'id',
          SOURCE_KEYS: [{ NAME: 'k' }],
          L1_FIELDS: [{ NAME: 'stale' }],
          USE_L2: true,
          L2_FIELDS: [{ NAME: 'a' }],
          L2_STARTDATE_FIELD: 'since',
          L2_STARTDATE_FIELD_TYPE: 'INPUT_FIELD',
          INPUT_FIELD_NAME: 'seen',
        },
        'id k a since',
      ),
      `< oracle://h:1521 D.U.S; > ${ORACLE}; T.K <- S.K; T.A <- S.A; T.ID <- constant; T.SINCE <- S.SEEN`,
    ));

  it('a CDC component reads the table that it watches', () =>
    says(
      from('tMSSqlCDC', { ...server, TABLE: '"stale"', DATATABLE: '"t"' }, 'a TALEND_CDC_TYPE'),
      `< ${MSSQL}; out.a <- t.a; out.TALEND_CDC_TYPE <- constant`,
    ));

  it('tSQLTemplateMerge writes its mappings', () =>
    says(
      alone('tSQLTemplateMerge', {
        ...server,
        DBTYPE: 'MSSQL',
        ...quoted({ SOURCE_TABLE: 'x', TARGET_TABLE: 't' }),
        MERGE_ON: [{ TRG_COLUMN: 'k', SRC_COLUMN: 'id' }],
        UPDATE_MAPPING: [{ TRG_COLUMN: 'stale', SRC_COLUMN: 'stale' }],
        USE_INSERT: true,
        INSERT_MAPPING: [{ TRG_COLUMN: 'a', SRC_COLUMN: 'b' }],
      }),
      `< ${MSSQL}; < mssql://h:1433 d.dbo.x; > ${MSSQL}; t.a <- x.b; t rows: join t.k; t rows: join x.id`,
    ));
});

describe('on Hadoop', () => {
  const hive = { ...server, SET_FS_DEFAULT_NAME: true, FS_DEFAULT_NAME: '"hdfs://nn:8020"' };
  const sqoop = quoted({ CONNECTION: 'jdbc:mysql://h/d', FS_DEFAULT_NAME: 'hdfs://nn:8020', TABLE: 't', TARGET: '/f' });
  const [HIVE, FILE] = ['hive://h:10000 d.t', 'hdfs://nn:8020 /f'];
  it.each<[string, SettingValues, string]>([
    ['tHiveLoad', { ...hive, LOAD_ACTION: 'LOAD', FILEPATH: '"/f"' }, `< ${FILE}; > ${HIVE}`],
    ['tHiveLoad', { ...hive, LOAD_ACTION: 'LOAD', FILEPATH: '"/f"', LOCAL: true }, `< file /f; > ${HIVE}`],
    [
      'tHiveLoad',
      { ...hive, LOAD_ACTION: 'INSERT', TARGET: 'DIRECTORY', FILEPATH: '"/f"', QUERY: '"select a from t"' },
      `< ${HIVE}; > ${FILE}; f.a <- t.a`,
    ],
    [
      'tHiveCreateTable',
      { ...hive, AS_SELECT: true, SELECT: '"select b as a from s"' },
      `< hive://h:10000 d.s; > ${HIVE}; t.a <- s.b`,
    ],
    [
      'tHiveCreateTable',
      { ...hive, CREATE_EXTERNAL: true, SET_FILE_LOCATION: true, FILE_LOCATION: '"/f"' },
      `< ${FILE}; > ${HIVE}; t.a <- f.a`,
    ],
    [
      'tSqoopImport',
      { ...sqoop, USE_QUERY: true, QUERY: '"select a from s where b > 0 and $CONDITIONS"' },
      `< mysql://h:3306 d.s; > ${FILE}; f.a <- s.a; f rows: filter s.b`,
    ],
    [
      'tSqoopImport',
      { ...sqoop, USE_TARGET: true, USE_COMMANDLINE: true, ADDITIONAL: [{ ADDITIONAL_ARGUMENT: '--hive-import' }] },
      `< mysql://h:3306 d.t; > ${FILE}; gap unsupported-setting`,
    ],
    ['tSqoopExport', { ...sqoop, EXPORT_DIR: '"/f"' }, `< ${FILE}; > mysql://h:3306 d.t`],
  ])('%s %j', (type, settings, expected) => says(alone(type, settings, 'a'), expected));
});
