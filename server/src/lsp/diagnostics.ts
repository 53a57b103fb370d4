import { setImmediate as nextTurn } from 'node:timers/promises';
import { DiagnosticSeverity, type Diagnostic, type PublishDiagnosticsParams } from 'vscode-languageserver';
import { groupsOf } from '../model/collections';
import type { ReportedProblem, Severity } from '../model/problem';
import { helpOf } from '../workspace/explanations';
import { sameData } from '../workspace/same-data';
import type { Workspace } from '../workspace/workspace';
import type { Links } from './links';
import { uriOf } from './uris';

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
};
/** One empty variable can spoil a thousand components, and the Problems panel shows each one unfolded. */
const MAX_RELATED = 5;

/** Publishes the whole workspace's problems, but only for the files where they changed. */
export class Diagnostics {
  /** By file. The URI is kept because it cannot be worked out again once an archive is gone. */
  private readonly published = new Map<string, { uri: string; problems: ReportedProblem[] }>();
  private readonly edited = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly links: Links,
    private readonly send: (params: PublishDiagnosticsParams) => Promise<void>,
  ) {}

  /** An edit can move a problem to another line and leave its offset as it was. */
  noteEdit(file: string): void {
    this.edited.add(file);
  }

  async publish(all: ReportedProblem[]): Promise<void> {
    const byFile = groupsOf(all, (problem) => problem.place.file);
    const gone = new Map(this.published);
    for (const problems of byFile) {
      const { file } = problems[0].place;
      gone.delete(file);
      if (!this.edited.has(file) && sameData(this.published.get(file)?.problems, problems)) continue;
      const uri = uriOf(file);
      this.published.set(file, { uri, problems });
      this.edited.delete(file);
      await this.send({ uri, diagnostics: problems.map((problem) => this.diagnostic(problem)) });
      // Finding lines means reading files, and requests must not wait for that.
      await nextTurn();
    }
    for (const [file, { uri }] of gone) {
      this.published.delete(file);
      await this.send({ uri, diagnostics: [] });
    }
  }

  private diagnostic({ code, severity, message, place, related = [] }: ReportedProblem): Diagnostic {
    const omitted = related.length - MAX_RELATED;
    const listed = related.slice(0, MAX_RELATED);
    if (omitted > 0) listed.push({ place, message: `And ${omitted} more.` });
    const explanation = helpOf(code);
    return {
      source: 'talend-lineage',
      code,
      codeDescription: explanation && { href: `${uriOf(explanation.file)}#L${explanation.line}` },
      severity: SEVERITIES[severity],
      message,
      range: this.workspace.rangeOf(place),
      relatedInformation: listed.map((each) => ({ message: each.message, location: this.links.location(each.place) })),
    };
  }
}
