import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readMarquez } from '../../server/src/transport/marquez/read';
import { exampleWith, run } from '../cli/run';
import { TestClient } from '../lsp/support/client';
import { applyFix, CONFIGURATION, fixesFor } from '../lsp/support/fixes';
import { temporaryFolder } from '../support/temporary-folder';
import { MARQUEZ } from './stored';

const SOURCE = 'datasetField:postgres://shop.example.com:5432:shop.sales.order_lines:quantity';

/** A Python with OpenLineage's own client: the one in OPENLINEAGE_PYTHON, else a new environment from PyPI. */
function pythonWithClient(): string {
  if (process.env.OPENLINEAGE_PYTHON) return process.env.OPENLINEAGE_PYTHON;
  const [folder, isWindows] = [temporaryFolder(), process.platform === 'win32'];
  execFileSync(isWindows ? 'python' : 'python3', ['-m', 'venv', folder]);
  const python = path.join(folder, isWindows ? 'Scripts/python.exe' : 'bin/python');
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', 'openlineage-python==1.56.0']);
  return python;
}

test.runIf(MARQUEZ)("a misspelt host keeps dbt's model apart, until the quick fix joins it", async () => {
  // Marquez forgets nothing, so each run has hosts of its own.
  const stamp = Date.now();
  const [host, misspelt] = ['warehouse', 'warehuose'].map((name) => `${name}.r${stamp}.example.com`);
  const namespace = `postgres://${host}:5432`;
  const configuration = `context: Prod\njobNamespace: talend://r${stamp}\ncontextValues:\n  dw_host: ${misspelt}\n`;
  const folder = exampleWith({ [CONFIGURATION]: configuration });
  const python = pythonWithClient();

  const emitBoth = async () => {
    expect((await run(folder, ['emit', '.', '--url', MARQUEZ])).status).toBe(0);
    // Marquez stores dbt's edge only if it knows the source's column by then.
    execFileSync(python, [path.join(__dirname, 'send-dbt-event.py'), namespace, MARQUEZ]);
  };
  const model = `datasetField:${namespace}:analytics.marts.country_revenue:revenue`;
  const upstreamOfModel = async () => {
    const response = await fetch(`${MARQUEZ}/api/v1/column-lineage?${new URLSearchParams({ nodeId: model })}`);
    expect(response.status).toBe(200);
    return ((await response.json()) as { graph: { id: string }[] }).graph.map(({ id }) => id);
  };

  await emitBoth();
  expect(await upstreamOfModel()).not.toContain(SOURCE);
  const { stdout } = await run(folder, ['check', '.', '--catalog', MARQUEZ]);
  expect(stdout).toContain(
    `catalog  ${namespace} analytics.dw.fact_sales\n  differs  in the host, which looks misspelt`,
  );

  const client = new TestClient(folder);
  await client.afterIndexing(() => client.start());
  await client.connection.sendRequest('talendLineage/catalog', {
    source: { marquez: await readMarquez(MARQUEZ, {}, { like: ['fact_sales'] }) },
  });
  const fixes = await fixesFor(client, 'near-miss');
  await applyFix(
    client,
    fixes.find(({ title }) => title.startsWith(`Use ${namespace} in place of`))!,
    configuration,
  );

  await emitBoth();
  expect(await upstreamOfModel()).toContain(SOURCE);
  const after = await run(folder, ['check', '.', '--catalog', MARQUEZ]);
  expect(after.stdout).toContain(`matched    ${namespace} analytics.dw.fact_sales`);
  expect(after.stdout).not.toContain(`stale edge ${namespace}`);
});
