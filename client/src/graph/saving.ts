import { homedir } from 'node:os';
import { Uri, window, workspace } from 'vscode';
import { Refusal } from '../../../server/src/model/refusal';
import { notify } from '../messages';
import type { SavedImage } from './renderer/host';
import { VIEW_FILE_ENDING, writeViewFile, type SavedView } from './view-file';

export async function saveImage({ format, title, content }: SavedImage): Promise<void> {
  const file = await window.showSaveDialog({
    defaultUri: suggested(title, `.${format}`),
    filters: { Image: [format] },
  });
  if (file) await save(file, Buffer.from(content, format === 'png' ? 'base64' : 'utf8'));
}

/** `earlier` is the view file that the panel shows. */
export async function saveView(saved: SavedView, title: string, earlier?: Uri): Promise<void> {
  const chosen = await window.showSaveDialog({
    defaultUri: earlier ?? suggested(title, VIEW_FILE_ENDING),
    filters: { 'Lineage view': ['json'] },
  });
  if (!chosen) return;
  if (!chosen.path.endsWith(VIEW_FILE_ENDING))
    throw new Refusal(`A view file's name must end in ${VIEW_FILE_ENDING}, or it opens as text.`);
  const { source } = saved;
  if (source.kind === 'export' && !workspace.getWorkspaceFolder(Uri.file(source.folder))) {
    throw new Refusal('A view file can name an export folder only inside the workspace, where your team has it too.');
  }
  await save(chosen, Buffer.from(writeViewFile(chosen.fsPath, saved)));
}

async function save(file: Uri, content: Buffer): Promise<void> {
  await workspace.fs.writeFile(file, content);
  notify('information', `Saved ${workspace.asRelativePath(file)}.`);
}

function suggested(title: string, ending: string): Uri {
  const folder = workspace.workspaceFolders?.[0]?.uri ?? Uri.file(homedir());
  return Uri.joinPath(folder, title.replace(/[^\p{L}\p{N}_-]+/gu, '_').slice(0, 80) + ending);
}
