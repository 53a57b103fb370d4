import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { selecting } from '../definitions/support';
import { temporaryFolder } from '../support/temporary-folder';
import { openFiles } from './support/client';
import { diagnosticsOf, fixesFor } from './support/fixes';
import { linksOf, rendered } from './support/rendered';

const LOAD = 'process/Load_0.1.item';
const JOB = { [LOAD]: selecting('Postgresql', 'select top_rate()', 'rate').xml() };
const AT_COLUMN = 'name="‸rate"';
const defining = (column: string) => `CREATE FUNCTION top_rate() RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE best numeric;
BEGIN
  SELECT max(${column}) INTO best FROM rates;
  RETURN best;
END $$;`;

test("a hover's path leads into the script, and follows its edits, saved or not", async () => {
  const client = await openFiles({ ...JOB, 'db/rates.sql': defining('buying') });
  const hover = await client.hover(LOAD, AT_COLUMN);
  expect(linksOf(hover)).toContainEqual({ label: 'buying', href: `${client.uri('db/rates.sql')}#L4,10` });
  expect(linksOf(hover)).toContainEqual({ label: 'best', href: `${client.uri('db/rates.sql')}#L4,10` });

  for (const column of ['selling', 'closing']) {
    await client.afterIndexing(() => client.type('db/rates.sql', defining(column)));
    const { answer } = await client.connection.sendRequest<{ answer: { nodes: { column?: string }[] } }>(
      'talendLineage/trace',
      { dataset: '/out', column: 'rate', direction: 'upstream', rows: false },
    );
    expect(answer.nodes.map((node) => node.column)).toEqual(['rate', column]);
  }
  await client.close('db/rates.sql');
  await client.until(() => client.log.some((line) => line.startsWith('Watching')));
  writeFileSync(`${client.root}/db/rates.sql`, defining('opening'));
  await expect.poll(() => client.hover(LOAD, AT_COLUMN), { timeout: 30_000 }).toContain('opening');
});

test('a hover goes on through views', async () => {
  const client = await openFiles({
    [LOAD]: selecting('Postgresql', 'select rate from best', 'rate').xml(),
    'views.sql': 'CREATE VIEW best AS SELECT max(net) AS rate FROM good;\nCREATE VIEW good AS SELECT net FROM rates;',
  });
  const hover = await client.hover(LOAD, AT_COLUMN);
  expect(rendered(hover)).toMatch(/best.rate ← good.net · max\(net\)[^]*good.net ← rates.net/);
  expect(linksOf(hover)).toContainEqual({ label: 'good.net', href: `${client.uri('views.sql')}#L2,28` });
});

test('a gap offers the query that fetches its definition, and ends once that is added', async () => {
  const client = await openFiles(JOB, { clientCommands: true });
  const offers = ['Copy the query that fetches this', 'Add definitions'];
  expect(linksOf(await client.hover(LOAD, AT_COLUMN)).map(({ label }) => label)).toEqual(
    expect.arrayContaining(offers),
  );
  const fixes = await fixesFor(client, 'missing-definition');
  expect(fixes.slice(0, 2).map(({ title }) => title)).toEqual(offers);
  const [server] = fixes[0]!.command!.arguments!;
  expect(await client.connection.sendRequest('talendLineage/catalogQuery', { server })).toMatchObject({
    server: 'postgres://db:5432/shop',
    sql: expect.stringContaining("'top_rate'"),
  });

  const definitions = [`${temporaryFolder({ 'rates.sql': defining('buying') })}/rates.sql`];
  await client.connection.sendNotification('workspace/didChangeConfiguration', {
    settings: { talendLineage: { definitions } },
  });
  await client.until(() => diagnosticsOf(client, 'missing-definition').length === 0);
  expect(await client.hover(LOAD, AT_COLUMN)).toContain('buying');
});
