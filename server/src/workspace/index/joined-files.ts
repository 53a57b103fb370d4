import { withWrittenFiles } from '../../lineage/join-files';
import type { Pausable } from '../../lineage/pausable';
import { WrittenFiles, writesSameFiles } from '../../lineage/written-files';
import { oncePerObject } from '../../model/collections';
import type { JobLineage } from '../../model/job-lineage';

/** Gives jobs the files that other jobs write for them. Most edits change no written file, and then the others stay. */
export class JoinedFiles {
  /** With the files as they were at the last `update`. Before the first, it adds none. */
  join: (lineage: JobLineage) => JobLineage = (lineage) => lineage;
  private isStale = true;

  replace(old: JobLineage | undefined, current: JobLineage | undefined): void {
    this.isStale ||= !writesSameFiles(old, current);
  }

  /** May be abandoned at any `yield`, which leaves all as it was. */
  *update(lineages: () => JobLineage[]): Pausable<void> {
    if (!this.isStale) return;
    const jobs = lineages();
    const files = yield* WrittenFiles.of(jobs);
    const join = oncePerObject((lineage: JobLineage) => withWrittenFiles(lineage, files));
    for (const lineage of jobs) yield void join(lineage);
    [this.join, this.isStale] = [join, false];
  }
}
