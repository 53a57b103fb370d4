import { groupBy, oncePerObject } from '../../model/collections';
import type { Gap } from '../../model/gap';
import { farEnd, type Direction, type GraphDataset } from '../../model/graph';
import { fullName, shortName } from '../../model/names';
import { fitOf, fitOfName, isMask } from '../../naming/masks';
import { showName } from '../../naming/rules';
import type { GraphIndex } from './graph-index';

const MAX_NEIGHBOURS = 3;

/**
 * A chain that ends at a dataset which nobody writes may go on at one of nearly the same name which somebody does: on
 * another host, in another schema or folder, or in another case. Downstream, it is the other way round.
 */
export function brokenChain(index: GraphIndex, key: string, direction: Direction): Gap[] {
  const own = index.dataset(key);
  const isUpstream = direction === 'upstream';
  if (isUpstream ? !isLooseStart(index, own) : !isLooseEnd(index, own)) return [];
  const pairs = namesakesOf(index, own)
    .filter((other) => (isUpstream ? index.writersOf(other.key).length > 0 : isLooseStart(index, other)))
    .map((other) => (isUpstream ? { read: own, written: other } : { read: other, written: own }))
    .filter(({ read, written }) => haveSameColumns(read, written) && !areOnOneChain(index, read, written));
  return pairs.slice(0, MAX_NEIGHBOURS).map(({ read, written }): Gap => {
    const [reader, writer] = [index.readersOf(read.key)[0], index.writersOf(written.key)[0]];
    const alias = `${JSON.stringify(showName(read.physical ?? read))}: ${JSON.stringify(showName(written))}`;
    const message = `${reader?.job.name} reads ${fullName(read)}, which no job writes, and ${writer?.job.name} writes ${fullName(written)}. If they are one, add this under datasetAliases in talend-lineage.yaml: ${alias}`;
    const { components = [], place } = reader?.read ?? {};
    return {
      status: 'assumed',
      reason: 'broken-chain',
      message,
      job: reader?.job.id,
      component: components[0] ?? '',
      place,
    };
  });
}

/** Read and never written. A mask that takes some written file is no start. */
function isLooseStart(index: GraphIndex, dataset: GraphDataset): boolean {
  const readers = index.readersOf(dataset.key);
  if (index.writersOf(dataset.key).length > 0 || readers.length === 0) return false;
  const isTaken = (key: string): boolean => index.writersOf(key).length > 0 && !!fitOf(dataset, index.dataset(key));
  return dataset.kind !== 'file' || !readers.some(({ job }) => job.reads.some((read) => isTaken(read.dataset)));
}

/** Written, and read by no other job. */
function isLooseEnd(index: GraphIndex, { key }: GraphDataset): boolean {
  const writers = index.writersOf(key).map(({ job }) => job);
  return writers.length > 0 && index.readersOf(key).every(({ job }) => writers.includes(job));
}

const byShortName = oncePerObject((index: GraphIndex) => ({
  all: groupBy(index.graph.datasets, plainName),
  masks: index.graph.datasets.filter((dataset) => dataset.kind === 'file' && isMask({ name: shortName(dataset) })),
}));

function namesakesOf(index: GraphIndex, own: GraphDataset): GraphDataset[] {
  const { all, masks } = byShortName(index);
  const name = plainName(own);
  const files = own.kind !== 'file' ? [] : isMask({ name }) ? index.graph.datasets : masks;
  const fitting = files.filter((other) => {
    const theirs = plainName(other);
    return isTelling(theirs) && (fitOfName(name, theirs) === 'all' || fitOfName(theirs, name) === 'all');
  });
  const found = isTelling(name) ? new Set([...(all.get(name) ?? []), ...fitting]) : [];
  return [...found].filter(
    (other) => other !== own && other.kind === own.kind && !other.name.startsWith('unresolved/'),
  );
}

function plainName(dataset: GraphDataset): string {
  return shortName(dataset).toLowerCase();
}

/** `*.csv` is like too many other names. */
function isTelling(name: string): boolean {
  return /[\p{L}\p{N}]/u.test(name.replace(/\.\w+$/, ''));
}

/** Most of what is read was written, by name or, in a file, by number. A file that is only copied has no columns. */
function haveSameColumns(read: GraphDataset, written: GraphDataset): boolean {
  const given = new Set(written.columns.map(({ name }) => name.toLowerCase()));
  const wanted = read.columns.map(({ name }) => name.toLowerCase());
  if (read.kind === 'file' && (given.size === wanted.length || given.size * wanted.length === 0)) return true;
  return wanted.filter((name) => given.has(name)).length * 2 > wanted.length;
}

/** `crm.customers` and the `dw.customers` that is loaded from it are two tables, as are two that one job uses. */
function areOnOneChain(index: GraphIndex, read: GraphDataset, written: GraphDataset): boolean {
  const uses = (key: string): unknown[] => [...index.readersOf(key), ...index.writersOf(key)].map(({ job }) => job);
  const users = new Set(uses(read.key));
  if (uses(written.key).some((job) => users.has(job))) return true;
  const reached = new Set([read.key]);
  for (const key of reached)
    for (const edge of index.edges('datasets', key, 'downstream')) reached.add(farEnd(edge, 'downstream').id);
  return reached.has(written.key);
}
