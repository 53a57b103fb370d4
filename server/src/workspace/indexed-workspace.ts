import type { JobLineage } from '../model/job-lineage';
import { childOf, isWithin, parentOf } from '../model/paths';
import type { Place, TextRange } from '../model/place';
import { leavesFileOut, type ReportedProblem } from '../model/problem';
import { sameData } from '../model/same-data';
import { compareText } from '../model/text';
import { CONFIGURATION_FILE, isItemName } from './files/folder-names';
import { isListed, resolveScope } from './files/scope';
import { Watcher, type WatchListeners } from './files/watcher';
import { JobIndex, type Progress } from './index/job-index';
import type { Analyse } from './index/job-record';
import type { RunConditions } from './index/run-conditions';
import { ProblemList } from './problem-list';
import { ProjectSet } from './project-set';
import type { Configuration } from './settings/schema';
import type { Settings } from './settings/settings';
import type { CrossJobChecks, FileView, ProjectSummary, SuppliedValue, Workspace, WorkspaceOptions } from './workspace';

export class IndexedWorkspace implements Workspace {
  analysisCount = 0;
  private readonly projectSet: ProjectSet;
  private readonly jobIndex: JobIndex;
  private readonly problemList: ProblemList;
  private readonly fileProblemList: ProblemList;
  readonly projects: () => ProjectSummary[];
  private watching?: { watcher: Watcher; listeners: WatchListeners };
  /** Answers that hold until a file or the index changes. */
  private answers = { revision: -1, edition: -1, byQuestion: new Map<string, unknown>() };
  /** Views from before all folders were listed. They stand until a new one is quick to make: see `hasSurveyed`. */
  private readonly earlyViews = new Map<string, FileView>();
  /** A view asks for one job's text again for each of its outputs or problems. */
  private lastRead?: { path: string; revision: number; text?: string };

  constructor(
    public options: WorkspaceOptions,
    analyse: Analyse,
    checksOf: (settings: Settings) => CrossJobChecks,
  ) {
    this.projectSet = new ProjectSet(resolveScope(options), options);
    const counted: Analyse = (...inputs) => {
      this.analysisCount++;
      return analyse(...inputs);
    };
    this.jobIndex = new JobIndex(this.projectSet, checksOf(this.projectSet.settings), counted, () => this.options);
    const { memos } = this.projectSet;
    const rulesFor = memos.derived((file) => this.configuration(file).rules);
    [this.problemList, this.fileProblemList] = [new ProblemList(rulesFor), new ProblemList(rulesFor)];
    this.projects = memos.derived(() => this.listProjects());
  }

  /** `index` does this too. Until then, what archives hold cannot be seen. */
  openArchives(): Promise<void> {
    return this.projectSet.sources.tree.openArchives();
  }

  fileOf(path: string): string {
    return this.projectSet.sources.fileOf(path);
  }

  pathOf(file: string): string {
    return this.projectSet.sources.pathOf(file);
  }

  index(onProgress?: Progress): Promise<void> {
    return this.jobIndex.update(onProgress);
  }

  prepareProjects(): Promise<void> {
    return this.jobIndex.readHeads();
  }

  get isCurrent(): boolean {
    return this.jobIndex.isCurrent;
  }

  get parseCount(): number {
    return this.projectSet.sources.parseCount;
  }

  get context(): string | undefined {
    return this.projectSet.userChoice().context ?? this.configuration().context;
  }

  configuration(file?: string): Configuration {
    const { settings, sources } = this.projectSet;
    const path = file && this.fileOf(file);
    const isInside = path && sources.scope().projectAreas.some(({ folder }) => isWithin(path, folder));
    return isInside
      ? settings.configurationIn(sources.tree.folder(path) ? path : parentOf(path))
      : settings.mainConfiguration();
  }

  suppliedValues(file: string, variable: string, job?: string): SuppliedValue[] {
    const { settings, projects } = this.projectSet;
    return settings.suppliedValues(projects.rootOf(this.fileOf(file)), variable, job);
  }

  configurationFile(file: string): string | undefined {
    const { settings, sources } = this.projectSet;
    const path = this.fileOf(file);
    const area = sources.scope().projectAreas.find(({ folder }) => isWithin(settings.hostOf(path) ?? path, folder));
    const created =
      area && (area.only?.has(CONFIGURATION_FILE) ?? true) ? childOf(area.folder, CONFIGURATION_FILE) : undefined;
    return settings.configurationFileIn(parentOf(path)) ?? created;
  }

  jobs(): JobLineage[] {
    return this.remember('jobs', () => this.jobIndex.lineages().map((lineage) => this.jobIndex.withFiles(lineage)));
  }

  view(file: string): FileView | undefined {
    if (!isItemName(file)) return undefined;
    const [path, { tree }] = [this.fileOf(file), this.projectSet.sources];
    if (this.jobIndex.hasSurveyed) this.earlyViews.clear();
    if (this.earlyViews.has(path)) return this.earlyViews.get(path);
    tree.listAround(path);
    const view = this.remember(`view ${path}`, () => this.createView(path));
    if (view && !tree.isListed) this.earlyViews.set(path, view);
    return view;
  }

  resolve(file: string, conditions: RunConditions): JobLineage | undefined {
    const lineage = this.jobIndex.resolve(this.fileOf(file), conditions);
    return lineage && conditions.takesWrittenFiles ? this.jobIndex.withFiles(lineage) : lineage;
  }

  contextGroupFile(from: string, id: string): string | undefined {
    const { projects } = this.projectSet;
    return projects.contextGroup(projects.rootOf(this.fileOf(from)), id)?.file;
  }

  problems(): ReportedProblem[] {
    return this.remember('problems', () =>
      this.problemList.of([
        ...this.projectSet.settings.problems(),
        ...this.jobIndex.problems(),
        ...this.jobIndex.nameProblems(),
      ]),
    );
  }

  fileProblems(): ReportedProblem[] {
    return this.remember('file problems', () =>
      this.fileProblemList.of(
        [...this.projectSet.settings.problems(), ...this.jobIndex.problems()].filter(leavesFileOut),
      ),
    );
  }

  /** One spelling of each, since a context is chosen without regard to case. */
  contextNames(): string[] {
    return this.remember('contexts', () => {
      const names = this.jobIndex.contextNames().sort();
      const spellings = new Map(names.toReversed().map((name) => [name.toLowerCase(), name]));
      return [...spellings].sort(([a], [b]) => compareText(a, b)).map(([, name]) => name);
    });
  }

  rangeOf(place: Place): TextRange {
    const own = { ...place, file: this.fileOf(place.file) };
    return this.projectSet.definitions.rangeOf(own) ?? this.projectSet.sources.rangeOf(own);
  }

  textOf(file: string): string | undefined {
    const [path, { sources, memos }] = [this.fileOf(file), this.projectSet];
    sources.tree.listAround(path);
    if (this.lastRead?.path !== path || this.lastRead.revision !== memos.revision)
      this.lastRead = { path, revision: memos.revision, text: sources.read(path).text };
    return this.lastRead.text;
  }

  filesChanged(paths: string[]): void {
    this.earlyViews.clear();
    this.projectSet.sources.tree.refresh(paths.map((path) => this.fileOf(path)));
  }

  setOpenText(file: string, text: string | undefined): void {
    const { sources } = this.projectSet;
    const path = this.fileOf(file);
    this.earlyViews.clear();
    sources.tree.listAround(path);
    // The editor can know of a new file before the watcher does.
    if (text !== undefined && sources.tree.stampOf(path) === 0) sources.tree.refresh([path]);
    sources.setOpenText(path, text);
  }

  setOptions(options: WorkspaceOptions): void {
    this.options = options;
    this.earlyViews.clear();
    const scope = resolveScope(options);
    this.projectSet.setUserChoice(options);
    if (sameData(scope, this.projectSet.sources.scope())) return;
    this.projectSet.sources.setScope(scope);
    if (this.watching) void this.startWatching(this.watching.listeners);
  }

  switchContext(context: string, onProgress?: Progress): Promise<void> {
    this.setOptions({ ...this.options, context, isContextOptional: true });
    return this.index(onProgress);
  }

  watch(onChange: () => void, onFailure: (error: Error) => void = () => undefined): Promise<void> {
    this.jobIndex.checksNamesAhead = true;
    return this.startWatching({ onChange: () => this.isCurrent || onChange(), onFailure });
  }

  async close(): Promise<void> {
    this.jobIndex.close();
    await this.watching?.watcher.close();
    this.watching = undefined;
  }

  private async startWatching(listeners: WatchListeners): Promise<void> {
    const previous = this.watching?.watcher;
    const watcher = new Watcher(this.projectSet.sources.tree, listeners);
    this.watching = { watcher, listeners };
    await Promise.all([previous?.close(), watcher.ready]);
  }

  private listProjects(): ProjectSummary[] {
    const { projects, jobs, sources } = this.projectSet;
    const summarise = (root: string): ProjectSummary => ({
      name: projects.label(root),
      root,
      jobs: jobs
        .currentIn(root)
        .filter((file) => isListed(sources.scope(), file))
        .map((file) => jobs.identity(file))
        .sort((a, b) => compareText(a.name, b.name)),
    });
    return projects
      .roots()
      .map(summarise)
      .filter((project) => project.jobs.length > 0);
  }

  private createView(file: string): FileView | undefined {
    const { sources, projects, jobs } = this.projectSet;
    const { kind, label } = projects.head(file);
    const item = kind === 'job' ? undefined : sources.parse(file).item;
    if (item?.kind === 'context-group') return { kind: item.kind, name: label, group: item };

    const user = item?.kind === 'joblet' ? this.findUser(file) : undefined;
    const { lineage, isJoblet, knowsCallers } = user ?? this.jobIndex.analysisOf(file);
    if (!lineage) return undefined;
    // An editor keeps the text of a file that was deleted or renamed.
    const isGone = isListed(sources.scope(), file) && sources.tree.stampOf(file) === 0;
    const standing = user || isJoblet ? 'joblet' : isGone ? 'gone' : jobs.standing(file);
    const isPending = standing === 'current' || standing === 'joblet';
    return {
      kind: 'job',
      lineage: this.jobIndex.withFiles(lineage),
      standing,
      isProvisional: !sources.tree.isListed || (isPending && !knowsCallers && !this.isCurrent),
      isProjectAlone: !sources.tree.isListed,
    };
  }

  private findUser(joblet: string): ReturnType<JobIndex['analysisOf']> | undefined {
    const uses = (lineage?: JobLineage): boolean => !!lineage?.jobletFiles.includes(joblet);
    const file = this.jobs().find(uses)?.job.file;
    const analysis = file === undefined ? undefined : this.jobIndex.analysisOf(file);
    return uses(analysis?.lineage) ? analysis : undefined;
  }

  private remember<T>(question: string, answer: () => T): T {
    const [{ revision }, { edition }] = [this.projectSet.memos, this.jobIndex];
    if (this.answers.revision !== revision || this.answers.edition !== edition) {
      this.answers = { revision, edition, byQuestion: new Map() };
    }
    const { byQuestion } = this.answers;
    if (!byQuestion.has(question)) byQuestion.set(question, answer());
    return byQuestion.get(question) as T;
  }
}
