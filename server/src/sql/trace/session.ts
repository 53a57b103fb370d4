/** What one pass over a text knows: its tables, variables and current schema, and what it has found so far. */
import type { DialectRules } from '../dialects';
import { gaps } from '../gaps';
import { LimitError, MAX_STEPS } from '../limits';
import type {
  SqlGap,
  SqlIdentifier,
  SqlInfluence,
  SqlOptions,
  SqlRows,
  SqlSource,
  SqlTable,
  SqlValue,
  SqlWrite,
} from '../model';
import type { Name } from '../syntax/tree';
import type { Presence, Rows, Star } from './rows';
import { keyOf, nothing, unite, unknownValue, valueOf } from './values';

/** For each table, the columns that the text proves it to have. */
export type Evidence = Map<string, Set<string>>;

export interface TableState {
  table: SqlTable;
  star: Star;
  /** Its columns, if the text creates it. */
  created?: SqlIdentifier[];
  /** What a temporary table holds, if the text creates it. */
  contents?: Rows;
  /** The physical tables that those contents come from. */
  filledFrom?: SqlTable[];
}

/** Rows that leave a statement. */
export interface Delivery {
  rows: Rows;
  reads: SqlTable[];
}

/** What a second pass may draw on. */
export interface Hindsight {
  options: SqlOptions;
  /** The variables that the text assigns anywhere. */
  assigned: Set<string>;
}

export class Session {
  readonly reads = new Set<SqlTable>();
  readonly readsOfStatement = new Set<SqlTable>();
  readonly variables = new Map<string, { value: SqlValue; influences: Set<SqlInfluence> }>();
  readonly gaps: SqlGap[] = [];
  readonly unloads: (Delivery & { path: string })[] = [];
  writes: (Omit<SqlWrite, keyof SqlRows> & Delivery)[] = [];
  result?: Delivery;
  database?: SqlIdentifier;
  schema: Name = [];
  /** Set when a question was asked that the rest of the text may answer. */
  hasDoubts = false;

  private readonly tables = new Map<string, TableState>();
  private readonly sources = new Map<string, SqlSource>();
  private steps = 0;

  constructor(
    readonly rules: DialectRules,
    readonly evidence: Evidence,
    /** Absent in the first pass. */
    private readonly hindsight?: Hindsight,
  ) {}

  read(table: SqlTable): void {
    this.reads.add(table);
    this.readsOfStatement.add(table);
  }

  deliver(rows: Rows): Delivery {
    this.spend(this.readsOfStatement.size / 16);
    return { rows, reads: [...this.readsOfStatement] };
  }

  table(name: Name): TableState {
    const local = name.length === 1 ? this.tables.get(this.keyOf(name)) : undefined;
    if (local?.contents) return local;
    const isTemporary = /^[#@]/.test(name.at(-1)?.text ?? '');
    return this.stateOf(isTemporary ? name.slice(-1) : this.qualified(name), isTemporary);
  }

  /** A temporary table lies in no schema, so the current one does not qualify it. */
  temporaryTable(name: Name): TableState {
    const state = this.stateOf(name, true);
    state.table.temporary = true;
    return state;
  }

  /** After a temporary table is dropped, its name is free for another table. */
  forget(state: TableState): void {
    this.tables.delete(this.keyOf(state.table.parts));
  }

  /** An earlier value may still hold, since the assignment may stand in a branch. */
  assign(variable: string, value: SqlValue, influences: Set<SqlInfluence>): void {
    const earlier = this.variables.get(variable);
    this.spend(earlier?.influences.size ?? 0);
    this.variables.set(variable, {
      value: unite([earlier?.value ?? nothing(), value]),
      influences: new Set([...(earlier?.influences ?? []), ...influences]),
    });
  }

  /** The value of a variable that the text has not assigned so far. `@@x`, `:x` and `${x}` are settings. */
  inherited(variable: string): SqlValue {
    if (!/^[@$][^@{]/.test(variable)) return nothing();
    this.hasDoubts = true;
    const hole = this.hindsight?.options.holeOfVariable?.(variable);
    if (hole !== undefined) return this.numbered('hole', hole);
    return this.hindsight?.assigned.has(variable) === false ? unknownValue(gaps.unsetVariable(variable)) : nothing();
  }

  numbered(kind: 'hole' | 'parameter', index: number): SqlValue {
    return this.shared(`${kind} ${index}`, { kind, index });
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MAX_STEPS) throw new LimitError(`takes more than ${MAX_STEPS.toLocaleString('en')} steps`);
  }

  private qualified(name: Name): Name {
    const inSchema = name.length === 1 ? [...this.schema, ...name] : name;
    if (!this.database || inSchema.length > 2) return inSchema;
    return [this.database, ...(inSchema.length === 1 ? [{ text: '', quoted: false }] : []), ...inSchema];
  }

  private keyOf(name: Name): string {
    return name.map((part) => this.folded(part)).join('\0');
  }

  private folded({ text, quoted }: SqlIdentifier): string {
    const { tableCase } = this.rules;
    if (tableCase === 'ignore' || (tableCase === 'lower' && !quoted)) return text.toLowerCase();
    return tableCase === 'upper' && !quoted ? text.toUpperCase() : text;
  }

  private stateOf(parts: Name, temporary: boolean): TableState {
    const key = this.keyOf(parts);
    let state = this.tables.get(key);
    if (!state) this.tables.set(key, (state = this.newState(key, temporary ? { parts, temporary } : { parts })));
    return state;
  }

  private newState(key: string, table: SqlTable): TableState {
    let answer: { names: SqlIdentifier[]; keys: Set<string>; complete: boolean } | undefined;
    const known = (): NonNullable<typeof answer> => {
      this.hasDoubts = true;
      if (!answer) {
        const { names = [], complete = false } = this.hindsight?.options.columnsOf?.(table) ?? {};
        answer = {
          names: names.map((text) => ({ text, quoted: true })),
          keys: new Set(names.map((name) => name.toLowerCase())),
          complete,
        };
      }
      return answer;
    };
    const has = (name: SqlIdentifier, ask: boolean): Presence => {
      if (this.evidence.get(key)?.has(keyOf(name))) return 'yes';
      if (state.created) return state.created.some((column) => keyOf(column) === keyOf(name)) ? 'yes' : 'no';
      if (!ask) return 'maybe';
      return known().keys.has(keyOf(name)) ? 'yes' : known().complete ? 'no' : 'maybe';
    };
    const star: Star = {
      kind: 'star',
      tables: [table],
      has,
      value: (column) =>
        this.shared(`${key}\0\0${this.rules.tableCase === 'exact' ? keyOf(column) : this.folded(column)}`, {
          kind: 'column',
          table,
          column,
        }),
      learn: (name) => this.evidence.set(key, (this.evidence.get(key) ?? new Set<string>()).add(keyOf(name))),
      names: () => state.created ?? (known().complete ? known().names : undefined),
      someNames: () => state.created ?? known().names,
    };
    const state: TableState = { table, star };
    return state;
  }

  private shared(key: string, source: SqlSource): SqlValue {
    if (!this.sources.has(key)) this.sources.set(key, source);
    return valueOf(this.sources.get(key) ?? source);
  }
}
