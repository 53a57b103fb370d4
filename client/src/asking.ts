import { randomUUID } from 'node:crypto';
import { ProgressLocation, window, workspace, type CancellationToken, type Uri } from 'vscode';
import { LSPErrorCodes, ResponseError } from 'vscode-languageclient';
import { Refusal } from '../../server/src/model/refusal';
import type { LanguageServer } from './language-server';

export const NO_PROJECT = 'No Talend job was found in this workspace. Open a folder that holds a Studio project.';

export function requireJobs({ status }: LanguageServer): void {
  if (typeof status === 'string' || status.indexing || status.jobCount > 0) return;
  throw new Refusal(NO_PROJECT);
}

/** A repository's own settings can make git start programs. */
export function requireTrust(need: string): void {
  if (workspace.isTrusted) return;
  throw new Refusal(`${need} runs git, which needs a trusted workspace. Run "Workspaces: Manage Workspace Trust".`);
}

/** Shows what is being waited for, and turns the server's refusal into ours. Undefined if the user stops waiting. */
export async function awaited<T>(
  { status }: LanguageServer,
  doing: string,
  request: Promise<T>,
): Promise<T | undefined> {
  const isIndexing = typeof status === 'string' || status.indexing !== undefined;
  const options = isIndexing
    ? { location: ProgressLocation.Notification, title: 'Waiting until every job is indexed…', cancellable: true }
    : { location: ProgressLocation.Window, title: doing };
  try {
    return await window.withProgress(options, (_, token) =>
      Promise.race([request, new Promise<undefined>((done) => token.onCancellationRequested(() => done(undefined)))]),
    );
  } catch (error) {
    throw asRefusal(error);
  }
}

/** Like `awaited`, for long work that tells its progress and that the server stops when the user cancels. */
export async function awaitedWork<T>(
  server: LanguageServer,
  title: string,
  ask: (workDoneToken: string, cancelling: CancellationToken) => Promise<T>,
): Promise<T | undefined> {
  const options = { location: ProgressLocation.Notification, title, cancellable: true };
  return window.withProgress(options, async (progress, cancelling) => {
    const token = randomUUID();
    const listening = server.onProgress(token, (message) => progress.report({ message }));
    try {
      return await ask(token, cancelling);
    } catch (error) {
      if (cancelling.isCancellationRequested) return undefined;
      throw asRefusal(error);
    } finally {
      listening.dispose();
    }
  });
}

function asRefusal(error: unknown): unknown {
  const isRefusal = error instanceof ResponseError && error.code === LSPErrorCodes.RequestFailed;
  return isRefusal ? new Refusal(error.message) : error;
}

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
