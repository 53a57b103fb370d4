import { mapText, text } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Influence } from '../../model/step';
import { isBlank, withPieces, type NamePart } from '../../naming/name-part';
import { nameInService } from '../../naming/services';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';
import { allOf, declared, type Declaration } from '../declaration';
import { filterInTable, filterInText, writeByAction } from './records';

type Locate = (context: ComponentContext) => Dataset;

/** The settings in which a reader keeps its filters: tables, by their cells, and texts. */
interface Filters {
  tables?: Record<string, { field: string; value: string }>;
  texts?: string[];
}

const CONDITIONS = { field: 'INPUT_COLUMN', value: 'RVALUE' };
const NETSUITE: Declaration = { needsOneOf: ['module.moduleName', 'MODULENAME'] };
// UPDATA is Talend's typo.
const DIRECTORY_WRITER: Declaration = {
  notFollowed: [
    {
      when: { USE_ATTRIBUTE_OPTIONS: true, INSERT_MODE: /^UPDATA$/ },
      message: 'Options add, replace or remove each attribute, and are not followed. All are assumed to be written.',
      columns: 'assumed',
    },
  ],
};
const DYNAMICS: Declaration = {
  needsOneOf: ['ENTITYNAME', 'ENTITYSET', 'configuration.dataset.entitySet'],
  shownIf: {
    CUSTOM_FILTER: { SPECIFY_COMPLEX_FILTER: true },
    CONDITIONS: { SPECIFY_COMPLEX_FILTER: false },
    'configuration.filter': { 'configuration.customFilter': true },
    'configuration.filterConditions': { 'configuration.customFilter': false },
  },
};

/** Business applications and directories. An entity, a record type or a base DN is a dataset. */
export const APPLICATIONS: Record<string, Handler> = {
  ...allOf('tLDAPInput tLDAPAttributesInput', reading(directory, { texts: ['FILTER'] })),
  tLDAPOutput: declared(DIRECTORY_WRITER, (context) => {
    const { settings } = context;
    const action = settings.value('INSERT_MODE').replace(/^UPDATA$/, 'UPDATE');
    writeByAction(context, directory(context), action, ({ name }) => name === settings.value('DN_COLUMN_NAME'));
  }),
  tServiceNowInput: reading(serviceNowTable, { tables: { CONDITIONS } }),
  tServiceNowOutput: writing(serviceNowTable, /^sys_id$/i),
  ...allOf(
    'tNetsuiteInput',
    declared(
      NETSUITE,
      reading(netSuiteRecord, { tables: { CONDITIONS, 'module.searchQuery': { field: 'field', value: 'value1' } } }),
    ),
  ),
  ...allOf('tNetsuiteOutput', declared(NETSUITE, writing(netSuiteRecord, /^(?:in|ex)ternalId$/i))),
  ...allOf(
    'tMicrosoftCrmInput AzureAzureDynamics365Input',
    declared(
      DYNAMICS,
      reading(dynamicsEntity, {
        tables: {
          CONDITIONS,
          'configuration.filterConditions': {
            field: 'configuration.filterConditions[].field',
            value: 'configuration.filterConditions[].value',
          },
        },
        texts: ['CUSTOM_FILTER', 'configuration.filter'],
      }),
    ),
  ),
  ...allOf('tMicrosoftCrmOutput AzureAzureDynamics365Output', declared(DYNAMICS, writing(dynamicsEntity, /^id$/i))),
};

export function reading(locate: Locate, { tables = {}, texts = [] }: Filters): Handler {
  return (context) => {
    const { settings, flows, datasets } = context;
    if (flows.isUnlinked) return;
    const dataset = locate(context);
    const influences: Influence[] = [
      ...Object.entries(tables).flatMap(([table, cells]) => filterInTable(context, dataset, table, cells)),
      ...texts.flatMap((name) => filterInText(context, dataset, settings.textOrJavaPart(name))),
    ];
    datasets.readRecords(dataset, { influences });
  };
}

/** A record is found by the column that `id` matches, or by the schema's keys. */
function writing(locate: Locate, id: RegExp): Handler {
  return (context) => {
    if (context.flows.inputs.length === 0) return;
    const action = context.settings.value('ACTION', 'module.action', 'configuration.action');
    writeByAction(context, locate(context), action, ({ name, isKey }) => isKey || id.test(name));
  };
}

function directory(context: ComponentContext): Dataset {
  const server = connectionOwner(context).settings;
  const own = context.settings.part('BASEDN');
  const service = { address: server.part('HOST'), port: server.part('PORT'), defaultPort: 389 };
  const base = isBlank(own) ? server.part('BASEDN') : own;
  // `ou=People, dc=acme` and `ou=people,dc=acme` are one entry.
  const name = withPieces(
    base,
    mapText(base.pieces, (each) => each.replace(/\s*([,=])\s*/g, '$1')),
  );
  return nameInService(context.naming, { system: 'ldap', kind: 'table', ignoresCase: 'all', ...service }, name);
}

function serviceNowTable(context: ComponentContext): Dataset {
  const { settings, naming } = context;
  const address = connectionOwner(context).settings.part('SERVICENOWURL');
  const table = settings.textOrJavaPart(
    /^custom_table$/i.test(settings.value('TABLENAME')) ? 'CUSTOM_TABLE' : 'TABLENAME',
  );
  const name = withPieces(
    table,
    mapText(table.pieces, (each) => each.toLowerCase()),
  );
  return nameInService(naming, { system: 'servicenow', kind: 'table', address }, name);
}

/** All accounts share their web service's hosts, so the account stands in the namespace. */
function netSuiteRecord(context: ComponentContext): Dataset {
  const address = connectionOwner(context).settings.part('connection.account', 'account', 'ACCOUNT');
  const name = context.settings.textOrJavaPart('module.moduleName', 'MODULENAME');
  return nameInService(context.naming, { system: 'netsuite', kind: 'table', address, ignoresCase: 'all' }, name);
}

/** The OData API names an entity set, such as `accounts`, and the older SOAP APIs an entity, such as `Account`. */
function dynamicsEntity({ settings, naming }: ComponentContext): Dataset {
  const named = (address: NamePart, name: NamePart): Dataset =>
    nameInService(naming, { system: 'dynamics', kind: 'table', address, ignoresCase: 'all' }, name);
  if (settings.has('configuration.dataset.entitySet')) {
    const address = settings.configurationPart('dataset.datastore.serviceRootUrl');
    return named(address, settings.configurationPart('dataset.entitySet'));
  }
  const isOnline = settings.value('AUTH_TYPE') === 'ONLINE';
  const isOData = /ODATA|2016|2018/.test(settings.value(isOnline ? 'API_VERSION' : 'MS_CRM_VERSION'));
  const listed = isOData ? 'ENTITYSET' : 'ENTITYNAME';
  const name = settings.textOrJavaPart(/^CustomEntity/i.test(settings.value(listed)) ? 'CUSTOM_ENTITY_NAME' : listed);
  if (isOData) return named(settings.part('SERVICE_ROOT_URL'), name);
  if (!isOnline) return named(settings.part('ENDPOINTURL', 'ORGANIZATION_WSDL'), name);
  const organisation = settings.part('ORGNAME');
  return named(withPieces(organisation, [...organisation.pieces, ...text('.crm.dynamics.com')]), name);
}
