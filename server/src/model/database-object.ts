import type { Dataset, Identity } from './dataset';
import type { Gap, GapReason } from './gap';
import type { FileLocation, Place } from './place';

/** A table, view or routine that a job uses. A routine is named as a table would be. */
export interface DatabaseObject {
  dataset: Dataset;
  /** What is not defined counts as a table, though it may be a view. */
  kind: 'table' | 'view' | 'routine';
  state: 'defined' | 'missing' | 'conflicting';
  /** Of its definition, if that is a file's. */
  place?: Place;
  /** That file is the result of a catalog query. */
  isFetched?: boolean;
  /** The last part of its name, and the part before that where it may be a package's. */
  ownNames: string[];
  /** What one catalog query covers: a namespace, and after it the database where each has its own catalog. */
  server: string;
  dialect: string;
  components: string[];
  calls: number;
  /** A function that we do not know, but that the database may bring with it. */
  mayBeBuiltIn: boolean;
}

/** As `definitions --format json` prints it. The objects that most waits on come first. */
export interface DefinitionsAnswer {
  formatVersion: 1;
  objects: ListedObject[];
}

export interface ListedObject extends Identity, Pick<DatabaseObject, 'kind' | 'state' | 'server'> {
  location?: FileLocation;
  jobs: Identity[];
  /** Output columns with a gap that its definition may end. */
  waitingColumns: number;
  /** Calls of it that are not followed. */
  waitingCalls: number;
}

export interface CatalogQuery {
  server: string;
  /** How many objects it asks for by name. */
  objectCount: number;
  sql: string;
}

/** Files that are read for definitions. */
export const SCRIPT_EXTENSIONS =
  'sql ddl pks pkb pkg pck pls plb plsql prc proc fnc trg vw tab spc bdy syn tsql psql pgsql mysql hql db2 btq bteq'.split(
    ' ',
  );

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
