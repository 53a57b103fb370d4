import type { Connection } from 'vscode-languageserver';
import { buildGraph } from '../../graph/build';
import { jobId } from '../../model/graph';
import type { Session } from '../session';
import { Pictures } from './pictures';
import { GraphSearchRequest, GraphStartRequest, LocateRequest, OwnJobsRequest, PictureRequest } from './protocol';

export function answerGraphRequests(connection: Connection, session: Promise<Session>): void {
  let made: Pictures | undefined;
  const pictures = async (): Promise<Pictures> => {
    const { workspace, lastRuns } = await session;
    return (made ??= new Pictures(workspace, (job) => lastRuns.of(job)));
  };
  connection.onRequest(GraphStartRequest, async (subject) => (await pictures()).start(subject));
  connection.onRequest(PictureRequest, async (params) => (await pictures()).picture(params));
  connection.onRequest(GraphSearchRequest, async (params) => (await pictures()).search(params));
  connection.onRequest(LocateRequest, async (place) => (await session).links.location(place));
  connection.onRequest(OwnJobsRequest, async ({ jobs }) => {
    // It must not start an index run: the client asks again after each one.
    const { workspace } = await session;
    const wanted = new Set(jobs);
    return buildGraph(workspace.jobs().filter(({ job }) => wanted.has(jobId(job))));
  });
}
