import { unreadFiles } from '../../checks/problems';
import { distinct, groupBy } from '../../model/collections';
import { identityKey, type Identity } from '../../model/dataset';
import { gapKey } from '../../model/gap';
import type { GraphDataset, GraphJob } from '../../model/graph';
import type { JobLineage } from '../../model/job-lineage';
import { fullName } from '../../model/names';
import type { Table } from '../../model/report-page';
import { compareText, listed, oneLine } from '../../model/text';
import { hasUnresolvedName } from '../graph/trace-gaps';
import { callOrderTable } from './call-order';
import { tableOf, type ReportScope } from './scope';

const MAX_NAMES = 40;

/** What a migration needs to know beside the mapping. */
export function inventoryTables(scope: ReportScope): Table[] {
  return [systems, datasets, jobs, callOrderTable, components, notTraced].map((table) => table(scope));
}

function systems(scope: ReportScope): Table {
  const { index } = scope;
  const users = (all: GraphDataset[]): GraphJob[] =>
    all.flatMap(({ key }) => [...index.readersOf(key), ...index.writersOf(key)].map(({ job }) => job));
  const rows = [...groupBy(index.graph.datasets, ({ namespace }) => namespace)];
  return tableOf('Systems', 'Each database server, file system or service that the jobs use.', rows, [
    ['System', ([namespace]) => namespace],
    ['Kind', ([, all]) => [...new Set(all.map(({ system }) => system))].join(', ')],
    ['Datasets', ([, all]) => all.length],
    ['Read', ([, all]) => all.filter(({ key }) => index.readersOf(key).length > 0).length],
    ['Written', ([, all]) => all.filter(({ key }) => index.writersOf(key).length > 0).length],
    ['Jobs', ([, all]) => new Set(users(all)).size],
    ['Used by', ([, all]) => jobNames(scope, users(all)), 'prose'],
  ]);
}

function datasets(scope: ReportScope): Table {
  const { index } = scope;
  const roleOf = ({ key }: GraphDataset): string =>
    index.writersOf(key).length === 0 ? 'source' : index.readersOf(key).length === 0 ? 'target' : 'intermediate';
  return tableOf(
    'Datasets',
    'Each table, file, topic and endpoint. Columns are those that a job names.',
    index.graph.datasets,
    [
      ['Dataset', ({ name }) => name],
      ['System', ({ namespace }) => namespace],
      ['Kind', ({ kind }) => kind],
      ['Role', roleOf],
      ['Columns', ({ columns }) => columns.length],
      [
        'Written by',
        ({ key }) =>
          jobNames(
            scope,
            index.writersOf(key).map(({ job }) => job),
          ),
        'prose',
      ],
      [
        'Read by',
        ({ key }) =>
          jobNames(
            scope,
            index.readersOf(key).map(({ job }) => job),
          ),
        'prose',
      ],
      ['Notes', ({ notes }) => notes.join(' '), 'prose'],
    ],
  );
}

function jobs(scope: ReportScope): Table {
  const { index } = scope;
  const columnsOf = ({ outputs }: JobLineage): { status: string }[] => outputs.flatMap((output) => output.columns);
  const feeders = ({ job, inputs }: JobLineage): GraphJob[] =>
    inputs
      .flatMap(({ dataset }) => index.writersOf(dataset.key).map((each) => each.job))
      .filter(({ id }) => id !== identityKey(job));
  return tableOf(
    'Jobs',
    'The newest version of each job. A called job has the context that its caller names, and the values that it passes.',
    scope.jobs,
    [
      ['Job', ({ job }) => scope.jobName(job)],
      ['Project', ({ job }) => job.project],
      ['Folder', ({ job }) => job.folder],
      ['Version', ({ job }) => job.version],
      ['Own context', ({ contexts }) => contexts.used.join(', ')],
      ['Components', (lineage) => lineage.components.length],
      ['Reads', ({ inputs }) => inputs.length],
      ['Writes', ({ outputs }) => outputs.length],
      ['Columns written', (lineage) => columnsOf(lineage).length],
      ['Assumed', (lineage) => columnsOf(lineage).filter(({ status }) => status === 'assumed').length],
      ['Unknown', (lineage) => columnsOf(lineage).filter(({ status }) => status === 'unknown').length],
      ['Reads the output of', (lineage) => jobNames(scope, feeders(lineage)), 'prose'],
      ['Purpose', ({ job }) => oneLine(job.purpose ?? ''), 'prose'],
      ['Component types', (lineage) => describeTypes(lineage), 'prose'],
      ['Location', ({ place }) => scope.where(place)],
    ],
  );
}

function components(scope: ReportScope): Table {
  const uses = scope.jobs.flatMap(({ job, components: all }) => all.map((component) => ({ job, component })));
  const rows = [...groupBy(uses, ({ component }) => component.type)].sort(
    ([a, x], [b, y]) => y.length - x.length || compareText(a, b),
  );
  return tableOf('Components', 'Each type of active component, the most used first. Joblets are expanded.', rows, [
    ['Component type', ([type]) => type],
    ['Uses', ([, all]) => all.length],
    ['Jobs', ([, all]) => new Set(all.map(({ job }) => job)).size],
    ['Uses with gaps', ([, all]) => all.filter(({ component }) => component.gaps.length > 0).length],
    [
      'Used by',
      ([, all]) =>
        jobNames(
          scope,
          all.map(({ job }) => job),
        ),
      'prose',
    ],
  ]);
}

interface Untraced {
  status: string;
  reason: string;
  message: string;
  jobs?: string;
  component?: string;
  columns?: number;
  location?: string;
}

function notTraced(scope: ReportScope): Table {
  const { index, workspace } = scope;
  const files = unreadFiles(workspace).map(({ code, message, place }) => {
    return { status: 'unknown', reason: code, message, location: scope.where(place) };
  });
  const gaps = index.graph.jobs.flatMap((job) => {
    const inColumns = job.writes.flatMap((write) => write.columns.flatMap((column) => column.gaps));
    const costs = groupBy(inColumns, gapKey);
    return distinct([...job.gaps, ...inColumns], gapKey).map((gap) => ({
      ...gap,
      jobs: scope.jobName(job),
      columns: costs.get(gapKey(gap))?.length,
      location: scope.where(gap.place),
    }));
  });
  const names = index.graph.datasets.filter(hasUnresolvedName).map(({ key, notes }) => ({
    status: 'assumed',
    reason: 'unresolved-name',
    message: `${fullName(index.dataset(key))}: ${notes.join(' ')}`,
    jobs: jobNames(
      scope,
      [...index.writersOf(key), ...index.readersOf(key)].map(({ job }) => job),
    ),
  }));
  const rows = [...files, ...gaps.sort((a, b) => (b.columns ?? 0) - (a.columns ?? 0)), ...names];
  return tableOf<Untraced>(
    'Not traced',
    'What is unknown or only assumed, and how many written columns it bears on.',
    rows,
    [
      ['Job', (row) => row.jobs, 'prose'],
      ['Component', (row) => row.component],
      ['Status', (row) => row.status, 'status'],
      ['Reason', (row) => row.reason],
      ['Columns', (row) => row.columns],
      ['Explanation', (row) => oneLine(row.message), 'prose'],
      ['Location', (row) => row.location],
    ],
  );
}

function describeTypes({ components: all }: JobLineage): string {
  const types = [...groupBy(all, ({ type }) => type)].sort(([a], [b]) => compareText(a, b));
  return types.map(([type, uses]) => (uses.length > 1 ? `${type} ×${uses.length}` : type)).join(', ');
}

function jobNames({ jobName }: ReportScope, all: Identity[]): string {
  return listed([...new Set(all.map(jobName))].sort(), MAX_NAMES);
}
