import type { JobLineage } from '../../model/job-lineage';
import type { Problem } from '../../model/problem';
import { compareText } from '../../model/text';
import type { Analysis } from './job-record';

/** The analyses that the index shows. What is asked for after every edit is tallied as they come and go. */
export class IndexedJobs {
  private readonly byFile = new Map<string, Analysis>();
  private problemsByFile = new Map<string, Problem[]>();
  private readonly contextUses = new Map<string, number>();

  constructor(private readonly onReplace: (old: JobLineage | undefined, current: JobLineage | undefined) => void) {}

  has(file: string): boolean {
    return this.byFile.has(file);
  }

  set(file: string, analysis: Analysis | undefined): void {
    const old = this.byFile.get(file);
    if (old === analysis) return;
    if (analysis) this.byFile.set(file, analysis);
    else this.byFile.delete(file);
    const problems = analysis?.problem ? [analysis.problem] : analysis?.lineage?.problems;
    if (problems?.length) this.problemsByFile.set(file, problems);
    else this.problemsByFile.delete(file);
    this.countContexts(old, -1);
    this.countContexts(analysis, 1);
    this.onReplace(old?.lineage, analysis?.lineage);
  }

  keepOnly(files: Set<string>): void {
    for (const file of this.byFile.keys()) if (!files.has(file)) this.set(file, undefined);
  }

  /** In no order. */
  lineages(): JobLineage[] {
    return [...this.byFile.values()].flatMap((analysis) => jobOf(analysis) ?? []);
  }

  /** In a fixed order, because the first of a cause gives the message. */
  problems(): Problem[] {
    // Sorting is quick when the list is kept as it was last sorted.
    this.problemsByFile = new Map([...this.problemsByFile].sort(([a], [b]) => compareText(a, b)));
    return [...this.problemsByFile.values()].flat();
  }

  contextNames(): string[] {
    return [...this.contextUses.keys()];
  }

  private countContexts(analysis: Analysis | undefined, change: number): void {
    for (const name of jobOf(analysis)?.contexts.available ?? []) {
      const uses = (this.contextUses.get(name) ?? 0) + change;
      if (uses > 0) this.contextUses.set(name, uses);
      else this.contextUses.delete(name);
    }
  }
}

function jobOf(analysis: Analysis | undefined): JobLineage | undefined {
  return analysis?.isJoblet ? undefined : analysis?.lineage;
}
