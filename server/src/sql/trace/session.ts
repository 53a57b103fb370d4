import { count } from '../../model/text';
import type { DialectRules } from '../dialects';
import { gaps, LimitError, LIMITS } from '../gaps';
import type { SqlGap, SqlIdentifier, SqlInfluence, SqlOptions, SqlSource, SqlTable, SqlValue } from '../model';
import type { SqlRows, SqlWrite } from '../model';
import type { Name } from '../syntax/tree';
import type { Rows, Star } from './rows';
import { constantValue, keyOf, unite, unknownValue } from './values';

/** What the statements so far have shown of a table. */
export interface TableState {
  table: SqlTable;
  /** All of its columns, as `SELECT *` would give them. */
  star: Star;
  /** Its columns in order, if the text creates it. */
  createdColumns?: SqlIdentifier[];
  /** What it holds, if the text creates it as a temporary table. A query of it then gets these rows' sources. */
  contents?: Rows;
  /** The physical tables that those contents come from. */
  filledFrom?: SqlTable[];
}

/** Rows that a statement writes or returns, with the tables that it read. */
export interface Output {
  rows: Rows;
  reads: SqlTable[];
}

/** One run of a script, like a database's session: its tables, variables and current schema, and what it has done. */
export class Session {
  readonly reads = new Set<SqlTable>();
  readonly readsOfStatement = new Set<SqlTable>();
  readonly variables = new Map<string, { value: SqlValue; influences: Set<SqlInfluence> }>();
  readonly gaps: SqlGap[] = [];
  readonly unloads: (Output & { path: string })[] = [];
  writes: (Omit<SqlWrite, keyof SqlRows> & Output)[] = [];
  result?: Output;
  database?: SqlIdentifier;
  schema: Name = [];
  /** Set when a table's columns or a variable's value were wanted, so that a second pass may know more. */
  hasOpenQuestions = false;

  private readonly tables = new Map<string, TableState>();
  private readonly sources = new Map<string, SqlSource>();
  /** The columns that the text proves each table to have: `o.id` shows where a bare `id` belongs. */
  private readonly provenColumns: Map<string, Set<string>>;
  private steps = 0;

  constructor(
    readonly rules: DialectRules,
    /** Given in the second pass, which draws on what the first one found and on what the caller knows. */
    private readonly known?: { firstPass: Session; options: SqlOptions },
  ) {
    this.provenColumns = known?.firstPass.provenColumns ?? new Map<string, Set<string>>();
  }

  read(table: SqlTable): void {
    this.reads.add(table);
    this.readsOfStatement.add(table);
  }

  output(rows: Rows): Output {
    this.countSteps(this.readsOfStatement.size / 16);
    return { rows, reads: [...this.readsOfStatement] };
  }

  /** The table that a name means at this point of the script, after any `USE`. */
  table(name: Name): TableState {
    const local = name.length === 1 ? this.tables.get(this.keyOf(name)) : undefined;
    if (local?.contents) return local;
    return this.stateOf(
      hasTemporaryName(name) ? { parts: name.slice(-1), temporary: true } : { parts: this.qualified(name) },
    );
  }

  /** A temporary table lies in no schema, so the current one does not qualify it. */
  temporaryTable(name: Name): TableState {
    const state = this.stateOf({ parts: name });
    state.table.temporary = true;
    return state;
  }

  /** After a temporary table is dropped, its name is free for another table. */
  forget(state: TableState): void {
    this.tables.delete(this.keyOf(state.table.parts));
  }

  /** Adds to the variable's sources. The earlier ones stay, since the assignment may stand in an `IF`. */
  assign(variable: string, value: SqlValue, influences: Set<SqlInfluence>): void {
    const earlier = this.variables.get(variable);
    this.countSteps(earlier?.influences.size ?? 0);
    this.variables.set(variable, {
      value: unite([earlier?.value ?? constantValue(), value]),
      influences: new Set([...(earlier?.influences ?? []), ...influences]),
    });
  }

  /** The value of a variable that the text has not assigned so far. An earlier text on the connection may have. */
  unassignedVariable(variable: string): SqlValue {
    // `@@version`, `:day` and `${day}` are settings of the server or the client, and come from no column.
    if (!/^[@$][^@{]/.test(variable)) return constantValue();
    this.hasOpenQuestions = true;
    const hole = this.known?.options.holeOfVariable?.(variable);
    if (hole !== undefined) return this.holes([hole]);
    const isNeverSet = this.known?.firstPass.variables.has(variable) === false;
    return isNeverSet ? unknownValue(gaps.unsetVariable(variable)) : constantValue();
  }

  holes(indexes: number[]): SqlValue {
    return unite(indexes.map((index) => this.copyOf({ kind: 'hole', index })));
  }

  /** The value that is this source unchanged. Equal sources become one object, which lets `unite` merge them. */
  copyOf(source: SqlSource, key = JSON.stringify(source)): SqlValue {
    if (!this.sources.has(key)) this.sources.set(key, source);
    return { uses: [{ source: this.sources.get(key) ?? source, kind: 'identity' }], gaps: [] };
  }

  /** Callers give a rough cost of their work, so that no text can keep the analysis busy for long. */
  countSteps(steps: number): void {
    this.steps += steps;
    if (this.steps > LIMITS.steps) throw new LimitError(`takes more than ${count(LIMITS.steps, 'step')}`);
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

  private stateOf(table: SqlTable): TableState {
    const key = this.keyOf(table.parts);
    const state = this.tables.get(key) ?? this.newState(key, table);
    this.tables.set(key, state);
    return state;
  }

  private newState(key: string, table: SqlTable): TableState {
    let answer: { names: SqlIdentifier[]; keys: Set<string>; complete: boolean } | undefined;
    const askCaller = (): NonNullable<typeof answer> => {
      this.hasOpenQuestions = true;
      if (answer) return answer;
      const { names: texts = [], complete = false } = this.known?.options.columnsOf?.(table) ?? {};
      const names = texts.map((text) => ({ text, quoted: true }));
      return (answer = { names, keys: new Set(names.map(keyOf)), complete });
    };
    const proven = this.provenColumns.get(key) ?? new Set<string>();
    this.provenColumns.set(key, proven);
    const star: Star = {
      kind: 'star',
      tables: [table],
      has: (name, look) => {
        if (proven.has(keyOf(name))) return 'yes';
        if (state.createdColumns)
          return state.createdColumns.some((column) => keyOf(column) === keyOf(name)) ? 'yes' : 'no';
        if (look === 'in-text') return 'maybe';
        return askCaller().keys.has(keyOf(name)) ? 'yes' : askCaller().complete ? 'no' : 'maybe';
      },
      value: (column) => {
        // Where the case of a table's name matters, as in MySQL, that of a column's still does not.
        const folded = this.rules.tableCase === 'exact' ? keyOf(column) : this.folded(column);
        return this.copyOf({ kind: 'column', table, column }, `${key}\0\0${folded}`);
      },
      markProven: (name) => proven.add(keyOf(name)),
      allNames: () => state.createdColumns ?? (askCaller().complete ? askCaller().names : undefined),
      knownNames: () => state.createdColumns ?? askCaller().names,
    };
    const state: TableState = { table, star };
    return state;
  }
}

/** Transact-SQL's `#rows` and `@rows`. */
export function hasTemporaryName(name: Name): boolean {
  return /^[#@]/.test(name.at(-1)?.text ?? '');
}
