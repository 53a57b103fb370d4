import type { AnalysisHost, JobIdentity, KnownColumns, ManualValue } from '../../components/host';
import type { Invocation } from '../../components/invocation';
import type { JobLineage } from '../../lineage/model';
import type { Problem } from '../../problems/problem';
import type { JobItem } from '../../talend/item';
import type { Estate } from '../estate';
import { Memo } from '../memo';
import { sameData } from '../same-data';
import type { ColumnCatalog } from './column-catalog';
import { createHost } from './host';

export type Analyse = (job: JobIdentity, item: JobItem, invocations: Invocation[], host: AnalysisHost) => JobLineage;

export interface Analysis {
  /** Missing when the file is no readable job or joblet. */
  lineage?: JobLineage;
  isJoblet?: boolean;
  problem?: Problem;
  /** What it asked about datasets' columns, and was told. */
  questions: ColumnQuestion[];
}

/** How one run differs from what the index assumes. */
export interface Circumstances {
  context: string;
  /** No job called it, so it has its own values. */
  isAlone?: boolean;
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
  private firstMemo: Memo<Analysis>;
  private second?: { first: Analysis; memo: Memo<Analysis> };
  private catalog?: ColumnCatalog;

  constructor(
    private readonly estate: Estate,
    private readonly file: string,
    private readonly analyse: Analyse,
  ) {
    this.firstMemo = new Memo(estate.memos, () => this.run());
  }

  get knowsCallers(): boolean {
    return this.invocations !== undefined;
  }

  setInvocations(invocations: Invocation[]): void {
    if (!sameData(invocations, this.invocations ?? [])) this.firstMemo = new Memo(this.estate.memos, () => this.run());
    this.invocations = invocations;
  }

  first(): Analysis {
    return this.firstMemo.get();
  }

  final(catalog: ColumnCatalog): Analysis {
    const first = this.first();
    const isStillTrue = ({ key, ignoresCase, answer }: ColumnQuestion): boolean =>
      sameData(catalog.columnsOf(key, ignoresCase), answer);
    if (first.questions.every(isStillTrue)) {
      this.second = this.catalog = undefined;
      return first;
    }
    this.catalog = catalog;
    if (this.second?.first !== first || !this.second.memo.get().questions.every(isStillTrue)) {
      this.second = { first, memo: new Memo(this.estate.memos, () => this.run(this.catalog)) };
    }
    return this.second.memo.get();
  }

  resolve(catalog: ColumnCatalog, { context, isAlone, values = new Map() }: Circumstances): JobLineage | undefined {
    const { item } = this.estate.sources.parse(this.file);
    if (item?.kind !== 'job') return undefined;
    const job = this.estate.jobs.identity(this.file);
    const host = createHost(this.estate, job, ({ key, ignoresColumnCase }) =>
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
    return this.analyse(job, item, inContext.length > 0 ? inContext : calls.map((call) => ({ ...call, context })), {
      ...host,
      chosenContext: () => context,
      manualValues: (...question) => [...host.manualValues(...question), ...given],
    });
  }

  private run(catalog?: ColumnCatalog): Analysis {
    const { item, problem } = this.estate.sources.parse(this.file);
    if (!item || item.kind === 'context-group') return { problem, questions: [] };
    const job = this.estate.jobs.identity(this.file);
    const questions = new Map<string, ColumnQuestion>();
    const host = createHost(this.estate, job, ({ key, ignoresColumnCase: ignoresCase }) => {
      const answer = catalog?.columnsOf(key, ignoresCase);
      questions.set(key, { key, ignoresCase, answer });
      return answer;
    });
    const lineage = this.analyse(job, item, this.invocations ?? [], host);
    return { lineage, isJoblet: item.kind === 'joblet', questions: [...questions.values()] };
  }
}
