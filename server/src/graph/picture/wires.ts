import { distinct } from '../../model/collections';
import type { GraphJob, JobRead, JobWrite } from '../../model/graph';
import { shortName } from '../../model/names';
import type { Details, Wire } from '../../model/picture';
import { count, dotted } from '../../model/text';
import { cardId, portKey, type Port } from '../../model/view';
import { clauseName } from '../../model/wording';
import type { CardIndex } from './atlas';
import { doubtOf, gapEntries, limited } from './details';

export function wire(from: Port, to: Port, rest: Omit<Wire, 'id' | 'from' | 'to'>): Wire {
  return { id: `${portKey(from)}\n→${portKey(to)}\n${rest.label ?? ''}`, from, to, ...rest };
}

/** The wires between a job's card and the other cards that are shown. */
export function jobWires(atlas: CardIndex, job: GraphJob, shown: Set<string>): Wire[] {
  const card = cardId('job', job);
  const isShown = ({ dataset }: JobRead | JobWrite): boolean => shown.has(atlas.datasetCard(dataset));
  const calls = job.calls.filter((call) => atlas.index.jobs.has(call.job) && shown.has(atlas.jobCard(call.job)));
  return [
    ...job.reads.filter(isShown).map((read) => readWire(atlas, job, read)),
    ...job.writes.filter(isShown).map((write) => writeWire(atlas, job, write)),
    ...distinct(calls, (call) => call.job).map(({ job: child, component, place }) => {
      const details = {
        title: `${job.name} calls ${atlas.index.job(child).name}`,
        subtitle: component,
        place,
        entries: [],
      };
      return wire({ card }, { card: atlas.jobCard(child) }, { style: 'order', details });
    }),
  ];
}

function readWire(atlas: CardIndex, job: GraphJob, read: JobRead): Wire {
  const { index } = atlas;
  const own = <Edge extends { job: string }>(edges: Edge[]): Edge[] => edges.filter((edge) => edge.job === job.id);
  const values = own(read.columns.flatMap((id) => index.columnEdges.from(id, 'downstream')));
  const rows = own(read.columns.flatMap((id) => index.rowEdges.from(id, 'downstream')));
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
  return wire({ card: atlas.datasetCard(read.dataset) }, { card: cardId('job', job) }, { style, details });
}

function writeWire(atlas: CardIndex, job: GraphJob, write: JobWrite): Wire {
  const gaps = write.columns.flatMap((column) => column.gaps);
  const formulas = write.columns
    .filter((column) => column.expression !== undefined)
    .map(({ column, component, expression, place }) => ({
      title: atlas.index.column(column).column.name,
      note: component,
      code: expression,
      place,
    }));
  const details: Details = {
    title: `${job.name} writes ${shortName(atlas.index.dataset(write.dataset))}`,
    subtitle: dotted(write.components.join(', '), count(write.columns.length, 'column')),
    place: write.place ?? job.place,
    entries: [...gapEntries(gaps), ...limited(formulas)],
  };
  const ends = [{ card: cardId('job', job) }, { card: atlas.datasetCard(write.dataset) }] as const;
  return wire(...ends, { style: 'value', doubt: doubtOf(gaps), details });
}
