import { ThemeColor, ThemeIcon } from 'vscode';
import type { TreeNodeKind } from '../../server/src/lsp/protocol';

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
