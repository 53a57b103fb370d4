import { unreadFiles } from '../../checks/problems';
import type { LineageChanges } from '../../model/changes';
import { identityKey, identityOf } from '../../model/dataset';
import type { JobIdentity, JobLineage } from '../../model/job-lineage';
import { isWithin } from '../../model/paths';
import { startOfRange, type FileLocation, type Locate, type Place } from '../../model/place';
import type { Workspace } from '../../workspace/workspace';
import { unreadJobs } from '../unread-jobs';
import { diffLineage } from './diff';

export function compareStates(
  old: ComparedState,
  current: ComparedState,
  isWanted?: (job: JobLineage) => boolean,
): LineageChanges {
  const { jobs, datasets, breaks, affected, gaps } = diffLineage(jobsOf(old, current), jobsOf(current, old), isWanted);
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
        reaches: undefined,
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
    affected: affected.map(({ job, causes, hasMoreCauses, through }) => ({
      ...identityOf(job),
      causes: causes.map(identityOf),
      hasMoreCauses: hasMoreCauses || undefined,
      through: through.map(identityOf),
    })),
    gaps: gaps.map(({ reason, message, component }) => ({ reason, message, component: component || undefined })),
    warnings: [old, current].flatMap(warningsOf),
  };
}

/** A job that cannot be read in one state is taken to be as the other has it. The warnings name its file. */
function jobsOf({ workspace }: ComparedState, other: ComparedState): JobLineage[] {
  const { jobs, otherFiles } = unreadJobs(workspace);
  const [unread, own] = [new Set(jobs.map(identityKey)), new Set(workspace.jobs().map(({ job }) => identityKey(job)))];
  // A file's name starts with the folder that was given, which differs between the states.
  const within = (file: string): string => file.replace(/^[^/]*/, '').replace(/\.properties$/, '.item');
  const liesUnread = ({ file }: JobIdentity): boolean =>
    otherFiles.some((each) => own.size === 0 || isWithin(within(file), within(each)));
  const standIns = other.workspace
    .jobs()
    .filter(({ job }) => unread.has(identityKey(job)) || (!own.has(identityKey(job)) && liesUnread(job)));
  return [...workspace.jobs().filter(({ job }) => !unread.has(identityKey(job))), ...standIns];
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
