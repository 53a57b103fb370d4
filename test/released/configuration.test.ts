import path from 'node:path';
import { expect, test } from 'vitest';
import { readExport, run } from '../cli/run';
import { projectWithStored, replaceIn } from './support';

/** The example has no component of a user's own, and no table without a schema, so the copy is given some. */
function configuredProject(): string {
  const folder = projectWithStored('configuration');
  replaceIn(path.join(folder, 'RETAIL_DW/process/warehouse/LoadSales_0.1.item'), {
    '"tFileInputDelimited"': '"iCsvReader"',
    '"tFileOutputDelimited"': '"iTopicWriter"',
    '&quot; + context.shop_schema + &quot;.order_lines': 'order_lines',
    'value="context.shop_schema"': 'value="&quot;&quot;"',
  });
  replaceIn(path.join(folder, 'RETAIL_DW/process/reporting/BuildMonthlyRevenue_0.1.item'), {
    '"tPostgresqlInput"': '"iQueryReader"',
    '"tAggregateRow"': '"iSame"',
    '"tPostgresqlOutput"': '"iTableWriter"',
    '"tPostgresqlClose"': '"iLogEnd"',
  });
  return folder;
}

async function problemsIn(folder: string, ...flags: string[]): Promise<{ code: string }[]> {
  return JSON.parse((await run(folder, ['check', '.', '--format', 'json', ...flags])).stdout).problems;
}

test('the three files of the configuration shape the names, the lineage and the events', async () => {
  const folder = configuredProject();
  expect(await run(folder, ['export', '.', '--out', 'out'])).toMatchObject({ status: 0 });
  const { events, completed } = readExport(path.join(folder, 'out'));
  const datasets = events.flatMap(({ dataset }) => dataset ?? []);
  expect(datasets.map(({ namespace, name }) => `${namespace} ${name}`)).toEqual(
    expect.arrayContaining([
      'kafka://bus.example.com:9092 /data/prod/rejects/unmatched_order_lines.csv',
      'mysql://crm.example.com:3306 crm_live.nations',
      'mysql://localhost:3306 mailing.subscribers',
      'postgres://dw.example.com:5432 replica.dw.dim_customer',
      'postgres://shop.example.com:5432 SHOP.CORE.ORDER_LINES',
      's3://lake landing/exchange_rates.csv',
    ]),
  );

  const eventOf = (name: string) => completed.find(({ job }) => job.name === name)!;
  const sourcesOf = (job: string, column: string) =>
    eventOf(job).outputs[0]!.facets.columnLineage!.fields[column]!.inputFields;
  expect(sourcesOf('LoadCustomers', 'loaded_at')).toMatchObject([{ name: 'crm_live.customers', field: 'ID' }]);
  expect(sourcesOf('BuildMonthlyRevenue', 'country')).toMatchObject([
    { name: 'analytics.dw.fact_sales', field: 'country' },
  ]);

  const { job, run: ofRun } = eventOf('LoadSales');
  const tagsOf = (name: string) => datasets.find((each) => each.name === name).facets.tags.tags;
  expect(job.namespace).toBe('talend://retail');
  expect(ofRun.facets.parent!.job.name).toBe('NightlyLoad');
  expect(job.facets).toHaveProperty('ownership');
  expect(job.facets).not.toHaveProperty('sourceCode');
  expect(job.facets.tags!.tags).toMatchObject([
    { key: 'domain', value: 'sales' },
    { key: 'label', value: 'etl' },
  ]);
  expect(tagsOf('analytics.dw.fact_sales')).toMatchObject([{ value: 'gold' }]);
  expect(tagsOf('crm_live.customers')).toMatchObject(
    ['EMAIL', 'FIRST_NAME', 'LAST_NAME'].map((field) => ({ field, value: 'pii' })),
  );
});

test('no line of them is refused, and their rules decide the problems', async () => {
  const problems = await problemsIn(configuredProject());
  const withCode = (pattern: RegExp) => problems.filter(({ code }) => pattern.test(code));
  expect(withCode(/invalid-configuration|unused-override|custom-component/)).toEqual([]);
  expect(withCode(/machine-local-name/)).toMatchObject([{ severity: 'error' }]);
  expect(withCode(/name-pattern/)).toMatchObject([
    { message: expect.stringMatching(/monthly_revenue.*Tables start with dim_ or fact_\./) },
  ]);
});

test('the keys that would hide the effect of the others apply too', async () => {
  const folder = projectWithStored('configuration');
  const codes = (await problemsIn(folder, '--config', 'flat.yaml')).map(({ code }) => code);
  // It calls Dev a production context.
  expect(codes).toContain('production-uses-development');
  expect(codes).not.toContain('invalid-configuration');
  expect(codes).not.toContain('empty-context-variable');

  await run(folder, ['export', '.', '--config', 'flat.yaml', '--job', 'LoadSales', '--out', 'out']);
  const { events } = readExport(path.join(folder, 'out'));
  const event = events.find(({ job }) => job.name === 'LoadSales.analytics.dw.fact_sales')!;
  expect(event).not.toHaveProperty('run');
  expect(event.outputs).toMatchObject([{ namespace: 'retail' }]);
  expect(event.outputs[0]!.facets).not.toHaveProperty('columnLineage');
});
