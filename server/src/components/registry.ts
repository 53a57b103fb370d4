import { DATABASES } from '../naming/databases';
import { passOn } from './context/flows';
import type { ComponentContext, Handler } from './context/index';
import { loadContext } from './control/context-load';
import { ITERATION } from './control/iteration';
import { JAVA_CODE } from './control/java-code';
import { loop } from './control/loop';
import { MESSAGES } from './control/messages';
import { runJob } from './control/run-job';
import { RUN_MESSAGES } from './control/run-messages';
import { DATABASE_ROLES, databaseHandler } from './database/index';
import { TEMPLATES } from './database/templates';
import { allOf } from './declaration';
import { describedComponent } from './described';
import { BUFFERS } from './rows/buffers';
import { GENERATORS } from './rows/generators';
import { hierarchicalMapper } from './rows/hierarchical-mapper';
import { MAPPERS } from './rows/mapper';
import { QUALITY } from './rows/quality';
import { RESHAPING } from './rows/reshaping';
import { SPARK } from './rows/spark';
import { TRANSFORMS } from './rows/transforms';
import { APPLICATIONS } from './stores/applications';
import { FILES } from './stores/files';
import { HADOOP } from './stores/hadoop';
import { HTTP } from './stores/http';
import { MONGODB } from './stores/mongodb';
import { SALESFORCE } from './stores/salesforce';
import { SAP } from './stores/sap';
import { SERVICES } from './stores/services';
import { SPATIAL } from './stores/spatial';
import { SQOOP_COMPONENTS } from './stores/sqoop';
import { TRANSFERS } from './stores/transfers';
import { WORKBOOKS } from './stores/workbooks';
import { opaqueProgram, unknownComponent } from './unknown';

/** Orchestration, and listing, testing or deleting files: none of it reads or writes a dataset. */
const WITHOUT_DATA = `
  tPrejob tPostjob tParallelize tInfiniteLoop tSleep tLibraryLoad tSetEnv
  tSetProxy tSetKeystore tChronometerStart tChronometerStop tServerAlive tWaitForSocket tFileDelete tFileTouch
  tSQLTemplateCommit tSQLTemplateRollback tSparkConfiguration tHDFSConfiguration tHDFSConnection tHDFSDelete tHDFSExist
  tHCatalogOperation tHBaseConnection tHBaseClose tS3Connection tS3Close tS3Delete tS3BucketExist tS3BucketCreate
  tGSConnection tGSClose tGSDelete tAzureStorageConnection tFTPConnection tFTPClose tFTPDelete tFTPFileExist tSCPConnection
  tSCPClose tKafkaConnection tKafkaCreateTopic tKafkaCommit tMongoDBConnection tMongoDBClose tCosmosDBConnection
  tSalesforceConnection tMomConnection tDataStewardshipTaskDelete tWaitForSqlData tDropboxConnection tGoogleDriveConnection
  tGoogleDriveList tJobLog tJobFailure tLog4JCatch tInitLog4J tS3Configuration tGSConfiguration tAzureFSConfiguration
  tS3BucketDelete tS3BucketList S3List tGSBucketCreate tGSBucketDelete tGSBucketExist tGSBucketList tSCPDelete tSCPFileExists
  tSCPFileList tAzureStorageList tAzureStorageDelete tAzureStorageContainerCreate tAzureStorageContainerDelete
  tAzureStorageContainerExist tAzureStorageContainerList tGoogleDriveCreate tGoogleDriveDelete tDropboxList tDropboxDelete
  tSetKerberosConfiguration tSetDynamicSchema tMomCommit tMomRollback tLDAPConnection tLDAPClose tSAPConnection tSAPCommit
  tSAPRollback tServiceNowConnection tNetsuiteConnection tHBaseConfiguration tCosmosDBClose`;

/** Their rows tell of the run, or of a file's properties. They read no dataset. */
const DESCRIBING_THE_RUN = `tStatCatcher tFlowMeterCatcher tFileProperties tFileCompare tFTPFileProperties
  tHDFSProperties tHDFSCompare tSalesforceGetServerTimestamp tDTDValidator`;

/** Every supported component except those of databases, which `databaseHandler` finds by their names. */
export const COMPONENT_GROUPS: Record<string, Record<string, Handler>> = {
  Mappers: { ...MAPPERS, tHMap: hierarchicalMapper },
  'Row transforms': TRANSFORMS,
  Reshaping: RESHAPING,
  Spark: SPARK,
  'Data quality': QUALITY,
  Java: JAVA_CODE,
  'Generated rows': { ...GENERATORS, ...RUN_MESSAGES, ...allOf(DESCRIBING_THE_RUN, passOn) },
  'Rows in memory': BUFFERS,
  Iteration: { ...ITERATION, tLoop: loop },
  Messages: MESSAGES,
  'Jobs and contexts': { tRunJob: runJob, tContextLoad: loadContext },
  Files: { ...FILES, ...WORKBOOKS },
  Transfers: TRANSFERS,
  HTTP,
  'SQL templates': TEMPLATES,
  Applications: { ...SALESFORCE, ...SAP, ...APPLICATIONS },
  'Other stores': { ...MONGODB, ...SERVICES, ...SPATIAL },
  Hadoop: { ...HADOOP, ...SQOOP_COMPONENTS },
  'Commands and scripts': allOf('tSystem tSSH tGroovy tGroovyFile tPigCode tMongoDBRow tSQLTemplate', opaqueProgram),
  'No data': {
    ...allOf(WITHOUT_DATA, passOn),
    tFileExist({ settings, flows, java }) {
      java.publishPaths({ FILENAME: settings.part('FILE_NAME') });
      flows.passOn();
    },
  },
};

const handlers = new Map<string, Handler | undefined>(
  Object.values(COMPONENT_GROUPS).flatMap((group) => Object.entries(group)),
);

const COMMON_COMPONENTS = [
  ...handlers.keys(),
  ...DATABASES.flatMap(({ components }) => components)
    .concat('JDBC')
    .flatMap((family) => Object.keys(DATABASE_ROLES).map((role) => `t${family}${role}`)),
];

export function builtInHandler(type: string): Handler | undefined {
  if (!handlers.has(type)) handlers.set(type, databaseHandler(type));
  return handlers.get(type);
}

/** Follows one component. A user's description of it wins over what we know. */
export function followComponent(context: ComponentContext): void {
  const { node, walk, flows } = context;
  const { role, component } = node;
  if (role === 'joblet') return;
  if (role === 'bypassed') return flows.passOn();
  if (role === 'port') return passPort(context);
  const description = walk.host.describedComponent(component.type);
  if (description?.role) return describedComponent(context, description);
  const handler = builtInHandler(context.type);
  if (!handler) return unknownComponent(context, COMMON_COMPONENTS);
  handler(context);
  // Components that move no rows themselves, such as tFTPPut, still let those of their link through.
  if (flows.sent.size === 0 && flows.inputs.length > 0 && flows.outputs.length > 0) flows.passOn();
}

/** Rows cross a joblet's border by name, or by position where the names differ. */
function passPort({ flows, report }: ComponentContext): void {
  const { main, columns } = flows;
  if (columns.some(({ name }) => main.field(name)) || main.fields.length === 0) return flows.passOn();
  const message =
    "The joblet's port and its link name their columns differently, so they are assumed to match by position.";
  flows.passByPosition([main], [report.assumed('missing-column', message)]);
}
