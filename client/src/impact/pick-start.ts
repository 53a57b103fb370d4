import { type QuickPickItem, window } from 'vscode';
import { type TraceStart, TraceStartsRequest } from '../../../server/src/lsp/impact/protocol';
import type { DatasetRef } from '../../../server/src/lsp/protocol';
import type { LanguageServer } from '../language-server';
import { withoutIcons } from '../messages';
import { NODE_ICONS } from '../node-icons';

type Item = QuickPickItem & { ref: DatasetRef };

/** Offers `nearby` until the user types, and then searches the whole workspace. */
export function pickStart(
  server: LanguageServer,
  title: string,
  nearby: TraceStart[],
): Promise<DatasetRef | undefined> {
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
