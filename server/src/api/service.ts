import { unreadFiles } from '../checks/problems';
import type { LineageChanges } from '../model/changes';
import type { CatalogQuery, DefinitionsAnswer } from '../model/database-object';
import type { TargetName } from '../model/event';
import type { JobLineage } from '../model/job-lineage';
import { rangeIn, type Place, type SourceRange } from '../model/place';
import { describeFinding, findingOf, isFileProblem } from '../model/problem';
import { Refusal } from '../model/refusal';
import {
  REPORT_NAMES,
  type CheckRequest,
  type EventRequest,
  type JobSelection,
  type KitResult,
  type ReportKind,
  type ReportResult,
  type ServerRequest,
} from '../model/requests';
import { messageOf } from '../model/text';
import type { TraceAnswer, TraceQuestion } from '../model/trace';
import { listObjects, queryFor } from '../views/definitions';
import type { FindAnswer, UsagesAnswer, UsagesQuestion } from '../model/usages';
import { describeJobs } from '../views/job-description';
import type { CheckAnswer } from '../views/problems/formats';
import { ReportScope, type Pace } from '../views/report/scope';
import { answerTrace } from '../views/trace/answer';
import { findNames } from '../views/usages/find';
import { answerUsages } from '../views/usages/usages';
import { userCacheFolder } from '../workspace/cache/cache';
import { existingPath, normalisePath } from '../workspace/files/disk';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace';
import type { diffOf } from './diff';
import type { EditorClient, EditorService } from './editor';
import type { EmitRequest } from './emit';
import type { EventBatch, LastRunRequest } from './events';
import { openWorkspace } from './open-workspace';
import type { RunsRequest, RunsResult } from './runs';
import { checkContext, liesIn, selectJobs, type Listener, type SelectedJobs } from './selection';

export interface ServiceOptions extends WorkspaceOptions {
  /** Spells a file's absolute path in an answer. */
  showPath?: (path: string) => string;
  listener?: Listener;
  /** The paths are an editor's, which need not exist or hold a job, and its user sees unread files as problems. */
  isForEditor?: boolean;
}

/** From a front's `--cache` and `--no-cache`. */
export function cacheFolderOf(choice: string | false | undefined): string | undefined {
  return choice === false ? undefined : normalisePath(choice ?? userCacheFolder());
}

const SILENT: Listener = { tell: () => undefined, progress: () => undefined };

/**
 * Every question and action, for every front. Nothing is read until the first is asked, and each brings the index up
 * to date first. An expected failure is a `Refusal`. Large parts are imported when they are needed, to start sooner.
 */
export class LineageService {
  private opening?: Promise<Workspace>;
  private readonly listener: Listener;
  private readonly showPath: (path: string) => string;

  constructor(private readonly options: ServiceOptions) {
    this.listener = options.listener ?? SILENT;
    this.showPath = options.showPath ?? ((path) => path);
  }

  /** What an editor asks about its open files, which is answered while indexing goes on. */
  async forEditor(client: EditorClient): Promise<EditorService> {
    return new (await import('./editor')).EditorService(await this.open(), client);
  }

  async jobs(selection: JobSelection = {}): Promise<JobLineage[]> {
    return (await this.analyse(selection)).jobs;
  }

  /** Where the file of a `Place` or of a job lies on this machine. */
  async pathOf(file: string): Promise<string> {
    return (await this.open()).pathOf(file);
  }

  /** Whether an answer may lack jobs because of it. */
  async hasUnreadFiles(): Promise<boolean> {
    return (await this.open()).fileProblems().some((problem) => isFileProblem(problem) && problem.severity === 'error');
  }

  async check(request: CheckRequest & ServerRequest = {}): Promise<CheckAnswer> {
    return (await import('./check')).check(() => this.select(request), request, this.listener);
  }

  async trace(question: TraceQuestion & Pick<JobSelection, 'job'>): Promise<TraceAnswer> {
    const { workspace, jobs, locate } = await this.analyse({ job: question.job }, { needsJobs: false });
    return answerTrace(workspace, question, locate, jobs);
  }

  /** The tables, views and routines that the jobs use. `server` is a server's name, or a part of it. */
  async definitions(request: JobSelection & { server?: string } = {}): Promise<DefinitionsAnswer> {
    const { jobs, locate } = await this.analyse(request);
    return listObjects(jobs, locate, request.server);
  }

  async catalogQuery(request: JobSelection & { server?: string } = {}): Promise<CatalogQuery> {
    return queryFor((await this.analyse(request)).jobs, request.server);
  }

  async find(text: string, selection: JobSelection = {}): Promise<FindAnswer> {
    const { jobs, locate } = await this.analyse(selection, { needsJobs: false });
    return findNames(jobs, text, locate);
  }

  async usages(question: UsagesQuestion & Pick<JobSelection, 'job'>): Promise<UsagesAnswer> {
    const { workspace, jobs, locate } = await this.analyse({ job: question.job }, { needsJobs: false });
    return answerUsages(workspace, jobs, question, locate);
  }

  /** What each of the jobs reads, writes and calls, and what its components do, as text. */
  async describe(selection: JobSelection): Promise<string> {
    const { workspace, jobs, locate } = await this.analyse(selection);
    return describeJobs(jobs, workspace.jobs(), locate);
  }

  /** Takes in what has changed on disk, for a front that lives long and watches nothing. */
  async refresh(): Promise<void> {
    const workspace = await this.open();
    workspace.filesChanged([
      ...workspace.options.roots,
      ...workspace.projects().map(({ root }) => workspace.pathOf(root)),
    ]);
  }

  /** Between two folders, archives or git revisions. The service's own roots play no part. */
  async diff(oldName: string, newName: string, { job }: JobSelection = {}): ReturnType<typeof diffOf> {
    const options = { ...this.workspaceOptions(), job, showPath: this.showPath, listener: this.listener };
    return (await import('./diff')).diffOf(oldName, newName, options);
  }

  async changesSince(revision: string): Promise<LineageChanges> {
    const { workspace } = await this.select({});
    return (await import('./diff')).changesSince(workspace, revision, this.showPath);
  }

  /** The file's extension gives the format. Once `signal` is aborted, no file is written. */
  async report(file: string, request: JobSelection & Pace & { kind?: ReportKind } = {}): Promise<ReportResult> {
    const { kind = 'mapping', paths } = request;
    const { formatOf, writeReport } = await import('../views/report/write');
    formatOf(file, kind);
    const scope = await this.reportScope(request);
    const { workspace, jobs } = scope;
    if (jobs.length === 0)
      throw new Refusal(`There is no current Talend job there, so no ${REPORT_NAMES[kind]} was written.`);
    const unread = unreadFiles(workspace).filter(({ place }) => liesIn(workspace.pathOf(place.file), paths));
    return { jobCount: jobs.length, ...(await writeReport(scope, file, kind)), unreadCount: unread.length };
  }

  /** A report as Markdown. `target` narrows a spec to the datasets of that name. */
  async document(
    kind: Exclude<ReportKind, 'mapping'>,
    request: JobSelection & { target?: string } = {},
  ): Promise<string> {
    const [scope, { markdownOf }] = [await this.reportScope(request), await import('../views/report/kinds')];
    return markdownOf(scope, kind, request.target);
  }

  async events(request: EventRequest & LastRunRequest = {}): Promise<EventBatch> {
    return (await import('./events')).prepareEvents(await this.analyse(request), request);
  }

  /** The roots may also be folders of events, which are sent as they are. Tells whether all went well. */
  async emit(request: EmitRequest): Promise<boolean> {
    const events = (target?: TargetName): Promise<EventBatch> => this.events({ ...request, target });
    return (await import('./emit')).emit(this.options.roots, events, request, this.listener);
  }

  /** Turns Stats & Logs files into real runs, and lists, writes or sends them. */
  async runs(request: RunsRequest): Promise<RunsResult> {
    const analyse = (): Promise<SelectedJobs> => this.analyse(request, { needsJobs: false });
    return (await import('./runs')).relayRuns(this.options.roots, analyse, request, this.listener);
  }

  /** It passes through every context, so an editor asks a service of its own. */
  async kit(folder: string, selection: JobSelection = {}): Promise<KitResult> {
    const [{ buildSidecars }, { writeKit }] = await Promise.all([import('../kit/sidecar'), import('../kit/kit')]);
    const { workspace, jobs } = await this.analyse(selection);
    const sidecars = await buildSidecars(workspace, jobs, (name) =>
      this.listener.progress(`Analysing jobs in ${name}`),
    );
    return writeKit(folder, sidecars, (file) => workspace.pathOf(file)).catch((error: unknown) => {
      throw new Refusal(`Could not write to the folder "${folder}": ${messageOf(error)}`);
    });
  }

  async close(): Promise<void> {
    await (await this.opening)?.close();
  }

  private open(): Promise<Workspace> {
    const { roots, archives, isForEditor } = this.options;
    const paths = (): string[] => (isForEditor ? roots : [...new Set(roots.map((root) => existingPath(root)))]);
    return (this.opening ??= openWorkspace({ roots: paths(), archives, ...this.workspaceOptions() }));
  }

  private workspaceOptions(): Omit<WorkspaceOptions, 'roots'> {
    const { context, configFile, contextFolders, definitions, isForEditor } = this.options;
    return {
      cacheFolder: this.options.cacheFolder,
      workerCount: this.options.workerCount,
      context,
      configFile: configFile === undefined ? undefined : existingPath(configFile, 'file'),
      definitions: isForEditor ? definitions : definitions?.map((each) => existingPath(each)),
      contextFolders: isForEditor ? contextFolders : contextFolders?.map((each) => existingPath(each, 'folder')),
    };
  }

  private async reportScope(request: JobSelection & Pace): Promise<ReportScope> {
    const { workspace, jobs } = await this.analyse(request);
    const { signal, onProgress = this.listener.progress('Writing the report') } = request;
    return new ReportScope(
      workspace,
      jobs,
      workspace.options.roots.map((root) => normalisePath(root)),
      { signal, onProgress },
    );
  }

  /** Like `select`, and tells of the files that were left out. */
  private async analyse(selection: JobSelection, { needsJobs = true } = {}): Promise<SelectedJobs> {
    const analysis = await this.select(selection);
    if (this.options.isForEditor) return analysis;
    this.tellFileProblems(analysis);
    if (needsJobs && analysis.jobs.length === 0) throw new Refusal('No job could be read.');
    return analysis;
  }

  private async select(selection: JobSelection): Promise<SelectedJobs> {
    const [workspace, { listener }] = [await this.open(), this];
    await workspace.index(listener.progress('Analysing jobs'));
    const locate = (place: Place): SourceRange =>
      rangeIn(this.showPath(workspace.pathOf(place.file)), workspace.rangeOf(place));
    const analysis: SelectedJobs = { workspace, jobs: [], locate, listener };
    if (this.options.isForEditor) return { ...analysis, jobs: selectJobs(workspace, selection) };
    if (workspace.jobs().length === 0) {
      if (workspace.problems().some(isFileProblem)) return analysis;
      throw new Refusal(
        `No Talend job was found in ${this.options.roots.join(', ')}. Give a project (the folder that holds ` +
          "talend.project or process), a folder of projects, a Studio export .zip or a job's .item file.",
      );
    }
    try {
      checkContext(workspace);
      return { ...analysis, jobs: selectJobs(workspace, selection) };
    } catch (error) {
      // What the user asked for may be in a file that could not be read.
      this.tellFileProblems(analysis);
      throw error;
    }
  }

  private tellFileProblems({ workspace, locate }: SelectedJobs): void {
    for (const problem of workspace.fileProblems()) this.listener.tell(describeFinding(findingOf(problem, locate)));
  }
}
