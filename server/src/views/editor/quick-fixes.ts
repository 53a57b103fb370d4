import {
  CodeActionKind,
  type CodeAction,
  type CodeActionParams,
  type Position,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { silenceRule, type Fix } from '../../model/fix';
import type { ReportedProblem } from '../../model/problem';
import { pathOf, uriOf } from '../../protocol/uris';
import { ClientCommand, type FixParams } from '../../protocol/workspace';
import { isItemName } from '../../workspace/files/folder-names';
import { editConfiguration } from '../../workspace/settings/edit-configuration';
import type { Workspace } from '../../workspace/workspace';
import { definitionCommands, type Links } from './links';

/** The remedies for the problems in a range. Most change `talend-lineage.yaml`, and none a job. */
export function quickFixes(
  workspace: Workspace,
  links: Links,
  all: ReportedProblem[],
  { textDocument, range, context }: CodeActionParams,
): CodeAction[] {
  const file = workspace.fileOf(pathOf(textDocument.uri) ?? '');
  const isAsked = ({ place }: ReportedProblem): boolean => {
    const own = place.file === file ? workspace.rangeOf(place) : undefined;
    return !!own && !isBefore(own.end, range.start) && !isBefore(range.end, own.start);
  };
  const problems = all.filter(isAsked);
  const offers = [
    ...problems
      .flatMap((problem) => (problem.fixes ?? []).map((fix) => ({ problem, fix, file: jobFileOf(problem) })))
      .sort((a, b) => Number(isForOneDataset(a.fix)) - Number(isForOneDataset(b.fix))),
    ...problems
      .filter(({ code }) => code !== 'invalid-configuration')
      .map((problem) => ({ problem, fix: silenceRule(problem.code), file: problem.place.file })),
  ];
  const distinct = new Map(offers.map((offer) => [offer.fix.title, offer]));
  const edits = [...distinct.values()].flatMap(({ problem, fix, file: concerned }): CodeAction[] => {
    const target = workspace.configurationFile(concerned);
    if (target === undefined || !links.uriOf(target).startsWith('file:')) return [];
    const params: FixParams = { uri: links.uriOf(target), fix };
    const diagnostics = context.diagnostics.filter(({ code }) => code === problem.code);
    const action = { title: fix.title, kind: CodeActionKind.QuickFix, diagnostics };
    // Our own client asks for what is missing, and saves the file.
    if (links.hasClientCommands) {
      return [{ ...action, command: { title: fix.title, command: ClientCommand.fix, arguments: [params] } }];
    }
    const edit = editFor(workspace, target, fix);
    return edit ? [{ ...action, edit }] : [];
  });
  const waiting = links.hasClientCommands ? problems.find(({ code }) => code === 'missing-definition') : undefined;
  const fetching = (waiting ? definitionCommands(waiting.server) : []).map((command) => ({
    title: command.title,
    kind: CodeActionKind.QuickFix,
    diagnostics: context.diagnostics.filter(({ code }) => code === waiting?.code),
    command,
  }));
  return [...fetching, ...edits];
}

/** Undefined if the file is not valid YAML. */
export function editFor(workspace: Workspace, file: string, fix: Fix): WorkspaceEdit | undefined {
  const stored = workspace.textOf(file);
  const before = stored ?? '';
  const after = editConfiguration(before, fix.changes);
  if (after === undefined) return undefined;
  // Only what differs is replaced, so that an open editor keeps its place.
  let [start, tail] = [0, 0];
  const shortest = Math.min(before.length, after.length);
  while (start < shortest && before[start] === after[start]) start++;
  start = before.slice(0, start).lastIndexOf('\n') + 1;
  while (tail < shortest - start && before.at(-tail - 1) === after.at(-tail - 1)) tail++;
  while (tail > 0 && before.length > tail && before.at(-tail - 1) !== '\n') tail--;

  const uri = uriOf(workspace.pathOf(file));
  const document = TextDocument.create(uri, 'yaml', 0, before);
  const range = { start: document.positionAt(start), end: document.positionAt(before.length - tail) };
  const edits = [{ range, newText: after.slice(start, after.length - tail) }];
  const creation = stored === undefined ? [{ kind: 'create' as const, uri, options: { ignoreIfExists: true } }] : [];
  return { documentChanges: [...creation, { textDocument: { uri, version: null }, edits }] };
}

/** A cause may lie in a context file outside every project. Its remedy belongs with the job that suffers. */
function jobFileOf({ place, related }: ReportedProblem): string {
  return isItemName(place.file) ? place.file : (related?.[0]?.place ?? place).file;
}

function isForOneDataset({ changes }: Fix): boolean {
  return changes.every(({ key }) => key === 'datasetAliases');
}

function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}
