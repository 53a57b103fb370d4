import type { ColumnRef } from '../../model/dataset';
import type { Direction } from '../../model/graph';
import type { JobLineage } from '../../model/job-lineage';
import type { Place } from '../../model/place';
import { dotted } from '../../model/text';
import type { Workspace } from '../../workspace/workspace';
import type { Links } from '../editor/links';
import { datasetsOf, mainPlace } from '../navigation/dataset-uses';
import { endsOf, type End } from './ends';
import { code, inline, text, type Section } from './markdown';
import { datasetName } from './sections';

const MAX_ENDS = 3;
const HEADINGS: Record<Direction, string> = { upstream: 'Starts', downstream: 'Ends' };

/** What a column's hover says of the jobs before and after its own. */
export class OtherJobs {
  constructor(
    private readonly workspace: Workspace,
    private readonly links: Links,
    private readonly lineage: JobLineage,
    /** Of the column, for the link to the rest. */
    private readonly place: Place,
  ) {}

  /** Where the columns that the job reads first come from. */
  before(read: ColumnRef[]): Section {
    const written = read.flatMap(({ dataset, column }) => {
      const input = this.lineage.inputs.find((each) => each.dataset.key === dataset.key);
      return (input?.writtenAs?.get(column) ?? [column]).map((name) => ({ dataset, column: name }));
    });
    return this.section(written, 'upstream');
  }

  /** Where the columns that the job writes end up. */
  after(written: ColumnRef[]): Section {
    if (this.workspace.isCurrent) return this.section(written, 'downstream');
    return { heading: HEADINGS.downstream, lines: ['*other jobs are still being indexed*'] };
  }

  private section(columns: ColumnRef[], direction: Direction): Section {
    const heading = HEADINGS[direction];
    if (columns.length === 0 || !this.workspace.isCurrent) return { heading, lines: [] };
    const { ends, isCut } = endsOf(datasetsOf(this.workspace), this.lineage, columns, direction);
    // The lines above have named the job's own sources and targets. The farthest end tells most.
    const beyond = ends
      .filter(({ jobs, gaps }) => jobs.length > 0 || gaps.length > 0)
      .sort((a, b) => b.jobs.length - a.jobs.length || Number(!a.constant) - Number(!b.constant));
    const lines = beyond.slice(0, MAX_ENDS).map((end) => this.line(end, direction));
    const rest = beyond.length - lines.length;
    if (isCut || rest > 0) {
      const more = isCut ? 'more jobs are on the way than a hover follows' : `and ${rest} more`;
      lines.push(dotted(`*${more}*`, this.links.toGraph(this.place)));
    }
    return { heading, lines };
  }

  private line({ dataset, column, jobs, gaps, constant }: End, direction: Direction): string {
    const entry = datasetsOf(this.workspace).get(dataset.key);
    const link = this.links.to(entry && mainPlace(entry, column), column ?? 'somewhere');
    const inFlowOrder = direction === 'upstream' ? jobs.toReversed() : jobs;
    const unknown = gaps.find(({ status }) => status === 'unknown');
    // A whole path would take three lines.
    const name = dataset.name.replace(/^.{12,}(?=\/[^/]+\/[^/]+$)/, '…');
    return dotted(
      `${link} in ${datasetName({ ...dataset, name })}`,
      constant && `set to ${code(constant, 60)}`,
      jobs.length > 0 && `through ${inline(inFlowOrder, 3, (job) => text(job, 60))}`,
      unknown ? `⚠ *${text(unknown.message, 120)}*` : gaps.length > 0 && '⚠ *assumed*',
    );
  }
}
