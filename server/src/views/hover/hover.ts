import type { Hover } from 'vscode-languageserver';
import { writtenFirst, type JobLineage } from '../../model/job-lineage';
import { contains, type Place } from '../../model/place';
import { secretRules } from '../../workspace/settings/secrets';
import type { Workspace } from '../../workspace/workspace';
import type { Links } from '../editor/links';
import { caveats } from '../editor/standing';
import { variableAt, type Cursor } from '../navigation/cursor';
import { columnHover, flowHover } from './column';
import { componentHover, jobHover } from './component';
import { paragraphs, text } from './markdown';
import { groupVariableHover, variableHover } from './variable';

interface Answer {
  markdown: string;
  place?: Place;
}

/** Explains the most specific thing under the cursor. The file's text only locates: all that is shown is lineage. */
export function hover(workspace: Workspace, links: Links, cursor: Cursor): Hover | null {
  const view = workspace.view(cursor.file);
  if (!view) return null;
  const isAtCursor = (place: Place | undefined): boolean => !!place && contains(place, cursor.file, cursor.offset);
  let answer: Answer | undefined;
  let notes: string[] = [];
  if (view.kind === 'job') {
    answer =
      variableAnswer(workspace, view.lineage, links, cursor) ??
      withGraphLink(elementAt(workspace, view.lineage, links, isAtCursor), links, cursor);
    notes = caveats(view, cursor.file);
  } else {
    const variable = view.group.contexts.flatMap((each) => each.variables).find(({ place }) => isAtCursor(place));
    const rules = secretRules(workspace.configuration(cursor.file).secrets);
    const shown = variable && { ...variable, isSecret: rules.isSecretVariable(variable.name) };
    const supplied = shown ? workspace.suppliedValues(cursor.file, shown.name) : [];
    answer = shown && { markdown: groupVariableHover(view.name, view.group, shown, supplied, links) };
  }
  if (!answer) return null;
  return {
    contents: { kind: 'markdown', value: paragraphs(...notes.map((note) => `*${text(note)}*`), answer.markdown) },
    range: answer.place && workspace.rangeOf(answer.place),
  };
}

/** In the heading, since the end of a long hover is out of sight. */
function withGraphLink(answer: Answer | undefined, links: Links, { file, offset }: Cursor): Answer | undefined {
  const link = links.toGraph({ file, start: offset, end: offset });
  return answer && link ? { ...answer, markdown: answer.markdown.replace(/$/m, () => ` · ${link}`) } : answer;
}

type PlaceTest = (place: Place | undefined) => boolean;

function variableAnswer(workspace: Workspace, lineage: JobLineage, links: Links, cursor: Cursor): Answer | undefined {
  const { variable, reference } = variableAt(lineage, cursor);
  const name = variable?.name ?? reference?.name;
  const supplied = name === undefined ? [] : workspace.suppliedValues(lineage.job.file, name, lineage.job.name);
  if (name === undefined || (!variable && supplied.length === 0)) return undefined;
  // The configuration may supply a variable that the job does not declare.
  const isSecret = secretRules(workspace.configuration(cursor.file).secrets).isSecretVariable(name);
  const summary = variable ?? { name, type: '', isSecret, stored: [], effective: [] };
  return {
    markdown: variableHover(lineage, summary, supplied, links),
    place: reference && { file: cursor.file, start: reference.start, end: reference.end },
  };
}

function elementAt(workspace: Workspace, lineage: JobLineage, links: Links, isAtCursor: PlaceTest): Answer | undefined {
  if (isAtCursor(lineage.place)) return { markdown: jobHover(lineage, links) };
  const component = lineage.components.find(({ extent }) => isAtCursor(extent));
  if (!component) return undefined;
  for (const flow of writtenFirst(component)) {
    if (isAtCursor(flow.place)) return { markdown: flowHover(component, flow, links) };
    const column = flow.columns.find(({ places }) => places.some(isAtCursor));
    if (column) return { markdown: columnHover(workspace, lineage, { component, flow, column }, links) };
  }
  const markdown = componentHover(lineage, component, links);
  return markdown === undefined ? undefined : { markdown };
}
