import { distinct } from '../../model/collections';
import { nodeOf, type GraphDataset, type GraphJob, type GraphNode } from '../../model/graph';
import { shortName } from '../../model/names';
import type { Card, Row, RunBadge } from '../../model/picture';
import { shortNamer } from '../../model/short-names';
import { count, dotted } from '../../model/text';
import { cardId, originalOf } from '../../model/view';
import { hasUnresolvedName } from '../graph/trace-gaps';
import type { CardIndex } from './card-index';
import { doubtOf, foldRows, gapEntries, limited } from './details';

export type RunOf = (job: GraphJob) => RunBadge | undefined;

export interface DatasetState {
  isFocus: boolean;
  isUnfolded: boolean;
  /** How many columns it shows while it is folded. Those that are lit always show. */
  room: number;
  /** Its columns that lie on the lit path. */
  lit?: GraphNode[];
  /** The ids of the columns that the selected value is made from or goes to. */
  onValuePath?: Set<string>;
}

export function datasetCard({ index }: CardIndex, dataset: GraphDataset, state: DatasetState): Card {
  const { isFocus, isUnfolded, room, lit = [], onValuePath } = state;
  const writers = index.writersOf(dataset.key);
  const readers = index.readersOf(dataset.key);
  const place =
    writers.find(({ write }) => write.place)?.write.place ?? readers.find(({ read }) => read.place)?.read.place;
  const unnamed = lit.flatMap(({ id, column }) => (column === undefined ? [] : { id, name: column, type: undefined }));
  const litIds = new Set(lit.map(({ id }) => id));
  const rows = distinct([...dataset.columns, ...unnamed], ({ id }) => id).map(({ id, name, type }): Row => {
    const writes = index.writersOfColumn(id).map(({ write }) => write);
    const doubt = index.hasColumn(id) ? doubtOf(writes.flatMap((write) => write.gaps)) : 'assumed';
    const read = readers.find((each) => each.read.place && each.read.columns.includes(id))?.read;
    const own = writes.find((write) => write.place)?.place ?? read?.place ?? place;
    return {
      id: name,
      label: name,
      note: type,
      isLit: litIds.has(id),
      onlyDecides: litIds.has(id) && !onValuePath?.has(id),
      doubt,
      place: own,
    };
  });
  const doubt = hasUnresolvedName(dataset) ? 'assumed' : undefined;
  const title = shortName(dataset);
  return {
    id: cardId('dataset', dataset),
    kind: 'dataset',
    icon: dataset.kind,
    title,
    subtitle: dotted(dataset.system, dataset.name.slice(0, Math.max(0, dataset.name.lastIndexOf(title) - 1))),
    ...foldRows(rows, room, isUnfolded),
    isUnfolded,
    isFocus,
    isLit: lit.length > 0,
    doubt,
    details: {
      title: dataset.name,
      subtitle: dotted(dataset.namespace, count(dataset.columns.length, 'column')),
      place,
      entries: limited([
        ...dataset.notes.map((note) => ({ title: 'About its name', note, doubt }) as const),
        ...writers.map(({ job, write }) => use('Written', job, write)),
        ...readers.map(({ job, read }) => use('Read', job, read)),
      ]),
    },
  };
}

/** Two tables of one name show their schemas. A file's name is long enough, so its folder stays in the line below. */
export function withDistinctTitles({ datasets }: CardIndex, cards: Card[]): Card[] {
  const nameOf = shortNamer(cards.flatMap(({ id }) => datasets.get(originalOf(id)) ?? []));
  return cards.map((card) => {
    const dataset = datasets.get(originalOf(card.id));
    return dataset?.kind === 'table' ? { ...card, title: nameOf(dataset) } : card;
  });
}

function use(
  verb: string,
  job: GraphJob,
  { components, place }: GraphJob['reads' | 'writes'][number],
): Card['details']['entries'][number] {
  return { title: `${verb} by ${job.name}`, note: components.join(', '), place: place ?? job.place };
}

/** `rows` are the steps of the lit path that the job makes. */
export function jobCard({ index }: CardIndex, job: GraphJob, isFocus: boolean, rows: Row[]): Card {
  const id = cardId('job', job);
  const calls = job.calls.flatMap(({ job: child, component, place }) => {
    const name = index.jobs.get(child)?.name;
    return name === undefined ? [] : { title: `Calls ${name}`, note: component, place };
  });
  return {
    id,
    kind: 'job',
    icon: 'job',
    title: job.name,
    subtitle: dotted(job.project ?? job.namespace, job.folder?.replace(/^process\/?/, '')),
    rows,
    folded: 0,
    isUnfolded: false,
    isFocus,
    isLit: rows.length > 0,
    doubt: doubtOf(job.gaps),
    opens: job.place && cardId('job', job.ownName ?? job),
    details: {
      title: job.name,
      subtitle: dotted(job.namespace, count(job.reads.length, 'input'), count(job.writes.length, 'output')),
      place: job.place,
      entries: [...gapEntries(job.gaps), ...limited(calls)],
    },
  };
}

/** A node's row, as its dataset's card spells it. */
export function rowOf({ index }: CardIndex, { dataset, column }: GraphNode): string | undefined {
  if (column === undefined) return undefined;
  const { id } = nodeOf(index.dataset(dataset), column);
  return index.hasColumn(id) ? index.column(id).column.name : column;
}
