import { distinct } from '../../model/collections';
import type { Dataset } from '../../model/dataset';
import type { Direction } from '../../model/graph';
import type { JobLineage } from '../../model/job-lineage';
import { fullName, shortColumn, shortName, withNamespace } from '../../model/names';
import type { TraceStart } from '../../protocol/answers';
import type { Workspace } from '../../workspace/workspace';
import { storedAs, storedAt, targetAt, type ColumnAt, type Cursor } from '../navigation/cursor';
import { search } from '../navigation/search';
import { destinations, originsOfAll } from '../navigation/steps';

interface Stored {
  dataset: Dataset;
  column?: string;
}

export function startsNamed(workspace: Workspace, query: string): TraceStart[] {
  return search(workspace, query, { withJobs: false }).flatMap((match) =>
    match.job ? [] : [startOf({ dataset: match.entry.dataset, column: match.column })],
  );
}

/** The datasets or columns that the cursor stands for. */
export function startsAt(workspace: Workspace, cursor: Cursor, direction: Direction): TraceStart[] {
  const view = workspace.view(cursor.file);
  if (view?.kind !== 'job') return [];
  const { lineage } = view;
  const subject = targetAt(lineage, cursor);
  let stored: Stored[] = [];
  if (subject?.kind === 'column') stored = endsOf(lineage, subject, direction);
  else if (subject && 'component' in subject) stored = storedAt(lineage, subject.component, cursor);
  return distinct(stored.map(startOf), ({ ref }) => JSON.stringify(ref));
}

export function tagsOf(workspace: Workspace): string[] {
  const jobs = workspace.projects().flatMap((project) => distinct(project.jobs, ({ folder }) => folder));
  const rules = jobs.flatMap(({ file }) => workspace.configuration(file).columnTags ?? []);
  const tags = rules.flatMap((rule) => rule.tags);
  return distinct(tags, (tag) => tag.toLowerCase()).sort();
}

/**
 * A trace runs between datasets, so a column in the middle of a job stands for the columns that it is written to.
 * If there is none, what lies upstream of it starts at its sources.
 */
function endsOf(lineage: JobLineage, at: ColumnAt, direction: Direction): Stored[] {
  const own = storedAs(lineage, at);
  if (own.length > 0) return own;
  const { origins } = originsOfAll(at.column.steps);
  const written = destinations(lineage, at.column.steps).flatMap(({ output, columns }) =>
    columns.map(({ column }) => ({ dataset: output.dataset, column: column.name, sources: column.origins.length })),
  );
  if (direction === 'downstream') return written;
  // A column that mixes this one with others would bring their sources into the answer.
  const unmixed = written.filter(({ sources }) => sources === origins.length);
  return unmixed.length > 0 ? unmixed : origins;
}

function startOf({ dataset, column }: Stored): TraceStart {
  return {
    kind: column === undefined ? dataset.kind : 'column',
    label: column === undefined ? shortName(dataset) : shortColumn(dataset, column),
    description: withNamespace(dataset.name, dataset.namespace),
    ref: { dataset: fullName(dataset), column },
  };
}
