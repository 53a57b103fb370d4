import { distinct, grouped } from '../collections';
import type { Hop, Spot } from '../hops';
import type { GraphJob, JobRead, JobWrite } from '../model';
import { shortName } from '../names';
import { describeKind } from '../wording';
import type { Atlas } from './atlas';
import { rowOf } from './cards';
import { counted, doubtOf, gapEntries, joined, limited } from './details';
import type { LitPath } from './lit-path';
import type { Details, Entry, Row, Wire } from './picture';
import { cardId, portKey, type Port } from './view';

export function wire(from: Port, to: Port, rest: Omit<Wire, 'id' | 'from' | 'to'>): Wire {
  return { id: `${portKey(from)}\n→${portKey(to)}\n${rest.label ?? ''}`, from, to, ...rest };
}

/** The wires between a job's card and the other cards that are shown. */
export function jobWires(atlas: Atlas, job: GraphJob, shown: Set<string>): Wire[] {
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

function readWire(atlas: Atlas, job: GraphJob, read: JobRead): Wire {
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
    subtitle: joined(read.components.join(', '), counted(read.columns.length, 'column')),
    place: read.place ?? job.place,
    entries: limited(
      clauses.map(({ kind, component, expression, place }) => ({
        title: joined(kind, component),
        code: expression,
        place,
      })),
    ),
  };
  const style = onlyDecides ? 'influence' : 'value';
  return wire({ card: atlas.datasetCard(read.dataset) }, { card: cardId('job', job) }, { style, details });
}

function writeWire(atlas: Atlas, job: GraphJob, write: JobWrite): Wire {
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
    subtitle: joined(write.components.join(', '), counted(write.columns.length, 'column')),
    place: write.place ?? job.place,
    entries: [...gapEntries(gaps), ...limited(formulas)],
  };
  const ends = [{ card: cardId('job', job) }, { card: atlas.datasetCard(write.dataset) }] as const;
  return wire(...ends, { style: 'value', doubt: doubtOf(gaps), details });
}

/** A lit path passes a job in one row for each column that the job makes on it. */
export class PathWires {
  readonly wires: Wire[] = [];
  /** By the job's card. */
  readonly rows = new Map<string, Row[]>();

  constructor(
    private readonly atlas: Atlas,
    hops: Hop[],
    deadEnds: LitPath['deadEnds'],
  ) {
    // Clauses come first, as their wire leads to the top of a card.
    const ordered = hops.toSorted((a, b) => Number(b.influences.length > 0) - Number(a.influences.length > 0));
    for (const group of grouped(ordered, (hop) => `${hop.job}\n${hop.target.id}`).values()) this.addStep(group);
    for (const { source, job } of deadEnds) this.addDeadEnd(source, job);
  }

  private addStep(hops: Hop[]): void {
    const [{ job, target }] = hops as [Hop];
    const step = { card: this.atlas.jobCard(job), row: target.id };
    const details = describeHops(this.atlas, hops);
    const doubt = doubtOf(hops.flatMap((hop) => hop.gaps));
    const clauses = [...new Set(hops.flatMap((hop) => hop.influences))].join(', ');
    const formula = hops
      .findLast((hop) => hop.expression)
      ?.expression?.split('\n')
      .at(-1);
    const changing = hops.find((hop) => hop.kind !== 'identity');
    const kind = changing ? describeKind(changing) || 'kind not stated' : 'unchanged';
    this.addRow(step.card, {
      id: step.row,
      label: clauses || (formula ?? kind),
      isLit: true,
      onlyDecides: clauses !== '',
      doubt,
      place: details.place,
      details,
    });
    for (const same of grouped(hops, (hop) => hop.source.id).values()) {
      const look = { style: styleOf(same), isLit: true, doubt: doubtOf(same.flatMap((hop) => hop.gaps)) };
      this.wires.push(
        wire(this.port((same[0] as Hop).source), step, { ...look, details: describeHops(this.atlas, same) }),
      );
    }
    this.wires.push(wire(step, this.port(target), { style: styleOf(hops), isLit: true, doubt, details }));
  }

  private addDeadEnd(source: Spot, id: string): void {
    const job = this.atlas.index.job(id);
    const step = { card: cardId('job', job), row: 'read' };
    const place = job.reads.find((read) => read.dataset === source.dataset)?.place ?? job.place;
    const gaps = job.gaps.filter(({ status }) => status === 'unknown');
    const doubt = doubtOf(gaps);
    const [label, subtitle] = doubt
      ? ['not known', 'It may hand it on in a way that is not known.']
      : ['read, not written', 'It hands it to no dataset.'];
    const details = {
      title: `${job.name} reads ${spotName(this.atlas, source)}`,
      subtitle,
      place,
      entries: gapEntries(gaps),
    };
    this.addRow(step.card, { id: step.row, label, isLit: true, doubt, place, details });
    this.wires.push(wire(this.port(source), step, { style: 'value', isLit: true, doubt, details }));
  }

  private addRow(card: string, row: Row): void {
    this.rows.set(
      card,
      distinct([...(this.rows.get(card) ?? []), row], ({ id }) => id),
    );
  }

  private port(spot: Spot): Port {
    return { card: this.atlas.datasetCard(spot.dataset), row: rowOf(this.atlas, spot) };
  }
}

function styleOf(hops: Hop[]): Wire['style'] {
  // A catalog's edge may not state its kind.
  return hops.some((hop) => hop.kind ?? (!hop.conditional && hop.influences.length === 0)) ? 'value' : 'influence';
}

/** Hops that one job makes to one target. */
function describeHops(atlas: Atlas, hops: Hop[]): Details {
  const [{ job, target }] = hops as [Hop];
  return {
    title: target.column === undefined ? `Rows of ${spotName(atlas, target)}` : spotName(atlas, target),
    subtitle: `in ${atlas.index.job(job).name}`,
    place: hops.findLast((hop) => hop.place)?.place ?? atlas.index.job(job).place,
    entries: [...hopEntries(atlas, hops, 'source'), ...gapEntries(hops.flatMap((hop) => hop.gaps))],
  };
}

/** One entry for each expression, named by the columns at one of its ends. */
export function hopEntries(atlas: Atlas, hops: Hop[], end: 'source' | 'target'): Entry[] {
  const kindOf = (hop: Hop): string => hop.influences.join(', ') || describeKind(hop);
  const groups = grouped(hops, (hop) => JSON.stringify([hop.job, hop.target.id, hop.expression, kindOf(hop)]));
  const entries = [...groups.values()].map((group): Entry => {
    const [hop] = group as [Hop];
    const spots = distinct(
      group.map((each) => each[end]),
      ({ id }) => id,
    );
    const names = [...grouped(spots, ({ dataset }) => dataset).values()]
      .map(([first, ...others]) => [spotName(atlas, first as Spot), ...others.map(({ column }) => column)].join(', '))
      .join(' and ');
    return {
      title: `${end === 'source' ? 'From' : 'To'} ${names}`,
      note: joined(kindOf(hop), atlas.index.job(hop.job).name, hop.component),
      code: hop.expression,
      place: hop.place,
    };
  });
  return limited(entries);
}

export function spotName({ index }: Atlas, { dataset, column }: Spot): string {
  return [shortName(index.dataset(dataset)), column].filter((part) => part !== undefined).join('.');
}
