import { count } from '../../model/text';
import type { DialectRules } from '../dialects';
import { gaps, LimitError, LIMITS } from '../gaps';
import { FIRST_OWN_HOLE, holeMarker } from '../holes';
import type { SqlGap, SqlIdentifier, SqlInfluence, SqlOptions, SqlSource, SqlTable, SqlValue } from '../model';
import type { SqlCall, SqlCatalog, SqlHome, SqlRows, SqlText, SqlWrite } from '../model';
import { nameIn } from '../syntax/from';
import type { Name, Query, Routine } from '../syntax/tree';
import { mapValues, type Field, type Rows, type Star } from './rows';
import type { Scope } from './scope';
import { constantValue, derived, keyOf, unite, unknownValue, withGap } from './values';
import { holding, Variables, type Frame, type Held, type Slot, type VariableState } from './variables';

/** What the statements so far have shown of a table. */
export interface TableState {
  table: SqlTable;
  /** All of its columns, as `SELECT *` would give them. */
  star: Star;
  /** Its columns in order, if the text creates it. */
  createdColumns?: SqlIdentifier[];
  skippedColumns?: SqlIdentifier[];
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

/** Rows that go to the client. `isCertain` is false inside a branch or a loop. */
export interface Result extends Output {
  isCertain: boolean;
}

/** A condition under which code runs. An `IF` chooses between values too, but a cursor's `WHERE` only picks rows. */
export interface Guard {
  influence: SqlInfluence;
  choosesValues: boolean;
}

interface Guards {
  all: SqlInfluence[];
  /** Those that only pick rows, and the sources of the others. */
  driving: SqlInfluence[];
  condition: SqlValue;
}

/** One call of a routine, or the text itself. */
export interface Run {
  routine?: Routine;
  /** The sources of its arguments, which tell a recursive call that brings nothing new. */
  print?: string;
  trigger?: { table: Name; frame: Frame; scope: Scope };
  /** The variables that are the columns of a function's result. */
  outputs: Slot[];
  returned?: Held;
  results: Result[];
  /** The conditions of the early exits so far. Each holds until the loop of that depth ends. */
  exits: (Guard & { loopDepth: number })[];
  /** The variables at each `RETURN`. */
  leftWith: VariableState[];
  /** What the session had when it started. */
  guardCount: number;
  loopDepth: number;
  branchDepth: number;
}

/** One run of a script, like a database's session: its tables, variables and current schema, and what it has done. */
export class Session {
  readonly reads = new Set<SqlTable>();
  readonly readsOfStatement = new Set<SqlTable>();
  readonly variables: Variables;
  readonly gaps: SqlGap[] = [];
  readonly unloads: (Output & { path: string })[] = [];
  /** `firedBy` are the tables whose triggers led to it. */
  writes: (Omit<SqlWrite, keyof SqlRows> & Output & { firedBy: Name[] })[] = [];
  /** Where unqualified tables lie. */
  home: SqlHome;
  readonly catalog?: SqlCatalog;
  /** By the place that calls. */
  readonly calls = new Map<object, SqlCall>();
  readonly created: Routine[] = [];
  readonly packages = new Map<SqlText, Frame>();
  readonly openViews = new Set<Query>();
  readonly blindSpots: SqlGap[] = [];
  /** By a name in lower case: the gap of a statement that may have written the table of that name. */
  readonly suspected = new Map<string, SqlGap>();
  /** The calls that are under way, the text itself first. */
  readonly runs: Run[] = [];
  /** The conditions of the branches and loops around the present statement. */
  enclosing: Guard[] = [];
  loopDepth = 0;
  /** How many branches and loops lie around the present statement. */
  branchDepth = 0;
  /** What chose the rows of the last statement, and so decides `FOUND` and `@@ROWCOUNT`. */
  lastInfluences = new Set<SqlInfluence>();
  /** Set when a table's columns or a variable's value were wanted, so that a second pass may know more. */
  hasOpenQuestions = false;

  private readonly tables = new Map<string, TableState>();
  private readonly sources = new Map<string, SqlSource>();
  /** The columns that the text proves each table to have: `o.id` shows where a bare `id` belongs. */
  private readonly provenColumns: Map<string, Set<string>>;
  private readonly sourceNumbers = new Map<SqlSource, number>();
  private readonly influences = new Map<string, SqlInfluence>();
  private readonly ownHoles: SqlValue[] = [];
  private readonly allowedTexts = new Set<SqlText>();
  private lastGuards: { lists: Guard[][]; lengths: number[]; guards: Guards } = {
    lists: [],
    lengths: [],
    guards: { all: [], driving: [], condition: constantValue() },
  };
  private steps = 0;

  constructor(
    readonly rules: DialectRules,
    options: Pick<SqlOptions, 'home' | 'catalog'>,
    /** Given in the second pass, which draws on what the first one found and on what the caller knows. */
    private readonly known?: { firstPass: Session; options: SqlOptions },
  ) {
    this.provenColumns = known?.firstPass.provenColumns ?? new Map<string, Set<string>>();
    this.variables = new Variables(rules.transactSql === true);
    this.home = options.home ?? { schema: [] };
    this.catalog = options.catalog;
    this.runs.push(this.newRun({}));
  }

  get run(): Run {
    return this.runs.at(-1) as Run;
  }

  /** All that decides whether the present statement runs. A long procedure has hundreds, which seldom change. */
  get guards(): Guards {
    const lists = [this.enclosing, ...this.runs.map(({ exits }) => exits)].filter((list) => list.length > 0);
    const { lists: earlier, lengths } = this.lastGuards;
    if (
      lists.length !== earlier.length ||
      lists.some((list, at) => list !== earlier[at] || list.length !== lengths[at])
    ) {
      const all = lists.flat();
      const influences = (choosesValues: boolean): SqlInfluence[] =>
        all.filter((guard) => guard.choosesValues === choosesValues).map(({ influence }) => influence);
      const [choosing, driving] = [influences(true), influences(false)];
      const guards = { all: [...choosing, ...driving], driving, condition: derived(unite(choosing), 'conditional') };
      this.lastGuards = { lists, lengths: lists.map(({ length }) => length), guards };
      this.countSteps(all.length / 4);
    }
    return this.lastGuards.guards;
  }

  inRun(details: Partial<Run>, work: () => void): Run {
    const run = this.newRun(details);
    this.runs.push(run);
    work();
    this.runs.pop();
    return run;
  }

  mayBeSkipped(guards: Guard[], work: () => void): void {
    const { enclosing } = this;
    this.enclosing = [...enclosing, ...guards];
    this.branchDepth++;
    work();
    this.branchDepth--;
    this.enclosing = enclosing;
  }

  /** The rows, with the conditions of the code around them. */
  guarded(rows: Rows): Rows {
    const { all } = this.guards;
    return all.length === 0 ? rows : { ...rows, influences: new Set([...rows.influences, ...all]) };
  }

  addResult(rows: Rows): void {
    this.addResults([{ ...this.output(this.guarded(rows)), isCertain: true }]);
  }

  addResults(results: Result[]): void {
    const { run } = this;
    const isCertain = this.branchDepth === run.branchDepth;
    run.results.push(...results.map((result) => ({ ...result, isCertain: isCertain && result.isCertain })));
  }

  /** Declares one variable under several names, such as `day` and `$1`. */
  bind(names: (string | undefined)[], held: Held): Slot {
    const slot = { name: names[0] ?? '' };
    for (const name of names) if (name) this.variables.frame.slots.set(name, slot);
    this.variables.state.set(slot, held);
    return slot;
  }

  /** A block's or a package's routine is its own. One that the text creates lasts. */
  define(routine: Routine): void {
    const { frame } = this.variables;
    const name = routine.name.map(keyOf).join('.');
    if (routine.isLocal) frame.routines.set(name, [...(frame.routines.get(name) ?? []), routine]);
    else if (!this.created.includes(routine)) this.created.push(routine);
  }

  /** A statement that we cannot see into may have filled any temporary table. */
  addBlindSpot(gap: SqlGap): void {
    this.blindSpots.push(gap);
    this.doubtContents(gap, (key) => !key.startsWith('@'));
  }

  private doubtContents(gap: SqlGap, isMeant: (key: string) => boolean): void {
    for (const [key, state] of this.tables) {
      if (state.contents && isMeant(key))
        state.contents = {
          ...state.contents,
          fields: mapValues(state.contents.fields, (value) => withGap(value, gap)),
        };
    }
  }

  suspect(names: string[], gap: SqlGap): void {
    for (const name of names) this.suspected.set(name, gap);
    this.doubtContents(gap, (key) => names.includes(key.toLowerCase()));
  }

  tableVariable(name: string): TableState | undefined {
    return name.startsWith('@') ? this.tables.get(name) : undefined;
  }

  /** Lets a parameter stand for a table that is passed to it. */
  nameTable(name: string, state: TableState): void {
    this.tables.set(name, state);
  }

  /** Hides the caller's table variables. The result brings them back, and drops the `#tables` made since. */
  enterRoutine(): () => void {
    if (!this.rules.transactSql) return () => undefined;
    const outer = new Map([...this.tables].filter(([key, { contents }]) => /^[@#](?!#)/.test(key) && contents));
    for (const key of outer.keys()) if (key.startsWith('@')) this.tables.delete(key);
    return () => {
      for (const [key, state] of this.tables) {
        if (!/^[@#](?!#)/.test(key) || !state.contents || outer.get(key) === state) continue;
        this.writes = this.writes.filter(({ table }) => table !== state.table);
        this.tables.delete(key);
      }
      for (const [key, state] of outer) if (key.startsWith('@')) this.tables.set(key, state);
    };
  }

  /** Equal for equal sources. */
  printOf({ uses, gaps }: SqlValue): string {
    const numbers = this.sourceNumbers;
    const printed = uses.map(({ source, kind }) => {
      if (!numbers.has(source)) numbers.set(source, numbers.size);
      return `${numbers.get(source)}${kind[0]}`;
    });
    this.countSteps(printed.length / 8);
    return `${printed.sort().join()}/${gaps.length}`;
  }

  /** Changes when a variable, a temporary table or an early exit gains a source. */
  fingerprint(): string {
    const ofFields = (fields: Field[] = []): string =>
      fields.map((each) => (each.kind === 'column' ? this.printOf(each.value) : '*')).join(' ');
    const held = [...this.variables.state.values()].map(({ value, fields, influences, texts }) => [
      this.printOf(value),
      ofFields(fields),
      influences.size,
      texts?.length,
    ]);
    const tables = [...this.tables.values()].flatMap(({ contents }) =>
      contents ? [ofFields(contents.fields), contents.influences.size] : [],
    );
    return JSON.stringify([held, tables, this.run.exits.length]);
  }

  /** Each round of a loop traces the same clauses, and they must not pile up. */
  interned(influence: SqlInfluence): SqlInfluence {
    if (this.loopDepth === 0) return influence;
    const key = `${influence.kind} ${influence.span?.start} ${influence.span?.end} ${this.printOf(influence)}`;
    if (!this.influences.has(key)) this.influences.set(key, influence);
    return this.influences.get(key) as SqlInfluence;
  }

  /** A marker that stands for the value inside the text of dynamic SQL. */
  holeFor(value: SqlValue): string {
    return holeMarker(FIRST_OWN_HOLE + this.ownHoles.push(value) - 1);
  }

  /** The limit on steps is for one text, so each definition brings its own share. */
  allowFor(text: SqlText): void {
    if (!this.allowedTexts.has(text)) this.steps -= 10 * text.text.length;
    this.allowedTexts.add(text);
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
  table(written: Name): TableState {
    const name = this.spelledOut(written);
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

  /** The value of a variable that the text has not assigned so far. An earlier text on the connection may have. */
  unassignedVariable(variable: string): SqlValue {
    // `@@version`, `:day` and `${day}` are settings of the server or the client, and come from no column.
    // Nor does the `$action` of a merge.
    if (!/^[@$][^@{]/.test(variable) || variable === '$action') return constantValue();
    this.hasOpenQuestions = true;
    const hole = this.known?.options.holeOfVariable?.(variable);
    if (hole !== undefined) return this.holes([hole]);
    const isNeverSet = this.known && !this.known.firstPass.variables.root.slots.has(variable);
    return isNeverSet ? unknownValue(gaps.unsetVariable(variable)) : constantValue();
  }

  holes(indexes: number[]): SqlValue {
    return unite(indexes.map((index) => this.ownHoles[index - FIRST_OWN_HOLE] ?? this.copyOf({ kind: 'hole', index })));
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

  qualified(name: Name): Name {
    const { database, schema, preferred = [] } = this.home;
    const inDatabase = (parts: Name): Name =>
      !database || parts.length > 2
        ? parts
        : [database, ...(parts.length === 1 ? [{ text: '', quoted: false }] : []), ...parts];
    if (name.length > 1) return inDatabase(name);
    const catalog = this.rules.catalogSchemas?.find(([pattern]) => pattern.test(name[0]?.text ?? ''))?.[1];
    if (catalog) return inDatabase([{ text: catalog, quoted: false }, ...name]);
    const defined = preferred.map((each) => inDatabase([each, ...name])).find((each) => this.catalog?.isDefined(each));
    return defined ?? inDatabase([...schema, ...name]);
  }

  /** Snowflake's `IDENTIFIER(:name)` and `TABLE($name)` take a table's name from a variable. */
  private spelledOut(name: Name): Name {
    const variable = name.length === 1 && !name[0]?.quoted ? name[0]?.text.toLowerCase() : undefined;
    if (!variable || !this.rules.dollarVariables || !/^[:$]/.test(variable)) return name;
    const slot = this.variables.find(variable);
    const { texts = [], value } = slot ? this.variables.heldIn(slot) : holding();
    return nameIn((texts.length === 1 && texts[0]) || this.holeFor(value));
  }

  private newRun(details: Partial<Run>): Run {
    const { enclosing, loopDepth, branchDepth } = this;
    return {
      outputs: [],
      results: [],
      exits: [],
      leftWith: [],
      guardCount: enclosing.length,
      loopDepth,
      branchDepth,
      ...details,
    };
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
    let answer: { names: SqlIdentifier[]; keys: Set<string>; complete: boolean; skipped: SqlIdentifier[] } | undefined;
    const askCaller = (): NonNullable<typeof answer> => {
      this.hasOpenQuestions = true;
      if (answer) return answer;
      const { names: texts = [], complete = false, skipped = [] } = this.known?.options.columnsOf?.(table) ?? {};
      const names = texts.map((text) => ({ text, quoted: true }));
      return (answer = {
        names,
        keys: new Set(names.map(keyOf)),
        complete,
        skipped: names.filter(({ text }) => skipped.includes(text)),
      });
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
      skippedNames: () => (state.createdColumns ? (state.skippedColumns ?? []) : askCaller().skipped),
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
