import { distinct } from '../../model/collections';
import type { ComponentLineage, JobLineage, VariableSummary } from '../../model/job-lineage';
import { contains, placeKey, startOf, type Place } from '../../model/place';
import type { Workspace } from '../../workspace/workspace';
import { targetAt, type Cursor } from './cursor';
import { declarationOf } from './rows';
import { wordAt } from './words';

/** Where the thing under the cursor is defined. */
export function definitions(workspace: Workspace, cursor: Cursor): Place[] {
  const view = workspace.view(cursor.file);
  return view?.kind === 'job' ? distinct(placesOf(workspace, view.lineage, cursor), placeKey) : [];
}

function placesOf(workspace: Workspace, lineage: JobLineage, cursor: Cursor): Place[] {
  const subject = targetAt(lineage, cursor);
  switch (subject?.kind) {
    case 'variable':
      return inContextGroup(workspace, subject.variable, cursor) ?? variablePlaces(lineage, subject.variable);
    case 'column':
      return [declarationOf(subject.flow, subject.column) ?? subject.component.place];
    case 'row':
      return [subject.flow?.place ?? subject.component.place];
    case 'component':
      return subject.isNamed ? [subject.component.place] : usedBy(workspace, lineage, subject.component, cursor);
    default:
      return [];
  }
}

/** Its line in the context in use, then whatever replaces that value: a caller, a file or the configuration. */
function variablePlaces({ contexts }: JobLineage, { stored, effective }: VariableSummary): Place[] {
  const inUse = stored.filter(({ context }) => contexts.used.includes(context));
  const declared = inUse.length > 0 ? inUse : stored.slice(0, 1);
  const replacing = effective.filter(({ layer }) => layer !== 'job' || declared.length === 0);
  return [...declared, ...replacing].map(({ place }) => place);
}

/** A job keeps its own copy of a context group's variable. From that copy, the way leads on to the group. */
function inContextGroup(workspace: Workspace, variable: VariableSummary, cursor: Cursor): Place[] | undefined {
  const copy = variable.stored.find(({ place }) => contains(place, cursor.file, cursor.offset));
  const element = copy && cursor.text.slice(copy.place.start, copy.place.end);
  const id = element && /\srepositoryContextId=["']([^"']+)/.exec(element)?.[1];
  const file = id && workspace.contextGroupFile(cursor.file, id);
  const view = file ? workspace.view(file) : undefined;
  if (view?.kind !== 'context-group') return undefined;
  const { contexts } = view.group;
  const context = contexts.find(({ name }) => name === copy?.context) ?? contexts[0];
  const original = context?.variables.find(({ name }) => name === variable.name);
  return original && [original.place];
}

/** The job that a component runs, the joblet that it stands for, or the connection that it borrows. */
function usedBy(workspace: Workspace, lineage: JobLineage, component: ComponentLineage, cursor: Cursor): Place[] {
  const children = lineage.calls.filter((call) => call.component === component.name).map(({ child }) => child.file);
  const passed = passedNameAt(cursor);
  if (children.length > 0 && passed !== undefined) {
    return [...new Set(children)].flatMap((file) => {
      const view = workspace.view(file);
      const variable = view?.kind === 'job' && view.lineage.variables.find(({ name }) => name === passed);
      return variable ? variablePlaces(view.lineage, { ...variable, effective: [] }) : [];
    });
  }
  if (children.length > 0) return children.map(startOf);
  if (component.jobletFile) return [startOf(component.jobletFile)];
  return lineage.components.filter(({ name }) => name === component.usesConnection).map(({ place }) => place);
}

/** The name of a child's variable, in a tRunJob's table of context parameters. */
function passedNameAt(cursor: Cursor): string | undefined {
  const { text, offset } = cursor;
  const tag = text.slice(text.lastIndexOf('<', offset), text.indexOf('>', offset));
  const word = wordAt(cursor)?.text;
  return tag.includes('"PARAM_NAME_COLUMN"') && tag.includes(`value="${word}"`) ? word : undefined;
}
