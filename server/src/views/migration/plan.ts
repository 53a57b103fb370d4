/** What there is to move, how hard each job is, in which order they can go, and what may be left behind. */
import { groupsOf } from '../../model/collections';
import { identityKey, identityOf, type Identity } from '../../model/dataset';
import { withViews, type JobLineage } from '../../model/job-lineage';
import { originsOfAll } from '../navigation/steps';
import type { ReportScope } from '../report/scope';
import { droppedIn } from '../usages/dropped';
import { copiesAmong } from './copies';
import { difficultyOf, type Difficulty } from './difficulty';
import { wavesOf } from './waves';

export interface Plan {
  systems: { namespace: string; kind: string; datasets: number; readBy: number; writtenBy: number }[];
  components: { type: string; uses: number; jobs: number; usesWithGaps: number }[];
  jobs: PlannedJob[];
  unreadOutputs: (Identity & { writtenBy: Identity[] })[];
  /** Columns that a job reads and uses for nothing. */
  droppedColumns: { job: Identity; component: string; datasets: Identity[]; columns: string[]; location: string }[];
  copies: { job: Identity; of: Identity; likeness: number }[];
}

export interface PlannedJob extends Identity, Difficulty {
  folder: string;
  components: number;
  columnsWritten: number;
  gaps: number;
  wave: number;
  after: Identity[];
  together: Identity[];
  /** Whether any job of the workspace runs it. */
  isCalled: boolean;
  calls: number;
  location: string;
}

export async function planOf(scope: ReportScope): Promise<Plan> {
  const { index, jobs, workspace } = scope;
  const waves = wavesOf(index);
  const called = new Set(workspace.jobs().flatMap(({ calls }) => calls.map(({ child }) => identityKey(child))));
  const read = new Set(withViews(workspace.jobs()).flatMap(({ inputs }) => inputs.map(({ dataset }) => dataset.key)));
  const named = (ids: string[] = []): Identity[] => ids.map((id) => identityOf(index.job(id)));
  const plan = (lineage: JobLineage): PlannedJob => {
    const { job, components, outputs, gaps, calls, place } = lineage;
    const { wave = 1, after, together } = waves.get(identityKey(job)) ?? {};
    const size = {
      components: components.length,
      columnsWritten: outputs.flatMap(({ columns }) => columns).length,
      gaps: gaps.length,
    };
    const order = { wave, after: named(after), together: named(together), isCalled: called.has(identityKey(job)) };
    const children = new Set(calls.map(({ child }) => child.file)).size;
    return {
      ...identityOf(job),
      folder: job.folder,
      ...size,
      ...difficultyOf(lineage),
      ...order,
      calls: children,
      location: scope.where(place),
    };
  };
  const perJob = await scope.each(jobs, (lineage) => ({
    planned: plan(lineage),
    dropped: droppedColumnsOf(scope, lineage),
  }));
  const jobsAmong = (users: { job: { id: string } }[]): number => new Set(users.map(({ job }) => job.id)).size;
  const uses = jobs.flatMap(({ job, components }) => components.map(({ type, gaps }) => ({ job, type, gaps })));
  return {
    systems: groupsOf(index.graph.datasets, ({ namespace }) => namespace)
      .sort((a, b) => b.length - a.length)
      .map((all) => ({
        namespace: all[0].namespace,
        kind: all[0].system,
        datasets: all.length,
        readBy: jobsAmong(all.flatMap(({ key }) => index.readersOf(key))),
        writtenBy: jobsAmong(all.flatMap(({ key }) => index.writersOf(key))),
      })),
    components: groupsOf(uses, ({ type }) => type)
      .sort((a, b) => b.length - a.length)
      .map((all) => {
        const usesWithGaps = all.filter(({ gaps }) => gaps.length > 0).length;
        return { type: all[0].type, uses: all.length, jobs: new Set(all.map(({ job }) => job)).size, usesWithGaps };
      }),
    jobs: perJob.map(({ planned }) => planned).sort((a, b) => a.wave - b.wave || b.points - a.points),
    unreadOutputs: index.graph.datasets
      .filter(({ key }) => !read.has(key))
      .map((dataset) => ({
        ...identityOf(dataset),
        writtenBy: index.writersOf(dataset.key).map(({ job }) => identityOf(job)),
      })),
    droppedColumns: perJob.flatMap(({ dropped }) => dropped),
    copies: copiesAmong(jobs).map(({ lineage, of, likeness }) => ({
      job: identityOf(lineage.job),
      of: identityOf(of.job),
      likeness,
    })),
  };
}

function droppedColumnsOf(scope: ReportScope, lineage: JobLineage): Plan['droppedColumns'] {
  const isDropped = droppedIn(scope.workspace, lineage);
  return lineage.components.flatMap(({ name, reads, writes, flows: [flow], place }) => {
    const isReader = reads.length > 0 && writes.length === 0 && flow?.role === 'output';
    const dropped = isReader
      ? flow.columns.filter((column) => originsOfAll(column.steps).origins.length > 0 && isDropped(column))
      : [];
    if (dropped.length === 0) return [];
    const columns = dropped.map((column) => column.name);
    return {
      job: identityOf(lineage.job),
      component: name,
      datasets: reads.map(identityOf),
      columns,
      location: scope.where(place),
    };
  });
}
