import { expect, test } from 'vitest';
import { buildEvents, EventStream } from '../../server/src/openlineage/events';
import { adapted } from '../../server/src/transport/targets';
import { EXAMPLE, run } from '../cli/run';
import { calling, column, from, input, lineage, output, table } from '../openlineage/lineage-builder';
import { schemaErrors } from '../openlineage/validate';
import { startCollector } from '../support/collector';
import { sendEvents } from './send-events';

const orders = { ...table('shop.public.orders'), physical: { namespace: 'postgres://old.example:5432', name: 'o' } };
const load = lineage('Load', {
  inputs: [input(orders, 'a')],
  outputs: [output(table('dw.public.net sales'), [column('x', [from(orders, 'a')])])],
});
const nested = buildEvents([calling('Top', 'Load'), load], { nest: true }).slice(2);

test('DataHub gets no parent, schema or symlink, and we say which names it drops', async () => {
  const { url, received } = await startCollector();
  const jobEvents = [...new EventStream([load], { kinds: ['job'] }).units()].flat();
  const results = await sendEvents([...nested, ...jobEvents], { url, target: 'datahub' });
  expect(results).toMatchObject([
    { status: 'sent' },
    { status: 'sent', warning: expect.stringContaining('dw.public.net sales') },
    { status: 'invalid', reason: 'Not sent. DataHub takes only RunEvents.' },
  ]);
  const { path, event } = received[1]!;
  expect(path).toBe('/openapi/openlineage/api/v1/lineage');
  expect(JSON.stringify(event)).not.toMatch(/"(?:parent|schema|symlinks)":/);
  expect(event.outputs[0]!.facets.columnLineage).toEqual(nested[1]!.outputs[0]!.facets.columnLineage);
  expect([event.run.facets.processing_engine!.name, ...schemaErrors(event)]).toEqual(['Talend']);
});

test("DataHub gets Oracle's and Snowflake's names as its own connectors spell them", () => {
  const source = { ...table('orcl.example.com.HR.Staff'), namespace: 'oracle://db:1521' };
  const target = { ...table('DW.CORE.STAFF'), namespace: 'snowflake://acme-dw' };
  const job = lineage('Load', {
    inputs: [input(source, 'NAME')],
    outputs: [output(target, [column('FULL', [from(source, 'NAME')])])],
  });
  const event = adapted(buildEvents([job])[1]!, 'datahub');
  expect(event).toMatchObject({
    inputs: [{ name: 'hr.Staff' }],
    outputs: [
      {
        name: 'dw.core.staff',
        facets: { columnLineage: { fields: { full: { inputFields: [{ name: 'hr.Staff', field: 'name' }] } } } },
      },
    ],
  });
  expect(adapted(event, 'datahub')).toEqual(event);
});

test.each([
  [{ lineageEdgesCreated: 1 }, { status: 'sent' }],
  [{ lineageEdgesCreated: 0 }, { status: 'refused', reason: expect.stringContaining('stored no lineage') }],
  [
    { lineageEdgesCreated: 1, unresolvedDatasets: [{ name: 'a.b' }] },
    { status: 'sent', warning: 'OpenMetadata stored only a part. It does not know a.b.' },
  ],
  [{}, { status: 'refused', reason: expect.stringContaining("not OpenMetadata's") }],
])("OpenMetadata's 200 with %j", async (answer, outcome) => {
  const { url, received } = await startCollector((_, response) => response.end(JSON.stringify(answer)));
  expect(await sendEvents(nested, { url, target: 'openmetadata' })).toMatchObject([{ status: 'omitted' }, outcome]);
  expect(received).toMatchObject([
    { path: '/api/v1/openlineage/lineage', event: { outputs: [{ outputFacets: { columnLineage: { fields: {} } } }] } },
  ]);
});

test('emit gives OpenMetadata one output at a time, and says what it left out', async () => {
  const { url, received } = await startCollector((_, response) => response.end('{"lineageEdgesCreated": 1}'));
  const { status, stderr } = await run(EXAMPLE, ['emit', '.', '--url', url, '--target', 'openmetadata', '--nest']);
  expect(status).toBe(0);
  expect(stderr).toMatch(/jobs are not nested.*Left out \d+ events: OpenMetadata reads only COMPLETE/s);
  expect(new Set(received.map(({ event }) => `${event.eventType} ${event.outputs.length}`))).toEqual(
    new Set(['COMPLETE 1']),
  );
});
