import type { FileView } from '../../workspace/workspace';

export type JobFileView = Extract<FileView, { kind: 'job' }>;

const NOT_EMITTED: Record<JobFileView['standing'], string | undefined> = {
  current: undefined,
  joblet: 'a joblet',
  'older-version': 'an older version of its job',
  recycled: 'in the recycle bin',
  copy: 'a copy of another job',
  gone: 'no longer on disk',
};

/** Why a file gives no events of its own, to follow "it is". */
export function whyNotEmitted(view: JobFileView): string | undefined {
  return NOT_EMITTED[view.standing];
}

/** What a reader must know before trusting what is shown for this file, as plain sentences. */
export function caveats(view: JobFileView, file: string): string[] {
  const { job } = view.lineage;
  const notes: string[] = [];
  if (view.standing === 'joblet') {
    notes.push(job.file === file ? 'No job uses this joblet.' : `Shown as the job ${job.name} uses this joblet.`);
  } else if (view.standing !== 'current') {
    notes.push(`This file is ${whyNotEmitted(view)}, and is not emitted.`);
  }
  if (view.isProvisional) notes.push("Provisional: resolved on the job's own values until its callers are indexed.");
  if (view.isProjectAlone)
    notes.push('Other projects, and definitions and context files outside this one, are not read yet.');
  return notes;
}
