import { oncePerObject } from '../model/collections';
import { memoized } from '../talend/memoized';
import { DATABASES } from '../naming/databases';
import type { ComponentContext } from './context/index';

/** How the names of Talend's components start, for families that we support in part or not at all. */
const STOCK_FAMILIES =
  `Address Alfresco Amazon Azure Bonita Box Cassandra Centric Cloud CombinedSQL Cosmos Couch DeltaLake
  DotNET Dropbox EXist Elastic Flume Google HL7 Jasper JBoss JIRA Kinesis Kudu MapR MarkLogic Marketo MDM Mondrian MQTT
  MSAX MicrosoftMQ NamedPipe Neo4j OleDb Openbravo Palo Petals Pig PubSub RabbitMQ Riak SAP Sage Sas Socket SPSS SQS
  Splunk Stewardship SugarCRM SVN Vtiger Workday`.split(/\s+/);

/** Talend's own components that would pass for a copy of another, by their name or their settings. */
const STOCK_LOOKALIKES =
  /^t(?:\w+(?:LookupInput|Configuration|Hadoop|Avro)|(?:Blocked)?Fuzzy(?:Join|UniqRow)|SurviveFields|RecordMatching|NetSuite(?:V\d+)?(?:In|Out)put|HiveWarehouse\w+|DBFS\w+)$/;

/** The newest components, such as `ZendeskInput`, have no `t` in front. Their settings show what they are. */
export function isStock({ type, settings }: ComponentContext): boolean {
  return (
    STOCK_FAMILIES.some((family) => type.startsWith(`t${family}`)) ||
    STOCK_LOOKALIKES.test(type) ||
    settings.names.some((name) => name === 'TACOKIT_COMPONENT_ID' || name.startsWith('configuration.'))
  );
}

/** Settings that together occur in one stock component only. They are those that its handler relies on. */
const SIGNATURES: Record<string, string> = {
  tFileInputDelimited: 'FILENAME FIELDSEPARATOR CSV_OPTION HEADER',
  tFileOutputDelimited: 'FILENAME FIELDSEPARATOR INCLUDEHEADER APPEND',
  tFileInputPositional: 'FILENAME PATTERN ADVANCED_OPTION HEADER',
  tFileOutputPositional: 'FILENAME FORMATS INCLUDEHEADER',
  tFileInputExcel: 'FILENAME ALL_SHEETS',
  tFileOutputExcel: 'FILENAME SHEETNAME APPEND_FILE',
  tFileInputJSON: 'FILENAME USEURL',
  tFileInputXML: 'FILENAME LOOP_QUERY MAPPING',
  tFileList: 'DIRECTORY LIST_MODE FILES',
  tFileCopy: 'FILENAME DESTINATION RENAME',
  tFTPPut: 'HOST LOCALDIR REMOTEDIR FILES',
  tFTPGet: 'HOST LOCALDIR REMOTEDIR FILES',
  tNormalize: 'NORMALIZE_COLUMN ITEMSEPARATOR',
  tDenormalize: 'DENORMALIZE_COLUMNS',
  tAggregateRow: 'GROUPBYS OPERATIONS',
  tFilterRow: 'CONDITIONS LOGICAL_OP USE_ADVANCED',
  tSortRow: 'CRITERIA EXTERNAL',
  tUniqRow: 'UNIQUE_KEY',
  tJoin: 'JOIN_KEY USE_INNER_JOIN',
  tReplace: 'SUBSTITUTIONS SIMPLE_MODE',
  tConvertType: 'AUTOCAST MANUALTABLE',
  tExtractJSONFields: 'JSONFIELD MAPPING',
  tExtractXMLField: 'XMLFIELD LOOP_QUERY MAPPING',
  tJavaFlex: 'CODE_START CODE_MAIN CODE_END',
  tRunJob: 'PROCESS TRANSMIT_WHOLE_CONTEXT',
  tRESTClient: 'URL PATH METHOD',
  tKafkaInput: 'BROKER_LIST KAFKA_TOPIC GROUP_ID',
};

/** The stock components that this one may be a renamed copy of: one that its name holds, or that has its settings. */
export function likelyOriginals(context: ComponentContext, supported: string[]): string[] {
  const { type, settings } = context;
  const fits = (original: string): boolean | undefined =>
    SIGNATURES[original]?.split(' ').every((name) => settings.has(name));
  const inName = longestInName(supported)(type);
  if (inName && fits(inName) !== false) return [inName];
  return [...Object.keys(SIGNATURES).filter(fits), ...databaseOriginal(context)];
}

const longestInName = oncePerObject((supported: string[]) =>
  memoized(
    (type) =>
      supported
        .filter((original) => original.length > 6 && type.toLowerCase().includes(original.slice(1).toLowerCase()))
        .sort((a, b) => b.length - a.length)[0] ?? '',
  ),
);

/** A database component stores its family in TYPE. */
function databaseOriginal({ settings, flows }: ComponentContext): string[] {
  const stored = settings.value('TYPE').toLowerCase();
  const prefix = DATABASES.flatMap(({ components }) => components)
    .filter((each) => stored.startsWith(each.toLowerCase()))
    .sort((a, b) => b.length - a.length)[0];
  if (!prefix || !settings.has('DBNAME')) return [];
  if (settings.has('DATA_ACTION')) return [`t${prefix}Output`];
  if (!settings.has('QUERY')) return settings.has('TABLE') ? [] : [`t${prefix}Connection`];
  return [`t${prefix}${flows.inputs.length === 0 && flows.outputs.length > 0 ? 'Input' : 'Row'}`];
}
