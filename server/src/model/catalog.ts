import { identityKey, type Identity } from './dataset';
import type { Json } from './json';

/** Where another tool's lineage is to be had. */
export type OtherSource =
  /** A file or a folder of events, or a dbt manifest with the namespace of the server that its tables are on. */
  | { path: string; namespace?: string }
  /** Whoever may reach the server has fetched its lists. */
  | { marquez: MarquezLists };

/** Marquez's datasets and jobs, as its API gives them. */
export interface MarquezLists {
  /** The address, without its secrets. */
  source: string;
  datasets: Json[];
  jobs: Json[];
  /** What could not be read, each as a sentence. */
  faults: string[];
}

/** What another system knows of datasets, for the comparison of names. Clients may send it as it is. */
export interface CatalogContents {
  /** For messages: a file's name, or an address without its secrets. */
  source: string;
  datasets: CatalogDataset[];
  /** What could not be read, each as a sentence. The rest applies. */
  faults: string[];
}

export interface CatalogDataset extends Identity {
  /** `namespace` is a scheme alone, because the source does not say which server it is. */
  isHostUnknown?: boolean;
  columns?: string[];
  /** The jobs that read or write it, where the source says so. */
  jobs?: (Identity & { writes: boolean })[];
  /** It was last described by one of our own events. */
  isOurs?: boolean;
  /** The column edges that lead to it, from a catalog that never drops one. */
  edges?: StoredEdge[];
}

export interface StoredEdge {
  column: string;
  source: Identity & { column: string };
}

/** An edge that Marquez holds and no job has. `isNew`: the job's last emit still had it. */
export type StaleEdge = StoredEdge & { target: Identity; isNew?: boolean };

export function edgeKey({ target, column, source }: StaleEdge): string {
  return JSON.stringify([identityKey(target), column, identityKey(source), source.column]);
}

/** What an emit will change in Marquez. Jobs have the names that Marquez gives them. */
export interface EmitPlan {
  added: Identity[];
  changed: Identity[];
  unchanged: Identity[];
  /** Their latest run is a real one, and the export takes its place. */
  hidden: Identity[];
  /** Marquez has them already under another name: nested, or not nested. */
  doubled: [name: string, twin: string][];
  /** Sent earlier for these very projects, which no longer have them. */
  leftovers: Identity[];
  /** Why leftovers were not looked for. */
  partial?: string;
  staleEdges: StaleEdge[];
}
