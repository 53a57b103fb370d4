import { job, type JobBuilder, type Row } from '../../support/job-builder';

export const LOAD = 'SHOP/process/Load_0.1.item';

export const DATABASE = { HOST: 'context.host', PORT: '"5432"', DBNAME: '"shop"', SCHEMA_DB: '"public"' };

/** Orders, joined to rates by a tMap with these output entries, and written to a table. */
export function salesJob(entries: Row, values: Row = { host: 'db' }, query = '"select id, qty, currency from orders"') {
  return job()
    .context(values, 'Dev')
    .context({ ...values, host: 'live' }, 'Prod')
    .node('tPostgresqlInput_1', { ...DATABASE, QUERY: query }, 'id qty currency')
    .node('tFileInputDelimited_1', { FILENAME: '"/in/rates.csv"' }, 'code rate')
    .map('tMap_1', {
      inputs: [{ name: 'order' }, { name: 'fx', entries: { code: 'order.currency', rate: '' } }],
      variables: { doubled: 'order.qty * 2' },
      outputs: [{ name: 'out', entries, filter: 'order.id > 0' }],
    })
    .node('tPostgresqlOutput_1', { ...DATABASE, TABLE: '"sales"' }, Object.keys(entries).join(' '))
    .flow('tPostgresqlInput_1', 'order', 'tMap_1')
    .flow('tFileInputDelimited_1', 'fx', 'tMap_1', { lookup: true })
    .flow('tMap_1', 'out', 'tPostgresqlOutput_1');
}

/** Copies a file whose name is this Java expression. */
export function copyJob(fileName: string, values: Row = {}): JobBuilder {
  return job()
    .context(values)
    .node('tFileInputDelimited_1', { FILENAME: fileName }, 'name')
    .node('tFileOutputDelimited_1', { FILENAME: '"/out/copy.csv"' }, 'name')
    .flow('tFileInputDelimited_1', 'row1', 'tFileOutputDelimited_1');
}

/** Runs the job `Child`, and passes it `dir`. */
export function parentJob(dir: string): JobBuilder {
  return job().node('tRunJob_1', {
    PROCESS: 'Child',
    'PROCESS:PROCESS_TYPE_CONTEXT': 'Default',
    'PROCESS:PROCESS_TYPE_VERSION': 'Latest',
    CONTEXTPARAMS: [{ PARAM_NAME_COLUMN: 'dir', PARAM_VALUE_COLUMN: `"${dir}"` }],
  });
}

export const FAMILY = {
  'SHOP/process/Parent_0.1.item': parentJob('/passed').xml(),
  'SHOP/process/sub/Child_0.1.item': copyJob('context.dir + "/a.csv"', { dir: '/own' }).xml(),
};

export const TIDY = job()
  .port('INPUT_1', 'name')
  .port('OUTPUT_1', 'name')
  .map('tMap_1', { inputs: [{ name: 'raw' }], outputs: [{ name: 'tidy', entries: { name: 'raw.name.trim()' } }] })
  .flow('INPUT_1', 'raw', 'tMap_1')
  .flow('tMap_1', 'tidy', 'OUTPUT_1')
  .jobletXml();

/** Passes a file through the joblet `Tidy`. */
export const TIDY_USER = job()
  .node('tFileInputDelimited_1', { FILENAME: '"/in.csv"' }, 'name')
  .node('Tidy_1', { FAMILY: 'Joblets' }, { OUTPUT_1: 'name' })
  .node('tFileOutputDelimited_1', { FILENAME: '"/out.csv"' }, 'name=last')
  .flow('tFileInputDelimited_1', 'row1', 'Tidy_1')
  .flow('Tidy_1', 'row2', 'tFileOutputDelimited_1', { port: 'OUTPUT_1' })
  .xml();
