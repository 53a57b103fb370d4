import { LSPErrorCodes, ResponseError, type Connection } from 'vscode-languageserver';
import { NameNotFound } from '../../graph/find';
import { listed } from '../../model/text';
import { changesSince } from '../../report/changes/changes';
import { writeReport } from '../../report/documents/write';
import { GitError } from '../../report/git';
import { locationOf } from '../../report/location';
import { answerTrace } from '../../report/trace/answer';
import { unreadFiles } from '../../report/unread-files';
import { isWithin } from '../../workspace/files/paths';
import { cursorAt } from '../navigation/cursor';
import { indexed } from '../navigation/requests';
import type { Session } from '../session';
import { pathOf } from '../uris';
import { changeResults } from './change-results';
import {
  ChangesRequest,
  ReportRequest,
  TagsRequest,
  TraceRequest,
  TraceStartsRequest,
  type ReportParams,
  type ReportResult,
} from './protocol';
import { startsAt, startsNamed, tagsOf } from './starts';
import { traceResults } from './trace-results';

export function answerImpact(connection: Connection, session: Promise<Session>): void {
  connection.onRequest(TraceStartsRequest, async (params) => {
    // A job's callers can change the names of its datasets.
    const { workspace } = await indexed(session);
    if ('query' in params) return startsNamed(workspace, params.query);
    const cursor = cursorAt(workspace, params.at);
    return cursor ? startsAt(workspace, cursor, params.direction) : [];
  });
  connection.onRequest(TagsRequest, async () => tagsOf((await session).workspace));
  connection.onRequest(TraceRequest, (question) =>
    refusing(async () => {
      const { workspace, links } = await indexed(session);
      const answer = answerTrace(workspace, question, (place) => locationOf(workspace, place));
      return { ...traceResults(workspace, links, answer), answer };
    }),
  );
  connection.onRequest(ChangesRequest, ({ revision }) =>
    refusing(async () => {
      const { workspace, links, options } = await indexed(session);
      const changes = await changesSince(workspace, options(), revision);
      return { ...changeResults(workspace, links, changes), changes };
    }),
  );
  connection.onRequest(ReportRequest, async (params) => report(await indexed(session), params));
}

async function report({ workspace, options }: Session, { file, uris }: ReportParams): Promise<ReportResult> {
  const paths = uris?.flatMap((uri) => pathOf(uri) ?? []);
  const isInScope = (item: string): boolean => !paths || paths.some((path) => isWithin(item, path));
  const jobs = workspace.jobs().filter(({ job }) => isInScope(job.file));
  if (jobs.length === 0) throw refusal('There is no current Talend job there, so no mapping was written.');
  const unreadCount = unreadFiles(workspace).filter(({ place }) => isInScope(place.file)).length;
  try {
    const { mappingRows } = await writeReport(workspace, { file, roots: options().roots, jobs });
    return { jobCount: jobs.length, mappingRows, unreadCount };
  } catch (error) {
    throw refusal((error as Error).message);
  }
}

async function refusing<T>(answer: () => Promise<T>): Promise<T> {
  try {
    return await answer();
  } catch (error) {
    if (error instanceof NameNotFound) throw refusal(`${error.message} ${listed(error.candidates, 5)}`.trim());
    throw error instanceof GitError ? refusal(error.message) : error;
  }
}

function refusal(message: string): ResponseError {
  return new ResponseError(LSPErrorCodes.RequestFailed, message);
}
