import { compareWithCatalog, type Comparison } from '../catalog/compare';
import { catalogProblems, comparisonLines, summaryOf } from '../catalog/findings';
import type { CatalogContents } from '../catalog/model';
import { withSeverities } from '../workspace/severities';
import type { ReportedProblem, Workspace } from '../workspace/workspace';
import type { CatalogResult } from './protocol';

/** Keeps the catalog that the client last read, so that a near miss goes away as soon as it is mended. */
export class CatalogCheck {
  problems: ReportedProblem[] = [];
  private contents?: CatalogContents;
  private comparison?: Comparison;

  constructor(private readonly workspace: Workspace) {}

  use(contents: CatalogContents | undefined): void {
    [this.contents, this.comparison, this.problems] = [contents, undefined, []];
  }

  /** False if there is no catalog to compare with. */
  refresh(): boolean {
    if (!this.contents) return false;
    const jobs = this.workspace.jobs();
    this.comparison = compareWithCatalog(jobs, jobs, this.contents);
    this.problems = withSeverities(this.workspace, catalogProblems(this.comparison));
    return true;
  }

  result(): CatalogResult {
    const { comparison, problems } = this;
    if (!comparison) return { summary: 'No catalog is compared.', lines: [], problemCount: 0 };
    const lines = [...comparison.faults, ...comparisonLines(comparison)];
    return { summary: summaryOf(comparison), lines, problemCount: problems.length };
  }
}
