import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { EXAMPLE, run } from '../cli/run';
import { startCollector } from '../support/collector';

test("OpenMetadata's connector reads every column edge that it is sent", async () => {
  const { url, received } = await startCollector((_, response) => response.end('{"lineageEdgesCreated": 1}'));
  await run(EXAMPLE, ['emit', '.', '--url', url, '--target', 'openmetadata']);
  const sent = received.flatMap(({ event }) =>
    event.outputs.flatMap(({ name, facets }) =>
      Object.entries(facets.columnLineage!.fields).flatMap(([column, { inputFields }]) =>
        inputFields.map((source) => `${name}.${column} <- ${source.name}.${source.field}`.toLowerCase()),
      ),
    ),
  );
  const input = received.map(({ event }) => JSON.stringify(event)).join('\n');
  const output = execFileSync(process.env.OPENMETADATA_PYTHON ?? 'python3', [path.join(__dirname, 'read-edges.py')], {
    input,
  });
  expect(sent.length).toBeGreaterThan(20);
  expect(String(output).trim().split('\n').sort()).toEqual(sent.sort());
});
