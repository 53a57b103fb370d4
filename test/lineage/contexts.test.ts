import { describe, expect, it } from 'vitest';
import { contextGroupXml, job, type JobBuilder } from '../support/job-builder';
import { analyse, analyseAll, from, into } from '../support/lineage';
import { complaints, item, type Files } from '../workspace/support';

const reader = (builder: JobBuilder) => from('tFileInputRaw', { FILENAME: 'context.dir + "/a"' }, 'a', builder);
const implicit = (builder: JobBuilder = job()) =>
  builder.context({ dir: '/stored' }).settings({
    IMPLICIT_TCONTEXTLOAD: true,
    IMPLICIT_TCONTEXTLOAD_FILE: '"/etc/etl/load.cfg"',
    FIELDSEPARATOR: '"=>"',
  });

async function outcome(builder: JobBuilder, files: Files = {}) {
  const { inputs, variables, problems } = await analyse(reader(builder), files);
  const read = inputs.map(({ dataset }) => dataset.name).find((name) => name.endsWith('/a'));
  return [
    read,
    variables.find(({ name }) => name === 'dir')!.effective.at(-1)!.layer,
    ...problems.map(({ code }) => code),
  ].join(' ');
}

describe('later layers win', () => {
  const file = { 'context/load.cfg': '# production\r\ndir=>/from=>file\r\nother=>1\r\n' };
  const withJava = () => implicit().node('tJava_1', { CODE: 'context.dir = "/java";' });
  const replacement = { 'contextReplacement.txt': '[Load/Default]\ndir=/replaced\n' };

  it('the stored value, with a note on the file that is missing', async () => {
    expect(await outcome(implicit())).toBe('/stored/a job context-not-loaded');
  });

  it('the implicit load', async () => {
    expect(await outcome(implicit(), file)).toBe('/from=>file/a context-file');
  });

  it('an assignment', async () => {
    expect(await outcome(withJava(), file)).toBe('/java/a java');
  });

  it('contextReplacement.txt', async () => {
    expect(await outcome(withJava(), { ...file, ...replacement })).toBe('/replaced/a replacement-file');
  });

  it('the configuration', async () => {
    expect(
      await outcome(withJava(), { ...replacement, 'talend-lineage.yaml': 'contextValues:\n  dir: /configured' }),
    ).toBe('/configured/a configuration');
  });
});

describe('tContextLoad', () => {
  const loading = (type: string, settings: Parameters<JobBuilder['node']>[1]) =>
    job()
      .context({ dir: '/stored' })
      .node(`${type}_1`, settings, 'key value')
      .node('tContextLoad_1', {}, 'key value')
      .flow(`${type}_1`, 'row1', 'tContextLoad_1');

  it('reads a delimited file', async () => {
    const builder = loading('tFileInputDelimited', { FILENAME: '"conf/load.csv"', FIELDSEPARATOR: '";"', HEADER: '1' });
    expect(await outcome(builder, { 'conf/load.csv': 'dir;ignored\ndir;/loaded\n' })).toBe('/loaded/a context-file');
  });

  it('reads a properties file', async () => {
    const builder = loading('tFileInputProperties', { FILENAME: '"conf/load.properties"' });
    expect(await outcome(builder, { 'conf/load.properties': 'dir = C\\:\\\\etl\n' })).toBe('C:/etl/a context-file');
  });

  it('reads the rows that a child returns from a file', async () => {
    const child = job()
      .node('tFileInputDelimited_1', { FILENAME: '"conf/load.csv"', FIELDSEPARATOR: '"="' }, 'key value')
      .node('tBufferOutput_1', {}, 'key value')
      .flow('tFileInputDelimited_1', 'row1', 'tBufferOutput_1');
    const builder = loading('tRunJob', { 'PROCESS:PROCESS_TYPE_PROCESS': '_Reader' });
    expect(await outcome(builder, { ...item('process/Reader_0.1', child.xml()), 'conf/load.csv': 'dir=/loaded' })).toBe(
      '/loaded/a context-file',
    );
  });

  it('takes rows that the job spells out', async () => {
    expect(
      await outcome(loading('tFixedFlowInput', { USE_INLINECONTENT: true, INLINECONTENT: 'x;1\ndir;/inline' })),
    ).toBe('/inline/a java');
  });

  it('says where to supply values from a database', async () => {
    const { problems } = await analyse(
      reader(loading('tMysqlInput', { HOST: '"db"', DBNAME: '"d"', QUERY: '"select k, v from settings"' })),
    );
    expect(problems.map(({ message }) => message)).toEqual([
      expect.stringMatching(/from a database.*contextValues in talend-lineage\.yaml/),
    ]);
  });
});

it('a chosen context ignores case, and a job that lacks it says so', async () => {
  const jobs = {
    Has: reader(job().context({ dir: '/dev' }).context({ dir: '/prod' }, 'Prod')),
    Lacks: reader(job().context({ dir: '/dev' })),
  };
  const result = await analyseAll(jobs, {}, 'PROD');
  expect(Object.values(result.jobs).map(({ inputs }) => inputs[0]!.dataset.name)).toEqual(['/prod/a', '/dev/a']);
  expect(complaints(result.workspace)).toEqual(['context-not-found Lacks_0.1.item:2']);
});

describe('an empty variable', () => {
  const writer = () =>
    into(
      'tMysqlOutput',
      { HOST: 'context.host', DBNAME: '"d"', TABLE: '"t"' },
      'a',
      job().context({ host: '' }, 'Default', '_Db'),
    );
  const group = (host: string) =>
    item('context/Db_0.1', contextGroupXml({ Default: { host } }), { type: 'ContextItem' });

  it('is one problem in its group, however many jobs copy it', async () => {
    const { workspace } = await analyseAll({ A: writer(), B: writer() }, group(''));
    expect(complaints(workspace)).toEqual(['empty-context-variable Db_0.1.item:4']);
    expect(workspace.problems()[0]!.related).toHaveLength(2);
  });

  it("is the job's problem when the group has a value that never reached it", async () => {
    const { workspace } = await analyseAll({ A: writer() }, group('db'));
    expect(complaints(workspace)).toEqual(['empty-context-variable A_0.1.item:4']);
    expect(workspace.problems()[0]!.message).toContain('not propagated');
  });

  it('can be declared blank on purpose', async () => {
    expect(await outcome(job().context({ dir: '' }), { 'talend-lineage.yaml': 'contextValues:\n  dir: ""' })).toBe(
      '/a configuration',
    );
  });
});
