import { ProgressLocation, type QuickPickItem, Uri, window, workspace } from 'vscode';
import { EventsRequest, type EventsResult, type TreeNode } from '../../../server/src/lsp/protocol';
import { LANGUAGE, type LanguageServer } from '../language-server';
import { Refusal } from '../messages';
import { setting } from '../settings';
import { currentTarget } from './destination';

/** What a command is given: a lens's URI, the explorer's or the editor's, or a node of the side view. */
export type Target = string | Uri | TreeNode;

export const NO_PROJECT = 'No Talend job was found in this workspace. Open a folder that holds a Studio project.';

/** The events of what was clicked, or of what the user then chooses. Undefined if the user backs out. */
export async function eventsOf(server: LanguageServer, targets: Target[]): Promise<EventsResult | undefined> {
  const { status } = server;
  if (typeof status !== 'string' && !status.indexing && status.jobCount === 0) throw new Refusal(NO_PROJECT);
  const scope = targets.length > 0 ? { uris: targets.flatMap(uriOf) } : await askScope();
  if (!scope) return undefined;
  const request = server.request(EventsRequest, {
    ...scope,
    nest: setting('nestChildJobs') ?? false,
    target: currentTarget(),
    withoutGit: !workspace.isTrusted,
  });
  const result = await whileIndexing(server, request);
  if (result?.events.length !== 0) return result;
  const [reason = scope.uris ? 'There is no Talend job there.' : NO_PROJECT] = result.skipped;
  throw new Refusal(`There are no events. ${reason}`);
}

export function uriOf(target: Target): string | [] {
  if (typeof target === 'string') return target;
  return target instanceof Uri ? target.toString() : (target.uri ?? []);
}

async function askScope(): Promise<{ uris?: string[] } | undefined> {
  const document = window.activeTextEditor?.document;
  const choices: (QuickPickItem & { scope: 'job' | 'folder' | 'workspace' })[] = [
    { scope: 'folder', label: 'A folder…' },
    { scope: 'workspace', label: 'The whole workspace' },
  ];
  if (document?.languageId === LANGUAGE) {
    choices.unshift({ scope: 'job', label: 'The open job', description: document.uri.path.split('/').at(-1) });
  }
  const scope = (await window.showQuickPick(choices, { title: 'Which jobs?' }))?.scope;
  if (scope !== 'folder') return scope && { uris: scope === 'job' && document ? [document.uri.toString()] : undefined };
  const folders = await window.showOpenDialog({
    title: 'A folder of jobs',
    canSelectFiles: false,
    canSelectFolders: true,
    defaultUri: workspace.workspaceFolders?.[0]?.uri,
  });
  return folders && { uris: folders.map(String) };
}

/** A job's events depend on its callers, so the server answers only once it has read them all. */
async function whileIndexing<T>({ status }: LanguageServer, request: Promise<T>): Promise<T | undefined> {
  if (typeof status !== 'string' && !status.indexing) return request;
  const title = 'Waiting until every job is indexed…';
  return window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, (_, token) =>
    Promise.race([request, new Promise<undefined>((done) => token.onCancellationRequested(() => done(undefined)))]),
  );
}
