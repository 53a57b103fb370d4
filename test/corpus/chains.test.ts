import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import type { TraceAnswer } from '../../server/src/model/trace';
import { readExport, ROOT, run } from '../cli/run';
import { temporaryFolder } from '../support/temporary-folder';

const SHARED = path.join(ROOT, '../shared');

/** A copy of a project of the corpus, with files of `definitions/` put into it. */
function projectWith(project: string, files: Record<string, string> = {}): string {
  const folder = temporaryFolder({});
  cpSync(path.join(SHARED, 'corpus', project), folder, { recursive: true });
  for (const [from, to] of Object.entries(files)) cpSync(path.join(SHARED, 'definitions', from), path.join(folder, to));
  return folder;
}

const OVERRIDES = { 'LICASA_DW/talendExpressionOverrides.csv': 'talendExpressionOverrides.csv' };

it.each([
  ['ARTICULO', 'DESCRIPCION', 'dim_articulo:articulo_descripcion', {}],
  ['CLIENTE', 'NOMBRE', 'dim_cliente:cliente_nombre', OVERRIDES],
  ['BODEGA', 'NOMBRE', 'dim_bodega:bodega_nombre', OVERRIDES],
])("LICASA's %s.%s reaches %s in Redshift, and nothing else there", async (table, column, target, files) => {
  const flags = ['--downstream', '--no-rows', '--format', 'json'];
  const { stdout } = await run(projectWith('CEID-GRUPO5__LICASA_DW', files), [
    'trace',
    '.',
    `LICASA.${table}`,
    column,
    ...flags,
  ]);
  const inRedshift = (JSON.parse(stdout) as TraceAnswer).nodes.filter(({ namespace }) =>
    namespace.startsWith('redshift'),
  );
  expect(inRedshift.map((node) => `${node.name}:${node.column}`)).toEqual([`dwventaslica.licasa.${target}`]);
});

it("nms-reports' routine is followed into its tables", async () => {
  const routine = { 'nms-reports/ReportingHelper_0.1.item': 'Reporting-ETL/code/routines/ReportingHelper_0.1.item' };
  const folder = projectWith('motech-implementations__nms-reports', routine);
  await run(folder, ['export', '.', '--out', 'events']);
  const { completed, summary } = readExport(path.join(folder, 'events'));
  const { outputs } = completed.find(({ job }) => job.name === 'Subscriber_call_measure')!;
  const measure = outputs.find(({ name }) => name.endsWith('.subscriber_call_measure'));

  expect(outputs.map(({ name }) => name)).toContain('ananya_kilkari.operator_dimension');
  expect(measure?.facets?.columnLineage?.fields.Start_Date_ID?.inputFields).toContainEqual(
    expect.objectContaining({ name: 'ananya_kilkari.date_dimension', field: 'ID' }),
  );
  expect(JSON.stringify(summary.gaps)).not.toMatch(/opaque-code|unknown-variable/);
});
