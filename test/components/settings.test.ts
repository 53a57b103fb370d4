import { describe, expect, it } from 'vitest';
import type { SettingValues } from '../support/job-builder';
import { analyse, from, into, reading, through } from '../support/lineage';
import { alone, quoted, says } from './support';

it.each<[string, SettingValues]>([
  ['tParseRecordSet', { RECORDSET_FIELD: '', ATTRIBUTE_TABLE: [{ SCHEMA_COLUMN: 'x', VALUE: '"x"' }] }],
  ['tExtractDelimitedFields', { FIELD: 'renamed' }],
  ['tExtractXMLField', { XMLFIELD: 'renamed', MAPPING: [{ SCHEMA_COLUMN: 'x', QUERY: '"x"' }] }],
  ['tExtractDynamicFields', {}],
  ['tAggregateRow', { OPERATIONS: [{ OUTPUT_COLUMN: 'x', FUNCTION: 'sum', INPUT_COLUMN: 'renamed' }] }],
  ['tConvertType', { MANUALTABLE: [{ INPUT_COLUMN: 'renamed', OUTPUT_COLUMN: 'x' }] }],
  ['tJoin', { USE_LOOKUP_COLS: true, LOOKUP_COLS: [{ OUTPUT_COLUMN: 'x', LOOKUP_COLUMN: 'row2.renamed' }] }],
  ['tStandardizePhoneNumber', { PHONE_NUMBER: 'renamed', COUNTRY_CUSTOME: true }],
])('what %s makes from a column that does not arrive is unknown, not constant', async (type, settings) => {
  const { outputs, gaps } = await analyse(through(type, settings, 'a', 'x'));
  expect([outputs[0]?.columns[0]?.status, gaps.map(({ reason }) => reason)]).toEqual(['unknown', ['missing-column']]);
});

describe('a setting that sends data elsewhere', () => {
  const server = quoted({ HOST: 'db', DBNAME: 'd', TABLE: 't', FILENAME: '/rows' });
  const reasons = async (type: string, settings: SettingValues) =>
    (await analyse(into(type, { ...server, ...settings }, 'a'))).gaps.map(({ reason }) => reason);

  it.each<[string, SettingValues, SettingValues]>([
    ['tMysqlOutput', { SPECIFY_DATASOURCE_ALIAS: true }, { USE_SHARED_CONNECTION: true }],
    ['tMysqlConnection', { SPECIFY_DATASOURCE_ALIAS: true }, { USE_SHARED_CONNECTION: true }],
    ['tVerticaOutput', { REJECTED_DATA: '"/bad"', DATA_ACTION: 'COPY' }, { DATA_ACTION: 'INSERT' }],
    ['tVerticaOutputBulkExec', { REJECTED_DATA_FILE: '"/bad"', DATA_ACTION: 'INSERT' }, { DATA_ACTION: 'UPDATE' }],
    ['tIngresOutputBulkExec', { REJECT_ROW_FILE: '"/bad"' }, { REJECT_ROW_FILE: '""' }],
    ['tLDAPOutput', { USE_ATTRIBUTE_OPTIONS: true, INSERT_MODE: 'UPDATA' }, { INSERT_MODE: 'INSERT' }],
  ])('is a gap of %s with %j, and none with %j', async (type, on, off) => {
    expect([await reasons(type, on), await reasons(type, { ...on, ...off })]).toEqual([['unsupported-setting'], []]);
  });
});

it("Sybase IQ 15's loader does not take the host that it hides", async () => {
  const settings = { ...quoted({ HOST: 'stale', DBNAME: 'd', TABLE: 't', FILENAME: '/f' }), DB_VERSION: 'SYBSEIQ_15' };
  const { outputs } = await analyse(alone('tSybaseIQBulkExec', settings, 'a'));
  expect(outputs[0]?.dataset.namespace).toContain('unresolved.');
});

it('lineage passes through the temporary table of a tCreateTable', () => {
  const server = quoted({ HOST: 'db', DBNAME: 'd', TABLE: 't' });
  const created = alone('tCreateTable', { ...server, DBTYPE: 'MYSQL', TEMPTABLE: true }, 'a');
  return says(
    from('tMysqlInput', { ...server, QUERY: '"select a from t"' }, 'a', into('tMysqlOutput', server, 'a', created))
      .trigger('tCreateTable_1', 'SUBJOB_OK', 'tFileInputDelimited_1')
      .trigger('tFileInputDelimited_1', 'SUBJOB_OK', 'tMysqlInput_1'),
    'out.a <- in.a',
  );
});

it("tFileFetch posts its form's values", () =>
  says(
    reading('a')
      .node('tFlowToIterate_1')
      .node('tFileFetch_1', {
        ...quoted({ URI: 'https://shop.example/report', DIRECTORY: '/got', FILENAME: 'r.csv' }),
        PROTO: 'https',
        POST: true,
        COMMON_PARAMS: [{ COMMON_PARAMS_NAME: '"id"', COMMON_PARAMS_VALUE: '(String) globalMap.get("row1.a")' }],
      })
      .flow('tFileInputDelimited_1', 'row1', 'tFlowToIterate_1')
      .trigger('tFlowToIterate_1', 'ITERATE', 'tFileFetch_1'),
    '< https://shop.example /report; > file /got/r.csv; > https://shop.example /report; report.id <- in.a',
  ));

it('tAddLocationFromIP reads its file of addresses', () =>
  says(
    through('tAddLocationFromIP', { INPUT_COLUMN: 'ip', DATABASE_FILEPATH: '"/geo.dat"' }, 'ip', 'location'),
    '< file /geo.dat; out.location <- f(in.ip)',
  ));

describe('Talend Spatial', () => {
  const table = quoted({
    DB_HOST: 'gis',
    DB_PORT: '5432',
    DB_NAME: 'd',
    DB_SCHEMA: 's',
    DB_TABLE: 'Lots',
    DB_COL: 'geom',
  });

  it('reads a shapefile through its filter', () =>
    says(
      from('sShapefileInput', quoted({ FILENAME: '/lots', CQL: 'AREA > 3' }), 'NAME'),
      '< file /lots; out.NAME <- lots.NAME; out rows: filter lots.AREA',
    ));

  it('takes a geometry from the column that the setting names', () =>
    says(
      from('sPostgisInput', table, 'name shape:Geometry'),
      '< postgres://gis:5432 d.s.Lots; out.name <- Lots.name; out.shape <- Lots.geom',
    ));

  it('writes attributes in lower case', () =>
    says(into('sPostgisOutput', table, 'NAME'), '> postgres://gis:5432 d.s.Lots; Lots.name <- in.NAME'));
});
