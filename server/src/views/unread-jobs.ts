import { unreadFiles } from '../checks/problems';
import { identityKey } from '../model/dataset';
import type { JobIdentity, JobLineage } from '../model/job-lineage';
import type { Workspace } from '../workspace/workspace';

/** What a workspace holds and could not read. It is unknown, which is not the same as gone. */
export interface UnreadJobs {
  jobs: JobIdentity[];
  /** Archives, folders and other files of which we cannot tell what jobs they hold. */
  otherFiles: string[];
}

export function unreadJobs(workspace: Workspace): UnreadJobs {
  const read = new Set(workspace.jobs().flatMap((lineage) => (hasFailed(lineage) ? [] : identityKey(lineage.job))));
  const jobs = workspace.projects().flatMap((project) => project.jobs.filter((job) => !read.has(identityKey(job))));
  const known = new Set(jobs.map(({ file }) => file));
  const files = unreadFiles(workspace).map(({ place }) => place.file);
  return { jobs, otherFiles: files.filter((file) => !known.has(file)) };
}

function hasFailed(lineage: JobLineage): boolean {
  return lineage.gaps.some(({ reason }) => reason === 'internal-error') && lineage.components.length === 0;
}
