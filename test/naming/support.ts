import type { Workspace } from '../../server/src/workspace/workspace';
import { job, type JobBuilder, type SettingValues } from '../support/job-builder';
import { from, into } from '../support/lineage';

const connection = (host: string): SettingValues => {
  const [name, port = '5432'] = host.split(':');
  return { HOST: host.startsWith('context.') ? host : `"${name}"`, PORT: `"${port}"`, DBNAME: '"shop"' };
};

/** Reads a Postgres table of the database `shop`. `host` is a name, `name:port` or `context.variable`. */
export function reads(host: string, table: string, builder: JobBuilder = job()): JobBuilder {
  const QUERY = JSON.stringify(`select id from ${table}`);
  return from('tPostgresqlInput', { ...connection(host), QUERY }, 'id', builder);
}

/** `table` may start with its schema. */
export function writes(host: string, table: string, builder: JobBuilder = job()): JobBuilder {
  const [name, schema = ''] = table.split('.').reverse();
  return into(
    'tPostgresqlOutput',
    { ...connection(host), SCHEMA_DB: `"${schema}"`, TABLE: `"${name}"` },
    'id',
    builder,
  );
}

/** `path` is Java. */
export function readsFile(path: string, builder: JobBuilder = job()): JobBuilder {
  return from('tFileInputDelimited', { FILENAME: path }, 'id', builder);
}

export function codes(workspace: Workspace): string[] {
  return workspace.problems().map(({ code }) => code);
}

export function configured(yaml: string) {
  return { 'talend-lineage.yaml': yaml };
}
