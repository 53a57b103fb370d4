import { distinct, groupBy } from '../../model/collections';
import { gapKey, type Gap } from '../../model/gap';
import { DYNAMIC_COLUMN, nodeOf, type Direction, type Edge, type GraphNode } from '../../model/graph';
import { shortName } from '../../model/names';
import type { Details, Entry, Row, Wire } from '../../model/picture';
import { dotted } from '../../model/text';
import { cardId, directionsOf, type Port, type View } from '../../model/view';
import { describeKind } from '../../model/wording';
import { EdgeFinder } from '../graph/edge-finder';
import { traceGraph } from '../graph/trace';
import type { CardIndex } from './card-index';
import { rowOf } from './cards';
import { doubtOf, gapEntries, limited } from './details';
import { wire } from './wires';

/** The selected column's way across jobs. Its values are those that `trace` follows. */
export interface LitPath {
  start: GraphNode;
  /** Nearest first. */
  edges: Record<Direction, Edge[]>;
  /** The jobs that read a column on the path and hand it to no dataset. */
  deadEnds: { source: GraphNode; job: string }[];
  gaps: Gap[];
}

export function litPath(cardIndex: CardIndex, view: View): LitPath | undefined {
  const start = startOf(cardIndex, view);
  if (!start) return undefined;
  const path: LitPath = { start, edges: { upstream: [], downstream: [] }, deadEnds: [], gaps: [] };
  for (const direction of directionsOf(view)) {
    const trace = traceGraph(cardIndex.index, [start], { direction, rows: false });
    const stops = [...trace.stops.values()];
    // One step only: beyond it, whole datasets would light up and hide the column's own way.
    const deciding = direction === 'upstream' ? [{ id: start.dataset, dataset: start.dataset }] : stops;
    const finder = new EdgeFinder(cardIndex.index, direction);
    const influences = view.influences ? deciding.flatMap((node) => finder.influences(node)) : [];
    path.edges[direction] = [...stops.flatMap((stop) => stop.edges), ...influences];
    path.deadEnds.push(...stops.flatMap((source) => source.readers.map((job) => ({ source, job }))));
    path.gaps = distinct([...path.gaps, ...trace.gaps], gapKey);
  }
  return path;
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
    edges: Edge[],
    deadEnds: LitPath['deadEnds'],
  ) {
    // Clauses come first, as their wire leads to the top of a card.
    const ordered = edges.toSorted((a, b) => Number(b.influences.length > 0) - Number(a.influences.length > 0));
    for (const group of groupBy(ordered, (edge) => `${edge.job}\n${edge.target.id}`).values()) this.addStep(group);
    for (const { source, job } of deadEnds) this.addDeadEnd(source, job);
  }

  private addStep(edges: Edge[]): void {
    const [{ job, target }] = edges as [Edge];
    const step = { card: this.cardIndex.jobCard(job), row: target.id };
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
    for (const same of groupBy(edges, (edge) => edge.source.id).values()) {
      const look = { style: styleOf(same), isLit: true, doubt: doubtOf(same.flatMap((edge) => edge.gaps)) };
      this.wires.push(
        wire(this.port((same[0] as Edge).source), step, { ...look, details: describeEdges(this.cardIndex, same) }),
      );
    }
    this.wires.push(wire(step, this.port(target), { style: styleOf(edges), isLit: true, doubt, details }));
  }

  private addDeadEnd(source: GraphNode, id: string): void {
    const job = this.cardIndex.index.job(id);
    const step = { card: cardId('job', job), row: 'read' };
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
    this.wires.push(wire(this.port(source), step, { style: 'value', isLit: true, doubt, details }));
  }

  private addRow(card: string, row: Row): void {
    this.rows.set(
      card,
      distinct([...(this.rows.get(card) ?? []), row], ({ id }) => id),
    );
  }

  private port(node: GraphNode): Port {
    return { card: this.cardIndex.datasetCard(node.dataset), row: rowOf(this.cardIndex, node) };
  }
}

function styleOf(edges: Edge[]): Wire['style'] {
  // A catalog's edge may not state its kind.
  return edges.some((edge) => edge.kind ?? (!edge.conditional && edge.influences.length === 0)) ? 'value' : 'influence';
}

/** EdgeFinder that one job makes to one target. */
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
export function edgeEntries(cardIndex: CardIndex, edges: Edge[], end: 'source' | 'target'): Entry[] {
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
      title: `${end === 'source' ? 'From' : 'To'} ${names}`,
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
