import { NULL, type Value } from './value';

/** Variables by key. A fork sees its parent's values and keeps its own changes apart. */
export class Store {
  readonly changes = new Map<string, Value>();

  constructor(private readonly parent?: Store) {}

  get(key: string): Value | undefined {
    return this.changes.get(key) ?? this.parent?.get(key);
  }

  set(key: string, value: Value): void {
    this.changes.set(key, value);
  }

  fork(): Store {
    return new Store(this);
  }

  /** Takes over the changes of two forks, of which one ran. */
  merge(a: Store, b: Store, join: (a: Value, b: Value) => Value): void {
    for (const key of new Set([...a.changes.keys(), ...b.changes.keys()])) {
      this.set(key, join(a.get(key) ?? NULL, b.get(key) ?? NULL));
    }
  }
}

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
