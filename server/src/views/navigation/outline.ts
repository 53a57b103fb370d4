import { SymbolKind, type DocumentSymbol, type SymbolInformation } from 'vscode-languageserver';
import { distinct, groupsOf } from '../../model/collections';
import { writtenFirst, type ComponentLineage, type FlowLineage, type JobLineage } from '../../model/job-lineage';
import { shortName } from '../../model/names';
import { contains, placeKey, type Place } from '../../model/place';
import { count, dotted, listed, oneLine } from '../../model/text';
import type { Workspace } from '../../workspace/workspace';
import { ownName } from './cursor';
import { declarationOf } from './rows';
import { originsOfAll } from './steps';

interface Draft {
  name: string;
  kind: SymbolKind;
  detail?: string;
  /** What is selected. The symbol's range is widened to hold this, its extent and its children. */
  place: Place;
  extent?: Place;
  children?: Draft[];
}

/**
 * Contexts with their variables, then components with their flows and columns.
 * Subjobs are no level: their components lie scattered over the file, and editors follow the cursor by range.
 */
export function outline(workspace: Workspace, file: string): DocumentSymbol[] {
  const view = workspace.view(file);
  if (!view) return [];
  const variables =
    view.kind === 'job'
      ? view.lineage.variables.flatMap(({ name, type, stored }) => stored.map((each) => ({ name, type, ...each })))
      : view.group.contexts.flatMap((each) => each.variables.map((variable) => ({ ...variable, context: each.name })));
  const own = variables.filter(({ place }) => place.file === file);
  const used = view.kind === 'job' ? view.lineage.contexts.used : [];
  const contexts = groupsOf(own, ({ context }) => context).map((group): Draft => ({
    name: group[0].context,
    kind: SymbolKind.Namespace,
    detail: used.includes(group[0].context) ? 'context in use' : 'context',
    place: group[0].place,
    children: group.map(({ name, type, place }) => ({ name, kind: SymbolKind.Variable, detail: type, place })),
  }));
  const components = view.kind === 'job' ? componentDrafts(view.lineage, file) : [];
  return [...contexts, ...components].sort(byStart).map((draft) => symbolOf(workspace, draft));
}

/** For clients that know no nested symbols. */
export function flattened(symbols: DocumentSymbol[], uri: string, containerName?: string): SymbolInformation[] {
  return symbols.flatMap(({ name, kind, range, children = [] }) => [
    { name, kind, location: { uri, range }, containerName },
    ...flattened(children, uri, name),
  ]);
}

function componentDrafts(lineage: JobLineage, file: string): Draft[] {
  // A joblet that a job uses twice has each of its components twice.
  const own = distinct(
    lineage.components.filter(({ place }) => place.file === file),
    ({ place }) => placeKey(place),
  );
  return own.map((component) => ({
    name: ownName(component),
    kind: SymbolKind.Class,
    detail: summaryOf(lineage, component),
    place: component.place,
    extent: component.extent,
    children: flowDrafts(component),
  }));
}

function summaryOf({ calls }: JobLineage, { name, label, reads, writes, jobletFile }: ComponentLineage): string {
  const phrase = (verb: string, names: string[]): string | false =>
    names.length > 0 && `${verb} ${listed([...new Set(names)], 3)}`;
  const children = calls.filter(({ component }) => component === name).map(({ child }) => child.name);
  return dotted(
    label,
    phrase('reads', reads.map(shortName)),
    phrase('writes', writes.map(shortName)),
    phrase('runs', children),
    jobletFile && 'joblet',
  );
}

function flowDrafts(component: ComponentLineage): Draft[] {
  const drafts = writtenFirst(component).flatMap((flow): Draft[] => {
    const children = columnDrafts(flow).filter(({ place }) => contains(component.extent, place.file, place.start));
    const place = flow.place ?? children[0]?.place;
    const detail = dotted(flow.role, count(flow.columns.length, 'column'));
    return place ? [{ name: flow.name, kind: SymbolKind.Struct, detail, place, children }] : [];
  });
  // What a writer writes and what it passes on share one schema.
  return distinct(drafts, ({ place }) => placeKey(place));
}

function columnDrafts(flow: FlowLineage): Draft[] {
  return flow.columns.flatMap((column) => {
    const place = declarationOf(flow, column);
    const { status } = originsOfAll(column.steps);
    const detail = dotted(column.type, status !== 'traced' && status);
    return place ? [{ name: column.name, kind: SymbolKind.Field, detail, place }] : [];
  });
}

function symbolOf(workspace: Workspace, draft: Draft): DocumentSymbol {
  const { name, kind, detail, place, children = [] } = draft;
  return {
    // One blank name makes VS Code refuse the whole outline.
    name: oneLine(name, 120) || '(no name)',
    kind,
    detail: detail ? oneLine(detail, 160) : undefined,
    range: workspace.rangeOf(hullOf(draft)),
    selectionRange: workspace.rangeOf(place),
    children: children.toSorted(byStart).map((child) => symbolOf(workspace, child)),
  };
}

function hullOf({ place, extent, children = [] }: Draft): Place {
  if (extent) return extent;
  return children
    .map(hullOf)
    .reduce((a, b) => ({ file: a.file, start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) }), place);
}

function byStart(a: Draft, b: Draft): number {
  return a.place.start - b.place.start;
}
