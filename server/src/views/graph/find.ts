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

/**
 * Like `findNode`. A name alone that is not one dataset's may also be `table.column`, or a column of any dataset.
 * `allNamesakes` takes every dataset of exactly that name, where `findNode` would ask which one is meant.
 */
export function findNodes(
  index: GraphIndex,
  name: string,
  column?: string,
  { allNamesakes = false } = {},
): GraphNode[] {
  const fitting = datasetsNamed(index, name);
  const namesakes = (text: string): GraphDataset[] =>
    datasetsNamed(index, text).filter((each) => hasEnding(each, text));
  const columnsIn = (datasets: GraphDataset[], wanted: string): GraphNode[] =>
    datasets.flatMap((dataset) =>
      dataset.columns.flatMap((each) =>
        each.name.toLowerCase() === wanted.toLowerCase() ? nodeOf(dataset, each.name) : [],
      ),
    );
  const exact = namesakes(name);
  if (fitting.length === 1 && (exact.length === 1 || !allNamesakes)) return [findNode(index, name, column)];
  if (exact.length > 0 && !allNamesakes) return [findNode(index, name, column)];
  const [, table, last = name] = /^(.+)[.:]([^.:]+)$/.exec(name) ?? [];
  const found =
    column !== undefined
      ? columnsIn(exact, column)
      : exact.length > 0
        ? exact.map((dataset) => nodeOf(dataset))
        : columnsIn(table === undefined ? index.graph.datasets : namesakes(table), last);
  return found.length > 0 ? found : [findNode(index, name, column)];
}

function datasetsNamed({ graph }: GraphIndex, given: string): GraphDataset[] {
  const typed = given.trim().replaceAll('\\', '/');
  const folded = typed.toLowerCase();
  return bestMatches(graph.datasets, [
    (dataset) => fullName(dataset) === typed || `${dataset.namespace} ${dataset.name}` === typed,
    (dataset) => dataset.name === typed,
    (dataset) => hasEnding(dataset, typed),
    (dataset) => shortName(dataset).toLowerCase().includes(folded),
    (dataset) => fullName(dataset).toLowerCase().includes(folded),
  ]);
}

function hasEnding(dataset: GraphDataset, text: string): boolean {
  return endings(dataset).some((ending) => ending.toLowerCase() === text.toLowerCase());
}

export function findDataset(index: GraphIndex, given: string): GraphDataset {
  const [{ graph }, matches] = [index, datasetsNamed(index, given)];
  if (matches.length === 1) return matches[0] as GraphDataset;
  if (matches.length > 1) throw new Refusal(`"${given}" fits ${matches.length} datasets:`, matches.map(fullName));
  if (graph.datasets.length === 0) throw new Refusal('These jobs read and write no dataset.', []);
  const candidates = nearestFirst(graph.datasets, endings, given.toLowerCase()).map(fullName);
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
