import { setImmediate } from 'node:timers/promises';
import type { Identity } from '../../model/dataset';
import type { JobLineage } from '../../model/job-lineage';
import { datasetNamer, jobNamer } from '../../model/names';
import { isWithin, nameOf, parentOf, relativeTo } from '../../model/paths';
import type { Place } from '../../model/place';
import type { Cell, Table, TableColumn } from '../../model/report-page';
import { count } from '../../model/text';
import { columnName } from '../../model/wording';
import type { Workspace } from '../../workspace/workspace';
import { buildGraph } from '../graph/build';
import { GraphIndex } from '../graph/graph-index';

export interface Pace {
  onProgress?: (done: number, total: number) => void;
  signal?: AbortSignal;
}

/** What a report is about, and how it names things. */
export class ReportScope {
  readonly index: GraphIndex;
  readonly jobName: (job: Identity) => string;
  readonly nameOf: (dataset: Identity) => string;
  private readonly bases: string[];

  constructor(
    readonly workspace: Workspace,
    readonly jobs: JobLineage[],
    readonly roots: string[],
    private readonly pace: Pace = {},
  ) {
    this.index = new GraphIndex(buildGraph(jobs));
    this.jobName = jobNamer(workspace.jobs().map(({ job }) => job));
    this.nameOf = datasetNamer(this.index.graph.datasets);
    const projects = workspace.projects().map(({ root }) => workspace.pathOf(root));
    const outermost = (root: string): string => projects.find((project) => isWithin(root, project)) ?? root;
    this.bases = roots.map(outermost).map((base) => (roots.length > 1 ? parentOf(base) : base));
  }

  /** Such as `SALES, HR`, for a title. */
  get projects(): string {
    const names = [...new Set(this.jobs.map(({ job }) => job.project))];
    return names.length > 3 ? count(names.length, 'project') : names.join(', ');
  }

  /** Lets other work in, and throws once the report is cancelled. */
  async pause(): Promise<void> {
    await setImmediate();
    this.pace.signal?.throwIfAborted();
  }

  /** Like `map`, with a pause before each item. It shows its progress. */
  async each<T, Result>(items: T[], work: (item: T) => Result): Promise<Result[]> {
    const results: Result[] = [];
    for (const item of items) {
      await this.pause();
      results.push(work(item));
      this.pace.onProgress?.(results.length, items.length);
    }
    return results;
  }

  datasetName(key: string): string {
    return this.nameOf(this.index.dataset(key));
  }

  columnName(id: string): string {
    const { dataset, column } = this.index.column(id);
    return columnName(this.nameOf(dataset), column.name);
  }

  /** A report leaves the machine, so it holds no absolute path. */
  fileName(file: string): string {
    const path = this.workspace.pathOf(file);
    const base = this.bases.find((each) => isWithin(path, each) && path !== each);
    return base === undefined ? nameOf(path) : relativeTo(base, path);
  }

  where(place: Place | undefined): string {
    return place ? `${this.fileName(place.file)}:${this.workspace.rangeOf(place).start.line + 1}` : '';
  }
}

type ColumnOf<T> = [title: string, cell: (item: T) => Cell | undefined, style?: TableColumn['style']];

export function tableOf<T>(name: string, description: string, items: T[], columns: ColumnOf<T>[]): Table {
  return {
    name,
    description,
    columns: columns.map(([title, , style]) => ({ title, style })),
    rows: items.map((item) => columns.map(([, cell]) => cell(item) ?? '')),
  };
}
