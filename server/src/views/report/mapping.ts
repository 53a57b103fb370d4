import { groupsOf, oncePerObject } from '../../model/collections';
import { columnKey, identityKey } from '../../model/dataset';
import { asOneClause, MAX_LINES, type Clause, type Explanation } from '../../model/explanation';
import { statusOf } from '../../model/gap';
import type { ColumnWrite, GraphDataset, GraphJob, JobWrite } from '../../model/graph';
import type { JobLineage } from '../../model/job-lineage';
import type { Derivation } from '../../model/origins';
import type { Table } from '../../model/report-page';
import { oneLine } from '../../model/text';
import { clauseName, describeKind } from '../../model/wording';
import type { PlacedColumn } from '../graph/graph-index';
import { followTags } from '../graph/tags';
import { gapsBeside } from '../graph/trace-gaps';
import { stepLines } from '../spec/column-steps';
import { describeLoad } from './load-action';
import { tableOf, type ReportScope } from './scope';

const LONG_TEXT = 600;
const START_OF_TEXT = 100;

/** One source of one written column. Without columns: one source of a dataset that is written as a whole. */
export interface MappingRow {
  job: GraphJob;
  write: JobWrite;
  target: { dataset: GraphDataset; column?: string; id?: string; type?: string };
  source?: { dataset: GraphDataset; column?: string; id?: string; type?: string };
  kind: string;
  derivation?: Derivation;
  status: string;
  explanation: Explanation;
}

export function mappingRows(scope: ReportScope, job: GraphJob): MappingRow[] {
  const { index } = scope;
  return job.writes.flatMap((write) => {
    const rows = write.columns.flatMap((column) => columnRows(scope, job, write, column));
    const named = new Set([
      ...rows.map(({ source }) => source?.dataset.key),
      ...write.clauses.flatMap(({ columns }) => columns.map((id) => index.column(id).dataset.key)),
    ]);
    // A statement that could not be followed may feed the same table as a flow that could.
    const others = wholeRows(scope, job, write, named);
    return [...rows, ...others.filter(({ source, status }) => rows.length === 0 || source || status === 'unknown')];
  });
}

export function mappingTable(scope: ReportScope, rows: MappingRow[]): Table {
  const clauses = new Map(
    [...new Set(rows.map(({ write }) => write))].map((write) => [write, describeClauses(scope, write)]),
  );
  const { declared, arriving } = followTags(scope.workspace);
  const tagsOf = ({ source, target, derivation }: MappingRow): string[] => [
    ...(declared.get(target.id ?? '')?.tags ?? []),
    ...(arriving.get(source?.id ?? '') ?? []).map(({ tag, isMasked }) =>
      derivation?.kind === undefined
        ? `${tag} (influence only)`
        : isMasked || derivation.masking
          ? `${tag} (masked)`
          : tag,
    ),
  ];
  const lineages = new Map(scope.jobs.map((lineage) => [identityKey(lineage.job), lineage]));
  const actions = new Map(
    scope.index.graph.jobs.flatMap((job) =>
      job.writes.map((write) => [write, describeLoad(lineages.get(job.id), write.components)]),
    ),
  );
  const writers = new Map(rows.map(({ target, job }) => [target, job.id]));
  const stepsOf = oncePerObject((target: MappingRow['target']) =>
    describeSteps(target, lineages.get(writers.get(target) ?? '')),
  );
  return tableOf('Mapping', 'A row for each source of each column that a job writes.', rows, [
    ['Target dataset', ({ target }) => target.dataset.name],
    ['Target column', ({ target }) => target.column],
    ['Target type', ({ target }) => target.type],
    ['Source dataset', ({ source }) => source?.dataset.name],
    ['Source column', ({ source }) => source?.column],
    ['Source type', ({ source }) => source?.type],
    ['Kind', ({ kind }) => kind],
    [
      'Expression',
      onceInFull(
        (row) => expressionOf(row, stepsOf),
        ({ target }) => target.id,
      ),
      'code',
    ],
    ['Status', ({ status }) => status, 'status'],
    ['Job', ({ job }) => scope.jobName(job)],
    ['Component', ({ explanation }) => explanation.component],
    [
      'Notes',
      onceInFull(
        ({ explanation }) => describeGaps(explanation),
        ({ target }) => target.id,
      ),
      'prose',
    ],
    ['Tags', (row) => [...new Set(tagsOf(row))].join(', ')],
    [
      'Joins and filters',
      onceInFull(
        ({ write }) => clauses.get(write),
        ({ target }) => target.dataset.key,
      ),
      'folded',
    ],
    ['Target system', ({ target }) => target.dataset.namespace],
    ['Source system', ({ source }) => source?.dataset.namespace],
    ['Project', ({ job }) => job.project],
    ['Location', ({ explanation }) => scope.where(explanation.place)],
    ['Load action', ({ write }) => actions.get(write), 'folded'],
  ]);
}

export function clauseTable(scope: ReportScope): Table {
  const rows = scope.index.graph.jobs.flatMap((job) =>
    job.writes.flatMap((write) => united(write.clauses).map((clause) => ({ job, write, clause }))),
  );
  return tableOf('Joins and filters', 'What decides which rows arrive in each target, or their order.', rows, [
    ['Target dataset', ({ write }) => scope.datasetName(write.dataset)],
    ['Kind', ({ clause }) => clauseName(clause)],
    ['Expression', ({ clause }) => clause.expression ?? columnsOf(scope, clause), 'code'],
    ['Source columns', ({ clause }) => clause.columns.map((id) => scope.columnName(id)).join('\n'), 'prose'],
    ['Status', ({ clause }) => statusOf(clause.gaps), 'status'],
    ['Job', ({ job }) => scope.jobName(job)],
    ['Component', ({ clause }) => clause.component],
    ['Notes', ({ clause }) => describeGaps(clause), 'prose'],
    ['Location', ({ clause }) => scope.where(clause.place)],
  ]);
}

function united(clauses: Clause[]): Clause[] {
  const alike = groupsOf(clauses, (clause) =>
    [clauseName(clause), clause.component, clause.expression ?? clause.columns].join('\n'),
  );
  return alike.map((all) => ({ ...asOneClause(all), gaps: all.flatMap(({ gaps }) => gaps) }));
}

function columnRows({ index }: ReportScope, job: GraphJob, write: JobWrite, column: ColumnWrite): MappingRow[] {
  const written = endOf(index.column(column.column));
  const row = { job, write, target: { ...written, type: column.type ?? written.type }, status: column.status };
  const edges = index.edges('columns', column.column, 'upstream').filter((edge) => edge.job === job.id);
  if (edges.length === 0) return [{ ...row, kind: column.status === 'unknown' ? '' : 'constant', explanation: column }];

  return edges.map((edge) => ({
    ...row,
    source: endOf(index.column(edge.source.id)),
    kind: describeKind(edge),
    derivation: edge,
    explanation: edge,
  }));
}

function wholeRows(
  { index }: ReportScope,
  job: GraphJob,
  write: JobWrite,
  named: Set<string | undefined>,
): MappingRow[] {
  const gaps = gapsBeside(job, write);
  const explanation = { component: write.components.join(', '), place: write.place, gaps };
  const row = { job, write, target: { dataset: index.dataset(write.dataset) }, status: statusOf(gaps), explanation };
  const edges = index
    .edges('datasets', write.dataset, 'upstream')
    .filter((edge) => edge.job === job.id && (write.columns.length === 0 || !named.has(edge.source.id)));
  const action = write.lifecycle && write.lifecycle !== 'OVERWRITE' ? ` (${write.lifecycle.toLowerCase()})` : '';
  if (edges.length === 0) return [{ ...row, kind: `no columns${action}` }];
  return edges.map((edge) => ({
    ...row,
    source: { dataset: index.dataset(edge.source.id) },
    kind: edge.isCopy ? 'whole file' : `no columns${action}`,
  }));
}

/**
 * A long text, such as a hash over all columns, would stand in each of its sources' rows, and the report would grow with
 * their square. So it is whole only in the first row of a job's group.
 */
function onceInFull(
  textOf: (row: MappingRow) => string | undefined,
  groupOf: (row: MappingRow) => string | undefined,
): typeof textOf {
  const shown = new Map<string, Set<string>>();
  return (row) => {
    const text = textOf(row);
    if (text === undefined || text.length <= LONG_TEXT) return text;
    const group = `${row.job.id}\n${groupOf(row)}`;
    const earlier = shown.get(group) ?? new Set<string>();
    if (earlier.has(text)) return `${text.slice(0, START_OF_TEXT)}… (whole in an earlier row of this target)`;
    shown.set(group, earlier.add(text));
    return text;
  };
}

/** Where no formula explains a changed value, or the explanation is cut, the column's steps stand in. */
function expressionOf(
  { explanation: { expression }, derivation, target }: MappingRow,
  stepsOf: (target: MappingRow['target']) => string,
): string | undefined {
  const isMissing = expression === undefined && derivation?.kind !== undefined && derivation.kind !== 'identity';
  const isCut = (expression ?? '').split('\n', MAX_LINES).length === MAX_LINES;
  return (isMissing || isCut ? stepsOf(target) : undefined) || expression;
}

function describeSteps({ id }: MappingRow['target'], lineage: JobLineage | undefined): string {
  if (!lineage) return '';
  const columns = lineage.outputs.flatMap(({ dataset, columns: all }) =>
    all.filter(({ name }) => columnKey({ dataset, column: name }) === id),
  );
  return columns.flatMap(({ steps }) => steps.flatMap((step) => stepLines(step, lineage))).join('\n');
}

function columnsOf({ index }: ReportScope, { columns }: Pick<Clause, 'columns'>): string {
  return columns.map((id) => index.column(id).column.name).join(', ');
}

function endOf({ dataset, column }: PlacedColumn): MappingRow['target'] {
  return { dataset, column: column.name, id: column.id, type: column.type };
}

function describeClauses(scope: ReportScope, { clauses }: JobWrite): string {
  const describe = ({ expression, columns, ...clause }: Clause): string =>
    `${clauseName(clause)}: ${expression?.replaceAll('\n', ', ') ?? columnsOf(scope, { columns })}`;
  return oneLine([...new Set(clauses.map(describe))].join('; '));
}

function describeGaps({ gaps }: Explanation): string {
  return [...new Set(gaps.map(({ component, message }) => `${component}: ${oneLine(message)}`))].join(' ');
}
