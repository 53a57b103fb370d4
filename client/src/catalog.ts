import { commands, window, workspace, type QuickPickItem, type Uri } from 'vscode';
import type { OtherSource } from '../../server/src/model/catalog';
import { Refusal } from '../../server/src/model/refusal';
import { messageOf } from '../../server/src/model/text';
import { CatalogRequest, DatasetNamesRequest, NamespaceFaultRequest } from '../../server/src/protocol/workspace';
import { askFolder, awaited } from './asking';
import type { Marquez } from './events/marquez';
import { readFromMarquez } from './events/read-marquez';
import type { LanguageServer } from './language-server';
import { notify, type Actions } from './messages';

interface Choice extends QuickPickItem {
  /** Gives nothing if the user backs out. */
  read?: () => Promise<OtherSource | undefined>;
}

/** Marquez is read here, where the editor's proxy setting applies. The server reads files, and compares. */
export async function compareWithCatalog(server: LanguageServer, marquez: Marquez): Promise<void> {
  const choices: Choice[] = [
    {
      label: 'Marquez',
      description: 'the server that lineage is emitted to',
      read: () => fromMarquez(server, marquez),
    },
    { label: 'A dbt manifest', description: 'target/manifest.json', read: () => fromManifest(server) },
    { label: 'A folder of OpenLineage events', read: fromEvents },
    { label: 'Nothing', description: 'remove the problems of the last comparison' },
  ];
  const choice = await window.showQuickPick(choices, { title: "Compare the jobs' datasets with" });
  const source = await choice?.read?.().catch((error: unknown) => {
    throw new Refusal(messageOf(error));
  });
  if (!choice || (choice.read && !source)) return;
  const result = await awaited(server, 'Comparing…', server.request(CatalogRequest, { source }));
  if (!source || !result) return;
  const { summary, lines, problemCount, faultCount } = result;
  const actions: Actions = {};
  if (problemCount > 0) actions['Show problems'] = () => commands.executeCommand('workbench.actions.view.problems');
  actions['Show all datasets'] = async () =>
    window.showTextDocument(await workspace.openTextDocument({ content: [summary, '', ...lines, ''].join('\n') }));
  const caveat = faultCount > 0 ? ' Parts of the catalog could not be read.' : '';
  notify(problemCount > 0 || caveat ? 'warning' : 'information', summary + caveat, actions);
}

async function fromMarquez(server: LanguageServer, marquez: Marquez): Promise<OtherSource | undefined> {
  const names = await awaited(server, 'Listing the datasets…', server.request(DatasetNamesRequest, {}));
  return names && readFromMarquez(marquez, names);
}

async function fromManifest(server: LanguageServer): Promise<OtherSource | undefined> {
  const file = await chooseManifest();
  const namespace =
    file &&
    (await window.showInputBox({
      title: 'The server in your dbt profile',
      prompt:
        'Such as postgres://dw.example.com:5432. A manifest does not name it. Leave it empty to compare names only.',
      ignoreFocusOut: true,
      validateInput: (value) =>
        value.trim() ? server.request(NamespaceFaultRequest, { namespace: value.trim() }) : undefined,
    }));
  return file && namespace !== undefined ? { path: file.fsPath, namespace: namespace.trim() || undefined } : undefined;
}

async function chooseManifest(): Promise<Uri | undefined> {
  const found = await workspace.findFiles('**/target/manifest.json', '**/node_modules/**', 20);
  const choices = [
    ...found.map((uri) => ({ label: workspace.asRelativePath(uri), uri })),
    { label: 'Another file…', uri: undefined },
  ];
  const chosen = found.length > 0 ? await window.showQuickPick(choices, { title: 'The dbt manifest' }) : choices[0];
  if (!chosen || chosen.uri) return chosen?.uri;
  return (await window.showOpenDialog({ title: 'The dbt manifest', filters: { JSON: ['json'] } }))?.[0];
}

async function fromEvents(): Promise<OtherSource | undefined> {
  const folder = await askFolder('A folder of OpenLineage events');
  return folder && { path: folder.fsPath };
}
