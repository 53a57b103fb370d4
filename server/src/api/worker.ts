/** A thread of a cold index. `cli/main.ts` starts it. */
import { worker } from 'workerpool';
import { loadJavaParser } from '../java/parser';
import { analyseJob } from '../lineage/analyse';
import { withoutPause } from '../lineage/pausable';
import { resolveScope } from '../workspace/files/scope';
import { JobRecord } from '../workspace/index/job-record';
import type { Entries, Task } from '../workspace/index/workers';
import { ProjectSet } from '../workspace/project-set';

let projectSet: ProjectSet | undefined;

async function analyse({ options, jobs }: Task): Promise<Entries> {
  const own = (projectSet ??= new ProjectSet(resolveScope(options), options));
  await Promise.all([loadJavaParser(), own.sources.tree.complete()]);
  const entries: Entries = (own.cache.inTransit = new Map());
  own.memos.advance();
  const records = new Map<string, JobRecord>();
  for (const [file, callers] of jobs) {
    const record = new JobRecord(own, file, analyseJob);
    record.setCallers(callers.flatMap((caller) => records.get(caller) ?? []));
    record.first();
    records.set(file, record);
  }
  // Forgets what only earlier tasks needed, such as other projects' context groups.
  own.memos.sweep();
  withoutPause(own.facts.save());
  return entries;
}

worker({ analyse });
