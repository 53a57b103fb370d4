import {
  Range,
  TabInputCustom,
  TextEditorRevealType,
  ThemeColor,
  ThemeIcon,
  Uri,
  window,
  type ViewColumn,
} from 'vscode';
import type { Location } from 'vscode-languageclient';
import { ChildrenRequest, type TreeNodeKind } from '../../server/src/protocol/workspace';
import { LANGUAGE, type LanguageServer } from './language-server';
import { withoutIcons } from './messages';

export const JOB_VIEW = 'talendLineage.jobGraph';

/** The job that the user is looking at, as text or in the job view. */
export function activeJob(): Uri | undefined {
  const input = window.tabGroups.activeTabGroup.activeTab?.input;
  if (input instanceof TabInputCustom && input.viewType === JOB_VIEW) return input.uri;
  const document = window.activeTextEditor?.document;
  return document?.languageId === LANGUAGE ? document.uri : undefined;
}

export async function openLocation({ uri, range: { start } }: Location, viewColumn?: ViewColumn): Promise<void> {
  // The cursor goes to the start: the end of a long element would scroll everything else out of sight.
  const selection = new Range(start.line, start.character, start.line, start.character);
  const editor = await window.showTextDocument(Uri.parse(uri), { selection, viewColumn });
  editor.revealRange(selection, TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Offers a node's children in a searchable list, and gives the place of the one that is chosen. */
export async function pickNode(server: LanguageServer, title: string, parent: string): Promise<Location | undefined> {
  const nodes = await server.request(ChildrenRequest, { parent });
  const items = nodes.map(({ kind, label, description, detail, location }) => ({
    label: withoutIcons(label),
    description: description && withoutIcons(description),
    detail: detail && withoutIcons(detail.replaceAll('\n', ' ')),
    iconPath: NODE_ICONS[kind],
    location,
  }));
  const placeHolder = items.length === 0 ? 'There are none.' : 'Choose one to see its lineage';
  const chosen = await window.showQuickPick(items, { title, placeHolder, matchOnDescription: true });
  return chosen?.location;
}

export const NODE_ICONS: Record<TreeNodeKind, ThemeIcon> = {
  system: new ThemeIcon('server'),
  'folder-of-datasets': new ThemeIcon('symbol-folder'),
  columns: new ThemeIcon('list-flat'),
  access: new ThemeIcon('type-hierarchy-sub'),
  project: new ThemeIcon('project'),
  folder: new ThemeIcon('symbol-folder'),
  job: new ThemeIcon('type-hierarchy-sub'),
  inputs: new ThemeIcon('sign-in'),
  outputs: new ThemeIcon('sign-out'),
  calls: new ThemeIcon('call-outgoing'),
  table: new ThemeIcon('database'),
  file: new ThemeIcon('symbol-file'),
  topic: new ThemeIcon('broadcast'),
  endpoint: new ThemeIcon('globe'),
  column: new ThemeIcon('symbol-field'),
  traced: new ThemeIcon('symbol-field'),
  constant: new ThemeIcon('symbol-constant'),
  assumed: new ThemeIcon('warning', new ThemeColor('list.warningForeground')),
  unknown: new ThemeIcon('question', new ThemeColor('list.warningForeground')),
  source: new ThemeIcon('arrow-left'),
};
