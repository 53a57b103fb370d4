import path from 'node:path';
import { commands, EventEmitter, window, type Memento, type Uri } from 'vscode';
import { Refusal } from '../../server/src/model/refusal';
import { notify } from './messages';

const KEY = 'archives';

/** The export archives that the user opened in this workspace. The server reads them in place. */
export class Archives {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly state: Memento) {
    this.showWhetherAny();
  }

  paths(): string[] {
    return this.state.get<string[]>(KEY, []);
  }

  async open(archive: Uri | undefined, faultOf: (file: string) => Promise<string | null>): Promise<void> {
    const chosen = archive
      ? [archive]
      : await window.showOpenDialog({
          title: 'Open a Talend export archive',
          filters: { 'Studio export': ['zip'] },
          canSelectMany: true,
        });
    const usable: string[] = [];
    for (const { fsPath } of chosen ?? []) {
      const fault = await faultOf(fsPath);
      if (fault) notify('warning', `${path.basename(fsPath)} ${fault}.`);
      else usable.push(fsPath);
    }
    if (usable.length === 0) return;
    await this.save([...new Set([...this.paths(), ...usable])]);
    await commands.executeCommand('talendLineage.jobs.focus');
  }

  async close(): Promise<void> {
    const paths = this.paths();
    if (paths.length === 0) throw new Refusal('No export archive was opened in this workspace.');
    const chosen = paths.length === 1 ? paths[0] : await window.showQuickPick(paths, { title: 'Close an archive' });
    if (chosen) await this.save(paths.filter((each) => each !== chosen));
  }

  private async save(paths: string[]): Promise<void> {
    await this.state.update(KEY, paths);
    this.showWhetherAny();
    this.changed.fire();
  }

  private showWhetherAny(): void {
    void commands.executeCommand('setContext', 'talendLineage.hasArchives', this.paths().length > 0);
  }
}
