import type { TextDocumentPositionParams } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { ColumnRef, Dataset } from '../../model/dataset';
import { upstreamSteps } from '../../model/explanation';
import {
  writtenFirst,
  type ComponentLineage,
  type FlowColumn,
  type FlowLineage,
  type JobLineage,
  type VariableSummary,
} from '../../model/job-lineage';
import { shortName } from '../../model/names';
import { contains, type Place } from '../../model/place';
import { pathOf } from '../../protocol/uris';
import type { Workspace } from '../../workspace/workspace';
import { rowNamed, type NamedFlow } from './rows';
import { columnReferenceAt, variableReferenceAt, wordAt, type VariableReference } from './words';

export interface Cursor {
  file: string;
  text: string;
  offset: number;
}

/** `document` spares finding the lines of a file that is open. */
export function cursorAt(
  workspace: Workspace,
  params: TextDocumentPositionParams,
  document?: TextDocument,
): Cursor | undefined {
  const file = pathOf(params.textDocument.uri);
  const text = file && (document?.getText() ?? workspace.textOf(file));
  if (!file || !text) return undefined;
  return {
    file: workspace.fileOf(file),
    text,
    offset: (document ?? TextDocument.create('', '', 0, text)).offsetAt(params.position),
  };
}

export interface ColumnAt {
  component: ComponentLineage;
  flow: FlowLineage;
  column: FlowColumn;
}

/** What the cursor is on. `isNamed`: the cursor is on a mention of it, and not on the thing itself. */
export type CursorTarget =
  | { kind: 'variable'; variable: VariableSummary }
  | ({ kind: 'column' } & ColumnAt)
  | ({ kind: 'row' } & NamedFlow)
  | { kind: 'component'; component: ComponentLineage; isNamed: boolean }
  | { kind: 'job' };

/** The most specific thing under the cursor. */
export function targetAt(lineage: JobLineage, cursor: Cursor): CursorTarget | undefined {
  const isAtCursor = (place: Place): boolean => contains(place, cursor.file, cursor.offset);
  const { variable, reference } = variableAt(lineage, cursor);
  if (variable || reference) return variable && { kind: 'variable', variable };

  const component = componentAt(lineage, cursor);
  const mention = columnReferenceAt(cursor);
  const row = mention && rowNamed(lineage, cursor.file, component, mention.row.text);
  if (row) return cursor.offset <= mention.row.end ? { kind: 'row', ...row } : columnIn(row, mention.column.text);

  const named = componentNamedAt(lineage, cursor, component);
  if (named && named !== component) return { kind: 'component', component: named, isNamed: true };
  if (!component) return isAtCursor(lineage.place) ? { kind: 'job' } : undefined;

  for (const flow of writtenFirst(component)) {
    const column = flow.columns.find(({ places }) => places.some(isAtCursor));
    const isTable = flow.place !== undefined && isAtCursor(flow.place);
    const origin = flow.role === 'input' && (column || isTable) && rowNamed(lineage, cursor.file, component, flow.name);
    if (column) return (origin && columnIn(origin, column.name)) || { kind: 'column', component, flow, column };
    if (origin) return { kind: 'row', ...origin };
  }
  return { kind: 'component', component, isNamed: false };
}

/** The variable that the cursor mentions or stands in. A reference may name one that the job lacks. */
export function variableAt(
  { variables }: JobLineage,
  { file, text, offset }: Cursor,
): { variable?: VariableSummary; reference?: VariableReference } {
  const reference = variableReferenceAt(text, offset);
  const variable = variables.find(({ name, stored }) =>
    reference ? name === reference.name : stored.some(({ place }) => contains(place, file, offset)),
  );
  return { variable, reference };
}

export function componentAt(
  lineage: JobLineage,
  { file, offset }: Pick<Cursor, 'file' | 'offset'>,
): ComponentLineage | undefined {
  return lineage.components.find(({ extent }) => contains(extent, file, offset));
}

/** Inside a joblet, a component's name as the joblet's file has it. */
export function ownName({ name, joblet }: ComponentLineage): string {
  return joblet ? name.slice(joblet.length + 1) : name;
}

/** The dataset columns that a column is at its own component: those that it is read from, or written as. */
export function storedAs(lineage: JobLineage, { component, column }: ColumnAt): ColumnRef[] {
  const written = lineage.outputs.flatMap(({ dataset, columns }) =>
    columns
      .filter(({ steps }) => steps.some((step) => column.steps.includes(step)))
      .map(({ name }) => ({ dataset, column: name })),
  );
  if (written.length > 0) return written;
  return upstreamSteps(column.steps).flatMap((step) =>
    step.source && step.component === component.name && step.job === lineage.job.name ? [step.source] : [],
  );
}

/** The datasets of a component. Where a query names several, the one under the cursor; or its column there. */
export function storedAt(
  lineage: JobLineage,
  component: ComponentLineage,
  cursor: Cursor,
): { dataset: Dataset; column?: string }[] {
  const datasets = [...new Map([...component.writes, ...component.reads].map((each) => [each.key, each])).values()];
  const word = wordAt(cursor)?.text.toLowerCase();
  const named = datasets.filter((dataset) => shortName(dataset).toLowerCase() === word);
  const isInQuery = component.queries.some(({ place }) => contains(place, cursor.file, cursor.offset));
  const columns = (isInQuery && named.length === 0 ? [...lineage.outputs, ...lineage.inputs] : [])
    .filter(({ components }) => components.includes(component.name))
    .flatMap(({ dataset, columns: all }) => all.map(({ name }) => ({ dataset, column: name })))
    .filter(({ column }) => column.toLowerCase() === word);
  return columns.length > 0 ? columns : (named.length > 0 ? named : datasets).map((dataset) => ({ dataset }));
}

function columnIn({ component, flow }: NamedFlow, name: string): CursorTarget | undefined {
  const column = flow?.columns.find((each) => each.name === name);
  return flow && column && { kind: 'column', component, flow, column };
}

/** A component's name also starts the names of its globals: `tFileList_1_CURRENT_FILE`. */
function componentNamedAt(
  lineage: JobLineage,
  cursor: Cursor,
  within: ComponentLineage | undefined,
): ComponentLineage | undefined {
  const word = wordAt(cursor)?.text;
  if (!word) return undefined;
  const peers = lineage.components.filter(
    ({ place, joblet }) => place.file === cursor.file && (!within || joblet === within.joblet),
  );
  return peers.find((each) => ownName(each) === word) ?? peers.find((each) => word.startsWith(`${ownName(each)}_`));
}
