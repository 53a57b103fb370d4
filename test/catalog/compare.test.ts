import { expect, test } from 'vitest';
import { compareWithCatalog } from '../../server/src/checks/catalog/compare';
import { catalogProblems } from '../../server/src/checks/catalog/findings';
import type { CatalogDataset } from '../../server/src/model/catalog';
import { parseName } from '../../server/src/naming/rules';
import { editConfiguration } from '../../server/src/workspace/settings/edit-configuration';
import { configured, reads, readsFile, writes } from '../naming/support';
import type { JobBuilder } from '../support/job-builder';
import { analyseAll } from '../support/lineage';

const DW = 'postgres://warehouse:5432';
const entry = (text: string, more: Partial<CatalogDataset> = {}): CatalogDataset => ({ ...parseName(text)!, ...more });

async function compare(jobs: Record<string, JobBuilder>, datasets: CatalogDataset[], yaml = '') {
  const all = (await analyseAll(jobs, configured(yaml))).workspace.jobs();
  const comparison = compareWithCatalog(all, all, { source: 'the catalog', datasets, faults: [] });
  return { ...comparison, datasets: comparison.datasets.filter(({ name }) => name !== '/in' && name !== '/out') };
}

test.each<[JobBuilder, CatalogDataset, string, string]>([
  [writes('warehuose', 's.a'), entry(`${DW} shop.s.a`), 'misspelt', 'namespaceAliases'],
  [writes('warehouse.example.com', 's.a'), entry(`${DW} shop.s.a`), 'domain', 'namespaceAliases'],
  [writes('warehouse:6432', 's.a'), entry(`${DW} shop.s.a`), 'port', 'namespaceAliases'],
  [writes('10.0.0.7', 's.a'), entry(`${DW} shop.s.a`), 'another environment', 'namespaceAliases'],
  [writes('context.nothing', 's.a'), entry(`${DW} shop.s.a`), 'leaves open', 'namespaceAliases'],
  [writes('warehouse', 's.a'), entry('postgresql://warehouse shop.s.a'), 'same server', 'namespaceAliases'],
  [writes('warehouse', 's.a'), entry(`${DW} SHOP.S.A`), 'case', 'nameCase'],
  [writes('warehouse:1', 's.a'), entry(`${DW} SHOP.S.A`), 'port, and in case', 'namespaceAliases nameCase'],
  [writes('warehouse', 's.a'), entry(`${DW} shop.s.A`), 'case', 'datasetAliases'],
  [writes('warehouse', 'a'), entry(`${DW} shop.core.a`), 'schema', 'defaultSchemas'],
  [writes('warehouse', 's.a'), entry(`${DW} shop.a`), 'leaves out', 'datasetAliases'],
  [writes('warehouse', 's.a'), entry(`${DW} shop.s.a`, { columns: ['ID'] }), 'columns', 'columnCase'],
  [readsFile('"/mnt/lake/raw/a.csv"'), entry('s3://lake raw/a.csv'), 'folder', 'pathMappings'],
  [readsFile('"/drop/a.csv"'), entry('file://sftp:22 /drop/a.csv'), 'folder', 'pathMappings'],
])('a near miss (%#) gives its reason, and each fix makes it a match', async (builder, theirs, reason, keys) => {
  const { nearMiss } = (await compare({ Load: builder }, [theirs])).datasets[0]!;
  expect(nearMiss?.reason).toContain(reason);
  expect(nearMiss!.fixes[0]!.changes.map(({ key }) => key).join(' ')).toBe(keys);
  for (const { changes } of nearMiss!.fixes) {
    const after = await compare({ Load: builder }, [theirs], editConfiguration('', changes));
    expect(after.datasets.map(({ status }) => status)).toEqual(['matched']);
  }
});

test.each([`${DW} shop.other.a`, 'mysql://warehouse:3306 shop.a', 'postgres://crm:5432 crm.s.a', `${DW} shop.s.b`])(
  '%s is another dataset',
  async (theirs) => {
    expect((await compare({ Load: writes('warehouse', 's.a') }, [entry(theirs)])).datasets[0]!.status).toBe('absent');
  },
);

test('a copy is no near miss of its original', async () => {
  const { datasets } = await compare({ A: reads('crm', 's.a'), B: writes('warehouse', 's.a') }, [
    entry(`${DW} shop.s.a`),
  ]);
  expect(datasets.map(({ status }) => status)).toEqual(['absent', 'matched']);
});

test('no fix undoes a match', async () => {
  const jobs = { A: writes('warehouse', 's.a'), B: writes('warehouse', 's.b') };
  const { datasets } = await compare(jobs, [entry(`${DW} shop.s.a`), entry('postgres://warehouse:1 shop.s.b')]);
  expect(datasets[1]!.nearMiss!.fixes.map(({ changes }) => changes[0]!.key)).toEqual(['datasetAliases']);
});

test('tables that one alias would join are one problem', async () => {
  const jobs = { A: writes('warehuose', 's.a'), B: writes('warehuose', 's.b') };
  const problems = catalogProblems(await compare(jobs, [entry(`${DW} shop.s.a`), entry(`${DW} shop.s.b`)]));
  expect(problems).toMatchObject([{ code: 'near-miss', related: [{}, {}] }]);
});

const OUR_JOB = { namespace: 'talend://shop', name: 'Load', writes: true };
const THEIR_JOB = { namespace: 'dbt', name: 'model', writes: false };

test('what we emitted ourselves is no match', async () => {
  const emitted = entry('postgres://warehuose:5432 shop.s.a', { jobs: [OUR_JOB] });
  const jobs = { Load: writes('warehuose', 's.a') };
  expect((await compare(jobs, [emitted])).datasets).toMatchObject([{ status: 'absent', isOnlyOurs: true }]);
  const real = entry(`${DW} shop.s.a`, { jobs: [THEIR_JOB], isOurs: true });
  expect((await compare(jobs, [emitted, real])).datasets).toMatchObject([{ status: 'near-miss' }]);
});

test("lists the edges that no job has, unless they may be another writer's", async () => {
  const edges = ['id', 'old', 'old'].map((column) => ({
    column: 'id',
    source: { namespace: 'file', name: '/in', column },
  }));
  const stale = async (...jobs: (typeof OUR_JOB)[]) =>
    (await compare({ Load: writes('warehouse', 's.a') }, [entry(`${DW} shop.s.a`, { edges, jobs })])).staleEdges;
  expect(await stale(OUR_JOB, THEIR_JOB)).toMatchObject([{ column: 'id', source: { column: 'old' } }]);
  expect(await stale(OUR_JOB, { ...THEIR_JOB, writes: true })).toEqual([]);
});
