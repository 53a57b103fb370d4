import type { ProblemCode } from '../model/problem';
import { EventStream } from '../openlineage/events';
import { eventOptionsOf } from '../openlineage/settings';
import { adapted, settingsFor } from '../transport/targets';
import { isWithin, nameOf } from '../workspace/files/paths';
import type { Workspace } from '../workspace/workspace';
import type { EventsParams, EventsResult } from './protocol';
import { whyNotEmitted } from './standing';
import { pathOf } from './uris';

const UNREADABLE: ProblemCode[] = ['unreadable-file', 'merge-conflict'];

/** The events of the jobs in a scope, and what lies there but gives none. The index must be current. */
export function eventsIn(workspace: Workspace, { uris, nest, target, withoutGit }: EventsParams): EventsResult {
  const paths = uris?.flatMap((uri) => pathOf(uri) ?? []);
  const isInScope = (file: string): boolean => !paths || paths.some((path) => isWithin(file, path));
  const allJobs = workspace.jobs();
  const jobs = allJobs.filter(({ job }) => isInScope(job.file));

  const skipped = new Map<string, string>();
  for (const path of paths ?? []) {
    if (!/\.item$/i.test(path) || jobs.some(({ job }) => job.file === path)) continue;
    skipped.set(path, `${nameOf(path)} is ${describe(workspace, path)}.`);
  }
  for (const { code, place, message } of workspace.problems()) {
    if (UNREADABLE.includes(code) && isInScope(place.file))
      skipped.set(place.file, `${nameOf(place.file)}: ${message}`);
  }
  const warnings: string[] = [];
  const configured = { ...eventOptionsOf(workspace), ...(withoutGit && { locationOf: undefined }) };
  const chosen = settingsFor(target, { ...configured, nest: nest || configured.nest }, (each) => warnings.push(each));
  const stream = new EventStream(jobs, { ...configured, ...chosen, allJobs });
  const events = [...stream.units()].flat().map((event) => adapted(event, target));
  return { events, jobCount: stream.jobs.length, warnings, skipped: [...skipped.values()] };
}

function describe(workspace: Workspace, file: string): string {
  const view = workspace.view(file);
  if (view?.kind !== 'job') return view ? 'a context group' : 'no Talend job';
  return whyNotEmitted(view) ?? "outside the workspace's folders";
}
