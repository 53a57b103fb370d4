import { sameData } from './same-data';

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
  reads?: Map<Memo<unknown>, unknown>;
  private readonly tables: Map<string, Memo<unknown>>[] = [];

  /** A change that makes an input volatile is itself major. */
  advance(change: 'major' | 'volatile' = 'major'): void {
    this.revision++;
    if (change === 'major') this.majorRevision = this.revision;
  }

  /** A look at the outside world. It is repeated often, so it must be cheap. A text that is being typed is volatile. */
  input<T>(read: (key: string) => T, isVolatile?: (key: string) => boolean): (key?: string) => T {
    return this.table((key) => new Memo(this, () => read(key), 'input', isVolatile && (() => isVolatile(key))));
  }

  /** A function of inputs and other results, remembered by its argument. */
  derived<T>(compute: (key: string) => T): (key?: string) => T {
    return this.table((key) => new Memo(this, () => compute(key), 'compared'));
  }

  /** The same, for questions whose arguments are not one string. The key must determine the computation. */
  questions(): <T>(key: string, compute: () => T) => T {
    const table = this.addTable<unknown>();
    return <T>(key: string, compute: () => T): T => {
      let memo = table.get(key);
      if (!memo) table.set(key, (memo = new Memo(this, compute, 'compared')));
      return memo.get() as T;
    };
  }

  /** Forgets what nobody has asked for since the last major change, such as the results for deleted files. */
  sweep(): void {
    for (const table of this.tables) {
      for (const [key, memo] of table) if (memo.checkedAt < this.majorRevision) table.delete(key);
    }
  }

  private table<T>(create: (key: string) => Memo<T>): (key?: string) => T {
    const table = this.addTable<T>();
    return (key = '') => {
      let memo = table.get(key);
      if (!memo) table.set(key, (memo = create(key)));
      return memo.get();
    };
  }

  private addTable<T>(): Map<string, Memo<T>> {
    const table = new Map<string, Memo<T>>();
    this.tables.push(table);
    return table;
  }
}

export class Memo<T> {
  checkedAt = -1;
  private isVolatile = false;
  private value!: T;
  private sources: Memo<unknown>[] = [];
  private answers: unknown[] = [];

  /** A `compared` result that comes out as before keeps its identity, which spares those that read it. */
  constructor(
    private readonly memos: Memos,
    private readonly compute: () => T,
    private readonly mode: 'input' | 'compared' | 'plain' = 'plain',
    private readonly isVolatileInput?: () => boolean,
  ) {}

  get(): T {
    const value = this.current();
    this.memos.reads?.set(this, value);
    return value;
  }

  private current(): T {
    if (this.checkedAt >= (this.isVolatile ? this.memos.revision : this.memos.majorRevision)) return this.value;
    if (this.mode === 'input') this.value = this.compute();
    else if (this.checkedAt < 0 || this.sources.some((source, at) => source.current() !== this.answers[at])) this.run();
    this.isVolatile = this.isVolatileInput?.() ?? this.sources.some((source) => source.isVolatile);
    this.checkedAt = this.memos.revision;
    return this.value;
  }

  private run(): void {
    const outer = this.memos.reads;
    const reads = (this.memos.reads = new Map<Memo<unknown>, unknown>());
    try {
      const value = this.compute();
      if (this.mode === 'plain' || !sameData(value, this.value)) this.value = value;
      this.sources = [...reads.keys()];
      this.answers = [...reads.values()];
    } finally {
      this.memos.reads = outer;
    }
  }
}
