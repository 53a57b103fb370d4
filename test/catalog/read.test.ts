import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { catalogOfMarquez } from '../../server/src/openlineage/other-tools/marquez';
import { readOtherLineage } from '../../server/src/openlineage/other-tools/read';
import { showName } from '../../server/src/naming/rules';
import { readMarquez } from '../../server/src/transport/marquez/read';
import { temporaryFolder } from '../support/temporary-folder';

/** What `dbt parse` 1.9 wrote for a small project, cut down to a few keys. */
const MANIFEST = path.join(__dirname, 'manifest.json');
/** Written by OpenLineage's Python client, through test/marquez/send-dbt-event.py. */
const EVENT = JSON.stringify(JSON.parse(readFileSync(path.join(__dirname, 'dbt-event.json'), 'utf8')));

const readCatalogFiles = async (path: string, namespace?: string) =>
  (await readOtherLineage({ path, namespace })).catalog();

describe('files', () => {
  test("a manifest's tables are named by alias or identifier, without ephemeral models", async () => {
    const { datasets } = await readCatalogFiles(MANIFEST, 'postgres://dw:5432');
    expect(datasets.map(showName).sort()).toEqual(
      ['dw.DIM_CUSTOMER', 'dw.fact_sales', 'marts.country_revenue'].map(
        (name) => `postgres://dw:5432 analytics.${name}`,
      ),
    );
    expect((await readCatalogFiles(MANIFEST)).datasets[0]).toMatchObject({
      namespace: 'postgres',
      isHostUnknown: true,
    });
  });

  test.each([EVENT, `\uFEFF[${EVENT}]`, `${EVENT}\r\n\r\n${EVENT}\r\n`])(
    'events, alone, listed or by line (%#)',
    async (text) => {
      const { datasets, faults } = await readCatalogFiles(temporaryFolder({ 'a/b.json': text, 'other.json': '{}' }));
      expect(datasets.map(({ name }) => name)).toEqual(['analytics.dw.fact_sales', 'analytics.marts.country_revenue']);
      expect(faults).toEqual([]);
    },
  );

  test('a broken line is named, and the rest is read', async () => {
    const { datasets, faults } = await readCatalogFiles(temporaryFolder({ 'a.jsonl': `${EVENT}\n{"cut` }));
    expect([datasets.length, faults]).toEqual([2, [expect.stringMatching(/a\.jsonl is not valid JSON at line 2/)]]);
    await expect(readCatalogFiles(temporaryFolder({ 'a.json': '{}' }))).rejects.toThrow('holds neither');
  });
});

/** Not Marquez: canned answers in the shapes of its API. test/marquez/join.test.ts meets the real one. */
describe('a server with canned answers', () => {
  async function serve(listener: RequestListener): Promise<string> {
    const server = createServer(listener).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  test('a dataset that fails costs only itself, and only those with like names are read', async () => {
    const namespace = 'postgres://dw:5432';
    const inputFields = [
      { namespace: 'file', dataset: '/in', field: 'a' },
      { namespace: null, dataset: null, field: null },
    ];
    const answers: Record<string, object> = {
      'search dataset': { results: ['dw.Sales', 'broken.sales', 'other'].map((name) => ({ namespace, name })) },
      'search job': { results: [{ namespace: 'dbt', name: 'j' }] },
      'dw.Sales': {
        namespace,
        name: 'dw.Sales',
        fields: [{ name: 'id' }],
        columnLineage: [{ name: 'id', inputFields }],
      },
      j: { namespace: 'dbt', name: 'j', inputs: [], outputs: [{ namespace, name: 'dw.Sales' }] },
    };
    const url = await serve((request, response) => {
      const { pathname, searchParams } = new URL(request.url!, 'http://localhost');
      const key = [pathname.split('/').at(-1), ...searchParams.getAll('filter')].join(' ');
      const answer = request.headers.authorization === 'Bearer key' && pathname.startsWith('/base/') && answers[key];
      response.writeHead(answer ? 200 : 500).end(JSON.stringify(answer || {}));
    });
    const lists = await readMarquez(`${url}/base/api/v1/lineage`, { apiKey: 'key' }, { like: ['shop.sales'] });
    expect(catalogOfMarquez(lists)).toMatchObject({
      datasets: [
        {
          columns: ['id'],
          jobs: [{ name: 'j', writes: true }],
          edges: [{ column: 'id', source: { namespace: 'file', name: '/in', column: 'a' } }],
        },
      ],
      faults: [`The dataset ${namespace} broken.sales could not be read: HTTP 500.`],
    });
  });

  test.each([
    [401, 'Check the API key'],
    [302, 'Redirects are not followed'],
    [200, "not Marquez's API"],
  ])('HTTP %i is explained, without the key', async (status, advice) => {
    let requests = 0;
    const url = await serve((_, response) => {
      requests++;
      response.writeHead(status, { location: '/elsewhere' }).end('<html>hunter22');
    });
    const message = await readMarquez(url, { apiKey: 'hunter22' }).catch(String);
    expect(message).toContain(advice);
    expect(message).not.toContain('hunter22');
    expect(requests).toBe(1);
  });
});
