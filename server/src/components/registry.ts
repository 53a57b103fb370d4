import { loadContext } from './control/context-load';
import { databaseHandler } from './database';
import { TEMPLATES } from './database/templates';
import { describedComponent } from './described';
import { FILES } from './stores/files';
import { describeRun, GENERATORS } from './rows/generators';
import { HADOOP } from './stores/hadoop';
import { hierarchicalMapper } from './rows/hierarchical-mapper';
import { HTTP } from './stores/http';
import { ITERATION } from './control/iteration';
import { JAVA_CODE } from './control/java-code';
import { KEPT_ROWS } from './rows/kept-rows';
import { MAPPERS } from './rows/mapper';
import { MONGODB } from './stores/mongodb';
import { passByPosition, passOn } from './passing';
import { QUALITY } from './rows/quality';
import { RESHAPING } from './rows/reshaping';
import { runJob } from './control/run-job';
import { SALESFORCE } from './stores/salesforce';
import { SERVICES } from './stores/services';
import type { Handler, Site } from './site';
import { TRANSFERS } from './stores/transfers';
import { TRANSFORMS } from './rows/transforms';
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

/** Every supported component but the databases', which `databaseHandler` derives from the table of stores. */
export const COMPONENT_GROUPS: Record<string, Record<string, Handler>> = {
  Mappers: { ...MAPPERS, tHMap: hierarchicalMapper },
  'Row transforms': TRANSFORMS,
  Reshaping: RESHAPING,
  'Data quality': QUALITY,
  Java: JAVA_CODE,
  'Generated rows': GENERATORS,
  'Rows in memory': KEPT_ROWS,
  Iteration: ITERATION,
  'Jobs and contexts': { tRunJob: runJob, tContextLoad: loadContext },
  Files: FILES,
  Transfers: TRANSFERS,
  HTTP,
  'SQL templates': TEMPLATES,
  'Other stores': { ...SALESFORCE, ...MONGODB, ...SERVICES },
  Hadoop: HADOOP,
  'Commands and scripts': Object.fromEntries(
    ['tSystem', 'tSSH', 'tGroovy', 'tGroovyFile', 'tPigCode', 'tMongoDBRow'].map((type) => [type, opaqueProgram]),
  ),
  'No data': {
    ...Object.fromEntries(
      WITHOUT_DATA.trim()
        .split(/\s+/)
        .map((type) => [type, describeRun]),
    ),
    tFileExist(site) {
      site.world.publishPaths({ FILENAME: site.part('FILE_NAME') });
      describeRun(site);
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
export function followComponent(site: Site): void {
  const { role, component } = site.node;
  if (role === 'joblet') return;
  if (role === 'bypassed') return passOn(site);
  if (role === 'port') return passPort(site);
  const description = site.run.host.describedComponent(component.type);
  if (description) describedComponent(site, description);
  else (builtInHandler(component.type) ?? unknownComponent)(site);
}

/** Rows cross a joblet's border by name, or by position where the names differ. */
function passPort(site: Site): void {
  const { main, columns } = site;
  if (columns.some(({ name }) => main.field(name)) || main.fields.length === 0) return passOn(site);
  passByPosition(
    site,
    [main],
    [
      site.gap(
        'assumed',
        'missing-column',
        "The joblet's port and its link name their columns differently, so they are assumed to match by position.",
      ),
    ],
  );
}
