import { distinct, groupBy, groupsOf, type Filled } from '../../model/collections';
import { gapKey, type Gap } from '../../model/gap';
import { DYNAMIC_COLUMN, nodeOf, type Direction, type Edge, type GraphNode } from '../../model/graph';
import { shortName } from '../../model/names';
import type { Details, Entry, Row, Wire } from '../../model/picture';
import { dotted } from '../../model/text';
import { directionsOf, type Port, type View } from '../../model/view';
import { describeKind } from '../../model/wording';
import { EdgeFinder } from '../graph/edge-finder';
import { traceGraph, type TraceStop } from '../graph/trace';
import type { CardIndex } from './card-index';
import { rowOf } from './cards';
import { doubtOf, gapEntries, limited } from './details';
import type { Hop, PathCards } from './path-cards';
import { wire } from './wires';

/** The selected column's way across jobs. Its values are those that `trace` follows. */
export interface LitPath {
  start: GraphNode;
  /** Nearest first. */
  edges: Record<Direction, Edge[]>;
  /** Where the value decides rows downstream, whether or not the view draws that. */
  influences: Edge[];
  deadEnds: DeadEnd[];
  gaps: Gap[];
}

/** Upstream, a job that makes a column from no other. Downstream, one that reads it and hands it to no dataset. */
export interface DeadEnd {
  node: GraphNode;
  job: string;
  direction: Direction;
}

export function litPath(cardIndex: CardIndex, view: View): LitPath | undefined {
  const start = startOf(cardIndex, view);
  if (!start) return undefined;
  const path: LitPath = { start, edges: { upstream: [], downstream: [] }, influences: [], deadEnds: [], gaps: [] };
  for (const direction of directionsOf(view)) {
    const trace = traceGraph(cardIndex.index, [start], { direction, rows: false });
    const stops = [...trace.stops.values()];
    const values = stops.flatMap((stop) => stop.edges);
    // One step only: beyond it, whole datasets would light up and hide the column's own way.
    const finder = new EdgeFinder(cardIndex.index, direction);
    if (direction === 'downstream') path.influences = stops.flatMap((node) => finder.influences(node));
    const influences = !view.influences
      ? []
      : direction === 'upstream'
        ? decidingEdges(finder, start, values)
        : path.influences;
    path.edges[direction] = [...values, ...influences];
    for (const node of stops) {
      const jobs = direction === 'upstream' ? settersOf(cardIndex, node) : node.readers;
      path.deadEnds.push(...jobs.map((job) => ({ node, job, direction })));
    }
    path.gaps = distinct([...path.gaps, ...trace.gaps], gapKey);
  }
  return path;
}

/** A job that names no column of a dataset may write any of them. */
function settersOf({ index }: CardIndex, { id, dataset, column, edges }: TraceStop): string[] {
  if (column === undefined) return [];
  const writers = [
    ...index.writersOfColumn(id),
    ...index.writersOf(dataset).filter(({ write }) => write.columns.length === 0 && !write.lifecycle),
  ];
  return [...new Set(writers.map(({ job }) => job.id))].filter((job) => !edges.some((edge) => edge.job === job));
}

/** What decides the rows of the start, and of each dataset before it in the job that carries the value there. */
function decidingEdges(finder: EdgeFinder, start: GraphNode, values: Edge[]): Edge[] {
  const carried = new Set(values.map(({ job, target }) => `${job}\n${target.dataset}`));
  return [...new Set([start.dataset, ...values.map(({ target }) => target.dataset)])].flatMap((dataset) =>
    finder
      .influences({ id: dataset, dataset })
      .filter(({ job }) => dataset === start.dataset || carried.has(`${job}\n${dataset}`)),
  );
}

function startOf(cardIndex: CardIndex, { selected }: View): GraphNode | undefined {
  const dataset = selected && cardIndex.datasets.get(cardIndex.find(selected.card) ?? '');
  if (!dataset || selected.row === undefined) return undefined;
  const column = cardIndex.index.columnNamed(dataset, selected.row);
  // A column that no job names here may still travel through.
  const isOpen = dataset.columns.length === 0 || cardIndex.index.columnNamed(dataset, DYNAMIC_COLUMN) !== undefined;
  return column || isOpen ? nodeOf(dataset, column?.name ?? selected.row) : undefined;
}

/** A lit path passes a job in one row for each column that the job makes on it. */
export class PathWires {
  readonly wires: Wire[] = [];
  /** By the job's card. */
  readonly rows = new Map<string, Row[]>();

  constructor(
    private readonly cardIndex: CardIndex,
    { hops, deadEnds }: PathCards,
  ) {
    // Clauses come first, as their wire leads to the top of a card.
    const ordered = hops.toSorted(
      (a, b) => Number(b.edge.influences.length > 0) - Number(a.edge.influences.length > 0),
    );
    for (const group of groupsOf(ordered, ({ job, target, edge }) => job + target + edge.target.id))
      this.addStep(group);
    for (const end of deadEnds) {
      if (end.direction === 'upstream') this.addSetter(end);
      else this.addReader(end);
    }
    // Rows that would read the same say where they lead.
    for (const rows of this.rows.values())
      for (const same of groupsOf(rows, ({ label }) => label))
        for (const row of same.length > 1 ? same : []) row.label = `${row.label} → ${row.details?.title}`;
  }

  private addStep(hops: Filled<Hop>): void {
    const edges = hops.map(({ edge }) => edge);
    const [{ job, target, edge: first }] = hops;
    const step = { card: job, row: target + first.target.id };
    const details = describeEdges(this.cardIndex, edges);
    const doubt = doubtOf(edges.flatMap((edge) => edge.gaps));
    const clauses = [...new Set(edges.flatMap((edge) => edge.influences))].join(', ');
    const formula = edges
      .findLast((edge) => edge.expression)
      ?.expression?.split('\n')
      .at(-1);
    const changing = edges.find((edge) => edge.kind !== 'identity');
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
    // Dotted wires that lie on each other would look solid, so a card's deciding columns share one.
    for (const group of groupsOf(hops, ({ source, edge }) => source + (clauses ? '' : edge.source.id))) {
      const same = group.map(({ edge }) => edge);
      const look = { style: styleOf(same), isLit: true, doubt: doubtOf(same.flatMap((edge) => edge.gaps)) };
      const [{ source, edge }] = group;
      const from = same.every((each) => each.source.id === edge.source.id)
        ? this.port(source, edge.source)
        : { card: source };
      this.wires.push(wire(from, step, { ...look, details: describeEdges(this.cardIndex, same) }));
    }
    this.wires.push(
      wire(step, this.port(target, first.target), { style: styleOf(edges), isLit: true, doubt, details }),
    );
  }

  private addSetter({ node, card, job: id, jobCard }: PathCards['deadEnds'][number]): void {
    const job = this.cardIndex.index.job(id);
    const write = this.cardIndex.index.writersOfColumn(node.id).find((each) => each.job === job)?.write;
    const doubt = write ? doubtOf(write.gaps) : 'unknown';
    const made = write?.status === 'constant' || doubt === undefined ? 'constant' : 'not known';
    const place = write?.place ?? job.place;
    const entry = {
      title: 'From no known column',
      note: dotted(made, write?.component),
      code: write?.expression,
      place,
    };
    const details = {
      title: nodeName(this.cardIndex, node),
      subtitle: `in ${job.name}`,
      place,
      entries: [entry, ...gapEntries(write?.gaps ?? [])],
    };
    const formula = write?.expression?.split('\n').at(-1);
    const step = { card: jobCard, row: `set${node.id}` };
    this.addRow(jobCard, {
      id: step.row,
      label: formula ?? made,
      note: formula && made,
      isLit: true,
      doubt,
      place,
      details,
    });
    this.wires.push(wire(step, this.port(card, node), { style: 'value', isLit: true, doubt, details }));
  }

  private addReader({ node: source, card, job: id, jobCard }: PathCards['deadEnds'][number]): void {
    const job = this.cardIndex.index.job(id);
    const step = { card: jobCard, row: 'read' };
    const place = job.reads.find((read) => read.dataset === source.dataset)?.place ?? job.place;
    const gaps = job.gaps.filter(({ status }) => status === 'unknown');
    const doubt = doubtOf(gaps);
    const [label, subtitle] = doubt
      ? ['not known', 'It may hand it on in a way that is not known.']
      : ['read, not written', 'It hands it to no dataset.'];
    const details = {
      title: `${job.name} reads ${nodeName(this.cardIndex, source)}`,
      subtitle,
      place,
      entries: gapEntries(gaps),
    };
    this.addRow(step.card, { id: step.row, label, isLit: true, doubt, place, details });
    this.wires.push(wire(this.port(card, source), step, { style: 'value', isLit: true, doubt, details }));
  }

  private addRow(card: string, row: Row): void {
    this.rows.set(
      card,
      distinct([...(this.rows.get(card) ?? []), row], ({ id }) => id),
    );
  }

  private port(card: string, node: GraphNode): Port {
    return { card, row: rowOf(this.cardIndex, node) };
  }
}

function styleOf(edges: Edge[]): Wire['style'] {
  // A catalog's edge may not state its kind.
  return edges.some((edge) => edge.kind ?? (!edge.conditional && edge.influences.length === 0)) ? 'value' : 'influence';
}

/** The edges that one job makes to one target. */
function describeEdges(cardIndex: CardIndex, edges: Edge[]): Details {
  const [{ job, target }] = edges as [Edge];
  return {
    title: target.column === undefined ? `Rows of ${nodeName(cardIndex, target)}` : nodeName(cardIndex, target),
    subtitle: `in ${cardIndex.index.job(job).name}`,
    place: edges.findLast((edge) => edge.place)?.place ?? cardIndex.index.job(job).place,
    entries: [...edgeEntries(cardIndex, edges, 'source'), ...gapEntries(edges.flatMap((edge) => edge.gaps))],
  };
}

/** One entry for each expression, named by the columns at one of its ends. */
export function edgeEntries(
  cardIndex: CardIndex,
  edges: Edge[],
  end: 'source' | 'target',
  leadIn = end === 'source' ? 'From' : 'To',
): Entry[] {
  const kindOf = (edge: Edge): string => edge.influences.join(', ') || describeKind(edge);
  const groups = groupBy(edges, (edge) => JSON.stringify([edge.job, edge.target.id, edge.expression, kindOf(edge)]));
  const entries = [...groups.values()].map((group): Entry => {
    const [edge] = group as [Edge];
    const nodes = distinct(
      group.map((each) => each[end]),
      ({ id }) => id,
    );
    const names = [...groupBy(nodes, ({ dataset }) => dataset).values()]
      .map(([first, ...others]) =>
        [nodeName(cardIndex, first as GraphNode), ...others.map(({ column }) => column)].join(', '),
      )
      .join(' and ');
    return {
      title: `${leadIn} ${names}`,
      note: dotted(kindOf(edge), cardIndex.index.job(edge.job).name, edge.component),
      code: edge.expression,
      place: edge.place,
    };
  });
  return limited(entries);
}

export function nodeName({ index }: CardIndex, { dataset, column }: GraphNode): string {
  return [shortName(index.dataset(dataset)), column].filter((part) => part !== undefined).join('.');
}
