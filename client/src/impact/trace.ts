import { Uri, window } from 'vscode';
import type { TextDocumentPositionParams } from 'vscode-languageclient';
import { TagsRequest, TraceRequest, TraceStartsRequest } from '../../../server/src/lsp/impact/protocol';
import type { DatasetRef, TreeNode } from '../../../server/src/lsp/protocol';
import type { Direction } from '../../../server/src/model/graph';
import type { TraceQuestion } from '../../../server/src/report/trace/answer';
import { formatTrace, type TraceFormat } from '../../../server/src/report/trace/formats';
import { awaited, requireJobs } from '../asking';
import { LANGUAGE, type LanguageServer } from '../language-server';
import { Refusal, withoutIcons } from '../messages';
import { pickStart } from './pick-start';
import { withRelativePaths, type ResultsView } from './results-view';

/** A node of a side view, or the editor's URI. Without either, the cursor counts. */
export type TraceTarget = Pick<TreeNode, 'ref' | 'location'> | Uri | undefined;

export async function trace(
  server: LanguageServer,
  view: ResultsView,
  direction: Direction,
  target: TraceTarget,
): Promise<void> {
  requireJobs(server);
  const node = target instanceof Uri ? undefined : target;
  const ref = node?.ref ?? (await chooseStart(server, direction, positionOf(node)));
  if (ref) await showTrace(server, view, { ...ref, direction });
}

export async function traceTag(server: LanguageServer, view: ResultsView, given?: unknown): Promise<void> {
  requireJobs(server);
  const tag = typeof given === 'string' ? given : await chooseTag(server);
  if (tag !== undefined) await showTrace(server, view, { tag, direction: 'downstream' });
}

async function showTrace(server: LanguageServer, view: ResultsView, question: TraceQuestion): Promise<void> {
  const results = await awaited(server, 'Tracing…', server.request(TraceRequest, question));
  if (!results) return;
  const as = (format: TraceFormat) => (): string => formatTrace(withRelativePaths(results.answer), format);
  await view.show({
    ...results,
    formats: { Text: as('tree'), JSON: as('json'), Mermaid: as('mermaid') },
    repeat: () => showTrace(server, view, question),
  });
}

function positionOf(node: Pick<TreeNode, 'location'> | undefined): TextDocumentPositionParams | undefined {
  if (node?.location) return { textDocument: { uri: node.location.uri }, position: node.location.range.start };
  const editor = window.activeTextEditor;
  if (editor?.document.languageId !== LANGUAGE) return undefined;
  const { line, character: actual } = editor.selection.active;
  // A cursor in the indentation means the element on its line.
  const character = Math.max(actual, editor.document.lineAt(line).firstNonWhitespaceCharacterIndex);
  return { textDocument: { uri: editor.document.uri.toString() }, position: { line, character } };
}

async function chooseStart(
  server: LanguageServer,
  direction: Direction,
  at: TextDocumentPositionParams | undefined,
): Promise<DatasetRef | undefined> {
  const request = at ? server.request(TraceStartsRequest, { at, direction }) : Promise.resolve([]);
  const nearby = await awaited(server, 'Tracing…', request);
  if (!nearby) return undefined;
  return nearby.length === 1 ? nearby[0]?.ref : pickStart(server, `Trace ${direction} from`, nearby);
}

async function chooseTag(server: LanguageServer): Promise<string | undefined> {
  const tags = await server.request(TagsRequest, {});
  if (tags.length === 0) throw new Refusal('No column has a tag. Give some under columnTags in talend-lineage.yaml.');
  const items = tags.map((tag) => ({ label: withoutIcons(tag), tag }));
  return (await window.showQuickPick(items, { title: 'Follow which tag downstream?' }))?.tag;
}
