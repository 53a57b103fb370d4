import { LRUCache } from 'lru-cache';
import { withoutPause } from '../../lineage/pausable';
import type { JobLineage } from '../../model/job-lineage';
import type { Problem } from '../../model/problem';
import { sameData } from '../../model/same-data';
import { compareText } from '../../model/text';
import type { FileTree } from '../files/file-tree';
import { isListed } from '../files/scope';
import { runInSlices } from '../pace';
import type { ProjectSet } from '../project-set';
import type { CrossJobChecks, WorkspaceOptions } from '../workspace';
import { CallGraph, withCallers, type CallOrder } from './call-graph';
import { ColumnCatalog } from './column-catalog';
import { FileProblems } from './file-problems';
import { IndexedJobs } from './indexed-jobs';
import { JobRecord, type Analyse, type Analysis } from './job-record';
import { JoinedFiles } from './joined-files';
import type { RunConditions } from './run-conditions';
import { workerCountFor, Workers } from './workers';

export type Progress = (done: number, total: number) => void;

interface Plan extends CallOrder {
  listed: Set<string>;
  /** The listed jobs and their callers, in order. */
  needed: string[];
}

/** Holds each job's lineage, and brings it up to date in passes that a change restarts and a request interrupts. */
export class JobIndex {
  /** Changes whenever `lineages` or `problems` would. */
  edition = 0;
  /** An editor must not wait for the checks, and most commands never ask for them. */
  checksNamesAhead = false;
  private readonly records = new Map<string, JobRecord>();
  /** Of items that are looked at but not indexed: old versions, joblets, and jobs whose turn has not come. */
  private readonly visitors = new LRUCache<string, JobRecord>({ max: 32 });
  private readonly published: IndexedJobs;
  /** The jobs that read a text that is being typed. A keystroke concerns only these and the jobs that they run. */
  private readonly volatile = new Set<string>();
  /** The jobs that asked for other jobs' columns. */
  private readonly asking = new Set<string>();
  private otherProblems: Problem[] = [];
  private lastNameProblems: Problem[] = [];
  private catalog = new ColumnCatalog();
  private contributions = new Map<string, JobLineage['knownColumns'] | undefined>();
  private readonly joinedFiles = new JoinedFiles();
  private readonly calls: CallGraph;
  private readonly plan: () => Plan;
  private readonly fileProblems: FileProblems;

  private surveyedTree?: FileTree;
  private indexedPlan?: Plan;
  private indexedRevision = -1;
  private running?: Promise<void>;
  private readonly listeners = new Set<Progress>();
  private workers?: Workers;
  private isClosed = false;

  constructor(
    private readonly projectSet: ProjectSet,
    private readonly checks: CrossJobChecks,
    private readonly analyse: Analyse,
    private readonly options: () => WorkspaceOptions,
  ) {
    this.calls = new CallGraph(projectSet);
    this.plan = projectSet.memos.derived(() => {
      const [calls, scope] = [this.calls.order(), projectSet.sources.scope()];
      const listed = new Set(calls.order.filter((file) => isListed(scope, file)));
      return { ...calls, listed, needed: withCallers(listed, calls) };
    });
    this.fileProblems = new FileProblems(projectSet);

    this.published = new IndexedJobs((old, current) => {
      this.checks.replace(old, current);
      this.joinedFiles.replace(old, current);
      this.edition++;
    });
  }

  get isCurrent(): boolean {
    return this.indexedRevision === this.projectSet.memos.revision && this.projectSet.sources.tree.isComplete;
  }

  /** Whether all projects' labels and the definitions, which any job may need, have been read once. */
  get hasSurveyed(): boolean {
    return this.surveyedTree === this.projectSet.sources.tree;
  }

  async update(onProgress?: Progress): Promise<void> {
    if (onProgress) this.listeners.add(onProgress);
    try {
      while (!this.isCurrent && !this.isClosed) {
        await (this.running ??= this.runPass().finally(() => (this.running = undefined)));
      }
    } finally {
      if (onProgress) this.listeners.delete(onProgress);
    }
  }

  async readHeads(): Promise<void> {
    if (this.indexedPlan && this.hasSurveyed) return;
    await this.projectSet.sources.tree.listRest();
    await runInSlices(this.surveyHeads(), () => !this.isClosed);
  }

  close(): void {
    this.isClosed = true;
    void this.workers?.stop();
  }

  /** From the file's present text, with what its callers and other jobs gave when they were last indexed. */
  analysisOf(file: string): Analysis & { knowsCallers: boolean } {
    const record =
      this.records.get(file) ?? this.visitors.get(file) ?? new JobRecord(this.projectSet, file, this.analyse);
    if (!this.records.has(file)) this.visitors.set(file, record);
    return { ...withoutPause(record.final(this.catalog)), knowsCallers: record.knowsCallers };
  }

  resolve(file: string, conditions: RunConditions): JobLineage | undefined {
    return this.records.get(file)?.resolve(this.catalog, conditions);
  }

  /** Adds the files that it takes from other jobs, as they were when the index was last current. */
  withFiles(lineage: JobLineage): JobLineage {
    return this.joinedFiles.join(lineage);
  }

  lineages(): JobLineage[] {
    return this.published
      .lineages()
      .sort((a, b) => compareText(a.job.namespace, b.job.namespace) || compareText(a.job.name, b.job.name));
  }

  problems(): Problem[] {
    return [...this.otherProblems, ...this.published.problems()];
  }

  /** What the checks find in all jobs' names together. */
  nameProblems(): Problem[] {
    return this.isCurrent ? withoutPause(this.checkNames()) : this.lastNameProblems;
  }

  contextNames(): string[] {
    return this.published.contextNames();
  }

  private async runPass(): Promise<void> {
    const { memos, sources, cache } = this.projectSet;
    await sources.tree.complete();
    const { revision } = memos;
    const isWanted = (): boolean => memos.revision === revision && !this.isClosed;
    // Workers that have had their turn are not started again for the same jobs, whatever has changed meanwhile.
    if (this.indexedRevision < memos.majorRevision && !cache.inTransit) {
      const missing = new Set<string>();
      await runInSlices(this.loadFromCache(missing), isWanted);
      if (isWanted()) await this.analyseInWorkers([...missing]);
    }
    await runInSlices(this.pass(), isWanted);
  }

  private *loadFromCache(missing: Set<string>): Generator<void> {
    yield* this.survey();
    const { needed, callers } = this.plan();
    for (const file of needed) {
      const record = this.withCallers(file, callers);
      if (callers.get(file)?.some((caller) => missing.has(caller)) || !record.loadFirst()) missing.add(file);
      yield;
    }
    // Workers need not find the same again.
    yield* this.projectSet.facts.save();
  }

  private async analyseInWorkers(files: string[]): Promise<void> {
    const count = workerCountFor(files.length, this.options());
    if (count === 0) return;
    let done = 0;
    // The last of the progress is left to the pass.
    const onDone = (more: number): void => {
      done += more;
      for (const listener of this.listeners) listener(Math.min(done, files.length - 1), files.length);
    };
    this.workers = new Workers(count);
    this.projectSet.cache.receive(await this.workers.analyse(files, this.plan(), this.options(), onDone));
  }

  /** Every step is remembered, so a pass that starts again soon stands where the last one stopped. */
  private *pass(): Generator<void> {
    const { memos } = this.projectSet;
    const isAfterMajorChange = this.indexedRevision < memos.majorRevision;
    if (isAfterMajorChange) yield* this.survey();
    const plan = this.plan();
    const { order, callers, listed, needed } = plan;
    const isWhole = isAfterMajorChange || plan !== this.indexedPlan || needed.length < order.length;
    if (isWhole) for (const files of [this.volatile, this.asking]) files.clear();
    const due = isWhole ? needed : this.reachedByTyping(order);
    yield* this.analyseAll(due, plan);

    // Jobs outside the roots matter only for what they know of columns.
    const analysed = this.asking.size > 0 ? order : needed;
    if (analysed.length > needed.length)
      for (const file of analysed) yield void (yield* this.withCallers(file, callers).prepareFirst());
    yield* this.updateCatalog(analysed, isWhole ? undefined : due);
    for (const file of this.asking) yield this.published.set(file, yield* this.adopt(file).final(this.catalog));

    if (isWhole) {
      const kept = analysed.length === listed.size ? listed : new Set(analysed);
      for (const file of this.records.keys()) if (!kept.has(file)) this.records.delete(file);
      this.published.keepOnly(listed);
    }
    yield* this.joinedFiles.update(() => this.lineages());
    const ofFiles = yield* this.fileProblems.collect(() => this.published.lineages());
    this.otherProblems = [...ofFiles, ...this.projectSet.definitions.problems()];
    if (this.checksNamesAhead) yield* this.checkNames();
    if (isAfterMajorChange) memos.sweep();
    yield* this.projectSet.facts.save();
    yield* this.projectSet.cache.trim();
    [this.indexedRevision, this.indexedPlan] = [memos.revision, plan];
    this.edition++;
  }

  private *checkNames(): Generator<void, Problem[]> {
    return (this.lastNameProblems = yield* this.checks.update());
  }

  private reachedByTyping(order: string[]): string[] {
    const reached = new Set(this.volatile);
    for (const file of reached) for (const child of this.calls.childrenOf(file)) reached.add(child);
    return order.filter((file) => reached.has(file));
  }

  private *analyseAll(files: string[], { callers, listed }: Plan): Generator<void> {
    for (const [at, file] of files.entries()) {
      const first = yield* this.withCallers(file, callers).prepareFirst();
      if (this.adopt(file).isVolatile) this.volatile.add(file);
      const asks = first.questions.length > 0;
      if (listed.has(file) && asks) this.asking.add(file);
      else this.asking.delete(file);
      if (listed.has(file) && !(asks && this.published.has(file))) this.published.set(file, first);
      for (const listener of this.listeners) listener(at + 1, files.length);
      yield;
    }
  }

  /** Its callers have had their turn. */
  private withCallers(file: string, callers: CallOrder['callers']): JobRecord {
    const record = this.adopt(file);
    record.setCallers(callers.get(file)?.map((caller) => this.adopt(caller)) ?? []);
    return record;
  }

  /** Most edits change nothing that a job knows of columns, and then the catalog stays. */
  private *updateCatalog(files: string[], suspects: string[] | undefined): Generator<void> {
    const contributionOf = (file: string): JobLineage['knownColumns'] | undefined =>
      this.adopt(file).first().lineage?.knownColumns;
    const isUnchanged = (file: string): boolean => sameData(contributionOf(file), this.contributions.get(file));
    const hasSameFiles = suspects !== undefined || sameData(files, [...this.contributions.keys()]);
    if (hasSameFiles && (suspects ?? files).every(isUnchanged)) return;
    const catalog = new ColumnCatalog();
    const contributions = new Map(files.map((file) => [file, contributionOf(file)]));
    for (const knownColumns of contributions.values()) yield knownColumns && catalog.add(knownColumns);
    [this.catalog, this.contributions] = [catalog, contributions];
  }

  private *surveyLabels(): Generator<void> {
    const { projects } = this.projectSet;
    for (const root of projects.roots()) yield void projects.label(root);
  }

  /** Reads, a file at a time, what listing the jobs would otherwise read all at once. */
  private *surveyHeads(): Generator<void> {
    const { projects } = this.projectSet;
    yield* this.surveyLabels();
    for (const root of projects.roots().filter((each) => !projects.isBuiltCopy(each))) {
      for (const { file } of projects.layout(root)?.items ?? []) {
        projects.head(file);
        yield;
      }
    }
  }

  /** The same, for ordering them. */
  private *survey(): Generator<void> {
    const { projects, jobs } = this.projectSet;
    yield* this.surveyLabels();
    yield* this.projectSet.definitions.survey();
    this.surveyedTree = this.projectSet.sources.tree;
    yield* this.surveyHeads();
    for (const root of projects.roots()) {
      for (const file of jobs.currentIn(root)) {
        this.calls.childrenOf(file);
        yield;
      }
    }
  }

  private adopt(file: string): JobRecord {
    const known = this.records.get(file);
    if (known) return known;
    const record = this.visitors.get(file) ?? new JobRecord(this.projectSet, file, this.analyse);
    this.visitors.delete(file);
    this.records.set(file, record);
    return record;
  }
}
