import { Disposable, Uri, window, workspace } from 'vscode';
import { count } from '../../../server/src/model/text';
import type { LanguageServer } from '../language-server';
import { notify } from '../messages';
import { eventsOf, type ClickedItem } from './scope';

const SCHEME = 'talend-events';
/** More would make a document that the editor is slow to open. */
const MAX_EVENTS = 200;

/** Shows events in a read-only document, exactly as they would be sent. */
export class EventPreview {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly subscriptions = Disposable.from(
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  async show(server: LanguageServer, targets: ClickedItem[]): Promise<void> {
    const found = await eventsOf(server, targets);
    if (!found) return;
    const name = found.jobCount === 1 ? found.events.find(({ job }) => job)?.job?.name : undefined;
    const uri = Uri.from({
      scheme: SCHEME,
      path: `/${++this.shown}/Events of ${name?.split('.')[0] ?? count(found.jobCount, 'job')}.json`,
    });
    this.texts.set(uri.toString(), JSON.stringify(found.events.slice(0, MAX_EVENTS), undefined, 2));
    await window.showTextDocument(uri);
    if (found.events.length > MAX_EVENTS) {
      notify('information', `These are the first ${MAX_EVENTS} of ${found.events.length} events. An export has all.`);
    }
    if (found.skipped.length > 0) {
      notify('warning', `Left out ${count(found.skipped.length, 'file')}. ${found.skipped[0]}`);
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
