import { window } from 'vscode';
import { FindRequest, FormatRequest, UsagesRequest } from '../../../server/src/protocol/answers';
import { awaited, requireJobs } from '../asking';
import type { LanguageServer } from '../language-server';
import { withRelativePaths, type ResultsView } from './results-view';
import { refOf, type TraceTarget } from './trace';

export async function showUsages(server: LanguageServer, view: ResultsView, target: TraceTarget): Promise<void> {
  const ref = await refOf(server, target, 'upstream', 'Find the usages of');
  const results = ref && (await awaited(server, 'Finding usages…', server.request(UsagesRequest, ref)));
  if (!results) return;
  const as = (format: 'text' | 'json') => (): Promise<string> =>
    server.request(FormatRequest, { usages: withRelativePaths(results.answer), format });
  await view.show({
    ...results,
    formats: { Text: as('text'), JSON: as('json') },
    repeat: () => showUsages(server, view, { ref }),
  });
}

export async function findName(server: LanguageServer, view: ResultsView, given?: unknown): Promise<void> {
  requireJobs(server);
  const asking = { title: 'Find a job, dataset or column', placeHolder: 'Any piece of a name, or table.column' };
  const text = typeof given === 'string' ? given : await window.showInputBox(asking);
  const results = text && (await awaited(server, 'Searching…', server.request(FindRequest, { text })));
  if (!results) return;
  const as = (format: 'text' | 'json') => (): Promise<string> =>
    server.request(FormatRequest, { found: withRelativePaths(results.answer), format });
  await view.show({
    ...results,
    formats: { Text: as('text'), JSON: as('json') },
    repeat: () => findName(server, view, text),
  });
}
