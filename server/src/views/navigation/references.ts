import type { ReferenceContext } from 'vscode-languageserver';
import { distinct } from '../../model/collections';
import type { ColumnRef, Dataset } from '../../model/dataset';
import type { ComponentLineage, JobLineage } from '../../model/job-lineage';
import { placeKey, type Place } from '../../model/place';
import type { Workspace } from '../../workspace/workspace';
import { componentAt, storedAs, storedAt, targetAt, type ColumnAt, type Cursor } from './cursor';
import { accessesOf, datasetsOf } from './dataset-uses';
import { declarationOf, rowNamed } from './rows';
import { columnReferencesIn, variableReferenceAt } from './words';

/**
 * Everything that uses the thing under the cursor. The index must be current.
 * A dataset has no declaration, so its readers and writers are all listed, whatever `includeDeclaration` says.
 */
export function references(workspace: Workspace, cursor: Cursor, { includeDeclaration }: ReferenceContext): Place[] {
  const view = workspace.view(cursor.file);
  if (view?.kind !== 'job') return [];
  const { declarations = [], uses } = find(workspace, view.lineage, cursor);
  return distinct([...(includeDeclaration ? declarations : []), ...uses], placeKey);
}

function find(workspace: Workspace, lineage: JobLineage, cursor: Cursor): { declarations?: Place[]; uses: Place[] } {
  const subject = targetAt(lineage, cursor);
  switch (subject?.kind) {
    case 'variable':
      return {
        declarations: subject.variable.stored.map(({ place }) => place),
        uses: variableMentions(subject.variable.name, cursor),
      };
    case 'column': {
      const stored = storedAs(lineage, subject);
      const accesses = accessPlaces(workspace, stored.length > 0 ? stored : writtenNext(lineage, subject));
      return {
        declarations: [declarationOf(subject.flow, subject.column) ?? subject.component.place],
        uses: [...columnMentions(lineage, subject, cursor), ...accesses],
      };
    }
    case 'row':
    case 'component':
      return { uses: componentUses(workspace, lineage, subject.component, cursor) };
    default: {
      const isOnRoot = subject?.kind === 'job' || isInRootTag(cursor);
      return { uses: isOnRoot ? usesOfItems(workspace, [cursor.file]) : [] };
    }
  }
}

function componentUses(
  workspace: Workspace,
  lineage: JobLineage,
  component: ComponentLineage,
  cursor: Cursor,
): Place[] {
  const children = lineage.calls.filter((call) => call.component === component.name).map(({ child }) => child.file);
  const items = component.jobletFile ? [component.jobletFile] : children;
  const borrowers = lineage.components.filter(({ usesConnection }) => usesConnection === component.name);
  return [
    ...(items.length > 0 ? usesOfItems(workspace, items) : []),
    ...borrowers.map(({ place }) => place),
    ...accessPlaces(workspace, storedAt(lineage, component, cursor)),
  ];
}

/** The tRunJobs that run these jobs, and the uses of these joblets. */
function usesOfItems(workspace: Workspace, files: string[]): Place[] {
  return workspace
    .jobs()
    .flatMap(({ calls, components }) => [
      ...calls.filter(({ child }) => files.includes(child.file)),
      ...components.filter(({ jobletFile }) => jobletFile && files.includes(jobletFile)),
    ])
    .map(({ place }) => place);
}

/** A joblet is shown with the lineage of a job that uses it, which does not know where the joblet's root is. */
function isInRootTag({ text, offset }: Cursor): boolean {
  const start = text.lastIndexOf('<', offset);
  return /^<(?:\w+:)?(?:XMI|JobletProcess)\b/.test(text.slice(start, start + 40));
}

function accessPlaces(workspace: Workspace, stored: { dataset: Dataset; column?: string }[]): Place[] {
  const datasets = datasetsOf(workspace);
  return stored.flatMap(({ dataset, column }) => {
    const entry = datasets.get(dataset.key);
    return entry ? Array.from(accessesOf(entry, column), ({ place }) => place) : [];
  });
}

/** To its designer, the column of a mapper's output is the column of the table that the link leads to. */
function writtenNext(lineage: JobLineage, { column }: ColumnAt): ColumnRef[] {
  return lineage.outputs.flatMap(({ dataset, columns }) =>
    columns
      .filter(({ steps }) => steps.some(({ uses }) => uses.some(({ step }) => column.steps.includes(step))))
      .map(({ name }) => ({ dataset, column: name })),
  );
}

function columnMentions(lineage: JobLineage, { flow, column }: ColumnAt, { file, text }: Cursor): Place[] {
  return columnReferencesIn(text, column.name)
    .filter(({ row }) => {
      const within = componentAt(lineage, { file, offset: row.start });
      return rowNamed(lineage, file, within, row.text)?.flow === flow;
    })
    .map(({ row, column: { end } }) => ({ file, start: row.start, end }));
}

function variableMentions(name: string, { file, text }: Cursor): Place[] {
  return [...text.matchAll(/\bcontext\./g)].flatMap(({ index }) => {
    const mention = variableReferenceAt(text, index);
    return mention?.name === name ? [{ file, start: mention.start, end: mention.end }] : [];
  });
}
