import type { AnalysisHost, ManualValue } from '../../components/host';
import type { Invocation } from '../../components/invocation';
import type { AnalysedJob } from '../../lineage/analyse';
import { withoutPause, type Pausable } from '../../lineage/pausable';
import type { JobIdentity, JobLineage, KnownColumns } from '../../model/job-lineage';
import type { Problem } from '../../model/problem';
import { sameData } from '../../model/same-data';
import type { JobItem } from '../../talend/item';
import { PausableMemo } from '../memo';
import type { ProjectSet } from '../project-set';
import type { ColumnCatalog } from './column-catalog';
import { createHost } from './host';

export type Analyse = (
  job: JobIdentity,
  item: JobItem,
  invocations: Invocation[],
  host: AnalysisHost,
) => Pausable<AnalysedJob>;

/** It has no lineage when the file is no readable job or joblet. */
export interface Analysis extends Partial<AnalysedJob> {
  isJoblet?: boolean;
  problem?: Problem;
  /** What it asked about datasets' columns, and was told. */
  questions: ColumnQuestion[];
}

/** How one run differs from what the index assumes. */
export interface RunConditions {
  context: string;
  /** No job called it, so it has its own values. */
  isAlone?: boolean;
  /** Its masks also read the files that other jobs write, as in `Workspace.jobs`. */
  takesWrittenFiles?: boolean;
  /** Context values that outrank all others. */
  values?: Map<string, string>;
}

interface ColumnQuestion {
  key: string;
  ignoresCase: boolean;
  answer?: KnownColumns;
}

/**
 * One job's analyses. The first is told nothing of other jobs' columns, and alone feeds its children and the catalog;
 * so the result does not depend on the order in which jobs were indexed or edited.
 */
export class JobRecord {
  /** Undefined until its callers have been indexed. */
  private invocations?: Invocation[];
  private firstMemo: PausableMemo<Analysis>;
  private second?: { first: Analysis; memo: PausableMemo<Analysis> };
  private catalog?: ColumnCatalog;

  constructor(
    private readonly projectSet: ProjectSet,
    private readonly file: string,
    private readonly analyse: Analyse,
  ) {
    this.firstMemo = new PausableMemo(projectSet.memos, () => this.run());
  }

  get knowsCallers(): boolean {
    return this.invocations !== undefined;
  }

  get isVolatile(): boolean {
    return this.firstMemo.isVolatile;
  }

  setInvocations(invocations: Invocation[]): void {
    if (!sameData(invocations, this.invocations ?? []))
      this.firstMemo = new PausableMemo(this.projectSet.memos, () => this.run());
    this.invocations = invocations;
  }

  first(): Analysis {
    return this.firstMemo.get();
  }

  prepareFirst(): Pausable<Analysis> {
    return this.firstMemo.prepare();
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
    this.second = { first, memo: new PausableMemo(this.projectSet.memos, () => this.run(this.catalog)) };
    return yield* this.second.memo.prepare();
  }

  resolve(catalog: ColumnCatalog, { context, isAlone, values = new Map() }: RunConditions): JobLineage | undefined {
    const { item } = this.projectSet.sources.parse(this.file);
    if (item?.kind !== 'job') return undefined;
    const job = this.projectSet.jobs.identity(this.file);
    const host = createHost(this.projectSet, job, ({ key, ignoresColumnCase }) =>
      catalog.columnsOf(key, ignoresColumnCase),
    );
    const given = [...values].map(([name, value]): ManualValue => ({
      name,
      value,
      layer: 'configuration',
      place: item.place,
    }));
    const calls = isAlone ? [] : (this.invocations ?? []);
    const inContext = calls.filter((call) => call.context.toLowerCase() === context.toLowerCase());
    const invocations = inContext.length > 0 ? inContext : calls.map((call) => ({ ...call, context }));
    return withoutPause(
      this.analyse(job, item, invocations, {
        ...host,
        chosenContext: () => context,
        manualValues: (...question) => [...host.manualValues(...question), ...given],
      }),
    ).lineage;
  }

  private *run(catalog?: ColumnCatalog): Pausable<Analysis> {
    const { item, problem } = this.projectSet.sources.parseOnce(this.file);
    if (!item || item.kind === 'context-group') return { problem, questions: [] };
    yield;
    const job = this.projectSet.jobs.identity(this.file);
    const questions = new Map<string, ColumnQuestion>();
    const host = createHost(this.projectSet, job, ({ key, ignoresColumnCase: ignoresCase }) => {
      const answer = catalog?.columnsOf(key, ignoresCase);
      questions.set(key, { key, ignoresCase, answer });
      return answer;
    });
    const analysed = yield* this.analyse(job, item, this.invocations ?? [], host);
    return { ...analysed, isJoblet: item.kind === 'joblet', questions: [...questions.values()] };
  }
}
