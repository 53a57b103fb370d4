import { unreadFiles } from '../../checks/problems';
import type { LineageChanges } from '../../model/changes';
import { identityOf } from '../../model/dataset';
import type { JobLineage } from '../../model/job-lineage';
import { startOfRange, type FileLocation, type Locate, type Place } from '../../model/place';
import type { Workspace } from '../../workspace/workspace';
import { diffLineage } from './diff';

export function compareStates(
  old: ComparedState,
  current: ComparedState,
  isWanted?: (job: JobLineage) => boolean,
): LineageChanges {
  const { jobs, datasets, breaks, affected } = diffLineage(old.workspace.jobs(), current.workspace.jobs(), isWanted);
  const locate = (place: Place): FileLocation => startOfRange(current.locate(place));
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

function warningsOf({ label, workspace, locate, warnings }: ComparedState): string[] {
  const unread = unreadFiles(workspace).map(({ place, message }) => `${locate(place).file}: ${message}`);
  return [...warnings, ...unread].map((warning) => `In ${label}: ${warning}`);
}

/** One of the two states that are compared. Its workspace is indexed. */
export interface ComparedState {
  /** As the user knows it: a folder, or a revision with its commit. */
  label: string;
  workspace: Workspace;
  locate: Locate;
  warnings: string[];
}
