import { onTestFinished } from 'vitest';
import { LineageService } from '../../server/src/api/service';
import type { TraceQuestion } from '../../server/src/model/trace';
import { answerTrace } from '../../server/src/views/trace/answer';
import type { Workspace } from '../../server/src/workspace/workspace';
import { job, type JobBuilder, type Row, type SettingValues } from '../support/job-builder';
import { folderOf, indexed, item, projectXml, type Files } from '../workspace/support';

export interface Mapping {
  /** The columns that are read. */
  reads: string;
  entries: Row;
  filter?: string;
  flow?: string;
  variables?: Row;
}

/** A job that maps the file `/<from>.csv` to `/<to>.csv`. Its expressions read the flow `in`. */
export function mapping(from: string, to: string, { reads, entries, filter, flow = 'in', variables }: Mapping) {
  return job()
    .node('tFileInputDelimited_1', { FILENAME: JSON.stringify(`/${from}.csv`) }, reads)
    .map('tMap_1', { inputs: [{ name: flow }], variables, outputs: [{ name: 'out', entries, filter }] })
    .node('tFileOutputDelimited_1', { FILENAME: JSON.stringify(`/${to}.csv`) }, Object.keys(entries).join(' '))
    .flow('tFileInputDelimited_1', flow, 'tMap_1')
    .flow('tMap_1', 'out', 'tFileOutputDelimited_1');
}

/** A job that hands these columns on unchanged. */
export function passing(from: string, to: string, columns: string) {
  return job()
    .node('tFileInputDelimited_1', { FILENAME: JSON.stringify(`/${from}.csv`) }, columns)
    .node('tFileOutputDelimited_1', { FILENAME: JSON.stringify(`/${to}.csv`) }, columns)
    .flow('tFileInputDelimited_1', 'row1', 'tFileOutputDelimited_1');
}

export const DATABASE = { HOST: '"db"', PORT: '"5432"', DBNAME: '"dw"' };

/** A job that loads a table on Postgres from a query. */
export function loading(query: string, table: string, columns: string, settings: SettingValues = {}) {
  return job()
    .node('tPostgresqlInput_1', { ...DATABASE, QUERY: JSON.stringify(query) }, columns)
    .node('tPostgresqlOutput_1', { ...DATABASE, TABLE: `"${table}"`, DATA_ACTION: 'INSERT', ...settings }, columns)
    .flow('tPostgresqlInput_1', 'row1', 'tPostgresqlOutput_1');
}

/** A job that runs one statement on Postgres. */
export function statement(sql: string) {
  return job().node('tPostgresqlRow_1', { ...DATABASE, QUERY: JSON.stringify(sql) });
}

export type Jobs = Record<string, JobBuilder | string>;

export function projectOf(jobs: Jobs, folder = 'P', version = '0.1'): Files {
  const items = Object.entries(jobs).map(([name, each]) =>
    item(`${folder}/process/${name}_${version}`, typeof each === 'string' ? each : each.xml()),
  );
  return Object.assign({ [`${folder}/talend.project`]: projectXml(folder) }, ...items);
}

export async function workspaceOf(jobs: Jobs, files: Files = {}) {
  return (await indexed({ ...projectOf(jobs), ...files })).workspace;
}

export function serviceOf(jobs: Jobs, files: Files = {}) {
  const folder = folderOf({ ...projectOf(jobs), ...files });
  const service = new LineageService({ roots: [folder], showPath: (file) => file.replace(/.*\//, '') });
  onTestFinished(() => service.close());
  return { service, folder };
}

export function ask(workspace: Workspace, question: Partial<TraceQuestion>) {
  return answerTrace(workspace, { direction: 'upstream', ...question }, () => ({ file: 'f', line: 1, column: 1 }));
}
