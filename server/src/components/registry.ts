import { passOn } from './context/flows';
import type { ComponentContext, Handler } from './context/index';
import { loadContext } from './control/context-load';
import { ITERATION } from './control/iteration';
import { JAVA_CODE } from './control/java-code';
import { runJob } from './control/run-job';
import { databaseHandler } from './database/index';
import { TEMPLATES } from './database/templates';
import { describedComponent } from './described';
import { BUFFERS } from './rows/buffers';
import { GENERATORS } from './rows/generators';
import { hierarchicalMapper } from './rows/hierarchical-mapper';
import { MAPPERS } from './rows/mapper';
import { QUALITY } from './rows/quality';
import { RESHAPING } from './rows/reshaping';
import { TRANSFORMS } from './rows/transforms';
import { FILES } from './stores/files';
import { HADOOP } from './stores/hadoop';
import { HTTP } from './stores/http';
import { MONGODB } from './stores/mongodb';
import { SALESFORCE } from './stores/salesforce';
import { SERVICES } from './stores/services';
import { TRANSFERS } from './stores/transfers';
import { opaqueProgram, unknownComponent } from './unknown';

/** Orchestration, messages, and listing, testing or deleting files: none of it reads or writes a dataset. */
const WITHOUT_DATA = `
  tPrejob tPostjob tParallelize tLoop tInfiniteLoop tSleep tDie tWarn tAssert tMsgBox tSendMail tLibraryLoad tSetEnv
  tSetProxy tSetKeystore tChronometerStart tChronometerStop tServerAlive tWaitForSocket tFileDelete tFileTouch
  tSQLTemplateCommit tSQLTemplateRollback tHiveConfiguration tHDFSConfiguration tHDFSConnection tHDFSDelete tHDFSExist
  tHCatalogOperation tHBaseConnection tHBaseClose tS3Connection tS3Close tS3Delete tS3BucketExist tS3BucketCreate
  tGSConnection tGSClose tGSDelete tAzureStorageConnection tFTPConnection tFTPClose tFTPDelete tFTPFileExist tSCPConnection
  tSCPClose tKafkaConnection tKafkaCreateTopic tKafkaCommit tMongoDBConnection tMongoDBClose tCosmosDBConnection
  tSalesforceConnection tMomConnection tDataStewardshipTaskDelete tWaitForSqlData tDropboxConnection tGoogleDriveConnection
  tGoogleDriveList tJobLog tJobFailure tLog4J tLog4JCatch tInitLog4J`;

/** Their rows tell of the run, or of a file's properties. They read no dataset. */
const DESCRIBING_THE_RUN = `tLogCatcher tStatCatcher tAssertCatcher tFlowMeterCatcher tContextDump tFileProperties
  tFileCompare tDTDValidator tXSDValidator`;

/** Every supported component except those of databases, which `databaseHandler` finds by their names. */
export const COMPONENT_GROUPS: Record<string, Record<string, Handler>> = {
  Mappers: { ...MAPPERS, tHMap: hierarchicalMapper },
  'Row transforms': TRANSFORMS,
  Reshaping: RESHAPING,
  'Data quality': QUALITY,
  Java: JAVA_CODE,
  'Generated rows': { ...GENERATORS, ...allOf(DESCRIBING_THE_RUN, passOn) },
  'Rows in memory': BUFFERS,
  Iteration: ITERATION,
  'Jobs and contexts': { tRunJob: runJob, tContextLoad: loadContext },
  Files: FILES,
  Transfers: TRANSFERS,
  HTTP,
  'SQL templates': TEMPLATES,
  'Other stores': { ...SALESFORCE, ...MONGODB, ...SERVICES },
  Hadoop: HADOOP,
  'Commands and scripts': allOf('tSystem tSSH tGroovy tGroovyFile tPigCode tMongoDBRow', opaqueProgram),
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
  if (description) describedComponent(context, description);
  else (builtInHandler(component.type) ?? unknownComponent)(context);
}

/** Rows cross a joblet's border by name, or by position where the names differ. */
function passPort({ flows, report }: ComponentContext): void {
  const { main, columns } = flows;
  if (columns.some(({ name }) => main.field(name)) || main.fields.length === 0) return flows.passOn();
  const message =
    "The joblet's port and its link name their columns differently, so they are assumed to match by position.";
  flows.passByPosition([main], [report.assumed('missing-column', message)]);
}

function allOf(types: string, handler: Handler): Record<string, Handler> {
  return Object.fromEntries((types.match(/\w+/g) ?? []).map((type) => [type, handler]));
}
