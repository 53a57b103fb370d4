import type { Identity } from '../model/dataset';

/** What another system knows of datasets. It is plain data, since the editor's client sends it to the server. */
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
  /** How the column is made, in its producer's words. */
  type?: string;
  description?: string;
}

/** The value, if it is an object; else one with no keys. For JSON of which nothing is known yet. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
}

export function objectsOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}

export function nameIn({ namespace, name }: Record<string, unknown>): Identity | undefined {
  return typeof namespace === 'string' && typeof name === 'string' ? { namespace, name } : undefined;
}

export function columnsIn(fields: unknown): string[] {
  return objectsOf(fields).flatMap(({ name }) => (typeof name === 'string' ? [name] : []));
}
