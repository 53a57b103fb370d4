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
  /** Of a definition that has its name, but is for another database, schema or dialect. */
  unfitting?: Place;
  /** That file is the result of a catalog query. */
  isFetched?: boolean;
  /** The last part of its name, and the part before that where it may be a package's. */
  ownNames: string[];
  /** What one catalog query covers: a namespace, and after it the database where each has its own catalog. */
  server: string;
  dialect: string;
  /** Those that read or call it, and those that write it. */
  readers: string[];
  writers: string[];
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
  unfitting?: FileLocation;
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

const ENDED_BY_COLUMNS: GapReason[] = ['ambiguous-column', 'dynamic-schema'];

/** Whether a definition of the object may end the gap. */
export function waitsOn({ reason, component }: Gap, object: DatabaseObject): boolean {
  const { kind, state, readers, writers, mayBeBuiltIn } = object;
  if (state === 'defined' || mayBeBuiltIn) return false;
  const [isRead, isWritten] = [readers.includes(component), writers.includes(component)];
  if (reason === 'conflicting-definitions') return state === 'conflicting' && (isRead || isWritten);
  if (kind === 'routine') return reason === 'procedure' && isRead;
  return reason === 'insert-without-columns' ? isWritten : ENDED_BY_COLUMNS.includes(reason) && isRead;
}
