import { describe, it } from 'vitest';
import type { SettingValues } from '../support/job-builder';
import { from, into, properties, through } from '../support/lineage';
import { alone, quoted, says } from './support';

describe('Salesforce', () => {
  const org = quoted({ 'connection.endpoint': 'https://s', 'module.moduleName': 'Deal' });
  const querying = (query: string, columns: string) =>
    from('tSalesforceInput', properties({ ...org, manualQuery: true, query: JSON.stringify(query) }), columns);

  it.each([
    [
      'select Stage, count(Id), max(Amount) top from Deal group by Stage having sum(Cost) > 1',
      'Stage expr0 top',
      'out.Stage <- Deal.Stage; out.expr0 <- masked agg(Deal.Id); out.top <- agg(Deal.Amount); out rows: filter Deal.Cost; out rows: group Deal.Stage',
    ],
    [
      "select toLabel(d.Stage) from Deal d where d.Name = 'order by x' order by d.Due desc nulls last",
      'Stage',
      'out.Stage <- f(Deal.Stage); out rows: sort Deal.Due; out rows: filter Deal.Name',
    ],
    [
      'select Owner.Name from Deal',
      'Owner_Name',
      'out.Owner_Name <- Deal.Owner.Name [assumed: unsupported-sql]; gap unsupported-sql',
    ],
    ['select Name, (select Id from Notes) from Deal', 'Name', 'out.Name <- Deal.Name'],
  ])('%s', (query, columns, expected) => says(querying(query, columns), `< salesforce://s Deal; ${expected}`));

  it('reads the object of a subquery in a condition', () =>
    says(
      querying('select Name from Deal where Id in (select DealId from Quote where Open = true)', 'Name'),
      `< salesforce://s Deal; < salesforce://s Quote; out.Name <- Deal.Name
      out rows: filter Deal.Id; out rows: filter Quote.DealId; out rows: filter Quote.Open`,
    ));

  it('names no object for a query that it cannot read', () =>
    says(querying('FIND {x}', 'Name'), 'out.Name <- [unknown: unparsed-sql]; gap unparsed-sql'));

  it('loads a bulk file, and finds the records to update by their id', () =>
    says(
      alone('tSalesforceBulkExec', properties({ ...org, bulkFilePath: '"/f"', outputAction: 'UPDATE' }), 'Id a'),
      '< file /f; > salesforce://s Deal; Deal.a <- f.a; Deal rows: filter f.Id',
    ));

  it("turns an external id into a lookup field's value", () =>
    says(
      into(
        'tSalesforceOutput',
        properties({
          ...org,
          outputAction: 'UPSERT',
          'upsertRelationTable.columnName': ['code'],
          'upsertRelationTable.lookupFieldName': ['"AccountId"'],
        }),
        'a code',
      ),
      '> salesforce://s Deal; Deal.a <- in.a; Deal.AccountId <- f(in.code)',
    ));
});

describe('a reader', () => {
  const CONDITIONS = [{ INPUT_COLUMN: 'b', RVALUE: '"1"' }];
  it.each<[string, SettingValues, string]>([
    ['tLDAPInput', quoted({ HOST: 'h', BASEDN: 'x', FILTER: '(&(b=1))' }), 'ldap://h:389 x'],
    [
      'tSAPTableInput',
      quoted({ HOSTNAME: 'h', CLIENT: '100', TABLE: 'x', FILTER: "b EQ 'c = 1'" }),
      'saprfc://h 100.x',
    ],
    ['tServiceNowInput', { SERVICENOWURL: '"https://h/"', TABLENAME: 'X', CONDITIONS }, 'servicenow://h x'],
    [
      'tNetsuiteInput',
      properties({ 'connection.account': '"123"', 'module.moduleName': '"x"', 'module.searchQuery.field': ['b'] }),
      'netsuite://123 x',
    ],
    [
      'tMicrosoftCrmInput',
      {
        AUTH_TYPE: 'ONLINE',
        API_VERSION: 'API_2016_ODATA',
        SERVICE_ROOT_URL: '"https://h/api"',
        ENTITYSET: 'x',
        ENTITYNAME: 'stale',
        CONDITIONS,
      },
      'dynamics://h x',
    ],
    [
      'tDynamoDBInput',
      {
        ...quoted({ REGION: 'eu-west-1', TABLE: 'x', ADVANCED_FILTER_EXPRESSION: 'begins_with(#n, :v)' }),
        ACTION: 'SCAN',
        KEY_CONDITION_EXPRESSION: [{ KEY_COLUMN: 'stale' }],
        USE_FILTER_EXPRESSION: true,
        USE_ADVANCED_FILTER_EXPRESSION: true,
        NAME_MAPPING: [quoted({ PLACEHOLDER: '#n', NAME: 'b' })],
      },
      'dynamodb://dynamodb.eu-west-1.amazonaws.com x',
    ],
    [
      'tHBaseInput',
      { ...quoted({ ZOOKEEPER_QUORUM: 'z', TABLE: 'x' }), IS_BY_FILTER: true, FILTER: [{ FILTER_COLUMN: '"b"' }] },
      'hbase://z x',
    ],
  ])('%s has its filter', (type, settings, identity) =>
    says(from(type, settings, 'a'), `< ${identity}; out.a <- x.a; out rows: filter x.b`),
  );

  it('in a version that lacks the settings we know is a gap, and names nothing', () =>
    says(
      from('tSAPTableInput', { OTHER: '"x"' }, 'a'),
      'out.a <- [unknown: unknown-component]; gap unknown-component',
    ));

  it('of a SAP function module says that its tables are not known', () =>
    says(
      from('tSAPBapi', quoted({ HOSTNAME: 'h', CLIENT: '1', SAP_FUNCTION: 'F' }), 'a'),
      '< saprfc://h 1.F; out.a <- 1.F.a; gap procedure',
    ));
});

describe('a writer', () => {
  it.each<[string, SettingValues, string]>([
    [
      'tLDAPOutput',
      { ...quoted({ HOST: 'h', BASEDN: 'x' }), INSERT_MODE: 'UPDATA', DN_COLUMN_NAME: 'sys_id' },
      'ldap://h:389 x',
    ],
    ['tServiceNowOutput', { SERVICENOWURL: '"https://h"', TABLENAME: 'x', ACTION: 'update' }, 'servicenow://h x'],
    [
      'tDynamoDBOutput',
      {
        ...quoted({ ENDPOINT: 'http://h', TABLE: 'x', PARTITION_KEY: 'sys_id' }),
        USE_ENDPOINT: true,
        DATA_ACTION: 'UPDATE',
      },
      'dynamodb://h x',
    ],
  ])('%s does not write the key of an update', (type, settings, identity) =>
    says(into(type, settings, 'sys_id a'), `> ${identity}; x.a <- in.a; x rows: filter in.sys_id`),
  );

  it.each<[string, SettingValues, string]>([
    ['tJMSOutput', quoted({ SERVER_URL: 'failover:(tcp://a:1,tcp://b:2)', TO: 'x' }), 'jms://a:1 x'],
    ['tMomOutput', { SERVER: 'ActiveMQ', ...quoted({ SERVERADDRESS: 'a', QUEUE: 'stale', TO: 'x' }) }, 'jms://a x'],
  ])('%s names its queue', (type, settings, identity) => says(into(type, settings, 'a'), `> ${identity}; x.a <- in.a`));
});

describe('a web service', () => {
  const QUERY = [{ NAME: '"q"', VALUE: 'row1.a' }];
  it.each<[string, SettingValues, string]>([
    ['tRESTClient', { URL: '"http://h/x"', METHOD: 'DELETE', QUERY }, 'x rows: filter in.a'],
    [
      'tRESTClient',
      { URL: '"http://h/x"', METHOD: 'POST', CONTENT_TYPE: 'application/x-www-form-urlencoded', QUERY },
      'x.q <- in.a',
    ],
    [
      'tSOAP',
      { ENDPOINT: '"http://h/x"', USE_MESSAGE_FROM_SCHEMA: true, SOAPMESSAGE_FROM_SCHEMA: 'a', SOAPMESSAGE: '"stale"' },
      'x.a <- in.a',
    ],
    [
      'tWebService',
      { ENDPOINT: '"http://h/x?wsdl"', INPUT_PARAMS: [{ EXPRESSION: 'input.a', ELEMENT: 'p.city' }] },
      'x.p.city <- in.a',
    ],
  ])('%s %j', (type, settings, expected) => says(into(type, settings, 'a string'), `> http://h /x; ${expected}`));

  it("is picked by a column in its URL, and tHttpRequest passes the row's other columns on", () =>
    says(
      through('tHttpRequest', { URI: '"http://h/x?id=" + row1.a', METHOD_CHOSED: 'GET' }, 'a', 'a ResponseContent'),
      '< http://h /x; out.a <- in.a; out.ResponseContent <- x.ResponseContent; out rows: filter in.a',
    ));

  it('is no input if the answer to a POST is only logged', () =>
    says(
      into('tRESTClient', { URL: '"http://h/x"', METHOD: 'POST' }, 'string')
        .node('tLogRow_1', {}, 'string')
        .flow('writer_1', 'row2', 'tLogRow_1'),
      '> http://h /x; x.string <- in.string',
    ));
});
