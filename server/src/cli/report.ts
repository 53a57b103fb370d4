import { count } from '../model/text';
import { formatOf, writeReport } from '../report/documents/write';
import { analyse, type AnalysisFlags } from './analyse';
import { tellFileProblems } from './findings';
import { absolutePath } from './location';
import { EXIT, tell, type ExitCode } from './output';

export interface ReportFlags extends AnalysisFlags {
  out: string;
}

export async function runReport(paths: string[], flags: ReportFlags): Promise<ExitCode> {
  // A wrong name is refused before the analysis, which can take a while.
  formatOf(flags.out);
  const { workspace, jobs } = await analyse(paths, flags);
  const hasUnreadFiles = tellFileProblems(workspace);
  if (jobs.length === 0) throw new Error('No job could be read.');

  const { mappingRows } = await writeReport(workspace, { roots: paths.map(absolutePath), jobs, file: flags.out });
  tell(`Wrote the mapping of ${count(jobs.length, 'job')}, ${count(mappingRows, 'row')}, to ${flags.out}.`);
  return hasUnreadFiles ? EXIT.failures : EXIT.done;
}
