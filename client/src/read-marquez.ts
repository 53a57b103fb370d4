import { ProgressLocation, window } from 'vscode';
import type { CatalogContents } from '../../server/src/catalog/model';
import { readMarquez } from '../../server/src/catalog/read-marquez';
import type { Marquez } from './events/marquez';

/** Reads in the extension host, where the editor's proxy setting applies. Undefined if the user backs out. */
export async function readFromMarquez(marquez: Marquez): Promise<CatalogContents | undefined> {
  const target = await marquez.target();
  if (!target) return undefined;
  const options = { location: ProgressLocation.Notification, title: 'Reading Marquez', cancellable: true };
  return window.withProgress(options, async (progress, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    const report = (done: number, total: number): void =>
      progress.report({ increment: 100 / total, message: `${done} of ${total} namespaces` });
    try {
      return await readMarquez(target.url, { ...target, proxy: false, signal: cancellation.signal }, report);
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }
  });
}
