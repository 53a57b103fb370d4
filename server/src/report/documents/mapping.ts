import { gapsBeside } from '../../graph/caveats';
import type { PlacedColumn } from '../../graph/graph-index';
import { isCopy } from '../../graph/hops';
import type { Clause, ColumnEdge, ColumnWrite, Explanation, GraphDataset, GraphJob, JobWrite } from '../../model/graph';
import { oneLine } from '../../model/text';
import { clauseName, describeKind, statusOf } from '../../model/wording';
import type { ReportScope } from './subject';
import { tableOf, type Table } from './table';

/** One source of one written column. Without columns: one source of a dataset that is written as a whole. */
export interface MappingRow {
  job: GraphJob;
  write: JobWrite;
  target: { dataset: GraphDataset; column?: string; id?: string; type?: string };
  source?: { dataset: GraphDataset; column?: string; id?: string; type?: string };
  kind: string;
  status: string;
  evidence: Explanation;
}

export function mappingRows(subject: ReportScope): MappingRow[] {
  const { index } = subject;
  return index.graph.jobs.flatMap((job) =>
    job.writes.flatMap((write) => {
      const rows = write.columns.flatMap((column) => columnRows(subject, job, write, column));
      const named = new Set([
        ...rows.map(({ source }) => source?.dataset.key),
        ...write.clauses.flatMap(({ columns }) => columns.map((id) => index.column(id).dataset.key)),
      ]);
      // A statement that could not be followed may feed the same table as a flow that could.
      const others = wholeRows(subject, job, write, named);
      return [...rows, ...others.filter(({ source, status }) => rows.length === 0 || source || status === 'unknown')];
    }),
  );
}

export function mappingTable(subject: ReportScope, rows: MappingRow[]): Table {
  const clauses = new Map(
    [...new Set(rows.map(({ write }) => write))].map((write) => [write, describeClauses(subject, write)]),
  );
  const tagsOf = ({ source, target }: MappingRow): string[] =>
    [source?.id, target.id].flatMap((id = '') => subject.tagged.get(id)?.tags ?? []);
  return tableOf('Mapping', 'A row for each source of each column that a job writes.', rows, [
    ['Target dataset', ({ target }) => target.dataset.name],
    ['Target column', ({ target }) => target.column],
    ['Target type', ({ target }) => target.type],
    ['Source dataset', ({ source }) => source?.dataset.name],
    ['Source column', ({ source }) => source?.column],
    ['Source type', ({ source }) => source?.type],
    ['Kind', ({ kind }) => kind],
    ['Expression', ({ evidence }) => evidence.expression, 'code'],
    ['Status', ({ status }) => status, 'status'],
    ['Job', ({ job }) => subject.jobName(job)],
    ['Component', ({ evidence }) => evidence.component],
    ['Notes', ({ evidence }) => describeGaps(evidence), 'prose'],
    ['Tags', (row) => [...new Set(tagsOf(row))].join(', ')],
    ['Joins and filters', ({ write }) => clauses.get(write), 'folded'],
    ['Target system', ({ target }) => target.dataset.namespace],
    ['Source system', ({ source }) => source?.dataset.namespace],
    ['Project', ({ job }) => job.project],
    ['Location', ({ evidence }) => subject.where(evidence.place)],
  ]);
}

export function clauseTable(subject: ReportScope): Table {
  const rows = subject.index.graph.jobs.flatMap((job) =>
    job.writes.flatMap((write) => write.clauses.map((clause) => ({ job, write, clause }))),
  );
  return tableOf('Joins and filters', 'What decides which rows arrive in each target, or their order.', rows, [
    ['Target dataset', ({ write }) => subject.datasetName(write.dataset)],
    ['Kind', ({ clause }) => clauseName(clause)],
    ['Expression', ({ clause }) => clause.expression, 'code'],
    ['Source columns', ({ clause }) => clause.columns.map((id) => subject.columnName(id)).join('\n'), 'prose'],
    ['Status', ({ clause }) => statusOf(clause.gaps), 'status'],
    ['Job', ({ job }) => subject.jobName(job)],
    ['Component', ({ clause }) => clause.component],
    ['Notes', ({ clause }) => describeGaps(clause), 'prose'],
    ['Location', ({ clause }) => subject.where(clause.place)],
  ]);
}

function columnRows({ index }: ReportScope, job: GraphJob, write: JobWrite, column: ColumnWrite): MappingRow[] {
  const written = endOf(index.column(column.column));
  const row = { job, write, target: { ...written, type: column.type ?? written.type }, status: column.status };
  const edges = index.columnEdges.from(column.column, 'upstream').filter((edge) => edge.job === job.id);
  if (edges.length === 0) return [{ ...row, kind: column.status === 'unknown' ? '' : 'constant', evidence: column }];
  // The whole formula of a column stands beside each of its sources.
  const evidenceOf = (edge: ColumnEdge): Explanation => ({ ...edge, expression: column.expression });
  return edges.map((edge) => ({
    ...row,
    source: endOf(index.column(edge.source)),
    kind: describeKind(edge),
    evidence: evidenceOf(edge),
  }));
}

function wholeRows(
  { index }: ReportScope,
  job: GraphJob,
  write: JobWrite,
  named: Set<string | undefined>,
): MappingRow[] {
  const gaps = gapsBeside(job, write);
  const evidence = { component: write.components.join(', '), place: write.place, gaps };
  const row = { job, write, target: { dataset: index.dataset(write.dataset) }, status: statusOf(gaps), evidence };
  const edges = index.tableEdges
    .from(write.dataset, 'upstream')
    .filter((edge) => edge.job === job.id && (write.columns.length === 0 || !named.has(edge.source)));
  const action = write.lifecycle && write.lifecycle !== 'OVERWRITE' ? ` (${write.lifecycle.toLowerCase()})` : '';
  if (edges.length === 0) return [{ ...row, kind: `no columns${action}` }];
  return edges.map((edge) => ({
    ...row,
    source: { dataset: index.dataset(edge.source) },
    kind: isCopy(index, edge) ? 'whole file' : `no columns${action}`,
  }));
}

function endOf({ dataset, column }: PlacedColumn): MappingRow['target'] {
  return { dataset, column: column.name, id: column.id, type: column.type };
}

function describeClauses(subject: ReportScope, { clauses }: JobWrite): string {
  const describe = ({ expression, columns, ...clause }: Clause): string =>
    `${clauseName(clause)}: ${expression?.replaceAll('\n', ', ') ?? columns.map((id) => subject.index.column(id).column.name).join(', ')}`;
  return oneLine([...new Set(clauses.map(describe))].join('; '));
}

function describeGaps({ gaps }: Explanation): string {
  return [...new Set(gaps.map(({ component, message }) => `${component}: ${oneLine(message)}`))].join(' ');
}
