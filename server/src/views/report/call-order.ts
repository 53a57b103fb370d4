import { distinct } from '../../model/collections';
import type { JobCall, JobIdentity, JobLineage, LinkKind } from '../../model/job-lineage';
import type { Table } from '../../model/report-page';
import { tableOf, type ReportScope } from './scope';

interface Call {
  /** Such as `2.1`: the first call of the second job that nothing calls. */
  order: string;
  job: JobIdentity;
  by?: { caller: JobLineage; call: JobCall };
  /** Where its own calls are listed, if that is elsewhere. */
  listedAt?: string;
}

const TRIGGERS: Partial<Record<LinkKind, string>> = {
  'subjob-ok': 'after',
  ok: 'after',
  error: 'on an error in',
  if: 'on a condition, after',
  iterate: 'for each iteration of',
  main: 'for each row of',
};

export function callOrderTable(scope: ReportScope): Table {
  const description = 'Each job that nothing calls, and under it the jobs that it runs, in order.';
  return tableOf('Call order', description, callOrder(scope), [
    ['Order', ({ order }) => order],
    ['Job', ({ job }) => scope.jobName(job)],
    ['Called by', ({ by }) => by && scope.jobName(by.caller.job)],
    ['Component', ({ by }) => by?.call.component],
    ['When', ({ by }) => by && triggerOf(by.caller, by.call)],
    ['Context named', ({ by }) => by?.call.context],
    ['Notes', ({ listedAt }) => listedAt && `Its own calls are under ${listedAt}.`],
  ]);
}

function callOrder({ jobs, workspace }: ReportScope): Call[] {
  const byFile = new Map(workspace.jobs().map((lineage) => [lineage.job.file, lineage]));
  const called = new Set(jobs.flatMap(({ calls }) => calls.map(({ child }) => child.file)));
  const listedAt = new Map<string, string>();
  const rows: Call[] = [];
  const list = (row: Call): void => {
    const caller = byFile.get(row.job.file);
    const calls = distinct(caller?.calls ?? [], ({ component, child }) => `${component}\n${child.file}`);
    const earlier = listedAt.get(row.job.file);
    rows.push({ ...row, listedAt: calls.length > 0 ? earlier : undefined });
    if (earlier || !caller) return;
    listedAt.set(row.job.file, row.order);
    calls.forEach((call, at) => list({ order: `${row.order}.${at + 1}`, job: call.child, by: { caller, call } }));
  };
  // Callers come first, and last the jobs that are called only in a circle.
  const rank = ({ job, calls }: JobLineage): number => (called.has(job.file) ? 2 : calls.length > 0 ? 0 : 1);
  let roots = 0;
  for (const { job } of jobs.toSorted((a, b) => rank(a) - rank(b))) {
    if (!listedAt.has(job.file)) list({ order: String(++roots), job });
  }
  return rows;
}

function triggerOf({ links }: JobLineage, { component }: JobCall): string {
  const incoming = links.filter(({ target, kind }) => target === component && TRIGGERS[kind]);
  return incoming.map(({ kind, source }) => `${TRIGGERS[kind]} ${source}`).join(', ');
}
