import type { EditorService } from '../api/editor';
import { messageOf } from '../model/text';
import type { Status } from '../protocol/workspace';

export interface IndexListener {
  status(status: Status): void;
  /** The index is current again, after this many job analyses. */
  indexed(analyses: number, milliseconds: number): Promise<void>;
  failed(error: unknown): void;
}

/** Long enough to take a burst of keystrokes as one change. */
const SETTLE_MS = 50;
const PROGRESS_INTERVAL_MS = 250;

/** Keeps the index current in the background, one run at a time. */
export class Indexer {
  private timer?: NodeJS.Timeout;
  private running?: Promise<void>;
  private isRequested = false;
  private isStopped = false;
  private analysesReported = 0;

  constructor(
    private readonly workspace: EditorService['workspace'],
    private readonly listener: IndexListener,
  ) {}

  get isIdle(): boolean {
    return this.workspace.isCurrent && !this.running && !this.timer;
  }

  schedule(): void {
    clearTimeout(this.timer);
    if (!this.isStopped) this.timer = setTimeout(() => void this.run(), SETTLE_MS);
  }

  /** Resolves when every change so far is taken in. Failures go to the listener. */
  run(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.isRequested = true;
    return (this.running ??= this.runWhileRequested());
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }

  /** For the first run. Counting its jobs would read every file before the first hover. */
  announce(): void {
    this.report({ indexing: { done: 0, total: 0 } });
  }

  private async runWhileRequested(): Promise<void> {
    do {
      this.isRequested = false;
      await this.runOnce();
    } while (this.isRequested && !this.isStopped);
    this.running = undefined;
  }

  private async runOnce(): Promise<void> {
    const started = performance.now();
    let lastProgress = started;
    try {
      await this.workspace.index((done, total) => {
        if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
        lastProgress = performance.now();
        this.report({ indexing: { done, total } });
      });
      if (this.isStopped) return;
      const analyses = this.workspace.analysisCount - this.analysesReported;
      this.analysesReported += analyses;
      await this.listener.indexed(analyses, performance.now() - started);
      this.report({});
    } catch (error) {
      if (this.isStopped) return;
      this.listener.failed(error);
      this.report({ failure: messageOf(error) });
    }
  }

  private report(state: Pick<Status, 'indexing' | 'failure'>): void {
    if (this.isStopped) return;
    const { workspace } = this;
    this.listener.status({
      ...state,
      jobCount: state.indexing?.total ?? this.jobCount(),
      context: workspace.context,
      contextNames: workspace.contextNames(),
    });
  }

  private jobCount(): number {
    return this.workspace.projects().reduce((sum, project) => sum + project.jobs.length, 0);
  }
}
