import type { Gap } from '../model/gap';
import type { Place, PlacedText } from '../model/place';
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
  /** The value of `row1.dyn.getColumnValue("name")`, if that can be told. */
  member(whole: Value, name: Value): Value | undefined;
  routine(className: string): PlacedText | undefined;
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

/** The key in the store of each kind of variable. */
export const keys = {
  context: (name: string): string => `context:${name}`,
  global: (name: string): string => `global:${name}`,
  local: (name: string): string => `local:${name}`,
  field: (className: string, name: string): string => `local:${className}.${name}`,
  column: (row: string, name: string): string => `column:${row}.${name}`,
};

export function isColumnKey(key: string): boolean {
  return key.startsWith('column:');
}
