import { diffLineage } from '../../graph/diff';
import type { Aspect, ChangeKind, Difference } from '../../graph/job-changes';
import { identityOf, type Identity } from '../../model/dataset';
import type { JobLineage } from '../../model/job-lineage';
import type { Workspace, WorkspaceOptions } from '../../workspace/workspace';
import type { Location } from '../location';
import { unreadFiles } from '../unread-files';
import { Sides, type Side } from './sides';

type DatasetName = Identity;

/** What `diff --format json` prints. Adding a key keeps the format's version; changing or removing one raises it. */
export interface LineageChanges {
  formatVersion: 1;
  old: string;
  new: string;
  jobs: (Identity & { change: ChangeKind; location?: Location; differences: ShownDifference[] })[];
  datasets: (DatasetName & { change: ChangeKind; addedColumns: string[]; removedColumns: string[] })[];
  /** Columns that no job writes any longer, though another job still reads them. */
  breaks: {
    dataset: DatasetName;
    column: string;
    formerWriters: Identity[];
    readers: (Identity & { location?: Location })[];
  }[];
  affected: (Identity & { causes: Identity[]; through: DatasetName[] })[];
  /** What could not be read, and may therefore show as added or removed. */
  warnings: string[];
}

export interface ShownDifference {
  change: ChangeKind;
  subject: Difference['subject'];
  dataset?: DatasetName;
  column?: string;
  child?: string;
  aspects: Aspect[];
  location?: Location;
}

/**
 * For the editor: the workspace as it stands, unsaved text included, against a revision of its folders.
 * `options` are those that the workspace was opened with. Locations are absolute. Throws a `GitError` with advice.
 */
export async function changesSince(
  workspace: Workspace,
  options: WorkspaceOptions,
  revision = 'HEAD',
): Promise<LineageChanges> {
  const sides = new Sides(options, (file) => file);
  try {
    const old = await sides.ofRevision(revision, options.roots, { facesWorkTree: true });
    await workspace.index();
    return compareSides(old, sides.of('the workspace', workspace));
  } finally {
    await sides.close();
  }
}

export function compareSides(old: Side, current: Side, isWanted?: (job: JobLineage) => boolean): LineageChanges {
  const { jobs, datasets, breaks, affected } = diffLineage(old.workspace.jobs(), current.workspace.jobs(), isWanted);
  const { locate } = current;
  return {
    formatVersion: 1,
    old: old.label,
    new: current.label,
    jobs: jobs.map(({ job, change, differences }) => ({
      ...identityOf(job),
      change,
      location: job.place && locate(job.place),
      differences: differences.map(({ place, ...difference }) => ({
        ...difference,
        dataset: difference.dataset && identityOf(difference.dataset),
        location: place && locate(place),
      })),
    })),
    datasets: datasets.map(({ dataset, ...change }) => ({ ...identityOf(dataset), ...change })),
    breaks: breaks.map(({ dataset, column, formerWriters, readers }) => ({
      dataset: identityOf(dataset),
      column,
      formerWriters: formerWriters.map(identityOf),
      readers: readers.map(({ job, place }) => ({ ...identityOf(job), location: place && locate(place) })),
    })),
    affected: affected.map(({ job, causes, through }) => ({
      ...identityOf(job),
      causes: causes.map(identityOf),
      through: through.map(identityOf),
    })),
    warnings: [old, current].flatMap(warningsOf),
  };
}

function warningsOf({ label, workspace, locate, warnings }: Side): string[] {
  const unread = unreadFiles(workspace).map(({ place, message }) => `${locate(place).file}: ${message}`);
  return [...warnings, ...unread].map((warning) => `In ${label}: ${warning}`);
}
