import { setImmediate as nextTurn } from 'node:timers/promises';
import type { PublishDiagnosticsParams } from 'vscode-languageserver';
import type { EditorService } from '../api/editor';
import { groupsOf } from '../model/collections';
import type { ReportedProblem } from '../model/problem';
import { sameData } from '../model/same-data';
import { uriOf } from '../protocol/uris';

/** Publishes the whole workspace's problems, but only for the files where they changed. */
export class Diagnostics {
  /** By file. The URI is kept because it cannot be worked out again once an archive is gone. */
  private readonly published = new Map<string, { uri: string; problems: ReportedProblem[] }>();
  private readonly edited = new Set<string>();

  constructor(
    private readonly editor: EditorService,
    private readonly send: (params: PublishDiagnosticsParams) => Promise<void>,
  ) {}

  /** An edit can move a problem to another line and leave its offset as it was. */
  noteEdit(file: string): void {
    this.edited.add(file);
  }

  async publish(): Promise<void> {
    const byFile = groupsOf(this.editor.problems(), (problem) => problem.place.file);
    const gone = new Map(this.published);
    for (const problems of byFile) {
      const file = this.editor.workspace.pathOf(problems[0].place.file);
      gone.delete(file);
      if (!this.edited.has(file) && sameData(this.published.get(file)?.problems, problems)) continue;
      const uri = uriOf(file);
      this.published.set(file, { uri, problems });
      this.edited.delete(file);
      await this.send({ uri, diagnostics: problems.map((problem) => this.editor.diagnosticOf(problem)) });
      // Finding lines means reading files, and requests must not wait for that.
      await nextTurn();
    }
    for (const [file, { uri }] of gone) {
      this.published.delete(file);
      await this.send({ uri, diagnostics: [] });
    }
  }
}
