import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { JobLineage } from '../../server/src/model/job-lineage';
import { buildEvents, type EventOptions } from '../../server/src/openlineage/events';
import { faultsOf } from '../../server/src/openlineage/faults';
import { column, from, gap, input, lineage, output, table } from './lineage-builder';
import { schemaErrors } from './validate';

const orders = table('shop.public.orders');
const sales = table('dw.public.sales');

/** The COMPLETE events, once all events have passed the schemas and our own check. */
function completed(jobs: JobLineage[], options?: EventOptions) {
  const events = buildEvents(jobs, options);
  expect(events.flatMap(schemaErrors)).toEqual([]);
  expect(events.flatMap(faultsOf)).toEqual([]);
  return events.filter((event) => event.eventType === 'COMPLETE');
}

function columnLineageOf(...args: [Parameters<typeof output>[1], Parameters<typeof output>[2]?]) {
  const job = lineage('Load', { inputs: [input(orders, 'a', 'b')], outputs: [output(sales, ...args)] });
  return completed([job])[0]!.outputs[0]!.facets.columnLineage!;
}

describe('a run', () => {
  test('is a START and a COMPLETE that say the same, under one id, and never in the future', () => {
    const job = lineage('Load', {
      inputs: [input(orders, 'a')],
      outputs: [output(sales, [column('x', [from(orders, 'a')])])],
    });
    const [start, complete, other] = buildEvents([job, lineage('Other')], { time: new Date('2026-03-01T10:00:00Z') });
    expect(complete).toMatchObject({ eventType: 'COMPLETE', eventTime: '2026-03-01T10:00:00.000Z' });
    expect(start).toEqual({ ...complete, eventType: 'START', eventTime: '2026-03-01T09:59:59.999Z' });
    expect(other!.run.runId).not.toBe(start!.run.runId);
    expect(Object.keys(start!.run.facets)).toEqual(['processing_engine', 'talend_export']);
    expect(start!.job.facets.jobType).toMatchObject({ processingType: 'BATCH', integration: 'TALEND', jobType: 'JOB' });
  });

  test('does not depend on the order of the jobs', () => {
    const jobs = ['b:INT', 'A:TEXT', 'c:DATE'].map((each) => {
      return lineage(each[0]!, { inputs: [input(orders, `id${each.slice(1)}`)] });
    });
    const shown = (list: JobLineage[]) => completed(list).map(({ job, inputs }) => ({ name: job.name, inputs }));
    expect(shown(jobs.toReversed())).toEqual(shown(jobs));
    expect(shown(jobs).map(({ name }) => name)).toEqual(['A', 'b', 'c']);
  });
});

describe('column lineage', () => {
  test.each([
    [{}, 'DIRECT/IDENTITY', 'IDENTITY'],
    [{ kind: 'transformation' }, 'DIRECT/TRANSFORMATION', 'TRANSFORMATION'],
    [{ kind: 'aggregation' }, 'DIRECT/AGGREGATION', 'AGGREGATION'],
    [{ kind: 'transformation', masking: true }, 'DIRECT/TRANSFORMATION masked', 'MASKED'],
    [{ kind: undefined, conditional: true }, 'INDIRECT/CONDITIONAL', 'CONDITIONAL'],
    [{ kind: 'transformation', conditional: true }, 'DIRECT/TRANSFORMATION, INDIRECT/CONDITIONAL', 'TRANSFORMATION'],
  ] as const)('%j is %s', (how, transformations, label) => {
    const { inputFields, transformationType } = columnLineageOf([column('x', [from(orders, 'a', how)])]).fields.x!;
    expect(inputFields).toMatchObject([{ namespace: orders.namespace, name: orders.name, field: 'a' }]);
    const shown = inputFields[0]!.transformations.map((t) => `${t.type}/${t.subtype}${t.masking ? ' masked' : ''}`);
    expect(shown.join(', ')).toBe(transformations);
    expect(transformationType).toBe(label);
  });

  test('a column is not labelled as masked when one source arrives in the clear', () => {
    const origins = [from(orders, 'a', { kind: 'transformation', masking: true }), from(orders, 'b')];
    expect(columnLineageOf([column('x', origins)]).fields.x!.transformationType).toBe('TRANSFORMATION');
  });

  test('what shapes the rows goes in the dataset array', () => {
    const { dataset } = columnLineageOf([], [{ dataset: orders, column: 'b', kinds: ['filter', 'group'] }]);
    expect(dataset).toMatchObject([
      { field: 'b', transformations: [{ subtype: 'FILTER' }, { type: 'INDIRECT', subtype: 'GROUP_BY' }] },
    ]);
  });

  test('constant, assumed and unknown columns are told apart', () => {
    const { fields } = columnLineageOf([
      column('constant'),
      column('assumed', [from(orders, 'a')], [gap('assumed', 'tOdd_1', 'unknown-component')]),
      column(
        'unknown',
        [],
        [gap('assumed', 'tA_1', 'custom-component', 'long '.repeat(99)), gap('unknown', 'tDBSP_1', 'procedure')],
      ),
    ]);
    const doubt = 'assumed at tOdd_1 (unknown-component): Why.';
    expect(fields.constant).toEqual({ inputFields: [], transformationDescription: 'No source column' });
    expect(fields.assumed).toMatchObject({
      transformationDescription: doubt,
      inputFields: [{ transformations: [{ description: `copy\n${doubt}` }] }],
    });
    expect(fields.unknown!.transformationDescription).toMatch(/^unknown at tDBSP_1 \(procedure\): Why\. assumed at/);
    expect(fields.unknown!.transformationDescription).toHaveLength(255);
  });

  test('every gap is an extraction error, once', () => {
    const own = gap('unknown', 'tJava_1', 'opaque-code');
    const inherited = gap('assumed', 'tOdd_1', 'unknown-component');
    const job = lineage('Load', {
      components: ['tJava_1', 'tOdd_1', 'tMap_1'].map((name) => ({
        name,
        queries: [],
        flows: [],
      })) as unknown as JobLineage['components'],
      gaps: [own],
      outputs: [output(sales, [column('x', [], [{ ...own }, inherited])])],
    });
    expect(completed([job])[0]!.run.facets.extractionError).toMatchObject({
      totalTasks: 3,
      failedTasks: 2,
      errors: [{ task: 'tJava_1', errorMessage: 'unknown at tJava_1 (opaque-code): Why.' }, { task: 'tOdd_1' }],
    });
  });
});

describe('what Marquez needs to keep an edge', () => {
  test("a column has its writer's type in every job, also in one that is emitted alone", () => {
    const reader = lineage('A', { inputs: [input(sales, 'id:Long', 'note', 'day:Date')] });
    const writer = lineage('B', { outputs: [output(sales, [column('id:INT8'), column('day')])] });
    expect(completed([reader], { allJobs: [reader, writer] })[0]!.inputs[0]!.facets.schema!.fields).toEqual([
      { name: 'id', type: 'INT8' },
      { name: 'day', type: 'Date' },
      { name: 'note', type: 'unknown' },
    ]);
  });

  test('two spellings in a store that ignores case become one', () => {
    const [written, read] = ['DW.dbo.Sales', 'dw.dbo.SALES'].map((name) => table(name, 'mssql://db.example:1433'));
    const [reader] = completed([
      lineage('A', { inputs: [input(read!, 'ID')], outputs: [output(sales, [column('x', [from(read!, 'ID')])])] }),
      lineage('B', { outputs: [output(written!, [column('Id')])] }),
    ]);
    expect(reader!.outputs[0]!.facets.columnLineage!.fields.x!.inputFields).toMatchObject([
      { name: 'DW.dbo.Sales', field: 'Id' },
    ]);
  });

  test.each([
    ['postgres://db.example:5432', 'postgres://db.example:5432'],
    ['file', 'file:///'],
    ['bigquery', 'urn:talend-lineage:source:bigquery'],
    ['spanner://project:instance', 'urn:talend-lineage:source:spanner://project:instance'],
  ])('the source of %s has a valid URI', (namespace, uri) => {
    const [event] = completed([lineage('Load', { inputs: [input(table('t', namespace))] })]);
    expect(event!.inputs[0]!.facets.dataSource).toMatchObject({ name: namespace, uri });
    expect(event!.inputs[0]!.facets.schema).toBeUndefined();
  });

  test('any names give storable events, and distinct names stay distinct', () => {
    const piece = fc.constantFrom('a', ' ', '\0', '😀', '\ud83d', '__proto__', 'x'.repeat(130), '😀'.repeat(70));
    const name = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
    const property = fc.property(fc.uniqueArray(name, { minLength: 1, maxLength: 5 }), (names) => {
      const source = table(names[0]!);
      const outputs = [
        output(
          sales,
          names.map((each) => column(each, [from(source, each)])),
        ),
      ];
      const [event] = completed([lineage('Load', { inputs: [input(source, ...names)], outputs })]);
      expect(Object.keys(event!.outputs[0]!.facets.columnLineage!.fields)).toHaveLength(names.length);
      expect(JSON.stringify(event)).not.toMatch(/\\u0000|\\ud[89a-f]/);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('the check names a bad namespace and an edge that would be dropped', () => {
    const job = lineage('Load', { outputs: [output(sales, [column('x', [from(orders, 'a')])])] }, 'talend://my shop');
    expect(faultsOf(buildEvents([job])[0]!)).toEqual([
      expect.stringContaining('cannot store the namespace "talend://my shop"'),
      'The edge from shop.public.orders.a to dw.public.sales.x ends in no schema',
    ]);
  });
});
