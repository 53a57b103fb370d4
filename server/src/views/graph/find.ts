import { distance } from 'fastest-levenshtein';
import { DYNAMIC_COLUMN, nodeOf, type GraphDataset, type GraphNode } from '../../model/graph';
import { endings, fullName, shortName } from '../../model/names';
import { Refusal } from '../../model/refusal';
import type { GraphIndex } from './graph-index';

/** Finds a dataset, or a column of it, by what a user typed. Throws `Refusal`. */
export function findNode(index: GraphIndex, datasetName: string, columnName?: string): GraphNode {
  const dataset = findDataset(index, datasetName);
  return nodeOf(dataset, columnName === undefined ? undefined : findColumn(index, dataset, columnName));
}

export function findDataset({ graph }: GraphIndex, given: string): GraphDataset {
  const typed = given.trim().replaceAll('\\', '/');
  const folded = typed.toLowerCase();
  const matches = bestMatches(graph.datasets, [
    (dataset) => fullName(dataset) === typed || `${dataset.namespace} ${dataset.name}` === typed,
    (dataset) => dataset.name === typed,
    (dataset) => endings(dataset).some((ending) => ending.toLowerCase() === folded),
    (dataset) => shortName(dataset).toLowerCase().includes(folded),
    (dataset) => fullName(dataset).toLowerCase().includes(folded),
  ]);
  if (matches.length === 1) return matches[0] as GraphDataset;
  if (matches.length > 1) throw new Refusal(`"${given}" fits ${matches.length} datasets:`, matches.map(fullName));
  if (graph.datasets.length === 0) throw new Refusal('These jobs read and write no dataset.', []);
  const candidates = nearestFirst(graph.datasets, endings, folded).map(fullName);
  throw new Refusal(`No dataset is named "${given}". The nearest names are:`, candidates);
}

function findColumn(index: GraphIndex, dataset: GraphDataset, given: string): string {
  const names = dataset.columns.map(({ name }) => name);
  const folded = given.toLowerCase();
  // Any name may be a whole column of a dataset whose columns are not all known, so a part of one is not completed.
  const isOpen = names.length === 0 || index.columnNamed(dataset, DYNAMIC_COLUMN) !== undefined;
  const matches = bestMatches(names, [
    (name) => name === given,
    (name) => name.toLowerCase() === folded,
    (name) => !isOpen && name.toLowerCase().includes(folded),
  ]);
  if (matches.length === 1) return matches[0] as string;
  if (matches.length > 1) throw new Refusal(`"${given}" fits ${matches.length} columns of ${dataset.name}:`, matches);
  if (isOpen) return given;
  const candidates = nearestFirst(names, (name) => [name], folded);
  throw new Refusal(`No job names a column "${given}" in ${dataset.name}. The nearest names are:`, candidates);
}

function bestMatches<T>(values: T[], tests: ((value: T) => boolean)[]): T[] {
  const test = tests.find((each) => values.some(each));
  return test ? values.filter(test) : [];
}

const SUGGESTIONS = 8;

function nearestFirst<T>(values: T[], namesOf: (value: T) => string[], folded: string): T[] {
  return values
    .map((value) => ({ value, off: Math.min(...namesOf(value).map((name) => distance(name.toLowerCase(), folded))) }))
    .sort((a, b) => a.off - b.off)
    .slice(0, SUGGESTIONS)
    .map(({ value }) => value);
}
