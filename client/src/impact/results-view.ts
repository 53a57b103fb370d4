import {
  commands,
  env,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  window,
  workspace,
  type Disposable,
  type TreeView,
} from 'vscode';
import type { ChangesFormat } from '../../../server/src/model/changes';
import { groupBy } from '../../../server/src/model/collections';
import { Refusal } from '../../../server/src/model/refusal';
import { ChangesRequest, FormatRequest, type ResultEntry, type Results } from '../../../server/src/protocol/answers';
import { ClientCommand } from '../../../server/src/protocol/workspace';
import { awaited, requireTrust } from '../asking';
import type { LanguageServer } from '../language-server';
import { withoutLinks } from '../messages';
import { NODE_ICONS } from '../navigation';

/** An answer, with the forms in which it can be copied and the way to ask for it again. */
export interface ShownResults extends Results {
  formats: Record<string, () => Promise<string>>;
  repeat(): Promise<unknown>;
}

type Row = ResultEntry & { position: number };

const VIEW = 'talendLineage.results';
/** Entries come nearest first, so a long answer opens only as far as fits a screen or two. */
const MAX_UNFOLDED = 80;

const ICONS: Record<ResultEntry['kind'], ThemeIcon | undefined> = {
  ...NODE_ICONS,
  added: new ThemeIcon('diff-added', new ThemeColor('gitDecoration.addedResourceForeground')),
  removed: new ThemeIcon('diff-removed', new ThemeColor('gitDecoration.deletedResourceForeground')),
  changed: new ThemeIcon('diff-modified', new ThemeColor('gitDecoration.modifiedResourceForeground')),
  breaking: new ThemeIcon('error', new ThemeColor('list.errorForeground')),
  group: undefined,
};

/** The side view's last trace or comparison. It stays as it was answered until it is repeated or replaced. */
export class ResultsView implements Disposable {
  private readonly changed = new EventEmitter<undefined>();
  private readonly view: TreeView<Row>;
  private shown?: ShownResults;
  private rowsByParent = new Map<number | undefined, Row[]>();
  private edition = 0;

  constructor() {
    this.view = window.createTreeView<Row>(VIEW, {
      showCollapseAll: true,
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (row) => this.treeItem(row),
        getChildren: (row) => this.rowsByParent.get(row?.position) ?? [],
      },
    });
  }

  async show(results: ShownResults): Promise<void> {
    await this.set(results);
    await commands.executeCommand(`${VIEW}.focus`);
  }

  clear(): Promise<void> {
    return this.set(undefined);
  }

  async repeat(): Promise<void> {
    await this.current().repeat();
  }

  /** A key binding can name the format. */
  async copy(given?: unknown): Promise<void> {
    const { formats } = this.current();
    const names = Object.keys(formats);
    const chosen = names.find((name) => name === given) ?? (await window.showQuickPick(names, { title: 'Copy as' }));
    const write = chosen && formats[chosen];
    if (!write) return;
    await env.clipboard.writeText(await write());
    window.setStatusBarMessage(`Copied as ${chosen}.`, 4000);
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  private current(): ShownResults {
    if (this.shown) return this.shown;
    throw new Refusal('There is no result yet. Run "Trace upstream", "Trace downstream" or "Show lineage changes".');
  }

  private async set(results: ShownResults | undefined): Promise<void> {
    this.shown = results;
    this.edition++;
    const rows = results?.entries.map((entry, position) => ({ ...entry, position })) ?? [];
    this.rowsByParent = groupBy(rows, ({ parent }) => parent);
    this.view.message = results && withoutLinks(`${results.title}: ${results.summary}`);
    this.changed.fire(undefined);
    await commands.executeCommand('setContext', 'talendLineage.hasResults', results !== undefined);
  }

  private treeItem({ position, parent, kind, label, description, detail, location, ref }: Row): TreeItem {
    const lastChild = this.rowsByParent.get(position)?.at(-1);
    const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
    const isUnfolded = lastChild && (parent === undefined || lastChild.position < MAX_UNFOLDED);
    const item = new TreeItem(label, isUnfolded ? Expanded : lastChild ? Collapsed : None);
    item.id = `${this.edition} ${position}`;
    item.description = description;
    item.tooltip = [label, description, detail].filter(Boolean).join('\n');
    item.iconPath = ICONS[kind];
    item.contextValue = ref ? 'traceable' : 'result';
    if (location) item.command = { command: ClientCommand.open, title: 'Open', arguments: [location] };
    return item;
  }
}

/** What is copied gets pasted elsewhere, where this machine's paths mean nothing. */
export function withRelativePaths<T>(answer: T): T {
  const relative = (key: string, value: unknown): unknown =>
    key === 'file' && typeof value === 'string' ? workspace.asRelativePath(value) : value;
  return JSON.parse(JSON.stringify(answer, relative)) as T;
}

/** A workspace without jobs is no reason to refuse: they may all have been deleted. */
export async function showChanges(server: LanguageServer, view: ResultsView): Promise<void> {
  requireTrust('Showing lineage changes');
  const request = server.request(ChangesRequest, { revision: 'HEAD' });
  const results = await awaited(server, 'Comparing the lineage with HEAD…', request);
  if (!results) return;
  const as = (format: ChangesFormat) => (): Promise<string> =>
    server.request(FormatRequest, { changes: withRelativePaths(results.changes), format });
  await view.show({
    ...results,
    formats: { Text: as('text'), Markdown: as('markdown'), JSON: as('json') },
    repeat: () => showChanges(server, view),
  });
}
