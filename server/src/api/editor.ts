import type {
  CallHierarchyIncomingCall,
  CallHierarchyItem,
  CallHierarchyOutgoingCall,
  CodeAction,
  CodeActionParams,
  CodeLens,
  CompletionItem,
  Diagnostic,
  DocumentSymbol,
  Hover,
  Location,
  Position,
  ReferenceParams,
  SymbolInformation,
  TextDocumentPositionParams,
  WorkspaceEdit,
  WorkspaceSymbol,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { LiveCatalogCheck } from '../checks/catalog/live-check';
import type { LineageChanges } from '../model/changes';
import { identityKey } from '../model/dataset';
import type { LineageGraph } from '../model/graph';
import { nameOf } from '../model/paths';
import type { Place } from '../model/place';
import type { ReportedProblem } from '../model/problem';
import type { TraceAnswer } from '../model/trace';
import { faultOfNamespace } from '../naming/conventions';
import { readOtherLineage } from '../openlineage/other-tools/read';
import type { Results, TraceStart, TraceStartsParams } from '../protocol/answers';
import type { GraphSourceParams } from '../protocol/graph';
import { pathOf } from '../protocol/uris';
import type { CatalogParams, CatalogResult, ExportResult, FixParams, TreeNode } from '../protocol/workspace';
import { LastRuns, type RunListener } from '../runs/last-runs';
import { changeResults } from '../views/diff/results';
import { completeConfiguration } from '../views/editor/configuration-completion';
import { diagnosticOf } from '../views/editor/diagnostics';
import { lenses } from '../views/editor/lenses';
import { Links } from '../views/editor/links';
import { editFor, quickFixes } from '../views/editor/quick-fixes';
import { buildGraph } from '../views/graph/build';
import { hover } from '../views/hover/hover';
import { JobView } from '../views/job-view/job-view';
import { incomingCalls, outgoingCalls, prepareCalls } from '../views/navigation/call-hierarchy';
import { cursorAt, type Cursor } from '../views/navigation/cursor';
import { definitions } from '../views/navigation/definition';
import { flattened, outline } from '../views/navigation/outline';
import { references } from '../views/navigation/references';
import { workspaceSymbols } from '../views/navigation/search';
import { Pictures } from '../views/picture/pictures';
import { traceResults } from '../views/trace/results';
import { startsAt, startsNamed, tagsOf } from '../views/trace/starts';
import { children } from '../views/tree/tree';
import { openArchive } from '../workspace/files/archive';
import { CONFIGURATION_FILE, isItemName } from '../workspace/files/folder-names';
import { resolveScope, type Scope } from '../workspace/files/scope';
import type { Workspace } from '../workspace/workspace';
import type { EventBatch, ExportOptions } from './events';

/** What the service needs from the editor. */
export interface EditorClient extends RunListener {
  /** Whether it implements `ClientCommand`. Without that, links are plain URIs and lenses only inform. */
  hasCommands: boolean;
}

/** The questions of an editor, in LSP's own types. Most are answered at once, from the jobs that are indexed. */
export class EditorService {
  readonly lastRuns: LastRuns;
  readonly pictures: Pictures;
  readonly jobView: JobView;
  private readonly links: Links;
  private readonly catalogCheck: LiveCatalogCheck;

  constructor(
    readonly workspace: Workspace,
    client: EditorClient,
  ) {
    this.links = new Links(workspace, client.hasCommands);
    this.lastRuns = new LastRuns(workspace, client);
    this.catalogCheck = new LiveCatalogCheck(workspace);
    this.pictures = new Pictures(workspace, (job) => this.lastRuns.of(job));
    this.jobView = new JobView(workspace, this.links, {
      canvas: (params) => this.pictures.canvas(params),
      problems: () => this.problems(),
    });
  }

  /** The folders whose changes matter, for an editor that watches in our place. */
  watchedAreas(): Pick<Scope, 'areas' | 'roots'> {
    const { areas, roots } = resolveScope(this.workspace.options);
    return {
      areas: areas.map((area) => ({ ...area, folder: this.workspace.pathOf(area.folder) })),
      roots: roots.map((root) => this.workspace.pathOf(root)),
    };
  }

  problems(): ReportedProblem[] {
    return [...this.workspace.problems(), ...this.catalogCheck.problems];
  }

  diagnosticOf(problem: ReportedProblem): Diagnostic {
    return diagnosticOf(problem, this.links);
  }

  quickFixes(params: CodeActionParams): CodeAction[] {
    return quickFixes(this.workspace, this.links, this.problems(), params);
  }

  /** Undefined if the file is no configuration, or no valid YAML. */
  editForFix({ uri, fix }: FixParams): WorkspaceEdit | undefined {
    return isConfiguration(uri) ? editFor(this.workspace, pathOf(uri) ?? '', fix) : undefined;
  }

  completions(document: TextDocument, position: Position): CompletionItem[] {
    return isConfiguration(document.uri) ? completeConfiguration(this.workspace, document, position) : [];
  }

  hover(params: TextDocumentPositionParams, document?: TextDocument): Hover | null {
    const cursor = cursorAt(this.workspace, params, document);
    return cursor ? hover(this.workspace, this.links, cursor) : null;
  }

  cardAt(params: TextDocumentPositionParams): string | null {
    const cursor = cursorAt(this.workspace, params);
    return cursor ? this.jobView.cardAt(cursor) : null;
  }

  /** Why an archive is of no use, to follow its name. */
  async faultOfArchive(path: string): Promise<string | undefined> {
    const { entries, refusals } = await openArchive(path, true);
    if ([...entries.keys()].some(isItemName)) return undefined;
    const [refusal] = refusals.values();
    return refusal ? `cannot be read: ${refusal}` : 'holds no Talend item. In Studio, use "Export items"';
  }

  lenses(uri: string): CodeLens[] {
    return this.inFile(uri, (file) => lenses(this.workspace, this.links, file, (job) => this.lastRuns.of(job)));
  }

  async children(parent: string | undefined): Promise<TreeNode[]> {
    if (!parent) await this.workspace.prepareProjects();
    return children(this.workspace, this.links, parent);
  }

  locate(place: Place): Location {
    return this.links.location(place);
  }

  definitions(params: TextDocumentPositionParams): Location[] {
    return this.atCursor(params, (cursor) => definitions(this.workspace, cursor).map((place) => this.locate(place)));
  }

  /** The index must be current, as for `incomingCalls` and `traceStarts`. */
  references(params: ReferenceParams): Location[] {
    const places = this.atCursor(params, (cursor) => references(this.workspace, cursor, params.context));
    return places.map((place) => this.locate(place));
  }

  prepareCalls(params: TextDocumentPositionParams): CallHierarchyItem[] {
    return this.atCursor(params, (cursor) => prepareCalls(this.workspace, cursor));
  }

  incomingCalls(uri: string): CallHierarchyIncomingCall[] {
    return this.inFile(uri, (file) => incomingCalls(this.workspace, file));
  }

  outgoingCalls(uri: string): CallHierarchyOutgoingCall[] {
    return this.inFile(uri, (file) => outgoingCalls(this.workspace, file));
  }

  outline(uri: string, { isNested }: { isNested: boolean }): DocumentSymbol[] | SymbolInformation[] {
    const symbols = this.inFile(uri, (file) => outline(this.workspace, file));
    return isNested ? symbols : flattened(symbols, uri);
  }

  symbols(query: string, options: { canResolve: boolean }): WorkspaceSymbol[] {
    return workspaceSymbols(this.workspace, this.links, query, options);
  }

  resolveSymbol(symbol: WorkspaceSymbol): WorkspaceSymbol {
    return symbol.data ? { ...symbol, location: this.locate(symbol.data as Place) } : symbol;
  }

  traceStarts(params: TraceStartsParams): TraceStart[] {
    if ('query' in params) return startsNamed(this.workspace, params.query);
    return this.atCursor(params.at, (cursor) => startsAt(this.workspace, cursor, params.direction));
  }

  tags(): string[] {
    return tagsOf(this.workspace);
  }

  traceResults(answer: TraceAnswer): Results {
    return traceResults(this.workspace, this.links, answer);
  }

  changeResults(changes: LineageChanges): Results {
    return changeResults(this.workspace, this.links, changes);
  }

  async export(batch: EventBatch, options: ExportOptions): Promise<ExportResult> {
    const ofBatch = { jobCount: batch.jobs.length, skipped: batch.skipped() };
    if (batch.jobs.length === 0) return { ...ofBatch, summary: [], failures: [], lines: [] };
    const lines = batch.warnings.map((warning) => `warning: ${warning}`);
    const listener = { tell: (line: string) => void lines.push(line), progress: () => undefined };
    const { summary, failures } = await (await import('./events')).exportEvents(batch, options, listener);
    return { ...ofBatch, summary, failures, lines };
  }

  /** The graph of some indexed jobs, by their ids. */
  graphOf(ids: string[]): LineageGraph {
    const wanted = new Set(ids);
    return buildGraph(this.workspace.jobs().filter(({ job }) => wanted.has(identityKey(job))));
  }

  /** Reads another tool's lineage, for the views that give `name` as their source. Without a source, forgets it. */
  async setGraphSource({ name, source }: GraphSourceParams): Promise<void> {
    const other = source && (await readOtherLineage(source));
    this.pictures.setSource(name, other && { graph: other.graph(), faults: other.faults });
  }

  /** Near misses are problems from the next `compareAgain` on, until another catalog is given, or none. */
  async useCatalog({ catalog, source }: CatalogParams): Promise<void> {
    this.catalogCheck.use(source ? (await readOtherLineage(source)).catalog() : catalog);
  }

  /** Tells whether it compared the jobs with the catalog. */
  compareAgain(): boolean {
    return this.catalogCheck.refresh();
  }

  comparison(): CatalogResult {
    return this.catalogCheck.result();
  }

  faultOfNamespace(namespace: string): string | undefined {
    return faultOfNamespace(namespace);
  }

  private atCursor<T>(params: TextDocumentPositionParams, answer: (cursor: Cursor) => T[]): T[] {
    const cursor = cursorAt(this.workspace, params);
    return cursor ? answer(cursor) : [];
  }

  private inFile<T>(uri: string, answer: (file: string) => T[]): T[] {
    const path = pathOf(uri);
    return path ? answer(this.workspace.fileOf(path)) : [];
  }
}

function isConfiguration(uri: string): boolean {
  return nameOf(pathOf(uri) ?? '').toLowerCase() === CONFIGURATION_FILE;
}
