/** What variables, records and cursors hold at each point of procedural code, and which of them a name means. */
import type { SqlInfluence, SqlTable, SqlValue } from '../model';
import type { Name, Parameter, Query, Routine } from '../syntax/tree';
import type { Field } from './rows';
import { uniteByName, uniteByPosition } from './sets';
import { constantValue, unite } from './values';

/** More possible texts than this are not worth following one by one. */
export const MAX_TEXTS = 16;

/** What a variable holds. A list holds what any of its elements does. */
export interface Held {
  value: SqlValue;
  /** What chose the rows that it was filled from, and the tables of those rows. */
  influences: Set<SqlInfluence>;
  reads: SqlTable[];
  /** For a record or a cursor. */
  fields?: Field[];
  /** Each text that it may have, with holes for the unknown parts. */
  texts?: string[];
  isUnset?: boolean;
}

/** One declaration of a variable. */
export interface Slot {
  name: string;
  /** For `r orders%ROWTYPE`. */
  rowOf?: Name;
  cursor?: { parameters: Parameter[]; query: Query; frame: Frame };
  /** Its text is the same whenever this code runs, as with a trigger's `TG_OP`, so it may rule a branch out. */
  isFixed?: boolean;
}

/** What a block, a routine or a package declares. */
export interface Frame {
  parent?: Frame;
  /** The routine's or package's name, which may qualify its variables. */
  name?: string;
  slots: Map<string, Slot>;
  routines: Map<string, Routine[]>;
}

export type VariableState = Map<Slot, Held>;

export function newFrame(parent?: Frame, name?: string): Frame {
  return { parent, name, slots: new Map(), routines: new Map() };
}

export function holding(value: SqlValue = constantValue()): Held {
  return { value, influences: new Set(), reads: [] };
}

export function uniteHeld(one: Held | undefined, other: Held): Held {
  if (!one || one === other || one.isUnset) return other;
  if (other.isUnset) return one;
  const texts = one.texts && other.texts && [...new Set([...one.texts, ...other.texts])];
  return {
    value: unite([one.value, other.value]),
    influences:
      one.influences === other.influences ? one.influences : new Set([...one.influences, ...other.influences]),
    reads: [...new Set([...one.reads, ...other.reads])],
    fields: one.fields && other.fields ? uniteFields(one.fields, other.fields) : (one.fields ?? other.fields),
    texts: texts && texts.length <= MAX_TEXTS ? texts : undefined,
  };
}

function uniteFields(one: Field[], other: Field[]): Field[] {
  if (one === other) return one;
  const isList = (fields: Field[]): boolean => fields.every((field) => field.kind === 'column');
  const isSameShape = one.length === other.length && ((isList(one) && isList(other)) || one.length === 1);
  return isSameShape ? uniteByPosition(one, other) : uniteByName(one, other);
}

export class Variables {
  /** The script's own variables, and those that last as long as the connection. */
  readonly root = newFrame();
  frame = this.root;
  state: VariableState = new Map();
  /** Every assignment so far, for code that may be left at any point. */
  private readonly log: [Slot, Held][] = [];

  constructor(private readonly isTransactSql: boolean) {}

  get mark(): number {
    return this.log.length;
  }

  find(written: string): Slot | undefined {
    const name = written.replace(/^:/, '');
    if (this.lasts(name)) return this.root.slots.get(name);
    const [owner, own = ''] = name.split('.');
    for (let frame: Frame | undefined = this.frame; frame; frame = frame.parent) {
      const slot = frame.slots.get(name) ?? (frame.name === owner ? frame.slots.get(own) : undefined);
      if (slot) return slot;
    }
    return undefined;
  }

  declare(name: string, held: Held = { ...holding(), isUnset: true }): Slot {
    const slot = { name: name.replace(/^:/, '') };
    const isOutermost = this.lasts(name) || name.startsWith('?');
    (isOutermost ? this.root : this.frame).slots.set(slot.name, slot);
    this.state.set(slot, held);
    return slot;
  }

  heldIn(slot: Slot): Held {
    return this.state.get(slot) ?? { ...holding(), isUnset: true };
  }

  set(slot: Slot, held: Held): void {
    this.state.set(slot, held);
    this.log.push([slot, held]);
  }

  /** Lets each variable hold whatever it has held since the mark, or held in the state. */
  widen(mark: number, earlier: VariableState): void {
    for (const [slot, held] of [...earlier, ...this.log.slice(mark)])
      if (this.state.has(slot)) this.state.set(slot, uniteHeld(this.state.get(slot), held));
  }

  /** The state after one of several branches has run. */
  join(states: VariableState[]): void {
    this.state = new Map(states[0]);
    for (const state of states.slice(1))
      for (const [slot, held] of state)
        if (this.state.get(slot) !== held) this.state.set(slot, uniteHeld(this.state.get(slot), held));
  }

  /** The state after a routine that may have been left early. The variables of its blocks stay dropped. */
  joinExits(states: VariableState[]): void {
    for (const state of states) this.widen(this.mark, state);
  }

  /** Runs code that sees a frame's variables, and drops them afterwards. */
  within<T>(frame: Frame, run: () => T, { isKept = false } = {}): T {
    const outer = this.frame;
    this.frame = frame;
    try {
      return run();
    } finally {
      if (!isKept) for (const slot of frame.slots.values()) this.state.delete(slot);
      this.frame = outer;
    }
  }

  /** MySQL's `@total` and Snowflake's `$total` belong to the connection, whichever code sets them. */
  lasts(name: string): boolean {
    return !this.isTransactSql && /^[@$]/.test(name);
  }
}
