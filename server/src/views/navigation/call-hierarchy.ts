import {
  Range,
  SymbolKind,
  type CallHierarchyIncomingCall,
  type CallHierarchyItem,
  type CallHierarchyOutgoingCall,
} from 'vscode-languageserver';
import { distinct, groupsOf } from '../../model/collections';
import type { JobCall, JobIdentity, JobLineage } from '../../model/job-lineage';
import { placeKey, type Place } from '../../model/place';
import { dotted } from '../../model/text';
import { uriOf } from '../../protocol/uris';
import type { Workspace } from '../../workspace/workspace';
import { componentAt, type Cursor } from './cursor';

/** In a tRunJob, the jobs that it may run. Anywhere else in a job, that job. */
export function prepareCalls(workspace: Workspace, cursor: Cursor): CallHierarchyItem[] {
  const view = workspace.view(cursor.file);
  if (view?.kind !== 'job') return [];
  const component = componentAt(view.lineage, cursor);
  const children = view.lineage.calls.filter((call) => call.component === component?.name).map(({ child }) => child);
  if (children.length > 0) return distinct(children, ({ file }) => file).map((child) => itemOf(workspace, child));
  return view.standing === 'joblet' ? [] : [itemOf(workspace, view.lineage.job)];
}

/** The index must be current. */
export function incomingCalls(workspace: Workspace, file: string): CallHierarchyIncomingCall[] {
  return workspace.jobs().flatMap((caller) => {
    const calls = caller.calls.filter(({ child }) => child.file === file);
    return calls.length > 0
      ? [{ from: itemOf(workspace, caller.job), fromRanges: rangesOf(workspace, caller, calls) }]
      : [];
  });
}

/** In the order in which the job makes them. */
export function outgoingCalls(workspace: Workspace, file: string): CallHierarchyOutgoingCall[] {
  const view = workspace.view(file);
  if (view?.kind !== 'job') return [];
  return groupsOf(view.lineage.calls, ({ child }) => child.file).map((calls) => ({
    to: itemOf(workspace, calls[0].child),
    fromRanges: rangesOf(workspace, view.lineage, calls),
  }));
}

function itemOf(workspace: Workspace, { file, name, version, project, folder }: JobIdentity): CallHierarchyItem {
  const start = Range.create(0, 0, 0, 0);
  const detail = dotted(version, `${project}/${folder}`);
  return {
    name,
    kind: SymbolKind.Module,
    detail,
    uri: uriOf(workspace.pathOf(file)),
    range: start,
    selectionRange: start,
  };
}

function rangesOf(workspace: Workspace, caller: JobLineage, calls: JobCall[]): Range[] {
  const places = calls.flatMap(({ component }) => placeInJob(caller, component) ?? []);
  return distinct(places, placeKey).map((place) => workspace.rangeOf(place));
}

/** The protocol wants a range in the caller's own file, so a call inside a joblet is shown at the joblet's use. */
function placeInJob(lineage: JobLineage, name: string): Place | undefined {
  const component = lineage.components.find((each) => each.name === name);
  return component?.joblet ? placeInJob(lineage, component.joblet) : component?.place;
}
