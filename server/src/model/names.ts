import type { Dataset } from './dataset';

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
