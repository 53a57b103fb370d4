import { commands, window, workspace, type QuickPickItem, type Uri } from 'vscode';
import type { CatalogContents } from '../../server/src/catalog/model';
import { readCatalogFiles } from '../../server/src/catalog/read-files';
import { CatalogRequest } from '../../server/src/lsp/protocol';
import { messageOf } from '../../server/src/model/text';
import { faultOfNamespace } from '../../server/src/naming/conventions';
import type { Marquez } from './events/marquez';
import { askFolder } from './folders';
import type { LanguageServer } from './language-server';
import { notify, Refusal, type Actions } from './messages';
import { readFromMarquez } from './read-marquez';

interface Source extends QuickPickItem {
  /** Gives nothing if the user backs out. */
  read?: () => Promise<CatalogContents | undefined>;
}

/** Reads a catalog here, where the editor's proxy setting applies, and has the server compare it with the jobs. */
export async function compareWithCatalog(server: LanguageServer, marquez: Marquez): Promise<void> {
  const sources: Source[] = [
    { label: 'Marquez', description: 'the server that lineage is emitted to', read: () => readFromMarquez(marquez) },
    { label: 'A dbt manifest', description: 'target/manifest.json', read: fromManifest },
    { label: 'A folder of OpenLineage events', read: fromEvents },
    { label: 'Nothing', description: 'remove the problems of the last comparison' },
  ];
  const source = await window.showQuickPick(sources, { title: "Compare the jobs' datasets with" });
  const catalog = await source?.read?.().catch((error: unknown) => {
    throw new Refusal(messageOf(error));
  });
  if (!source || (source.read && !catalog)) return;

  const { summary, lines, problemCount } = await server.request(CatalogRequest, { catalog });
  if (!catalog) return;
  const actions: Actions = {};
  if (problemCount > 0) actions['Show problems'] = () => commands.executeCommand('workbench.actions.view.problems');
  actions['Show all datasets'] = async () =>
    window.showTextDocument(await workspace.openTextDocument({ content: [summary, '', ...lines, ''].join('\n') }));
  const caveat = catalog.faults.length > 0 ? ' Parts of the catalog could not be read.' : '';
  notify(problemCount > 0 || caveat ? 'warning' : 'information', summary + caveat, actions);
}

async function fromManifest(): Promise<CatalogContents | undefined> {
  const file = await chooseManifest();
  const namespace =
    file &&
    (await window.showInputBox({
      title: 'The server in your dbt profile',
      prompt:
        'Such as postgres://dw.example.com:5432. A manifest does not name it. Leave it empty to compare names only.',
      ignoreFocusOut: true,
      validateInput: (value) => (value.trim() ? faultOfNamespace(value.trim()) : undefined),
    }));
  return file && namespace !== undefined ? readCatalogFiles(file.fsPath, namespace.trim() || undefined) : undefined;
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

async function fromEvents(): Promise<CatalogContents | undefined> {
  const folder = await askFolder('A folder of OpenLineage events');
  return folder && readCatalogFiles(folder.fsPath);
}
