import { describe, expect, it } from 'vitest';
import { job, type JobBuilder, type SettingValues } from '../support/job-builder';
import { analyseAll, check, datasets, edges, from, into, reading, through, writing } from '../support/lineage';
import { item } from '../workspace/support';

const call = (child: string, settings: SettingValues = {}): SettingValues => ({
  PROCESS: child,
  'PROCESS:PROCESS_TYPE_PROCESS': `_${child}`,
  'PROCESS:PROCESS_TYPE_CONTEXT': 'Default',
  ...settings,
});
const passing = (name: string, value: string): SettingValues => ({
  CONTEXTPARAMS: [{ PARAM_NAME_COLUMN: name, PARAM_VALUE_COLUMN: value }],
});
const reader = (builder: JobBuilder = job().context({ dir: '/own' })) =>
  from('tFileInputRaw', { FILENAME: 'context.dir + "/a"' }, 'a', builder);

async function filesRead(jobs: Record<string, JobBuilder>, name = 'Child') {
  return (await analyseAll(jobs)).jobs[name]!.inputs.map(({ dataset }) => dataset.name);
}

describe('a child', () => {
  const parent = (settings: SettingValues) =>
    job().context({ dir: '/parent' }).node('tRunJob_1', call('Child', settings));

  it('keeps its own values unless some are passed', async () => {
    expect(await filesRead({ Parent: parent({}), Child: reader() })).toEqual(['/own/a']);
  });

  it('takes the whole context, and parameters over that', async () => {
    expect(await filesRead({ Parent: parent({ TRANSMIT_WHOLE_CONTEXT: true }), Child: reader() })).toEqual([
      '/parent/a',
    ]);
    expect(
      await filesRead({
        Parent: parent({ TRANSMIT_WHOLE_CONTEXT: true, ...passing('dir', 'context.dir + "/sub"') }),
        Child: reader(),
      }),
    ).toEqual(['/parent/sub/a']);
  });

  it('takes the context that its tRunJob names', async () => {
    const child = reader(job().context({ dir: '/dev' }).context({ dir: '/prod' }, 'Prod'));
    expect(await filesRead({ Parent: parent({ 'PROCESS:PROCESS_TYPE_CONTEXT': 'PROD' }), Child: child })).toEqual([
      '/prod/a',
    ]);
  });

  it('owns its datasets, and unites those of 500 calls', async () => {
    const caller = job();
    for (let index = 0; index < 500; index++)
      caller.node(`tRunJob_${index}`, call('Child', passing('dir', `"/d${index % 250}"`)));
    const { jobs } = await analyseAll({ Parent: caller, Child: reader() });
    expect([jobs.Parent!.inputs.length, jobs.Child!.inputs.length]).toEqual([0, 250]);
  });

  it('has the sources of a passed value as inputs', async () => {
    const caller = reading('id')
      .node('tFlowToIterate_1')
      .node('tRunJob_1', call('Child', passing('id', '(String)globalMap.get("row1.id")')))
      .flow('tFileInputDelimited_1', 'row1', 'tFlowToIterate_1')
      .trigger('tFlowToIterate_1', 'ITERATE', 'tRunJob_1');
    const child = from(
      'tFixedFlowInput',
      { VALUES: [{ SCHEMA_COLUMN: 'x', VALUE: 'context.id' }] },
      'x',
      job().context({ id: '' }),
    );
    const { jobs } = await analyseAll({ Parent: caller, Child: child });
    expect([edges(jobs.Child!), datasets(jobs.Child!)]).toEqual([['out.x <- in.id'], ['< file /in', '> file /out']]);
  });

  it('returns its buffer by position', async () => {
    const { jobs } = await analyseAll({
      Parent: from('tRunJob', call('Child'), 'x'),
      Child: into('tBufferOutput', {}, 'a'),
    });
    expect([edges(jobs.Parent!), datasets(jobs.Parent!)]).toEqual([['out.x <- in.a'], ['< file /in', '> file /out']]);
  });

  it("uses its caller's shared connection", async () => {
    const shared = (host: string) => ({
      HOST: `"${host}"`,
      DBNAME: '"shop"',
      USE_SHARED_CONNECTION: true,
      SHARED_CONNECTION_NAME: '"main"',
    });
    const caller = job()
      .node('tMysqlConnection_1', shared('live'))
      .node('tRunJob_1', call('Child'))
      .trigger('tMysqlConnection_1', 'SUBJOB_OK', 'tRunJob_1');
    const child = into(
      'tMysqlOutput',
      { USE_EXISTING_CONNECTION: true, CONNECTION: 'tMysqlConnection_1', TABLE: '"t"' },
      'a',
      job().node('tMysqlConnection_1', shared('unused')),
    );
    expect(datasets((await analyseAll({ Parent: caller, Child: child })).jobs.Child!)).toContain(
      '> mysql://live:3306 shop.t',
    );
  });

  it('finds a shared connection in the schema that each call left current', async () => {
    const shared = { HOST: '"db"', DBNAME: '"shop"', USE_SHARED_CONNECTION: true, SHARED_CONNECTION_NAME: '"main"' };
    const existing = { USE_EXISTING_CONNECTION: true, CONNECTION: 'tMysqlConnection_1' };
    const caller = job()
      .node('tMysqlConnection_1', shared)
      .node('tRunJob_1', call('Child'))
      .node('tMysqlRow_1', { ...existing, QUERY: '"use dw"' })
      .node('tRunJob_2', call('Child'))
      .trigger('tMysqlConnection_1', 'SUBJOB_OK', 'tRunJob_1')
      .trigger('tRunJob_1', 'SUBJOB_OK', 'tMysqlRow_1')
      .trigger('tMysqlRow_1', 'SUBJOB_OK', 'tRunJob_2');
    const child = job()
      .node('tMysqlConnection_1', shared)
      .node('tMysqlRow_1', { ...existing, QUERY: '"truncate table t"' })
      .trigger('tMysqlConnection_1', 'SUBJOB_OK', 'tMysqlRow_1');
    expect(datasets((await analyseAll({ Parent: caller, Child: child })).jobs.Child!)).toEqual([
      '> mysql://db:3306 dw.t',
      '> mysql://db:3306 shop.t',
    ]);
  });

  it('is each listed job when the job is dynamic', async () => {
    const settings = {
      USE_DYNAMIC_JOB: true,
      PROCESS: 'A;B',
      'PROCESS:PROCESS_TYPE_PROCESS': '_A;_B',
      CONTEXT_JOB: 'Jobs.next()',
      ...passing('dir', '"/x"'),
    };
    const jobs = { Parent: job().node('tRunJob_1', settings), A: reader(), B: reader() };
    expect([await filesRead(jobs, 'A'), await filesRead(jobs, 'B')]).toEqual([['/x/a'], ['/x/a']]);
  });

  it('that waits for its own rows is a gap, not a loop', async () => {
    const { jobs } = await analyseAll({ Self: from('tRunJob', call('Self'), 'x') });
    expect(edges(jobs.Self!)).toEqual(['out.x <- [unknown: limit]']);
  });

  it('that is missing is one problem for all of its callers', async () => {
    const caller = () => job().node('tRunJob_1', call('Gone'));
    const { workspace } = await analyseAll({ A: caller(), B: caller() });
    expect(workspace.problems().map(({ code, related }) => [code, related!.length])).toEqual([['missing-job', 2]]);
  });
});

describe('a joblet', () => {
  const upper = job()
    .port('INPUT_1', 'a')
    .map('tMap_1', { inputs: [{ name: 'row1' }], outputs: [{ name: 'out', entries: { a: 'row1.a.toUpperCase()' } }] })
    .port('OUTPUT_1', 'a')
    .flow('INPUT_1', 'row1', 'tMap_1')
    .flow('tMap_1', 'out', 'OUTPUT_1');
  const joblets = (all: Record<string, JobBuilder>) =>
    Object.assign(
      {},
      ...Object.entries(all).map(([name, builder]) => item(`joblets/${name}_0.1`, builder.jobletXml())),
    );

  it('is expanded in place, with row names of its own', () =>
    check(through('Upper', { FAMILY: 'Joblets' }, 'a'), 'out.a <- f(in.a)', joblets({ Upper: upper })));

  it('nests', async () => {
    const outer = job()
      .port('INPUT_1', 'a')
      .node('Upper_1', {}, 'a')
      .port('OUTPUT_1', 'a')
      .flow('INPUT_1', 'row1', 'Upper_1')
      .flow('Upper_1', 'row2', 'OUTPUT_1', { port: 'OUTPUT_1' });
    const lineage = await check(through('Outer', {}, 'a'), 'out.a <- f(in.a)', joblets({ Upper: upper, Outer: outer }));
    expect(lineage.components.map(({ name }) => name)).toContain('Outer_1_Upper_1_tMap_1');
  });

  it('routes several inputs by its settings', () => {
    const second = job()
      .port('INPUT_1', 'a')
      .port('INPUT_2', 'a')
      .port('OUTPUT_1', 'a')
      .flow('INPUT_2', 'row1', 'OUTPUT_1');
    const builder = through('Second', { 'INPUT_1:CONNECTION': 'row2', 'INPUT_2:CONNECTION': 'row1' }, 'a')
      .node('tFileInputRaw_1', { FILENAME: '"/other"' }, 'a')
      .flow('tFileInputRaw_1', 'row2', 'Second_1', { lookup: true });
    return check(builder, 'out.a <- in.a', joblets({ Second: second }));
  });

  it("runs when it is triggered, with the job's context", async () => {
    const builder = job()
      .context({ dir: '/job' })
      .node('Reader_1')
      .node('tJava_1', { CODE: 'context.dir += "/set";' })
      .trigger('tJava_1', 'SUBJOB_OK', 'Reader_1');
    const { jobs } = await analyseAll({ Load: builder }, joblets({ Reader: reader() }));
    expect(datasets(jobs.Load!)[0]).toBe('< file /job/set/a');
  });

  it('that is missing is a named gap', () =>
    check(through('Gone', { FAMILY: 'Joblets' }, 'a'), 'out.a <- in.a [assumed: missing-joblet]'));

  it('that uses itself ends', async () => {
    const { jobs } = await analyseAll({ Load: job().node('Loop_1') }, joblets({ Loop: job().node('Loop_1') }));
    expect(jobs.Load!.components.map(({ name }) => name)).toEqual(['Loop_1', 'Loop_1_Loop_1']);
  });
});

describe('an iteration', () => {
  const iterating = (type: string, settings: SettingValues, path: string) =>
    from(
      'tFileInputRaw',
      { FILENAME: path },
      'a',
      job().node(`${type}_1`, settings).trigger(`${type}_1`, 'ITERATE', 'tFileInputRaw_1'),
    );

  it('over files reads each mask in the folder', async () => {
    const builder = iterating(
      'tFileList',
      { DIRECTORY: '"/in/"', FILES: [{ FILEMASK: '"a*.csv"' }, { FILEMASK: '"*.txt"' }] },
      '(String)globalMap.get("tFileList_1_CURRENT_FILEPATH")',
    );
    expect(await filesRead({ Child: builder })).toEqual(['/in/*.txt', '/in/a*.csv']);
  });

  it('over listed values is followed for each', async () => {
    const builder = iterating(
      'tForeach',
      { VALUES: [{ VALUE: '"x"' }, { VALUE: '"y"' }] },
      '"/" + globalMap.get("tForeach_1_CURRENT_VALUE")',
    );
    expect(await filesRead({ Child: builder })).toEqual(['/x', '/y']);
  });

  it('carries the filters of the query that drives it', () => {
    const builder = job()
      .node(
        'tMysqlInput_1',
        { HOST: '"db"', DBNAME: '"d"', QUERY: '"select name from files where ready order by day"' },
        'name',
      )
      .node('tFlowToIterate_1')
      .flow('tMysqlInput_1', 'row1', 'tFlowToIterate_1')
      .trigger('tFlowToIterate_1', 'ITERATE', 'tFileInputDelimited_1');
    return check(
      writing(reading('a', builder), 'tFileInputDelimited_1', 'a'),
      'out.a <- in.a \n out rows: filter files.ready',
    );
  });
});

describe('the order of a job', () => {
  const assign = (value: string) => ({ CODE: `context.dir = "${value}";` });

  it('has tPrejob first and tPostjob last, wherever they stand', async () => {
    const builder = job()
      .context({ dir: '/own' })
      .node('tPostjob_1')
      .node('tJava_1', assign('/post'))
      .trigger('tPostjob_1', 'COMPONENT_OK', 'tJava_1');
    reader(builder).node('tPrejob_1').node('tJava_2', assign('/pre')).trigger('tPrejob_1', 'COMPONENT_OK', 'tJava_2');
    expect(await filesRead({ Child: builder })).toEqual(['/pre/a']);
  });

  it.each([
    ['RUN_IF', 'context.dir.isEmpty()', '/in/own/a'],
    ['RUN_IF', '!context.dir.isEmpty()', '/in/other/a'],
    ['RUN_IF', 'Clock.isMonday()', '/in/*/a'],
    ['SUBJOB_ERROR', '', '/in/own/a'],
  ])('after a %s %s, the name is %s', async (trigger, condition, expected) => {
    const builder = job()
      .context({ dir: '/in/own' })
      .node('tJava_1')
      .node('tJava_2', assign('/in/other'))
      .trigger('tJava_1', trigger, 'tJava_2', 'If1', { CONDITION: condition });
    expect(await filesRead({ Child: reader(builder) })).toEqual([expected]);
  });
});
