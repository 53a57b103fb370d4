import * as vscode from 'vscode';
import { SECTION, setting } from './settings';

/** What VS Code 1.101 added. The types that we build against are those of the oldest version that we support. */
interface McpApi {
  lm?: { registerMcpServerDefinitionProvider?(id: string, provider: object): vscode.Disposable };
  McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => object;
}

/** Offers `talend-lineage mcp` on the workspace's folders to the editor's assistants, where the editor can. */
export function offerToAssistants(cli: string, version: string): vscode.Disposable {
  const { workspace, EventEmitter, Disposable } = vscode;
  const api = vscode as unknown as McpApi;
  const changed = new EventEmitter<void>();
  const provideMcpServerDefinitions = (): object[] => {
    const folders = workspace.workspaceFolders?.flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : [])) ?? [];
    // Its `changes` runs git, which a repository's own settings can make start programs.
    if (folders.length === 0 || !workspace.isTrusted) return [];
    const flags = [
      ...(setting('cache') === false ? ['--no-cache'] : []),
      ...[setting('context') || []].flat().map((name) => `--context=${name}`),
      ...(setting('contextFolders') ?? []).map((folder) => `--context-folder=${folder}`),
      ...(setting('definitions') ?? []).map((path) => `--definitions=${path}`),
    ];
    const args = [cli, 'mcp', ...flags, ...folders];
    return [
      new api.McpStdioServerDefinition(
        'Talend Lineage',
        process.execPath,
        args,
        { ELECTRON_RUN_AS_NODE: '1' },
        version,
      ),
    ];
  };
  const provider = { onDidChangeMcpServerDefinitions: changed.event, provideMcpServerDefinitions };
  return Disposable.from(
    changed,
    workspace.onDidChangeWorkspaceFolders(() => changed.fire()),
    workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SECTION) && changed.fire()),
    ...[api.lm?.registerMcpServerDefinitionProvider?.(SECTION, provider) ?? []].flat(),
  );
}
