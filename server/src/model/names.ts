import type { Dataset } from './dataset';
import type { GraphDataset } from './graph';

type Named = Pick<Dataset, 'namespace' | 'name'>;

/** A table without its database and schema, or a file without its folder. */
export function shortName({ kind, name }: Pick<Dataset, 'kind' | 'name'>): string {
  return name.split(kind === 'table' ? '.' : '/').at(-1) || name;
}

/** One word that tells a dataset from every other. Local files all have the namespace `file`, so it is left out. */
export function fullName({ namespace, name }: Named): string {
  return namespace === 'file' ? name : `${namespace}${name.startsWith('/') ? '' : '/'}${name}`;
}

/** Gives each of some datasets its name, or its full name where two of them share one. */
export function datasetNamer(datasets: Iterable<Named>): (dataset: Named) => string {
  return namer(datasets, fullName);
}

/** Likewise for jobs, whose namespace tells the project. */
export function jobNamer(jobs: Iterable<Named>): (job: Named) => string {
  return namer(jobs, ({ namespace, name }) => `${name} (${namespace})`);
}

function namer(all: Iterable<Named>, inFull: (named: Named) => string): (named: Named) => string {
  const namespaces = new Map<string, Set<string>>();
  for (const { namespace, name } of all)
    namespaces.set(name, (namespaces.get(name) ?? new Set<string>()).add(namespace));
  return (named) => ((namespaces.get(named.name)?.size ?? 0) > 1 ? inFull(named) : named.name);
}

export function shortColumn(dataset: Dataset, column: string): string {
  return `${shortName(dataset)}${dataset.kind === 'table' ? '.' : ' › '}${column}`;
}

/** Local files all have the namespace `file`, which tells a reader nothing. */
export function withNamespace(name: string, namespace: string): string {
  return namespace === 'file' ? name : `${name} (${namespace})`;
}

/** What a dataset may be called: its full name, and each tail of that after a dot or a slash. */
export function endings(dataset: Pick<GraphDataset, 'namespace' | 'name' | 'kind'>): string[] {
  const name = fullName(dataset);
  const separators = dataset.kind === 'table' ? /[./]/g : /\//g;
  return [name, dataset.name, ...[...name.matchAll(separators)].map((found) => name.slice(found.index + 1))];
}

/** What two names of one dataset must share: a table's own name, or a file's name. */
export function lastPart(name: string): string {
  const lower = name.toLowerCase();
  const isFile = /\.(?:csv|tsv|txt|json|xml|xlsx?|parquet|avro|orc|dat|zip|gz)$/.test(lower);
  return lower.slice(Math.max(lower.lastIndexOf('/'), isFile ? -1 : lower.lastIndexOf('.')) + 1);
}
