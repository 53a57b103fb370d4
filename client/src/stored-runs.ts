import { type Disposable, workspace } from 'vscode';
import { StoredRunRequest } from '../../server/src/lsp/protocol';
import { storedLastRun } from '../../server/src/runs/stored-runs';
import { Sender } from '../../server/src/transport/send';
import { destinationOf } from './events/destination';
import type { Marquez } from './events/marquez';
import type { LanguageServer } from './language-server';
import { setting } from './settings';

/** Asks Marquez for the server. Job names leave the machine by it, so it needs trust, and it never prompts. */
export function answerStoredRuns(server: LanguageServer, marquez: Marquez): Disposable {
  return server.answer(StoredRunRequest, async ({ names }) => {
    const mayAsk = workspace.isTrusted && setting('runs.fromMarquez') && setting('marquez.url')?.trim();
    const destination = mayAsk && (await destinationOf(marquez, []));
    if (!destination) return null;
    const sender = new Sender({ ...destination, target: 'marquez' });
    try {
      return (await storedLastRun(sender, names)) ?? null;
    } finally {
      sender.client.close();
    }
  });
}
