import { groupsOf, sum } from '../../model/collections';
import type { Identity } from '../../model/dataset';
import { count, listed } from '../../model/text';
import type { Chart, Section, Written } from '../document/document';
import { tableOf, type ReportScope } from '../report/scope';
import { unreadGaps } from '../trace/gaps';
import { NEAR_COPY } from './copies';
import { FORMULA, LEVEL_NAMES } from './difficulty';
import { planOf, type Plan } from './plan';
import { WAVE_RULE } from './waves';

const MAX_NAMES = 8;
const MAX_BARS = 8;
const CAVEAT = 'Only this workspace is seen: a scheduler, a report or another team may use them.';

export async function writeMigration(scope: ReportScope): Promise<Written> {
  const plan = await planOf(scope);
  const { jobs } = plan;
  const names = (all: Identity[]): string => listed(all.map(scope.jobName), MAX_NAMES);
  const tables = [
    tableOf('Waves', WAVE_RULE, jobs, [
      ['Wave', ({ wave }) => wave],
      ['Job', scope.jobName],
      ['Difficulty', ({ level }) => level, 'status'],
      ['After', ({ after }) => names(after), 'prose'],
      ['Together with', ({ together }) => names(together), 'prose'],
    ]),
    tableOf(
      'Size and difficulty',
      FORMULA,
      jobs.toSorted((a, b) => b.points - a.points),
      [
        ['Job', scope.jobName],
        ['Difficulty', ({ level }) => level, 'status'],
        ['Points', ({ points }) => points],
        ['Reasons', ({ reasons }) => reasons.map(({ what, amount }) => `${what}: ${amount}`).join(', '), 'prose'],
        ['Columns written', ({ columnsWritten }) => columnsWritten],
        ['Gaps', ({ gaps }) => gaps],
        ['Location', ({ location }) => location],
      ],
    ),
    tableOf('Systems', 'Each database server, file system or service that the jobs use.', plan.systems, [
      ['System', ({ namespace }) => namespace],
      ['Kind', ({ kind }) => kind],
      ['Datasets', ({ datasets }) => datasets],
      ['Jobs that read', ({ readBy }) => readBy],
      ['Jobs that write', ({ writtenBy }) => writtenBy],
    ]),
    tableOf('Components', 'Each type of active component. Joblets are expanded.', plan.components, [
      ['Type', ({ type }) => type],
      ['Uses', ({ uses }) => uses],
      ['Jobs', (each) => each.jobs],
      ['Uses with gaps', ({ usesWithGaps }) => usesWithGaps],
    ]),
    tableOf(
      'Copies',
      `Jobs that share at least ${NEAR_COPY * 100}% of their components, settings, lines of code, columns and datasets. Servers and folders do not count.`,
      plan.copies,
      [
        ['Job', ({ job }) => scope.jobName(job)],
        ['Is', ({ likeness }) => (likeness === 1 ? 'a copy of' : 'a near copy of')],
        ['Other job', ({ of }) => scope.jobName(of)],
        ['Shared, in %', ({ likeness }) => Math.floor(likeness * 100)],
      ],
    ),
    tableOf(
      'Jobs that nothing calls',
      `They are started from outside, or no longer run. ${CAVEAT}`,
      jobs.filter(({ isCalled }) => !isCalled),
      [
        ['Job', scope.jobName],
        ['Folder', ({ folder }) => folder],
        ['Jobs that it calls', ({ calls }) => calls],
        ['Columns written', ({ columnsWritten }) => columnsWritten],
      ],
    ),
    tableOf(
      'Outputs that nothing reads',
      `They are the final products, or no longer needed. ${CAVEAT}`,
      plan.unreadOutputs,
      [
        ['System', ({ namespace }) => namespace],
        ['Dataset', ({ name }) => name],
        ['Written by', ({ writtenBy }) => names(writtenBy), 'prose'],
      ],
    ),
    tableOf(
      'Columns that feed nothing',
      'A job reads them, and no output, join, filter or message of it uses them.',
      plan.droppedColumns,
      [
        ['Job', ({ job }) => scope.jobName(job)],
        ['Component', ({ component }) => component],
        ['Reads', ({ datasets }) => listed(datasets.map(scope.nameOf), MAX_NAMES)],
        ['Columns', ({ columns }) => columns.join(', '), 'prose'],
      ],
    ),
  ];
  return {
    title: `Migration plan for ${scope.projects}`,
    summary: count(jobs.at(-1)?.wave ?? 0, 'wave'),
    data: plan,
    sections: [
      summaryOf(plan, unreadGaps(scope.workspace).length),
      ...tables.map((table) => ({ heading: table.name, blocks: [{ table }] })),
    ],
  };
}

function summaryOf({ jobs, systems, components, copies, unreadOutputs }: Plan, unreadCount: number): Section {
  const waves = groupsOf(jobs, ({ wave }) => String(wave));
  const atLevel = (level: string): typeof jobs => jobs.filter((job) => job.level === level);
  const hardest = LEVEL_NAMES.slice(2).flatMap(atLevel);
  const pointsOf = (all: { points: number }[]): number => Math.round(sum(all.map(({ points }) => points)));
  const share = Math.round((100 * pointsOf(hardest)) / Math.max(1, pointsOf(jobs)));
  const withGaps = jobs.filter(({ gaps }) => gaps > 0).length;
  const sentences = [
    `There ${jobs.length === 1 ? 'is' : 'are'} ${count(jobs.length, 'job')} to move, with ${count(sum(components.map(({ uses }) => uses)), 'component')} of ` +
      `${count(components.length, 'type')}, on ${count(systems.length, 'system')}. The move can go in ${count(waves.length, 'wave')}.`,
    hardest.length > 0 && `Hard or very hard: ${count(hardest.length, 'job')}, with ${share}% of all points.`,
    `To look at before moving anything: ${count(copies.length, 'job')} that ${copies.length === 1 ? 'repeats' : 'repeat'} another, ${jobs.filter(({ isCalled }) => !isCalled).length} that ` +
      `no job calls, and ${count(unreadOutputs.length, 'output')} that no job reads. ${CAVEAT}`,
    withGaps > 0 &&
      `In ${count(withGaps, 'job')}, a part could not be followed or was assumed, so the waves may lack a tie.`,
    unreadCount > 0 && `${count(unreadCount, 'file')} could not be read, so jobs may be missing.`,
  ];
  const largest = (bars: Chart['bars']): Chart['bars'] => bars.sort((a, b) => b[1] - a[1]).slice(0, MAX_BARS);
  const reasons = groupsOf(
    jobs.flatMap((job) => job.reasons),
    ({ what }) => what,
  );
  const kinds = groupsOf(systems, ({ kind }) => kind);
  const charts: Chart[] = [
    { title: 'Difficulty', unit: 'Jobs', bars: LEVEL_NAMES.map((level) => [level, atLevel(level).length]) },
    {
      title: 'Work in each wave',
      unit: 'Points',
      bars: waves.map((all) => [`Wave ${all[0].wave}: ${count(all.length, 'job')}`, pointsOf(all)]),
    },
    { title: 'What the work is', unit: 'Points', bars: largest(reasons.map((all) => [all[0].what, pointsOf(all)])) },
    {
      title: 'Kinds of system',
      unit: 'Datasets',
      bars: largest(kinds.map((all) => [all[0].kind, sum(all.map(({ datasets }) => datasets))])),
    },
  ];
  return {
    heading: 'Summary',
    blocks: [...sentences.flatMap((text) => (text ? { text } : [])), ...charts.map((chart) => ({ chart }))],
  };
}
