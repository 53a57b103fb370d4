import { NameNotFound } from '../graph/find';
import { answerTrace } from '../report/trace/answer';
import { formatTrace, type TraceFormat } from '../report/trace/formats';
import { analyse, type AnalysisFlags } from './analyse';
import { tellFileProblems } from './findings';
import { locate } from './location';
import { EXIT, tell, type ExitCode } from './output';

export interface TraceFlags extends AnalysisFlags {
  downstream?: boolean;
  tag?: string;
  rows: boolean;
  format: TraceFormat;
}

const LISTED_CANDIDATES = 30;

export async function runTrace(
  path: string,
  dataset: string | undefined,
  column: string | undefined,
  flags: TraceFlags,
): Promise<ExitCode> {
  const { tag, rows, format } = flags;
  if (dataset === undefined && tag === undefined) throw new Error('Give a dataset to trace after the path, or --tag.');
  const { workspace, jobs } = await analyse([path], flags);
  const hasUnreadFiles = tellFileProblems(workspace);
  try {
    const question = { dataset, column, tag, rows, direction: flags.downstream ? 'downstream' : 'upstream' } as const;
    process.stdout.write(
      formatTrace(
        answerTrace(workspace, question, (place) => locate(place, workspace), jobs),
        format,
      ),
    );
    return hasUnreadFiles ? EXIT.failures : EXIT.done;
  } catch (error) {
    if (!(error instanceof NameNotFound)) throw error;
    const rest = error.candidates.length - LISTED_CANDIDATES;
    tell(`error: ${error.message}`);
    for (const candidate of error.candidates.slice(0, LISTED_CANDIDATES)) tell(`  ${candidate}`);
    if (rest > 0) tell(`  and ${rest} more`);
    return EXIT.nothingDone;
  }
}
