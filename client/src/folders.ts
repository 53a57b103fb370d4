import { type Uri, window, workspace } from 'vscode';

/** Undefined if the user backs out. */
export async function askFolder(title: string, openLabel?: string): Promise<Uri | undefined> {
  const chosen = await window.showOpenDialog({
    title,
    openLabel,
    canSelectFiles: false,
    canSelectFolders: true,
    defaultUri: workspace.workspaceFolders?.[0]?.uri,
  });
  return chosen?.[0];
}
