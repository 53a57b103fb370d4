import { expect, test } from 'vitest';
import type { RunEvent } from '../../server/src/model/event';
import type { JobLineage } from '../../server/src/model/job-lineage';
import type { Step } from '../../server/src/model/step';
import { buildEvents, EventStream } from '../../server/src/openlineage/events';
import { webAddressOf } from '../../server/src/openlineage/git';
import { column, from, input, lineage, output, table } from './lineage-builder';
import { schemaErrors } from './validate';

const [orders, rates, sales] = [table('shop.public.orders'), table('shop.public.rates'), table('dw.public.sales')];

function eventOf(job: JobLineage, ...others: JobLineage[]): RunEvent {
  const [event] = buildEvents([job], { allJobs: others });
  expect(schemaErrors(event!)).toEqual([]);
  return event!;
}

test("an input has its writer's columns and comments, but not its dynamic column", () => {
  const written = [{ ...column('id:INT8'), comment: 'The key' }, column('day:DATE'), column('*')];
  const reader = lineage('A', { inputs: [input(sales, 'day:Date')] });
  expect(eventOf(reader, lineage('B', { outputs: [output(sales, written)] })).inputs[0]!.facets.schema!.fields).toEqual(
    [
      { name: 'id', type: 'INT8', description: 'The key' },
      { name: 'day', type: 'DATE' },
    ],
  );
});

test('a dropped table is marked only if no job uses it', () => {
  const dropping = lineage('Drop', { outputs: [{ ...output(sales, []), lifecycle: 'DROP' }] });
  const changeWith = (...others: JobLineage[]) => eventOf(dropping, ...others).outputs[0]!.facets.lifecycleStateChange;
  expect(changeWith()).toMatchObject({ lifecycleStateChange: 'DROP' });
  expect(changeWith(lineage('Read', { inputs: [input(sales)] }))).toBeUndefined();
});

test.each([
  ['postgres://10.0.0.7:5433', '10.0.0.7', true],
  ['postgres://localhost:5433', 'localhost', false],
  ['postgres://unresolved.shop.context.host:5433', 'unresolved.shop.context.host', false],
])('a dataset renamed from %s keeps its location', (namespace, host, isLinked) => {
  const physical = { namespace, name: 'shop.public.orders' };
  const { facets } = eventOf(lineage('A', { inputs: [input({ ...orders, physical })] })).inputs[0]!;
  expect(facets.talend_location).toMatchObject({ ...physical, host, port: 5433, system: 'postgres' });
  expect(facets.symlinks?.identifiers).toEqual(isLinked ? [{ ...physical, type: 'TABLE' }] : undefined);
});

test('an edge behind 2^200 paths is described, briefly', () => {
  const base = { component: 'tMap_1', place: lineage('A').place, job: 'A' };
  let step: Step = { ...base, label: 'a', uses: [], source: { dataset: orders, column: 'a' } };
  for (let level = 0; level < 200; level++) {
    const use = { step, kind: 'transformation' as const };
    step = { ...base, label: `v${level + 1}`, expression: `v${level} + v${level}`, uses: [use, use] };
  }
  const written = { ...column('x', [from(orders, 'a', { kind: 'transformation' })]), steps: [step] };
  const event = eventOf(lineage('A', { inputs: [input(orders, 'a')], outputs: [output(sales, [written])] }));
  const { description } = event.outputs[0]!.facets.columnLineage!.fields.x!.inputFields[0]!.transformations[0]!;
  expect(description).toMatch(/^formula at tMap_1: .{10,400}v199 \+ v199$/s);
});

test('per output, an input goes only with what it feeds, and namesakes stay apart', () => {
  const copy = table(sales.name, 'postgres://other.example:5432');
  const job = lineage('Load', {
    inputs: [input(orders, 'a'), input(rates), input(table('unused'))],
    outputs: [output(sales, [column('x', [from(orders, 'a')])]), { ...output(copy, []), sources: [rates] }],
  });
  const events = [...new EventStream([job], { per: 'output', kinds: ['job'] }).units()].flat() as RunEvent[];
  expect(
    events.map(({ job, inputs }) => `${job.name.replace(/~\w+/, '~')} <- ${inputs.map(({ name }) => name)}`),
  ).toEqual([
    'Load <- unused',
    'Load.dw.public.sales~ <- shop.public.orders',
    'Load.dw.public.sales~ <- shop.public.rates',
  ]);
  expect(new Set(events.map(({ job }) => job.name)).size).toBe(3);
});

test.each([
  ['git@git.example:data/etl.git', 'https://git.example/data/etl'],
  ['ssh://git@Git.example:7999/data/etl.git/', 'https://git.example/data/etl'],
  ['https://t0ken@git.example:8443/data/etl?private_token=t0ken#t0ken', 'https://git.example:8443/data/etl'],
  ['https://etl:p@ss@git.example/etl', 'https://git.example/etl'],
  ['git@ssh.dev.azure.com:v3/org/project/etl', 'https://dev.azure.com/org/project/_git/etl'],
  ['https://etl:123/secret@git.example/etl', undefined],
  ['https://etl:123#secret@git.example/etl', undefined],
  ['C:/repos/etl', undefined],
  ['/srv/git/etl.git', undefined],
  ['file:///srv/git/etl.git', undefined],
])('the remote %s is at %s', (remote, address) => {
  expect(webAddressOf(remote)).toBe(address);
});
