import type { Dataset } from './dataset';
import type { Gap, GapReason } from './gap';
import type { Place } from './place';

/** A table, view or routine that a job uses. A routine is named as a table would be. */
export interface DatabaseObject {
  dataset: Dataset;
  /** What is not defined counts as a table, though it may be a view. */
  kind: 'table' | 'view' | 'routine';
  state: 'defined' | 'missing' | 'conflicting';
  /** Of its definition, if that is a file's. */
  place?: Place;
  /** The last part of its name, and the part before that where it may be a package's. */
  ownName: string;
  owner?: string;
  /** Where a server's databases each have their own catalog. */
  database?: string;
  components: string[];
  calls: number;
  /** A function that we do not know, but that the database may bring with it. */
  mayBeBuiltIn: boolean;
}

const ENDED_BY_TABLES: GapReason[] = [
  'ambiguous-column',
  'insert-without-columns',
  'dynamic-schema',
  'conflicting-definitions',
];
const ENDED_BY_ROUTINES: GapReason[] = ['procedure', 'conflicting-definitions'];

/** Whether a definition of the object may end the gap. */
export function waitsOn(
  { reason, component }: Gap,
  { kind, state, components, mayBeBuiltIn }: DatabaseObject,
): boolean {
  const reasons = kind === 'routine' ? ENDED_BY_ROUTINES : ENDED_BY_TABLES;
  return state !== 'defined' && !mayBeBuiltIn && reasons.includes(reason) && components.includes(component);
}
