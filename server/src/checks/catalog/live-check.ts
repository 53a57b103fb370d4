import type { CatalogContents } from '../../model/catalog';
import type { JobLineage } from '../../model/job-lineage';
import type { Problem, ReportedProblem } from '../../model/problem';
import type { CatalogResult } from '../../protocol/workspace';
import type { Workspace } from '../../workspace/workspace';
import { withSeverities } from '../problems';
import { compareWithCatalog, type Comparison } from './compare';
import { catalogProblems, comparisonLines, summaryOf } from './findings';

/** A comparison that takes longer is not repeated for an edit that can hardly bear on it. */
const QUICK_MS = 100;

/** Keeps the catalog that the client last read, so that a near miss goes away as soon as it is mended. */
export class LiveCatalogCheck {
  private found: Problem[] = [];
  private contents?: CatalogContents;
  private comparison?: Comparison;
  private last = { milliseconds: 0, jobs: new Set<JobLineage>() };

  constructor(private readonly workspace: Workspace) {}

  get problems(): ReportedProblem[] {
    return withSeverities(this.workspace, this.found);
  }

  use(contents: CatalogContents | undefined): void {
    [this.contents, this.comparison, this.found] = [contents, undefined, []];
  }

  /** Whether it compared again. */
  refresh(): boolean {
    if (!this.contents) return false;
    const jobs = this.workspace.jobs();
    if (this.comparison && this.last.milliseconds > QUICK_MS && !this.isAffected(jobs)) return false;
    const started = performance.now();
    this.comparison = compareWithCatalog(jobs, jobs, this.contents);
    this.found = catalogProblems(this.comparison);
    this.last = { milliseconds: performance.now() - started, jobs: new Set(jobs) };
    return true;
  }

  result(): CatalogResult {
    const { comparison, problems } = this;
    if (!comparison) return { summary: 'No catalog is compared.', lines: [], problemCount: 0, faultCount: 0 };
    const lines = [...comparison.faults, ...comparisonLines(comparison)];
    return {
      summary: summaryOf(comparison),
      lines,
      problemCount: problems.length,
      faultCount: comparison.faults.length,
    };
  }

  private isAffected(jobs: JobLineage[]): boolean {
    const places = this.found.flatMap((problem) => [problem, ...(problem.related ?? [])]);
    const files = new Set(places.map(({ place }) => place.file));
    const isChanged = (lineage: JobLineage): boolean => !this.last.jobs.has(lineage) && files.has(lineage.job.file);
    return jobs.length !== this.last.jobs.size || jobs.some(isChanged);
  }
}
