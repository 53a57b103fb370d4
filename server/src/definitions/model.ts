import type { Place } from '../model/place';
import type { Dialect, SqlDeclaredColumn, SqlIdentifier, SqlText } from '../sql/model';

export type DefinitionKind = 'table' | 'view' | 'synonym' | 'routine' | 'package' | 'trigger';

/** What one file says that an object of a database is. It is plain data. */
export interface Definition {
  kind: DefinitionKind;
  /** As far as it is spelt: `[sales, orders]`, or `[shop, '', orders]` after `USE shop`. A trigger has its table's. */
  name: SqlIdentifier[];
  /** Tells apart what shares a name: overloads by their types, a table's triggers, a package's head and body. */
  variant: string;
  place: Place;
  /** Those that its text can be in. Missing if it could be any. */
  dialects?: Dialect[];
  /** The namespace of the server that it is for. With `isBound`, it applies to no other. */
  server?: string;
  isBound?: boolean;
  /** It comes from the result of our catalog query. */
  isFetched?: boolean;
  /** For a table, in order. Missing if they could not be worked out. */
  columns?: SqlDeclaredColumn[];
  /** Its columns may not be all, or no longer be right, as with a schema that Studio once retrieved. */
  isWeak?: boolean;
  /** The `CREATE` statement of anything but a table or a synonym. */
  code?: SqlText;
  /** What a synonym stands for. */
  target?: SqlIdentifier[];
  /** PostgreSQL's search path when it was created. */
  searchPath?: SqlIdentifier[];
}

/** What `talend-lineage.yaml` says of some files of definitions. */
export interface Binding {
  server?: string;
  database?: string;
  dialect?: Dialect;
  ignore?: boolean;
}

/** What `talend-lineage.yaml` says of a procedure whose code is not at hand. */
export interface ProcedureDescription {
  reads?: string[];
  writes?: string[];
}

/** The key under which definitions are looked up. */
export function lastName(name: SqlIdentifier[]): string {
  return name.at(-1)?.text.toLowerCase() ?? '';
}

/** Names as a catalog stores them, which are not folded again. */
export function exactName(...parts: (string | null | undefined)[]): SqlIdentifier[] {
  const first = parts.findIndex(Boolean);
  return parts.slice(first).map((text) => ({ text: text ?? '', quoted: true }));
}
