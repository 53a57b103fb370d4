import { ChangesRequest } from '../../../server/src/lsp/impact/protocol';
import { type ChangesFormat, formatChanges } from '../../../server/src/report/changes/formats';
import { awaited, requireTrust } from '../asking';
import type { LanguageServer } from '../language-server';
import { type ResultsView, withRelativePaths } from './results-view';

/** A workspace without jobs is no reason to refuse: they may all have been deleted. */
export async function showChanges(server: LanguageServer, view: ResultsView): Promise<void> {
  requireTrust('Showing lineage changes');
  const request = server.request(ChangesRequest, { revision: 'HEAD' });
  const results = await awaited(server, 'Comparing the lineage with HEAD…', request);
  if (!results) return;
  const as = (format: ChangesFormat) => (): string => formatChanges(withRelativePaths(results.changes), format);
  await view.show({
    ...results,
    formats: { Text: as('text'), Markdown: as('markdown'), JSON: as('json') },
    repeat: () => showChanges(server, view),
  });
}
