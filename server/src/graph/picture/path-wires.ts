import { distinct, groupBy } from '../../model/collections';
import { shortName } from '../../model/names';
import type { Details, Entry, Row, Wire } from '../../model/picture';
import { dotted } from '../../model/text';
import { cardId, type Port } from '../../model/view';
import { describeKind } from '../../model/wording';
import type { GraphNode, Hop } from '../hops';
import type { CardIndex } from './atlas';
import { rowOf } from './cards';
import { doubtOf, gapEntries, limited } from './details';
import type { LitPath } from './lit-path';
import { wire } from './wires';

/** A lit path passes a job in one row for each column that the job makes on it. */
export class PathWires {
  readonly wires: Wire[] = [];
  /** By the job's card. */
  readonly rows = new Map<string, Row[]>();

  constructor(
    private readonly atlas: CardIndex,
    hops: Hop[],
    deadEnds: LitPath['deadEnds'],
  ) {
    // Clauses come first, as their wire leads to the top of a card.
    const ordered = hops.toSorted((a, b) => Number(b.influences.length > 0) - Number(a.influences.length > 0));
    for (const group of groupBy(ordered, (hop) => `${hop.job}\n${hop.target.id}`).values()) this.addStep(group);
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
    for (const same of groupBy(hops, (hop) => hop.source.id).values()) {
      const look = { style: styleOf(same), isLit: true, doubt: doubtOf(same.flatMap((hop) => hop.gaps)) };
      this.wires.push(
        wire(this.port((same[0] as Hop).source), step, { ...look, details: describeHops(this.atlas, same) }),
      );
    }
    this.wires.push(wire(step, this.port(target), { style: styleOf(hops), isLit: true, doubt, details }));
  }

  private addDeadEnd(source: GraphNode, id: string): void {
    const job = this.atlas.index.job(id);
    const step = { card: cardId('job', job), row: 'read' };
    const place = job.reads.find((read) => read.dataset === source.dataset)?.place ?? job.place;
    const gaps = job.gaps.filter(({ status }) => status === 'unknown');
    const doubt = doubtOf(gaps);
    const [label, subtitle] = doubt
      ? ['not known', 'It may hand it on in a way that is not known.']
      : ['read, not written', 'It hands it to no dataset.'];
    const details = {
      title: `${job.name} reads ${nodeName(this.atlas, source)}`,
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

  private port(spot: GraphNode): Port {
    return { card: this.atlas.datasetCard(spot.dataset), row: rowOf(this.atlas, spot) };
  }
}

function styleOf(hops: Hop[]): Wire['style'] {
  // A catalog's edge may not state its kind.
  return hops.some((hop) => hop.kind ?? (!hop.conditional && hop.influences.length === 0)) ? 'value' : 'influence';
}

/** Hops that one job makes to one target. */
function describeHops(atlas: CardIndex, hops: Hop[]): Details {
  const [{ job, target }] = hops as [Hop];
  return {
    title: target.column === undefined ? `Rows of ${nodeName(atlas, target)}` : nodeName(atlas, target),
    subtitle: `in ${atlas.index.job(job).name}`,
    place: hops.findLast((hop) => hop.place)?.place ?? atlas.index.job(job).place,
    entries: [...hopEntries(atlas, hops, 'source'), ...gapEntries(hops.flatMap((hop) => hop.gaps))],
  };
}

/** One entry for each expression, named by the columns at one of its ends. */
export function hopEntries(atlas: CardIndex, hops: Hop[], end: 'source' | 'target'): Entry[] {
  const kindOf = (hop: Hop): string => hop.influences.join(', ') || describeKind(hop);
  const groups = groupBy(hops, (hop) => JSON.stringify([hop.job, hop.target.id, hop.expression, kindOf(hop)]));
  const entries = [...groups.values()].map((group): Entry => {
    const [hop] = group as [Hop];
    const spots = distinct(
      group.map((each) => each[end]),
      ({ id }) => id,
    );
    const names = [...groupBy(spots, ({ dataset }) => dataset).values()]
      .map(([first, ...others]) =>
        [nodeName(atlas, first as GraphNode), ...others.map(({ column }) => column)].join(', '),
      )
      .join(' and ');
    return {
      title: `${end === 'source' ? 'From' : 'To'} ${names}`,
      note: dotted(kindOf(hop), atlas.index.job(hop.job).name, hop.component),
      code: hop.expression,
      place: hop.place,
    };
  });
  return limited(entries);
}

export function nodeName({ index }: CardIndex, { dataset, column }: GraphNode): string {
  return [shortName(index.dataset(dataset)), column].filter((part) => part !== undefined).join('.');
}
