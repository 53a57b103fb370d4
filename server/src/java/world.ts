import type { Gap } from '../model/gap';
import type { Place, PlacedText } from '../model/place';
import type { Store } from './store';
import type { Value } from './value';

/** What a component's Java can see of its job. */
export interface JavaWorld {
  /** The flow that a name such as `input_row` stands for, if it is one. */
  rowNamed(name: string): string | undefined;
  /** A column of that flow, or all of them. */
  column(row: string, name: string | undefined, place: Place): Value;
  /** A field of the generated job, such as `jobName`. */
  jobField(name: string): Value | undefined;
  readContext(store: Store, name: string, place: Place): Value;
  writeContext(store: Store, name: string, value: Value, assignment: Assignment): void;
  readGlobal(store: Store, key: string, place: Place): Value;
  writeGlobal(store: Store, key: string, value: Value, assignment: Assignment): void;
  /** Gives a value a step of its own, so that the path to it shows the assignment. */
  record(label: string, value: Value, assignment: Assignment): Value;
  /** A value whose origin is a gap. */
  unknown(gap: Omit<Gap, 'component'>): Value;
  /** The column that `name` picks out of a dynamic one, if that can be told. */
  member(whole: Value, name: Value): Value | undefined;
  routine(className: string): PlacedText | undefined;
  /** Absent when the user overrides nothing in this component. */
  override?(expression: string): PlacedText | undefined;
}

export interface Assignment {
  place: Place;
  /** As written: it may hold secrets. */
  code: string;
}
