import { groupBy } from '../model/collections';
import { causeOf, isSaidAlready, mergeCause, severityOf, type Problem, type ReportedProblem } from '../model/problem';
import { compareText } from '../model/text';
import { redact } from '../talend/secrets';
import type { Configuration } from './settings/schema';

interface Entry {
  parts: Problem[];
  reported: ReportedProblem;
}

/** Merges and ranks the workspace's problems. One that has not changed stays the same object, and costs little. */
export class ProblemList {
  private entries = new Map<string, Entry>();

  constructor(private readonly rulesFor: (file: string) => Configuration['rules']) {}

  /** Sorted by file and offset. */
  of(problems: Problem[]): ReportedProblem[] {
    const byCause = groupBy(problems, causeOf);
    const entries = new Map<string, Entry>();
    for (const [cause, parts] of byCause) {
      const [first] = parts;
      const severity = severityOf(first.code, this.rulesFor(first.place.file));
      if (severity === 'off' || isSaidAlready(first, byCause)) continue;
      const known = this.entries.get(cause);
      const isSame = known?.reported.severity === severity && areSame(known.parts, parts);
      entries.set(
        cause,
        isSame ? known : { parts, reported: { ...mergeCause(parts), message: redact(first.message), severity } },
      );
    }
    this.entries = entries;
    return [...entries.values()].map(({ reported }) => reported).sort(byPlace);
  }
}

function areSame(a: Problem[], b: Problem[]): boolean {
  return a.length === b.length && a.every((problem, at) => problem === b[at]);
}

function byPlace(a: Problem, b: Problem): number {
  return compareText(a.place.file, b.place.file) || a.place.start - b.place.start || compareText(a.code, b.code);
}
