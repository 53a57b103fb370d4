import { Uri, window, workspace, type QuickPickItem } from 'vscode';
import { Refusal } from '../../../server/src/model/refusal';
import {
  EventsRequest,
  type EventsParams,
  type EventsResult,
  type TreeNode,
} from '../../../server/src/protocol/workspace';
import { askFolder, awaited, NO_PROJECT, requireJobs } from '../asking';
import { LANGUAGE, type LanguageServer } from '../language-server';
import { activeJob } from '../navigation';
import { setting } from '../settings';
import { currentTarget } from './destination';

/** What a command is given: a lens's URI, the explorer's or the editor's, or a node of the side view. */
export type ClickedItem = string | Uri | TreeNode;

/** The events of what was clicked, or of what the user then chooses. Undefined if the user backs out. */
export async function eventsOf(server: LanguageServer, targets: ClickedItem[]): Promise<EventsResult | undefined> {
  const params = await askEventsParams(server, targets);
  const result = params && (await awaited(server, 'Making the events…', server.request(EventsRequest, params)));
  if (params && result?.events.length === 0) throw noEvents(params, result.skipped);
  return result;
}

export async function askEventsParams(
  server: LanguageServer,
  targets: ClickedItem[],
): Promise<EventsParams | undefined> {
  requireJobs(server);
  const scope = targets.length > 0 ? { uris: targets.flatMap(uriOf) } : await askScope();
  const nest = setting('nestChildJobs') ?? false;
  return scope && { ...scope, nest, target: currentTarget(), withoutGit: !workspace.isTrusted };
}

export function noEvents({ uris }: EventsParams, [reason]: string[]): Refusal {
  return new Refusal(`There are no events. ${reason ?? (uris ? 'There is no Talend job there.' : NO_PROJECT)}`);
}

export function uriOf(target: ClickedItem): string | [] {
  if (typeof target === 'string') return target;
  return target instanceof Uri ? target.toString() : (target.uri ?? []);
}

async function askScope(): Promise<{ uris?: string[] } | undefined> {
  // After a modal editor, such as that of trust, has closed, VS Code may name no active one.
  const job =
    activeJob() ?? window.visibleTextEditors.find(({ document }) => document.languageId === LANGUAGE)?.document.uri;
  const choices: (QuickPickItem & { scope: 'job' | 'folder' | 'workspace' })[] = [
    { scope: 'folder', label: 'A folder…' },
    { scope: 'workspace', label: 'The whole workspace' },
  ];
  if (job) {
    choices.unshift({ scope: 'job', label: 'The open job', description: job.path.split('/').at(-1) });
  }
  const scope = (await window.showQuickPick(choices, { title: 'Which jobs?' }))?.scope;
  if (scope !== 'folder') return scope && { uris: scope === 'job' && job ? [job.toString()] : undefined };
  const folder = await askFolder('A folder of jobs');
  return folder && { uris: [folder.toString()] };
}
