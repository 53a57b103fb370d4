import type { JobIdentity } from '../model/job-lineage';

/** Where the routine looks for a job's sidecar. It knows a job by its project and name alone. */
export interface SidecarPlace {
  /** Below a folder of sidecars. */
  name: string;
  /** Set for a job with the project and name of an earlier one. Only a folder of its own can tell it apart. */
  namesake?: { of: string; folder: string };
}

export const SIDECAR_SUFFIX = '.sidecar.json';

/** By the job's file. Give every job, so that a place does not depend on which of them are chosen. */
export function sidecarPlaces(jobs: JobIdentity[]): Map<string, SidecarPlace> {
  const places = new Map<string, SidecarPlace>();
  const byStem = new Map<string, JobIdentity[]>();
  for (const job of jobs) {
    const stem = `${fileName(job.project).toUpperCase()}/${fileName(job.name)}`;
    // Windows and macOS take names that differ in case for one file.
    const earlier = byStem.get(stem.toLowerCase()) ?? [];
    byStem.set(stem.toLowerCase(), [...earlier, job]);
    const isPlain = (earlier[0] ?? job).name === job.name;
    const name = `${stem}${isPlain ? '' : `.${javaHash(job.name)}`}${SIDECAR_SUFFIX}`;
    const [first, ...others] = earlier.filter((each) => each.name === job.name);
    places.set(job.file, { name, namesake: first && { of: first.file, folder: `namesakes-${others.length + 1}` } });
  }
  return places;
}

function fileName(label: string): string {
  return label.replace(/[^\w-]/gu, '_');
}

/** `Integer.toHexString(text.hashCode())`, which the routine works out too. */
function javaHash(text: string): string {
  return (text.split('').reduce((hash, unit) => (Math.imul(hash, 31) + unit.charCodeAt(0)) | 0, 0) >>> 0).toString(16);
}
