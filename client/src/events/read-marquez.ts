import { ProgressLocation, window } from 'vscode';
import type { OtherSource } from '../../../server/src/model/catalog';
import { readMarquez } from '../../../server/src/transport/marquez/read';
import { connectionTo } from './destination';
import type { Marquez } from './marquez';

/** Reads in the extension host, where the editor's proxy setting applies. Undefined if the user backs out. */
export async function readFromMarquez(marquez: Marquez, like?: string[]): Promise<OtherSource | undefined> {
  const connection = await connectionTo(marquez, []);
  if (!connection) return undefined;
  const options = { location: ProgressLocation.Notification, title: 'Reading Marquez', cancellable: true };
  return window.withProgress(options, async (progress, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    const onProgress = (done: number, total: number): void =>
      progress.report({ increment: 100 / total, message: `${done} of ${total}` });
    try {
      const { signal } = cancellation;
      return { marquez: await readMarquez(connection.url, { ...connection, signal }, { like, onProgress }) };
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    }
  });
}
