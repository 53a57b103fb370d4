import { serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';
import type { AnalysisHost } from '../../components/host';
import type { ChildCall, Invocation } from '../../components/invocation';
import type { AnalysedJob } from '../../lineage/analyse';
import { withoutPause, type Pausable } from '../../lineage/pausable';
import { groupBy } from '../../model/collections';
import type { JobIdentity, JobLineage, KnownColumns } from '../../model/job-lineage';
import type { Problem } from '../../model/problem';
import { sameData } from '../../model/same-data';
import type { JobItem } from '../../talend/item';
import { digestOf, digestOfData } from '../cache/digest';
import type { ParseResult } from '../files/sources';
import { Memo, PausableMemo } from '../memo';
import type { ProjectSet } from '../project-set';
import type { ColumnCatalog } from './column-catalog';
import { createHost } from './host';
import { keep, lookUp, type Lookup } from './kept-analyses';
import { askerOf, filesAmong } from './questions';
import { callsInRun, hostInRun, type RunConditions } from './run-conditions';

export type Analyse = (
  job: JobIdentity,
  item: JobItem,
  invocations: Invocation[],
  host: AnalysisHost,
) => Pausable<AnalysedJob>;

/** It has no lineage when the file is no readable job or joblet. */
export interface Analysis {
  lineage?: JobLineage;
  isJoblet?: boolean;
  problem?: Problem;
  /** What it asked about datasets' columns, and was told. */
  questions: ColumnQuestion[];
  /** By a child's file: the digest of the values that it is called with. Those may be secret, and are never kept. */
  handedDown: Map<string, string>;
}

type AnalyseItem = (job: JobIdentity, item: JobItem, host: AnalysisHost) => Pausable<AnalysedJob>;

/** With what is never kept: the values for its children, and all that it asked of the workspace. */
type FreshAnalysis = Omit<Analysis, 'handedDown'> & { childCalls: ChildCall[]; asked: string[] };

export interface ColumnQuestion {
  key: string;
  ignoresCase: boolean;
  answer?: KnownColumns;
}

/** The values behind `handedDown`, for the callers that were analysed last. The others are analysed again for them. */
const recentCalls = new LRUCache<Analysis, ChildCall[]>({ max: 128 });

/**
 * One job's analyses. The first is told nothing of other jobs' columns, and alone feeds its children and the catalog;
 * so the result does not depend on the order in which jobs were indexed or edited.
 */
export class JobRecord {
  /** Undefined until its callers have been indexed. */
  private callers?: JobRecord[];
  private callersMemos: PausableMemo<Analysis>[] = [];
  /** What its callers hand to it, in digests. It spares the job an edit in a caller that does not concern it. */
  private handed!: Memo<string[]>;
  private firstMemo!: PausableMemo<Analysis>;
  private second?: { first: Analysis; memo: PausableMemo<Analysis> };
  private catalog?: ColumnCatalog;

  constructor(
    private readonly projectSet: ProjectSet,
    private readonly file: string,
    private readonly analyse: Analyse,
  ) {
    this.startAnew([]);
  }

  get knowsCallers(): boolean {
    return this.callers !== undefined;
  }

  get isVolatile(): boolean {
    return this.firstMemo.isVolatile;
  }

  /** Its callers have had theirs set. One whose own callers changed has a new memo, which the old `handed` cannot see. */
  setCallers(callers: JobRecord[]): void {
    const [known, memos] = [this.callersMemos, callers.map(({ firstMemo }) => firstMemo)];
    [this.callers, this.callersMemos] = [callers, memos];
    if (memos.length !== known.length || memos.some((memo, at) => memo !== known[at])) this.startAnew(callers);
  }

  first(): Analysis {
    return this.firstMemo.get();
  }

  prepareFirst(): Pausable<Analysis> {
    return this.firstMemo.prepare();
  }

  /** Whether `first` is there without an analysis, from memory or the cache. Its callers' must be. */
  loadFirst(): boolean {
    return this.firstMemo.offer(() => this.lookUp().analysis);
  }

  *final(catalog: ColumnCatalog): Pausable<Analysis> {
    const first = this.first();
    const isStillTrue = ({ key, ignoresCase, answer }: ColumnQuestion): boolean =>
      sameData(catalog.columnsOf(key, ignoresCase), answer);
    if (first.questions.every(isStillTrue)) {
      this.second = this.catalog = undefined;
      return first;
    }
    this.catalog = catalog;
    const earlier = this.second?.first === first ? yield* this.second.memo.prepare() : undefined;
    if (earlier?.questions.every(isStillTrue)) return earlier;
    this.second = { first, memo: new PausableMemo(this.projectSet.memos, () => this.analyseForIndex(this.catalog)) };
    return yield* this.second.memo.prepare();
  }

  resolve(catalog: ColumnCatalog, conditions: RunConditions): JobLineage | undefined {
    const { context, isAlone, values } = conditions;
    const indexed = withoutPause(this.final(catalog));
    if (indexed.isJoblet || !indexed.lineage) return undefined;
    const isInContext = indexed.lineage.contexts.used.every((name) => name.toLowerCase() === context.toLowerCase());
    const isAsIndexed = isInContext && !values?.size && !(isAlone && this.handed.get().length > 0);
    return isAsIndexed ? indexed.lineage : this.analyseRun(catalog, { context, isAlone, values }).lineage;
  }

  private startAnew(callers: JobRecord[]): void {
    const compute = (): string[] => callers.flatMap((caller) => caller.first().handedDown.get(this.file) ?? []);
    this.handed = new Memo(this.projectSet.memos, { kind: 'compared', compute });
    this.firstMemo = new PausableMemo(this.projectSet.memos, () => this.analyseForIndex());
  }

  private lookUp(catalog?: ColumnCatalog, conditions?: RunConditions): Lookup {
    const { projectSet, file } = this;
    const inputs = [projectSet.jobs.identity(file), projectSet.sources.digestOf(file), this.handed.get()];
    return lookUp(projectSet, [...inputs, Boolean(catalog), conditions && digestOfData(conditions)], catalog);
  }

  private *analyseForIndex(catalog?: ColumnCatalog): Pausable<Analysis> {
    const found = this.lookUp(catalog);
    if (found.analysis) return found.analysis;
    const { childCalls, asked, ...own } = yield* this.analyseAsCalled(catalog);
    const byChild = [...groupBy(catalog ? [] : childCalls, ({ child }) => child.file)];
    const handedDown = new Map(
      byChild.map(([child, calls]) => [child, digestOf(serialize(calls.map(({ invocation }) => invocation)))]),
    );
    const analysis = this.keep(found.freeId, { ...own, handedDown }, asked, catalog);
    if (handedDown.size > 0) recentCalls.set(analysis, childCalls);
    return analysis;
  }

  private analyseRun(catalog: ColumnCatalog, conditions: RunConditions): Analysis {
    const { sources, cache } = this.projectSet;
    const found = this.lookUp(catalog, conditions);
    if (found.analysis) return found.analysis;
    const calls = callsInRun(conditions.isAlone ? [] : withoutPause(this.invocations()), conditions);
    const analyse: AnalyseItem = (job, item, host) =>
      this.analyse(job, item, calls, hostInRun(host, conditions, item.place));
    // A job is resolved for several runs in a row, so its tree is kept.
    const { lineage, questions, asked } = withoutPause(this.analyseItem(sources.parse(this.file), analyse, catalog));
    const analysis = { lineage, questions, handedDown: new Map<string, string>() };
    // The index does not hold a run's analysis, so without a disk there is no reason to pack it.
    return cache.isOnDisk ? this.keep(found.freeId, analysis, asked, catalog) : analysis;
  }

  private keep(id: string, analysis: Analysis, asked: string[], catalog?: ColumnCatalog): Analysis {
    const { projectSet, file } = this;
    const isSettled = [file, ...filesAmong(asked)].every((each) => projectSet.sources.isSettled(each));
    return isSettled ? keep(projectSet, id, analysis, asked, catalog) : analysis;
  }

  private *analyseAsCalled(catalog?: ColumnCatalog): Pausable<FreshAnalysis> {
    const calls = yield* this.invocations();
    const analyse: AnalyseItem = (job, item, host) => this.analyse(job, item, calls, host);
    return yield* this.analyseItem(this.projectSet.sources.parseOnce(this.file), analyse, catalog);
  }

  private *analyseItem(
    { item, problem }: ParseResult,
    analyse: AnalyseItem,
    catalog?: ColumnCatalog,
  ): Pausable<FreshAnalysis> {
    const { projectSet, file } = this;
    if (!item || item.kind === 'context-group') return { problem, questions: [], childCalls: [], asked: [] };
    yield;
    const job = projectSet.jobs.identity(file);
    const [asked, questions] = [new Set<string>(), new Map<string, ColumnQuestion>()];
    const host = createHost(projectSet, job, askerOf(projectSet, asked), ({ key, ignoresColumnCase: ignoresCase }) => {
      const answer = catalog?.columnsOf(key, ignoresCase);
      questions.set(key, { key, ignoresCase, answer });
      return answer;
    });
    const analysed = yield* analyse(job, item, host);
    return { ...analysed, isJoblet: item.kind === 'joblet', questions: [...questions.values()], asked: [...asked] };
  }

  /** The job depends on `handed`, and not on all that its callers read. */
  private invocations(): Pausable<Invocation[]> {
    return this.projectSet.memos.unrecorded(this.gatherInvocations());
  }

  private *gatherInvocations(): Pausable<Invocation[]> {
    const invocations: Invocation[] = [];
    for (const caller of this.callers ?? []) {
      const analysis = caller.first();
      if (!analysis.handedDown.has(this.file)) continue;
      const calls = recentCalls.get(analysis) ?? (yield* caller.analyseAsCalled()).childCalls;
      recentCalls.set(analysis, calls);
      invocations.push(...calls.flatMap(({ child, invocation }) => (child.file === this.file ? invocation : [])));
    }
    return invocations;
  }
}
