import type { Gap } from '../model/gap';
import type { Place, PlacedText } from '../model/place';
import type { Database } from './jdbc-objects';
import { NULL, type Value } from './value';

/** What a component's Java can see of its job. */
export interface JavaEnvironment {
  /** The row that a name such as `input_row` stands for. Undefined if it is no row. */
  rowNamed(name: string): string | undefined;
  /** The value of `row1.name`, or without a name, of all of `row1`. */
  column(row: string, name: string | undefined, place: Place): Value;
  /** A field of the generated job, such as `jobName`. */
  jobField(name: string): Value | undefined;
  readContext(store: VariableStore, name: string, place: Place): Value;
  writeContext(store: VariableStore, name: string, value: Value, assignment: Assignment): void;
  readGlobal(store: VariableStore, key: string, place: Place): Value;
  writeGlobal(store: VariableStore, key: string, value: Value, assignment: Assignment): void;
  /** Gives a value a step of its own, so that the path to it shows the assignment. */
  record(label: string, value: Value, assignment: Assignment): Value;
  /** Reports a gap, and gives the unknown value that stands for it. */
  unknown(gap: Omit<Gap, 'component'>): Value;
  /** Notes that these values are printed or logged. */
  show(medium: 'console' | 'log', values: Value[], place: Place): void;
  /** The value of `row1.dyn.getColumnValue("name")`, if that can be told. */
  member(whole: Value, name: Value): Value | undefined;
  routine(className: string): PlacedText | undefined;
  /** Whether the job lists this class among its routines, or the project has its code. */
  isRoutine(className: string): boolean;
  reportMissingRoutine(className: string, place: Place): void;
  /** The result of a method that the configuration describes. */
  describedCall(method: string, values: Value[], place: Place): Value | undefined;
  /** The database that a key such as `conn_tDBConnection_1` stands for. */
  databaseUnder(key: string): Database | undefined;
  databaseAt(url: Value, user: Value | undefined, place: Place): Database | undefined;
  /** Takes back the gap that `unknown` reported. */
  withdraw(unknown: Value): void;
  /** The user's replacement for an expression. It is absent if the user overrides nothing in this component. */
  override?(expression: string): PlacedText | undefined;
}

export interface Assignment {
  place: Place;
  /** The statement as written, so it may hold secrets. */
  code: string;
}

/**
 * The values of all variables at one point of a job. A fork, made for a branch, sees its parent's values and keeps its
 * own changes apart.
 */
export class VariableStore {
  readonly changes = new Map<string, Value>();

  constructor(private readonly parent?: VariableStore) {}

  get(key: string): Value | undefined {
    return this.changes.get(key) ?? this.parent?.get(key);
  }

  set(key: string, value: Value): void {
    this.changes.set(key, value);
  }

  entries(): Map<string, Value> {
    return new Map([...(this.parent?.entries() ?? []), ...this.changes]);
  }

  /** What has been set in this store and in the forks between it and `base`. */
  changesSince(base: VariableStore): Map<string, Value> {
    return new Map(this === base ? [] : [...(this.parent?.changesSince(base) ?? []), ...this.changes]);
  }

  fork(): VariableStore {
    return new VariableStore(this);
  }

  /** Takes over the changes of two forks, of which one ran. `join` merges the two values of a variable. */
  merge(a: VariableStore, b: VariableStore, join: (a: Value, b: Value) => Value): void {
    for (const key of new Set([...a.changes.keys(), ...b.changes.keys()])) {
      this.set(key, join(a.get(key) ?? NULL, b.get(key) ?? NULL));
    }
  }
}

/** The variables of a routine's method. It shares all but its locals with its caller. */
export class CallFrame extends VariableStore {
  constructor(private readonly caller: VariableStore) {
    super();
  }

  override get(key: string): Value | undefined {
    return isLocalKey(key) ? super.get(key) : this.caller.get(key);
  }

  override set(key: string, value: Value): void {
    if (isLocalKey(key)) super.set(key, value);
    else this.caller.set(key, value);
  }
}

function isLocalKey(key: string): boolean {
  return key.startsWith('local:');
}

/** The key in the store of each kind of variable. */
export const keys = {
  context: (name: string): string => `context:${name}`,
  global: (name: string): string => `global:${name}`,
  local: (name: string): string => `local:${name}`,
  field: (className: string, name: string): string => `field:${className}.${name}`,
  column: (row: string, name: string): string => `column:${row}.${name}`,
};

export function isColumnKey(key: string): boolean {
  return key.startsWith('column:');
}
