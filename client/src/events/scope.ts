import { Uri, window, workspace, type QuickPickItem } from 'vscode';
import { Refusal } from '../../../server/src/model/refusal';
import { EventsRequest, type EventsResult, type TreeNode } from '../../../server/src/protocol/workspace';
import { askFolder, awaited, NO_PROJECT, requireJobs } from '../asking';
import { LANGUAGE, type LanguageServer } from '../language-server';
import { setting } from '../settings';
import { currentTarget } from './destination';

/** What a command is given: a lens's URI, the explorer's or the editor's, or a node of the side view. */
export type ClickedItem = string | Uri | TreeNode;

/** The events of what was clicked, or of what the user then chooses. Undefined if the user backs out. */
export async function eventsOf(server: LanguageServer, targets: ClickedItem[]): Promise<EventsResult | undefined> {
  requireJobs(server);
  const scope = targets.length > 0 ? { uris: targets.flatMap(uriOf) } : await askScope();
  if (!scope) return undefined;
  const request = server.request(EventsRequest, {
    ...scope,
    nest: setting('nestChildJobs') ?? false,
    target: currentTarget(),
    withoutGit: !workspace.isTrusted,
  });
  const result = await awaited(server, 'Making the events…', request);
  if (result?.events.length !== 0) return result;
  const [reason = scope.uris ? 'There is no Talend job there.' : NO_PROJECT] = result.skipped;
  throw new Refusal(`There are no events. ${reason}`);
}

export function uriOf(target: ClickedItem): string | [] {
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
  const folder = await askFolder('A folder of jobs');
  return folder && { uris: [folder.toString()] };
}
