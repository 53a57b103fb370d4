import { Disposable, StatusBarAlignment, ThemeColor, window, type QuickPickItem, type StatusBarItem } from 'vscode';
import { Refusal } from '../../server/src/model/refusal';
import { count } from '../../server/src/model/text';
import type { LanguageServer } from './language-server';
import { withoutIcons } from './messages';
import type { ContextChoice } from './settings';

/** Shows indexing, then the context in use. */
export function createStatusBar(server: LanguageServer): Disposable {
  const item = window.createStatusBarItem('talendLineage.status', StatusBarAlignment.Left);
  item.name = 'Talend Lineage';
  show(item, server.status);
  return Disposable.from(
    item,
    server.onDidChangeStatus(() => show(item, server.status)),
  );
}

export async function chooseContext({ status }: LanguageServer, choice: ContextChoice): Promise<void> {
  if (typeof status === 'string' || status.contextNames.length === 0) {
    const isReady = typeof status !== 'string' && !status.indexing;
    throw new Refusal(isReady ? 'No Talend job in this workspace has a context.' : 'No job has been read yet.');
  }
  const items: (QuickPickItem & { name: string })[] = [
    { name: '', label: "Each job's default", detail: 'Unless talend-lineage.yaml names a context' },
    ...status.contextNames.map((name) => ({ name, label: withoutIcons(name) })),
  ];
  for (const item of items) if (item.name === (status.context ?? '')) item.description = 'in use';
  const chosen = await window.showQuickPick(items, { title: 'Resolve dataset names in which context?' });
  if (chosen) await choice.choose(chosen.name);
}

function show(item: StatusBarItem, status: LanguageServer['status']): void {
  const failure = status === 'stopped' ? 'The server has stopped.' : status !== 'starting' && status.failure;
  item.backgroundColor = failure ? new ThemeColor('statusBarItem.errorBackground') : undefined;
  item.command = failure ? 'talendLineage.restart' : 'talendLineage.chooseContext';
  if (failure) {
    item.text = '$(error) Talend Lineage';
    item.tooltip = `${failure}\nClick to restart.`;
  } else if (typeof status === 'string' || status.indexing) {
    const indexing = typeof status === 'string' ? undefined : status.indexing;
    const progress = indexing?.total ? ` ${indexing.done}/${indexing.total}` : '';
    item.text = `$(sync~spin) Talend: indexing${progress}`;
    item.tooltip = 'Open files are answered meanwhile.';
  } else if (status.jobCount > 0) {
    item.text = `$(layers) Talend: ${withoutIcons(status.context ?? 'default context')}`;
    item.tooltip = `${count(status.jobCount, 'job')} indexed. Click to switch the context.`;
  } else {
    item.hide();
    return;
  }
  item.show();
}
