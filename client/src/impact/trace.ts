import { Uri, window, type QuickPickItem } from 'vscode';
import type { TextDocumentPositionParams } from 'vscode-languageclient';
import type { Direction } from '../../../server/src/model/graph';
import { Refusal } from '../../../server/src/model/refusal';
import type { TraceFormat, TraceQuestion } from '../../../server/src/model/trace';
import {
  FormatRequest,
  TagsRequest,
  TraceRequest,
  TraceStartsRequest,
  type TraceStart,
} from '../../../server/src/protocol/answers';
import type { DatasetRef, TreeNode } from '../../../server/src/protocol/workspace';
import { awaited, requireJobs } from '../asking';
import { LANGUAGE, type LanguageServer } from '../language-server';
import { withoutIcons } from '../messages';
import { NODE_ICONS } from '../navigation';
import { withRelativePaths, type ResultsView } from './results-view';

/** A node of a side view, or the editor's URI. Without either, the cursor counts. */
export type TraceTarget = Pick<TreeNode, 'ref' | 'location'> | Uri | undefined;

export async function trace(
  server: LanguageServer,
  view: ResultsView,
  direction: Direction,
  target: TraceTarget,
): Promise<void> {
  const ref = await refOf(server, target, direction, `Trace ${direction} from`);
  if (ref) await showTrace(server, view, { ...ref, direction });
}

/** The dataset or column that was clicked or is under the cursor. Else it asks, under `title`. */
export async function refOf(
  server: LanguageServer,
  target: TraceTarget,
  direction: Direction,
  title: string,
): Promise<DatasetRef | undefined> {
  requireJobs(server);
  const node = target instanceof Uri ? undefined : target;
  if (node?.ref) return node.ref;
  const at = positionOf(node);
  const request = at ? server.request(TraceStartsRequest, { at, direction }) : Promise.resolve([]);
  const nearby = await awaited(server, 'Tracing…', request);
  if (!nearby) return undefined;
  return nearby.length === 1 ? nearby[0]?.ref : pickStart(server, title, nearby);
}

export async function traceTag(server: LanguageServer, view: ResultsView, given?: unknown): Promise<void> {
  requireJobs(server);
  const tag = typeof given === 'string' ? given : await chooseTag(server);
  if (tag !== undefined) await showTrace(server, view, { tag, direction: 'downstream' });
}

async function showTrace(server: LanguageServer, view: ResultsView, question: TraceQuestion): Promise<void> {
  const results = await awaited(server, 'Tracing…', server.request(TraceRequest, question));
  if (!results) return;
  const as = (format: TraceFormat) => (): Promise<string> =>
    server.request(FormatRequest, { answer: withRelativePaths(results.answer), format });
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

async function chooseTag(server: LanguageServer): Promise<string | undefined> {
  const tags = await server.request(TagsRequest, {});
  if (tags.length === 0) throw new Refusal('No column has a tag. Give some under columnTags in talend-lineage.yaml.');
  const items = tags.map((tag) => ({ label: withoutIcons(tag), tag }));
  return (await window.showQuickPick(items, { title: 'Follow which tag downstream?' }))?.tag;
}

type Item = QuickPickItem & { ref: DatasetRef };

/** Offers `nearby` until the user types, and then searches the whole workspace. */
function pickStart(server: LanguageServer, title: string, nearby: TraceStart[]): Promise<DatasetRef | undefined> {
  const pick = window.createQuickPick<Item>();
  pick.title = title;
  pick.placeholder = 'A part of the name of a dataset or a column, or table.column';
  pick.matchOnDescription = true;
  return new Promise<DatasetRef | undefined>((resolve, reject) => {
    const offer = async (query: string): Promise<void> => {
      pick.busy = true;
      const starts = query === '' && nearby.length > 0 ? nearby : await server.request(TraceStartsRequest, { query });
      if (query !== pick.value) return;
      pick.items = starts.map(itemOf);
      pick.busy = false;
    };
    pick.onDidChangeValue((query) => offer(query).catch(reject));
    pick.onDidAccept(() => {
      const [chosen] = pick.selectedItems;
      // While a search is under way, the list still shows the answer to an earlier one.
      if (chosen && !pick.busy) resolve(chosen.ref);
    });
    pick.onDidHide(() => resolve(undefined));
    pick.show();
    offer('').catch(reject);
  }).finally(() => pick.dispose());
}

function itemOf({ kind, label, description, ref }: TraceStart): Item {
  const shown = { label: withoutIcons(label), description: withoutIcons(description), iconPath: NODE_ICONS[kind] };
  return { ...shown, ref, alwaysShow: true };
}
