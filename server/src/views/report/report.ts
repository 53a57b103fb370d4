import { identityKey } from '../../model/dataset';
import type { Table } from '../../model/report-page';
import { inventoryTables } from './inventory';
import { clauseTable, mappingRows, mappingTable, type MappingRow } from './mapping';
import { overridesByJob, overrideTable } from './overrides';
import { tableOf, type ReportScope } from './scope';
import type { Stamp } from './stamp';

/** Everything that a report says, whatever its format. */
export interface Report {
  title: string;
  stamp: Stamp;
  /** The rows of `mapping`, in the same order. */
  rows: MappingRow[];
  mapping: Table;
  /** The mapping, then the stamp and the inventory. */
  tables: Table[];
  /** For each job's id: its context, and where the overrides that took effect in it are stated. */
  jobStamps: Map<string, { context: string; overrides: string }>;
}

const LEGEND: [string, string][] = [
  ['Kind: identity', 'The value arrives unchanged.'],
  ['Kind: transformation', 'A function, operator, conversion or branch lies on its way.'],
  ['Kind: aggregation', 'It is aggregated on its way.'],
  ['Kind: masked', 'Only a hash, a count or a masked form of it arrives.'],
  ['Kind: condition', 'It is read to choose between values.'],
  ['Kind: whole file', 'The file is copied, moved, packed or unpacked.'],
  [
    'Kind: no columns',
    'No column is known to pass: a delete, an unused lookup, or a statement that was not understood.',
  ],
  ['Status: traced', 'Every source of the column is known.'],
  ['Status: constant', 'It has no source column: a literal, a context value, a sequence or the clock.'],
  ['Status: assumed', 'Its sources rest on an assumption, which Notes gives.'],
  ['Status: unknown', 'It may have sources that are not shown. Notes says why.'],
  ['Tags', 'Those of the target column, and those that the value brings from upstream.'],
  ['* in a name', 'A part, or a set of columns, that is known only at run time.'],
];

export async function buildReport(scope: ReportScope, stamp: Stamp): Promise<Report> {
  const rows = (await scope.each(scope.index.graph.jobs, (job) => mappingRows(scope, job))).flat();
  const mapping = mappingTable(scope, rows);
  const byJob = overridesByJob(scope);
  const overrides = overrideTable(scope, byJob);
  const projects = [...new Set(scope.jobs.map(({ job }) => job.project))];
  const about = aboutTable(scope, stamp, projects, overrides.rows.length);
  const jobStamps = [...byJob].map(([{ job, contexts }, all]) => {
    const shown = all.map(({ what, value, location }) => `${what} → ${value}${location && ` (${location})`}`);
    return [
      identityKey(job),
      { context: scope.workspace.context ?? contexts.used.join(', '), overrides: [...new Set(shown)].join('; ') },
    ] as const;
  });
  return {
    title: `Lineage of ${scope.projects}`,
    stamp,
    rows,
    mapping,
    tables: [mapping, clauseTable(scope), ...inventoryTables(scope), overrides, about],
    jobStamps: new Map(jobStamps),
  };
}

function aboutTable(
  { jobs, workspace, index }: ReportScope,
  stamp: Stamp,
  projects: string[],
  overrides: number,
): Table {
  const columns = jobs.flatMap((job) => job.outputs.flatMap((output) => output.columns));
  const statuses = ['traced', 'constant', 'assumed', 'unknown'].map(
    (status) => `${columns.filter((column) => column.status === status).length.toLocaleString('en')} ${status}`,
  );
  const all = workspace.jobs().length;
  const facts: [string, string][] = [
    ['Projects', projects.join(', ')],
    ['Commit', stamp.commit],
    ['Context', stamp.context],
    ['Made by', stamp.program],
    ['Made at', stamp.time],
    ['Manual overrides', overrides > 0 ? `${overrides}, listed under Overrides` : 'none'],
    ['Jobs', jobs.length < all ? `${jobs.length}, selected from ${all}` : String(all)],
    ['Datasets', String(index.graph.datasets.length)],
    ['Columns written', `${columns.length.toLocaleString('en')}: ${statuses.join(', ')}`],
    ['Method', "Read from the jobs' design files. No job was run and no database was asked."],
  ];
  return tableOf(
    'About',
    'What this report was made from, and what its words mean.',
    [...facts, ...LEGEND],
    [
      ['Item', ([item]) => item],
      ['Value', ([, value]) => value, 'prose'],
    ],
  );
}
