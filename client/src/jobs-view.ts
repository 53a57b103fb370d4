import { commands, Disposable, EventEmitter, TreeItem, TreeItemCollapsibleState, window } from 'vscode';
import { ChildrenRequest, type TreeNode } from '../../server/src/protocol/workspace';
import type { LanguageServer } from './language-server';
import { NODE_ICONS } from './navigation';

/** What a click on a node runs. It takes a `Location`. */
export const OPEN_NODE = 'talendLineage.openNode';

const STATES: Record<TreeNode['children'], TreeItemCollapsibleState> = {
  none: TreeItemCollapsibleState.None,
  collapsed: TreeItemCollapsibleState.Collapsed,
  expanded: TreeItemCollapsibleState.Expanded,
};

/** A side view of jobs or of datasets. The server decides what is in it. */
export function createSideView(server: LanguageServer, id: string, root?: string): Disposable {
  const changed = new EventEmitter<undefined>();
  const ask = async (parent: string | undefined): Promise<TreeNode[]> =>
    typeof server.status === 'string' ? [] : server.request(ChildrenRequest, { parent });
  /** By their parent: the rows that the editor has been given. */
  let given = new Map<string | undefined, Promise<TreeNode[]>>();
  const childrenOf = (parent: string | undefined): Promise<TreeNode[]> => {
    const children = given.get(parent) ?? ask(parent);
    given.set(parent, children);
    return children;
  };
  // The editor folds a row that is opened during a refresh. So it refreshes only if a row has changed, and then at once.
  const update = async (): Promise<void> => {
    const after = new Map([...given.keys()].map((parent) => [parent, ask(parent)]));
    const [was, is] = await Promise.all([given, after].map((rows) => Promise.allSettled(rows.values())));
    if (JSON.stringify(was) === JSON.stringify(is)) return;
    given = after;
    changed.fire(undefined);
  };
  let updating = Promise.resolve();
  const view = window.createTreeView<TreeNode>(id, {
    showCollapseAll: true,
    canSelectMany: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: treeItem,
      getChildren: (parent) => childrenOf(parent?.id ?? root),
    },
  });
  const subscription = server.onDidChangeStatus(() => {
    const { status } = server;
    const state = typeof status === 'string' ? status : status.indexing ? 'starting' : 'ready';
    // The welcome text depends on it.
    void commands.executeCommand('setContext', 'talendLineage.state', state);
    const isMidway = typeof status !== 'string' && status.indexing && status.indexing.done > 0;
    if (!isMidway) updating = updating.then(update);
  });
  return Disposable.from(view, changed, subscription);
}

function treeItem(node: TreeNode): TreeItem {
  const item = new TreeItem(node.label, STATES[node.children]);
  item.id = node.id;
  item.description = node.description;
  item.tooltip = [node.label, node.description, node.detail].filter(Boolean).join('\n');
  item.iconPath = NODE_ICONS[node.kind];
  item.contextValue = node.kind;
  if (node.location) item.command = { command: OPEN_NODE, title: 'Open', arguments: [node.location] };
  return item;
}
