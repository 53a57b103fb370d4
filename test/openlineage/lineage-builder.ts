/** Builds a job's lineage directly, for tests that start after the analysis. */
import type { Dataset } from '../../server/src/model/dataset';
import type { Gap } from '../../server/src/model/gap';
import type { JobLineage, OutputColumn, OutputDataset } from '../../server/src/model/job-lineage';
import type { Origin } from '../../server/src/model/origins';

const place = { file: '/shop/process/Load_0.1.item', start: 0, end: 0 };

export function table(name: string, namespace = 'postgres://db.example:5432'): Dataset {
  const ignoresCase = namespace.startsWith('mssql');
  const key = `${namespace} ${ignoresCase ? name.toLowerCase() : name}`;
  return { namespace, name, key, kind: 'table', system: 'postgres', ignoresColumnCase: ignoresCase, notes: [] };
}

/** Each column is `name` or `name:type`. */
export function input(dataset: Dataset, ...columns: string[]) {
  return { dataset, components: [], columns: columns.map(field) };
}

export function output(dataset: Dataset, columns: OutputColumn[], rows: OutputDataset['rows'] = []): OutputDataset {
  return { dataset, columns, rows, components: [], influences: [], sources: [] };
}

export function column(nameAndType: string, origins: Origin[] = [], gaps: Gap[] = []): OutputColumn {
  const status = gaps[0]?.status ?? (origins.length > 0 ? 'traced' : 'constant');
  return { ...field(nameAndType), status, origins, gaps, steps: [] };
}

export function from(dataset: Dataset, name: string, how: Partial<Origin> = {}): Origin {
  return { dataset, column: name, kind: 'identity', conditional: false, masking: false, ...how };
}

export function gap(status: Gap['status'], component: string, reason: Gap['reason'], message = 'Why.'): Gap {
  return { status, component, reason, message, place };
}

export function lineage(name: string, parts: Partial<JobLineage> = {}, namespace = 'talend://shop'): JobLineage {
  const job = { name, namespace, file: `/shop/${name}.item`, project: 'SHOP', projectRoot: '/shop', folder: 'process' };
  const nothing = { inputs: [], outputs: [], components: [], calls: [], gaps: [], problems: [] };
  return {
    job: { ...job, version: '0.1' },
    place,
    contexts: { available: [], used: [] },
    ...nothing,
    ...parts,
  } as JobLineage;
}

export function calling(name: string, ...children: string[]): JobLineage {
  return lineage(name, { calls: children.map((child) => ({ child: lineage(child).job })) as JobLineage['calls'] });
}

function field(nameAndType: string) {
  const [name, type] = nameAndType.split(':') as [string, string?];
  return { name, type };
}
