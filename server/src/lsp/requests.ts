import {
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
  TextDocumentSyncKind,
  WorkDoneProgress,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type RequestType,
  type ServerCapabilities,
  type TextDocuments,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { EditorService } from '../api/editor';
import { formatChanges, formatFound, formatTrace, formatUsages, foundResults, usageResults } from '../api/formats';
import { LineageService } from '../api/service';
import { levelOf, type EdgeLevel, type LineageGraph } from '../model/graph';
import { datasetNames } from '../model/job-lineage';
import { nameOf } from '../model/paths';
import type { Place } from '../model/place';
import { Refusal } from '../model/refusal';
import type { EventRequest, JobSelection } from '../model/requests';
import { listed } from '../model/text';
import {
  CatalogQueryRequest,
  ChangesRequest,
  DefinitionsRequest,
  FindRequest,
  FormatRequest,
  ReportRequest,
  TagsRequest,
  TraceRequest,
  TraceStartsRequest,
  UsagesRequest,
} from '../protocol/answers';
import {
  GraphSearchRequest,
  GraphSourceRequest,
  GraphStartRequest,
  LocateRequest,
  OwnJobsRequest,
  PictureRequest,
} from '../protocol/graph';
import { CardAtRequest, ColumnLineageRequest, SheetRequest } from '../protocol/job-view';
import { pathOf } from '../protocol/uris';
import {
  ARCHIVE_SCHEME,
  ArchiveFaultRequest,
  CatalogRequest,
  ChildrenRequest,
  DatasetNamesRequest,
  EventsRequest,
  ExportRequest,
  FixRequest,
  KitRequest,
  NamespaceFaultRequest,
  type EventsParams,
} from '../protocol/workspace';
import type { Session } from './session';

export const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  definitionProvider: true,
  referencesProvider: true,
  callHierarchyProvider: true,
  documentSymbolProvider: true,
  workspaceSymbolProvider: { resolveProvider: true },
  hoverProvider: true,
  codeLensProvider: {},
  codeActionProvider: { codeActionKinds: ['quickfix'] },
  completionProvider: {},
  workspace: {
    workspaceFolders: { supported: true, changeNotifications: true },
    textDocumentContent: { schemes: [ARCHIVE_SCHEME] },
  },
};

const LISTED_CANDIDATES = 5;

/** Each handler awaits the session, which keeps messages in their order while the workspace opens. */
export function answerStandardRequests(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  session: Promise<Session>,
  client: ClientCapabilities,
): void {
  const editor = async (): Promise<EditorService> => (await session).editor;
  const indexed = async (): Promise<EditorService> => (await (await session).indexed()).editor;
  const { callHierarchy } = connection.languages;
  const isNested = client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport ?? false;
  const canResolve = client.workspace?.symbol?.resolveSupport?.properties.includes('location.range') ?? false;

  connection.onHover(async (params) => (await editor()).hover(params, documents.get(params.textDocument.uri)));
  connection.onCodeLens(async ({ textDocument }) => (await editor()).lenses(textDocument.uri));
  connection.onCodeAction(async (params) => (await editor()).quickFixes(params));
  connection.onCompletion(async ({ textDocument, position }) => {
    const document = documents.get(textDocument.uri);
    return document ? (await editor()).completions(document, position) : [];
  });
  connection.onDefinition(async (params) => (await editor()).definitions(params));
  connection.onReferences(async (params) => (await indexed()).references(params));
  connection.onDocumentSymbol(async ({ textDocument }) => (await editor()).outline(textDocument.uri, { isNested }));
  connection.onWorkspaceSymbol(async ({ query }) => (await editor()).symbols(query, { canResolve }));
  connection.onWorkspaceSymbolResolve(async (symbol) => (await editor()).resolveSymbol(symbol));
  callHierarchy.onPrepare(async (params) => {
    const items = (await editor()).prepareCalls(params);
    return items.length > 0 ? items : null;
  });
  callHierarchy.onIncomingCalls(async ({ item }) => (await indexed()).incomingCalls(item.uri));
  callHierarchy.onOutgoingCalls(async ({ item }) => (await editor()).outgoingCalls(item.uri));
  connection.workspace.textDocumentContent.on(async ({ uri }) => {
    const file = pathOf(uri);
    const text = file && (await editor()).workspace.textOf(file);
    return text === undefined ? null : { text };
  });
}

export function answerOwnRequests(connection: Connection, session: Promise<Session>): void {
  const on = <Params, Result>(
    type: RequestType<Params, Result, void>,
    answer: (params: Params, session: Session, signal: AbortSignal) => Result | Promise<Result>,
  ): void =>
    void connection.onRequest(type.method, async (params: Params, token: CancellationToken) => {
      const cancelling = new AbortController();
      token.onCancellationRequested(() => cancelling.abort());
      try {
        return await answer(params, await session, cancelling.signal);
      } catch (error) {
        if (cancelling.signal.aborted) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
        if (!(error instanceof Refusal)) throw error;
        const message = `${error.message} ${listed(error.candidates, LISTED_CANDIDATES)}`.trim();
        throw new ResponseError(LSPErrorCodes.RequestFailed, message);
      }
    });

  const onceIndexed: typeof on = (type, answer) =>
    on(type, async (params, opened, signal) => answer(params, await opened.indexed(), signal));

  on(ChildrenRequest, ({ parent }, { editor }) => editor.children(parent));
  on(FixRequest, (params, { editor }) => {
    const edit = editor.editForFix(params);
    if (edit) return edit;
    throw new ResponseError(ErrorCodes.InvalidRequest, `Mend the YAML in ${nameOf(pathOf(params.uri) ?? '')} first.`);
  });
  on(CatalogRequest, async (params, { editor, indexer }) => {
    await editor.useCatalog(params);
    await indexer.run();
    return editor.comparison();
  });
  on(ArchiveFaultRequest, async ({ path }, { editor }) => (await editor.faultOfArchive(path)) ?? null);
  on(NamespaceFaultRequest, ({ namespace }, { editor }) => editor.faultOfNamespace(namespace) ?? null);

  on(GraphStartRequest, (subject, { editor }) => editor.pictures.start(subject));
  on(PictureRequest, (params, { editor }) =>
    withPaths(editor.jobView.withProblems(editor.pictures.picture(params), params), editor),
  );
  on(SheetRequest, (params, { editor }) => withPaths(editor.jobView.sheet(params), editor));
  on(ColumnLineageRequest, (params, { editor }) => editor.jobView.lineage(params));
  on(CardAtRequest, (params, { editor }) => editor.cardAt(params));
  on(GraphSearchRequest, (params, { editor }) => editor.pictures.search(params));
  on(GraphSourceRequest, (params, { editor }) => editor.setGraphSource(params));
  on(LocateRequest, (place, { editor }) => editor.locate(place));
  on(OwnJobsRequest, ({ jobs }, { editor }) => withPaths(withEdgesByLevel(editor.graphOf(jobs)), editor));

  onceIndexed(DatasetNamesRequest, async (_, { service }) => datasetNames(await service.jobs()));
  onceIndexed(TraceStartsRequest, (params, { editor }) => editor.traceStarts(params));
  on(TagsRequest, (_, { editor }) => editor.tags());
  onceIndexed(TraceRequest, async (question, { service, editor }) => {
    const answer = await service.trace(question);
    return { ...editor.traceResults(answer), answer };
  });
  onceIndexed(ChangesRequest, async ({ revision }, { service, editor }) => {
    const changes = await service.changesSince(revision ?? 'HEAD');
    return { ...editor.changeResults(changes), changes };
  });
  onceIndexed(DefinitionsRequest, (_, { service }) => service.definitions());
  onceIndexed(CatalogQueryRequest, ({ server }, { service }) => service.catalogQuery({ server }));
  onceIndexed(FindRequest, async ({ text }, { service }) => {
    const answer = await service.find(text);
    return { ...foundResults(answer), answer };
  });
  onceIndexed(UsagesRequest, async (question, { service }) => {
    const answer = await service.usages(question);
    return { ...usageResults(answer), answer };
  });
  on(FormatRequest, (params) => {
    if ('found' in params) return formatFound(params.found, params.format);
    if ('usages' in params) return formatUsages(params.usages, params.format);
    return 'answer' in params
      ? formatTrace(params.answer, params.format)
      : formatChanges(params.changes, params.format);
  });
  onceIndexed(ReportRequest, ({ file, kind, uris, workDoneToken }, { service }, signal) => {
    const onProgress = (done: number, total: number): void => {
      if (workDoneToken === undefined) return;
      void connection.sendProgress(WorkDoneProgress.type, workDoneToken, {
        kind: 'report',
        message: `${done} of ${total}`,
      });
    };
    return service.report(file, { kind, paths: pathsOf(uris), signal, onProgress });
  });
  onceIndexed(EventsRequest, async (params, { service }) => {
    const { units, jobs, warnings, skipped, outline } = await service.events(eventRequestOf(params));
    return { events: [...units()].flat(), jobCount: jobs.length, warnings, skipped: skipped(), outline: outline() };
  });
  onceIndexed(ExportRequest, async ({ folder, ...params }, { service, editor }) => {
    const batch = await service.events(eventRequestOf(params));
    return editor.export(batch, { folder, target: params.target });
  });
  on(KitRequest, async ({ folder }, { editor }) => {
    // From the files as they are saved, which is what Studio builds, and whatever context the editor shows.
    const saved = new LineageService({ ...editor.workspace.options, context: undefined, isForEditor: true });
    return saved.kit(folder).finally(() => saved.close());
  });
}

function eventRequestOf({ uris, nest, target, withoutGit }: EventsParams): EventRequest & JobSelection {
  return { paths: pathsOf(uris), nest: nest || undefined, target, withoutGit };
}

function pathsOf(uris: string[] | undefined): string[] | undefined {
  return uris?.flatMap((uri) => pathOf(uri) ?? []);
}

/** The protocol names the file of a place by its path on this machine. */
function withPaths<Answer>(answer: Answer, { workspace }: EditorService): Answer {
  const replace = (key: string, value: Place | undefined): unknown =>
    key === 'place' && value ? { ...value, file: workspace.pathOf(value.file) } : value;
  return JSON.parse(JSON.stringify(answer, replace)) as Answer;
}

/** The form in which `OwnJobsRequest` was released. */
function withEdgesByLevel({ datasets, jobs }: LineageGraph): object {
  const lists: Record<EdgeLevel, object[]> = { columns: [], rows: [], datasets: [] };
  for (const edge of jobs.flatMap(({ edges }) => edges)) {
    const { job, kind, conditional, masking, influences: kinds, component, expression, place, gaps } = edge;
    const explanation = { component, expression, place, gaps };
    const details = {
      columns: { kind, conditional, masking, ...explanation },
      rows: { kinds, ...explanation },
      datasets: {},
    };
    lists[levelOf(edge)].push({ source: edge.source.id, target: edge.target.id, job, ...details[levelOf(edge)] });
  }
  const { columns: columnEdges, rows: rowEdges, datasets: tableEdges } = lists;
  return { datasets, jobs: jobs.map((job) => ({ ...job, edges: undefined })), columnEdges, rowEdges, tableEdges };
}
