import { distinct } from '../../model/collections';
import type { Edge, GraphJob, JobRead, JobWrite } from '../../model/graph';
import { shortName } from '../../model/names';
import type { Details, Wire } from '../../model/picture';
import { count, dotted } from '../../model/text';
import { cardId, portKey, type Port } from '../../model/view';
import { clauseName } from '../../model/wording';
import type { CardIndex } from './card-index';
import { doubtOf, gapEntries, limited } from './details';

export function wire(from: Port, to: Port, rest: Omit<Wire, 'id' | 'from' | 'to'>): Wire {
  return { id: `${portKey(from)}\n→${portKey(to)}\n${rest.label ?? ''}`, from, to, ...rest };
}

/** The wires between a job's card and the other cards that are shown. */
export function jobWires(cardIndex: CardIndex, job: GraphJob, shown: Set<string>): Wire[] {
  const card = cardId('job', job);
  const isShown = ({ dataset }: JobRead | JobWrite): boolean => shown.has(cardIndex.datasetCard(dataset));
  const calls = job.calls.filter(
    (call) => cardIndex.index.jobs.has(call.job) && shown.has(cardIndex.jobCard(call.job)),
  );
  return [
    ...job.reads.filter(isShown).map((read) => readWire(cardIndex, job, read)),
    ...job.writes.filter(isShown).map((write) => writeWire(cardIndex, job, write)),
    ...distinct(calls, (call) => call.job).map(({ job: child, component, place }) => {
      const details = {
        title: `${job.name} calls ${cardIndex.index.job(child).name}`,
        subtitle: component,
        place,
        entries: [],
      };
      return wire({ card }, { card: cardIndex.jobCard(child) }, { style: 'order', details });
    }),
  ];
}

function readWire(cardIndex: CardIndex, job: GraphJob, read: JobRead): Wire {
  const { index } = cardIndex;
  const own = (edges: Edge[]): Edge[] => edges.filter((edge) => edge.job === job.id);
  const values = own(read.columns.flatMap((id) => index.edges('columns', id, 'downstream')));
  const rows = own(read.columns.flatMap((id) => index.edges('rows', id, 'downstream')));
  const onlyDecides = values.length + rows.length > 0 && values.every((edge) => edge.conditional && !edge.kind);
  const clauses = job.writes
    .flatMap((write) => write.clauses)
    .filter((clause) => clause.columns.some((id) => read.columns.includes(id)));
  const details: Details = {
    title: `${job.name} reads ${shortName(index.dataset(read.dataset))}`,
    subtitle: dotted(read.components.join(', '), count(read.columns.length, 'column')),
    place: read.place ?? job.place,
    entries: limited(
      clauses.map((clause) => ({
        title: dotted(clauseName(clause), clause.component),
        code: clause.expression,
        place: clause.place,
      })),
    ),
  };
  const style = onlyDecides ? 'influence' : 'value';
  return wire({ card: cardIndex.datasetCard(read.dataset) }, { card: cardId('job', job) }, { style, details });
}

function writeWire(cardIndex: CardIndex, job: GraphJob, write: JobWrite): Wire {
  const gaps = write.columns.flatMap((column) => column.gaps);
  const formulas = write.columns
    .filter((column) => column.expression !== undefined)
    .map(({ column, component, expression, place }) => ({
      title: cardIndex.index.column(column).column.name,
      note: component,
      code: expression,
      place,
    }));
  const details: Details = {
    title: `${job.name} writes ${shortName(cardIndex.index.dataset(write.dataset))}`,
    subtitle: dotted(write.components.join(', '), count(write.columns.length, 'column')),
    place: write.place ?? job.place,
    entries: [...gapEntries(gaps), ...limited(formulas)],
  };
  const ends = [{ card: cardId('job', job) }, { card: cardIndex.datasetCard(write.dataset) }] as const;
  return wire(...ends, { style: 'value', doubt: doubtOf(gaps), details });
}
