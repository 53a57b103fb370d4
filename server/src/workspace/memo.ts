import { withoutPause, type Pausable } from '../lineage/pausable';
import { sameData } from '../model/same-data';

type Reads = Map<Memo<unknown>, unknown>;

/** The memos of one table share it. */
interface Rule<T> {
  /** A `compared` result that comes out as before keeps its identity, which spares those that read it. */
  kind: 'input' | 'compared' | 'plain';
  compute: (key: string) => T;
  isVolatile?: (key: string) => boolean;
}

const NONE: never[] = [];

/**
 * Remembers results together with what was read to compute them, misses included. After a change, a result is
 * computed again only if something that it read now gives another answer.
 */
export class Memos {
  /** Advances with every change to the outside world. */
  revision = 0;
  /** The last revision in which anything changed but a volatile input. Since then, other results need no check. */
  majorRevision = 0;
  /** What the running computation has read so far. */
  reads?: Reads;
  private readonly tables: Map<string, Memo<unknown>>[] = [];

  /** A change that makes an input volatile is itself major. */
  advance(change: 'major' | 'volatile' = 'major'): void {
    this.revision++;
    if (change === 'major') this.majorRevision = this.revision;
  }

  /** A look at the outside world. It is repeated often, so it must be cheap. A text that is being typed is volatile. */
  input<T>(read: (key: string) => T, isVolatile?: (key: string) => boolean): (key?: string) => T {
    return this.table({ kind: 'input', compute: read, isVolatile });
  }

  /** A function of inputs and other results, remembered by its argument. */
  derived<T>(compute: (key: string) => T): (key?: string) => T {
    return this.table({ kind: 'compared', compute });
  }

  /** Adds what `work` reads to `reads`. */
  recording<T>(reads: Reads, work: () => T): T {
    const outer = this.reads;
    this.reads = reads;
    try {
      return work();
    } finally {
      this.reads = outer;
    }
  }

  /** Does `work` so that the running computation does not depend on what it reads. */
  *unrecorded<T>(work: Pausable<T>): Pausable<T> {
    for (;;) {
      const next = this.recording(new Map(), () => work.next());
      if (next.done) return next.value;
      yield;
    }
  }

  /** Forgets what nobody has asked for since the last major change, such as the results for deleted files. */
  sweep(): void {
    for (const table of this.tables) {
      for (const [key, memo] of table) if (memo.checkedAt < this.majorRevision) table.delete(key);
    }
  }

  private table<T>(rule: Rule<T>): (key?: string) => T {
    const table = new Map<string, Memo<T>>();
    this.tables.push(table);
    return (key = '') => {
      let memo = table.get(key);
      if (!memo) table.set(key, (memo = new Memo(this, rule, key)));
      return memo.get();
    };
  }
}

export class Memo<T> {
  checkedAt = -1;
  /** Whether it read, directly or not, a text that is being typed. */
  isVolatile = false;
  private value!: T;
  private sources: Memo<unknown>[] = NONE;
  private answers: unknown[] = NONE;

  constructor(
    protected readonly memos: Memos,
    private readonly rule: Rule<T>,
    private readonly key = '',
  ) {}

  get(): T {
    const value = this.current();
    this.memos.reads?.set(this, value);
    return value;
  }

  protected isStale(): boolean {
    if (this.checkedAt >= (this.isVolatile ? this.memos.revision : this.memos.majorRevision)) return false;
    if (this.checkedAt < 0 || this.rule.kind === 'input') return true;
    if (this.sources.some((source, at) => source.current() !== this.answers[at])) return true;
    this.markChecked();
    return false;
  }

  protected accept(value: T, reads?: Reads): void {
    if (this.rule.kind !== 'compared' || !sameData(value, this.value)) this.value = value;
    if (reads) [this.sources, this.answers] = [[...reads.keys()], [...reads.values()]];
    this.markChecked();
  }

  private current(): T {
    if (!this.isStale()) return this.value;
    const { rule, key } = this;
    const reads: Reads | undefined = rule.kind === 'input' ? undefined : new Map();
    this.accept(reads ? this.memos.recording(reads, () => rule.compute(key)) : rule.compute(key), reads);
    return this.value;
  }

  private markChecked(): void {
    this.isVolatile = this.rule.isVolatile?.(this.key) ?? this.sources.some((source) => source.isVolatile);
    this.checkedAt = this.memos.revision;
  }
}

/** A result that takes long to compute. */
export class PausableMemo<T> extends Memo<T> {
  constructor(
    memos: Memos,
    private readonly start: () => Pausable<T>,
  ) {
    super(memos, { kind: 'plain', compute: () => withoutPause(start()) });
  }

  /** Tells whether the result is current, after `find` has had the chance to give it without the work. */
  offer(find: () => T | undefined): boolean {
    if (!this.isStale()) return true;
    const reads: Reads = new Map();
    const found = this.memos.recording(reads, find);
    if (found !== undefined) this.accept(found, reads);
    return found !== undefined;
  }

  /** `get`, with pauses. It must not be resumed once the revision has changed. */
  *prepare(): Pausable<T> {
    const reads: Reads = new Map();
    let work: Pausable<T> | undefined;
    // During a pause, a request may get the result first.
    while (work ? this.checkedAt < this.memos.revision : this.isStale()) {
      const running = (work ??= this.start());
      const next = this.memos.recording(reads, () => running.next());
      if (next.done) this.accept(next.value, reads);
      else yield;
    }
    return this.get();
  }
}
