import type { Identity } from '../../model/dataset';
import type { JobLineage } from '../../model/job-lineage';
import { datasetNamer, jobNamer } from '../../model/names';
import { isWithin, nameOf, parentOf, relativeTo } from '../../model/paths';
import type { Place } from '../../model/place';
import type { Cell, Table, TableColumn } from '../../model/report-page';
import { columnName } from '../../model/wording';
import type { Workspace } from '../../workspace/workspace';
import { buildGraph } from '../graph/build';
import { GraphIndex } from '../graph/graph-index';
import { taggedColumns, type TaggedColumn } from '../graph/tags';

/** What a report is about, and how it names things. */
export class ReportScope {
  readonly index: GraphIndex;
  readonly tagged: Map<string, TaggedColumn>;
  readonly jobName: (job: Identity) => string;
  private readonly nameOfDataset: (dataset: Identity) => string;
  private readonly bases: string[];

  constructor(
    readonly workspace: Workspace,
    readonly jobs: JobLineage[],
    readonly roots: string[],
  ) {
    this.index = new GraphIndex(buildGraph(jobs));
    this.tagged = taggedColumns(this.index, ({ place }) => workspace.configuration(place?.file).columnTags ?? []);
    this.jobName = jobNamer(workspace.jobs().map(({ job }) => job));
    this.nameOfDataset = datasetNamer(this.index.graph.datasets);
    const projects = workspace.projects().map(({ root }) => workspace.pathOf(root));
    const outermost = (root: string): string => projects.find((project) => isWithin(root, project)) ?? root;
    this.bases = roots.map(outermost).map((base) => (roots.length > 1 ? parentOf(base) : base));
  }

  datasetName(key: string): string {
    return this.nameOfDataset(this.index.dataset(key));
  }

  columnName(id: string): string {
    const { dataset, column } = this.index.column(id);
    return columnName(this.nameOfDataset(dataset), column.name);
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
