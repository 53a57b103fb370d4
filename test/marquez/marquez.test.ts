import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { EventDataset } from '../../server/src/openlineage/model';
import { EXAMPLE, readExport, ROOT, run } from '../cli/run';
import { temporaryFolder } from '../support/temporary-folder';

const MARQUEZ = process.env.MARQUEZ_URL!;
const CORPUS = path.join(ROOT, '../shared/corpus');

interface StoredColumn {
  name: string;
  inputFields: { namespace: string; dataset: string; field: string }[];
}

interface StoredDataset {
  fields: { name: string }[];
  columnLineage: StoredColumn[] | null;
}

async function emit(...args: string[]) {
  const folder = temporaryFolder();
  const { status, stderr } = await run(folder, ['emit', ...args, '--url', MARQUEZ, '--out', 'out']);
  const sent = readExport(path.join(folder, 'out'));
  expect(stderr).toContain(`Sent ${sent.events.length} of ${sent.events.length} events`);
  expect(status).toBe(0);
  return sent.completed;
}

async function read<Body>(...segments: string[]): Promise<Body> {
  const response = await fetch(`${MARQUEZ}/api/v1/${segments.map(encodeURIComponent).join('/')}`);
  expect(response.status, response.url).toBe(200);
  return (await response.json()) as Body;
}

function sentEdges({ facets }: EventDataset): string[] {
  return Object.entries(facets.columnLineage?.fields ?? {})
    .flatMap(([column, { inputFields }]) => inputFields.map((f) => `${column} <- ${f.namespace} ${f.name} ${f.field}`))
    .sort();
}

/** Marquez keeps an edge for each version of its source, so the same one may be listed again. */
function storedEdges({ columnLineage }: StoredDataset): string[] {
  const edges = (columnLineage ?? []).flatMap(({ name, inputFields }) =>
    inputFields.map((f) => `${name} <- ${f.namespace} ${f.dataset} ${f.field}`),
  );
  return [...new Set(edges)].sort();
}

test("holds exactly the example's columns and edges, also after a second emit", async () => {
  for (let round = 0; round < 2; round++) {
    const outputs = (await emit(EXAMPLE)).flatMap((event) => event.outputs);
    expect(outputs.flatMap(sentEdges)).toHaveLength(28);
    for (const output of outputs) {
      const stored = await read<StoredDataset>('namespaces', output.namespace, 'datasets', output.name);
      const namesOf = (fields: { name: string }[]) => fields.map((field) => field.name).sort();
      expect(storedEdges(stored)).toEqual(sentEdges(output));
      expect(namesOf(stored.fields)).toEqual(namesOf(output.facets.schema!.fields));
    }
  }
});

test('--nest puts the children under the master job', async () => {
  const events = await emit(EXAMPLE, '--nest', '--context', 'Prod');
  for (const child of ['LoadCustomers', 'LoadSales', 'BuildMonthlyRevenue']) {
    const { runId } = events.find((event) => event.job.name === child)!.run;
    expect(await read('namespaces', 'talend://retail_dw', 'jobs', `NightlyLoad.${child}`)).toMatchObject({
      simpleName: child,
      parentJobName: 'NightlyLoad',
      latestRun: { id: runId, state: 'COMPLETED' },
    });
  }
});

test.skipIf(!existsSync(CORPUS)).each(['SEDISH__ETL', 'aodn__harvesters'])('takes all of %s', async (project) => {
  expect((await emit(path.join(CORPUS, project))).length).toBeGreaterThan(0);
  // One namespace that Marquez cannot read back would make this request fail.
  await read('namespaces');
});
