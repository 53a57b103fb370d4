import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compareWithCatalog } from '../../server/src/checks/catalog/compare';
import type { TraceQuestion } from '../../server/src/model/trace';
import { fitOfName } from '../../server/src/naming/masks';
import { buildEvents } from '../../server/src/openlineage/events';
import { accountsFor } from '../../server/src/openlineage/other-tools/marquez';
import { diffLineage } from '../../server/src/views/diff/diff';
import { answerTrace } from '../../server/src/views/trace/answer';
import { job, type JobBuilder } from '../support/job-builder';
import { analyse, analyseAll, datasets, edges } from '../support/lineage';

/** A job that reads one delimited file and writes another. A path is Java. */
function moving(from: string, to: string, columns = 'id total', separator = ';') {
  const FIELDSEPARATOR = `"${separator}"`;
  return job()
    .node('tFileInputDelimited_1', { FILENAME: from, FIELDSEPARATOR }, columns)
    .node('tFileOutputDelimited_1', { FILENAME: to, FIELDSEPARATOR }, columns)
    .flow('tFileInputDelimited_1', 'row1', 'tFileOutputDelimited_1');
}

const LISTED = '(String) globalMap.get("tFileList_1_CURRENT_FILEPATH")';
const listing = (builder: JobBuilder, folder: string, mask: string, first = 'tFileInputDelimited_1') =>
  builder
    .node('tFileList_1', { DIRECTORY: `"${folder}"`, FILES: [{ FILEMASK: `"${mask}"` }] })
    .trigger('tFileList_1', 'ITERATE', first);
const stamped = (prefix: string) => `"${prefix}" + TalendDate.getDate("CCYY") + ".csv"`;

async function trace(jobs: Record<string, JobBuilder>, start: string, direction: TraceQuestion['direction']) {
  const { workspace } = await analyseAll(jobs);
  const [dataset, column] = start.split(':');
  const locate = () => ({ file: '', line: 1, column: 1, endLine: 1, endColumn: 1 });
  const answer = answerTrace(workspace, { dataset, column, direction }, locate);
  return {
    ...answer,
    reached: answer.nodes.slice(1).flatMap(({ name, column }) => (column ? `${name}:${column}` : [])),
  };
}

it('two names fit if, and only if, they can spell one name', () => {
  const name = fc.string({ unit: fc.constantFrom('a', 'b', '*'), maxLength: 4 });
  const texts = [''];
  for (const text of texts) if (text.length < 8) texts.push(`${text}a`, `${text}b`);
  const spelt = (mask: string) => texts.filter((text) => new RegExp(`^${mask.replaceAll('*', '.*')}$`).test(text));
  const holds = fc.property(name, name, (mask, written) => {
    const [taken, fit] = [new Set(spelt(mask)), fitOfName(mask, written)];
    expect(fit !== undefined).toBe(spelt(written).some((text) => taken.has(text)));
    if (fit === 'all') expect(spelt(written).every((text) => taken.has(text))).toBe(true);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});

it('a mask reads the written files that it takes, by position', async () => {
  const { jobs } = await analyseAll({
    Orders: moving('"/a"', stamped('/stage/orders_')),
    Returns: moving('"/b"', stamped('/stage/returns_')),
    Copies: moving('"/c"', '"/stage/" + TalendDate.getDate("CCYY") + "_copy.csv"'),
    Load: listing(moving(LISTED, '"/out"', 'key amount'), '/stage', 'orders*'),
    March: moving('"/stage/returns_03.csv"', '"/out"', 'id'),
  });
  expect(edges(jobs.Load!)).toEqual([
    'out.key <- orders*.key orders_*.csv.id',
    'out.amount <- orders*.amount orders_*.csv.total',
  ]);
  expect(edges(jobs.March!)).toEqual(['out.id <- returns_*.csv.id returns_03.csv.id [assumed: file-mask]']);
});

it.each([
  ['*.csv', { IFEXCLUDE: true, EXCLUDEFILEMASK: '"*.tmp,ret*"' }, ['/in/orders.csv']],
  ['ORD*', { CASE_SENSITIVE: 'NO' }, ['/in/orders.csv']],
  ['ORD*', { CASE_SENSITIVE: 'YES' }, []],
  ['ord*', { INCLUDSUBDIR: true }, ['/in/old/orders.csv', '/in/orders.csv']],
])('a tFileList of %s with %j', async (mask, settings, taken) => {
  const { jobs } = await analyseAll({
    Orders: moving('"/a"', '"/in/orders.csv"'),
    Old: moving('"/a"', '"/in/old/orders.csv"'),
    Returns: moving('"/a"', '"/in/returns.csv"'),
    Load: moving(LISTED, '"/out"')
      .node('tFileList_1', { DIRECTORY: '"/in"', FILES: [{ FILEMASK: `"${mask}"` }], ...settings })
      .trigger('tFileList_1', 'ITERATE', 'tFileInputDelimited_1'),
  });
  expect(jobs.Load!.inputs.map(({ dataset }) => dataset.name).filter((name) => !name.includes('*'))).toEqual(taken);
});

it('a doubled slash before a file of the root folder names no server', async () => {
  expect(datasets(await analyse(listing(moving(LISTED, '"/out"'), '/', 'orders*')))[0]).toBe('< file /orders*');
});

it('a job does not feed on its own result', async () => {
  const lineage = await analyse(listing(moving(LISTED, '"/in/all.csv"'), '/in', '*.csv'));
  expect(datasets(lineage)).toEqual(['< file /in/*.csv', '> file /in/all.csv']);
});

it('files keep apart through an archive and the upload and download of whole folders', async () => {
  const ftp = { HOST: '"ftp"', REMOTEDIR: '"/drop"', FILES: [{ FILEMASK: '"*"' }] };
  const jobs = {
    Orders: moving('"/a"', '"/stage/orders.csv"'),
    Returns: moving('"/b"', '"/stage/returns.csv"'),
    Pack: job().node('tFileArchive_1', { SOURCE: '"/stage"', TARGET: '"/outbox/day.zip"', ALL_FILES: true }),
    Put: job().node('tFTPPut_1', { ...ftp, LOCALDIR: '"/outbox"' }),
    Get: job().node('tFTPGet_1', { ...ftp, LOCALDIR: '"/inbox"' }),
    Unpack: job().node('tFileUnarchive_1', { ZIPFILE: '"/inbox/day.zip"', DIRECTORY: '"/in"' }),
    LoadOrders: listing(moving(LISTED, '"/x"', 'key amount'), '/in', 'orders*'),
    LoadReturns: moving('"/in/returns.csv"', '"/y"', 'key amount'),
  };
  const ends = async (start: string, direction: TraceQuestion['direction']) =>
    (await trace(jobs, start, direction)).reached.filter((name) => /^\/\w:/.test(name));
  expect(await ends('/a:total', 'downstream')).toEqual(['/x:amount']);
  expect(await ends('/b:id', 'downstream')).toEqual(['/y:key']);
  expect(await ends('/x:amount', 'upstream')).toEqual(['/a:total']);
  expect(await ends('/y:key', 'upstream')).toEqual(['/b:id']);
});

it('a trace crosses a delimited file by position, whatever its columns are called', async () => {
  const jobs = (columns: string, separator?: string) => ({
    Write: moving('"/a"', '"/mid"'),
    Read: moving('"/mid"', '"/z"', columns, separator),
  });
  const swapped = await trace(jobs('total id'), '/a:total', 'downstream');
  expect(swapped).toMatchObject({ reached: ['/mid:total', '/z:id'], complete: true });
  expect((await trace(jobs('total id'), '/z:id', 'upstream')).reached).toEqual(['/mid:total', '/a:total']);
  expect(await trace(jobs('k amount'), '/mid:amount', 'upstream')).toMatchObject({
    reached: ['/mid:total', '/a:total'],
    complete: true,
  });
  expect((await trace(jobs('k amount'), '/mid:amount', 'downstream')).reached).toEqual(['/z:amount']);
  expect(await trace(jobs('line', '|'), '/a:id', 'downstream')).toMatchObject({
    reached: ['/mid:id'],
    complete: false,
  });
});

it("an edge that starts at a writer's name for a column is not stale in a catalog", async () => {
  const { workspace } = await analyseAll({
    Write: moving('"/a"', '"/mid"'),
    Read: moving('"/mid"', '"/z"', 'k amount'),
  });
  const jobs = workspace.jobs();
  const { job, inputs, outputs } = buildEvents(jobs).find((event) => event.job.name === 'Read')!;
  const target = outputs[0]!;
  const edges = Object.entries(target.facets.columnLineage!.fields).flatMap(([column, { inputFields }]) =>
    inputFields.map(({ namespace, name, field }) => ({ column, source: { namespace, name, column: field } })),
  );
  expect(edges.map(({ column, source }) => `${column} <- ${source.column}`)).toEqual(['k <- id', 'amount <- total']);
  const writer = { ...job, inputs, outputs, lineage: job.facets.talend_lineage };
  expect(edges.map((edge) => accountsFor(writer, { ...edge, target }))).toEqual([true, true]);
  const catalog = { source: 'Marquez', faults: [], datasets: [{ namespace: 'file', name: '/z', isOurs: true, edges }] };
  expect(compareWithCatalog(jobs, jobs, catalog).staleEdges).toEqual([]);
});

it('a bulk loader takes its file by position too', async () => {
  const settings = { FILENAME: '"/mid"', HOST: '"db"', DBNAME: '"d"', TABLE: '"t"', FIELDS_TERMINATED_BY: '";"' };
  const jobs = { Write: moving('"/a"', '"/mid"'), Load: job().node('tMysqlBulkExec_1', settings, 'key amount') };
  expect((await trace(jobs, '/a:total', 'downstream')).reached).toEqual(['/mid:total', 'd.t:amount']);
  expect((await trace(jobs, '/a:id', 'downstream')).reached).toEqual(['/mid:id', 'd.t:key']);
});

it('a chain that ends beside a namesake is not complete, and offers the alias that mends it', async () => {
  const jobs = { Write: moving('"/a"', '"/mnt/orders.csv"'), Read: moving('"/data/orders.csv"', '"/z"') };
  expect(await trace(jobs, '/a:id', 'downstream')).toMatchObject({ gaps: [{ reason: 'broken-chain' }] });
  const { gaps } = await trace(jobs, '/z:id', 'upstream');
  const alias = gaps[0]?.message.split('talend-lineage.yaml: ')[1];
  const mended = await analyseAll(jobs, { 'talend-lineage.yaml': `datasetAliases:\n  ${alias}` });
  expect(datasets(mended.jobs.Read!)[0]).toBe('< file /mnt/orders.csv');

  const [old, current] = await Promise.all([
    analyseAll(jobs),
    analyseAll({ ...jobs, Write: moving('"/b"', '"/mnt/orders.csv"') }),
  ]);
  expect(diffLineage(old.workspace.jobs(), current.workspace.jobs())).toMatchObject({
    affected: [],
    gaps: [{ reason: 'broken-chain' }],
  });
});

it('a file and the namesake that is made from it are no broken chain', async () => {
  const jobs = { First: moving('"/in/orders.csv"', '"/mid"'), Second: moving('"/mid"', '"/out/orders.csv"') };
  expect(await trace(jobs, '/out/orders.csv:id', 'upstream')).toMatchObject({ complete: true });
});

it('two unknown files are one only if they are built from the same values', async () => {
  const names = async (to: string) => datasets(await analyse(moving('System.getenv("A")', to)));
  expect(await names('System.getenv( "A" )')).toEqual([
    '< file unresolved/shop/Load/*',
    '> file unresolved/shop/Load/*',
  ]);
  expect(await names('System.getenv("B")')).toEqual([
    '< file unresolved/shop/Load/*',
    '> file unresolved/shop/Load~2/*',
  ]);
});
