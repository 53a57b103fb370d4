import type { LastRun } from '../model/facets';
import type { JobLineage } from '../model/job-lineage';
import { findLoggedJob } from './logged-designs';
import type { Run } from './model';
import { RunReader, type ReaderOptions } from './reader';
import { rowCounts, totalOf } from './row-counts';

/** The latest run of each job in some Stats & Logs files. */
export class LoggedRuns {
  private readonly reader: RunReader;
  private readonly latest = new Map<string, Run>();
  private matched?: { jobs: JobLineage[]; byFile: Map<string, Run> };

  constructor(options: ReaderOptions) {
    this.reader = new RunReader(options);
  }

  /** Reads what is new in the files, yielding to the event loop. Tells whether a job's last run changed. */
  async update(signal?: AbortSignal): Promise<boolean> {
    let hasChanged = false;
    for (const batch of this.reader.read()) {
      for (const run of batch) {
        const key = [run.project, run.job, run.jobId].join('\n');
        if (run.startTime < (this.latest.get(key)?.startTime ?? 0)) continue;
        this.latest.set(key, run);
        this.matched = undefined;
        hasChanged = true;
      }
      await new Promise(setImmediate);
      if (signal?.aborted) break;
    }
    return hasChanged;
  }

  of(lineage: JobLineage, jobs: JobLineage[]): LastRun | undefined {
    if (this.matched?.jobs !== jobs) {
      const oldestFirst = [...this.latest.values()].sort((a, b) => a.startTime - b.startTime);
      this.matched = {
        jobs,
        byFile: new Map(oldestFirst.map((run) => [findLoggedJob(jobs, run)?.job.file ?? '', run])),
      };
    }
    const run = this.matched.byFile.get(lineage.job.file);
    return (
      run && {
        runId: run.id,
        status: run.status,
        startTime: new Date(run.startTime).toISOString(),
        durationMs: run.durationMs,
        rowCount: totalOf(rowCounts(lineage, run.meters).written),
        context: run.context,
      }
    );
  }
}
