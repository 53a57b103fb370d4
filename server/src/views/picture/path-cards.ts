import { append } from '../../model/collections';
import type { Direction, Edge } from '../../model/graph';
import { copyOf, originalOf, type View } from '../../model/view';
import type { CardIndex } from './card-index';
import { CARD_BUDGET, NEIGHBOUR_PAGE } from './neighbourhood';
import type { DeadEnd, LitPath } from './path';

/** An edge with the cards that it is drawn through. */
export interface Hop {
  edge: Edge;
  source: string;
  job: string;
  target: string;
}

/**
 * Puts a path on cards so that every wire runs from left to right. Where the path comes back to a job or a dataset,
 * that gets a second card. Where it fans out, it is shown a page at a time.
 */
export class PathCards {
  readonly cards = new Set<string>();
  readonly hops: Hop[] = [];
  readonly deadEnds: (DeadEnd & { card: string; jobCard: string })[] = [];
  /** How many edges are not drawn. */
  folded = 0;
  /** By a node's id: the card at which its path goes on. */
  private readonly homes = new Map<string, string>();
  private readonly next = new Map<string, string[]>();
  private readonly fans = new Map<string, { shown: Set<string>; hidden: Set<string> }>();

  constructor(
    private readonly cardIndex: CardIndex,
    private readonly view: View,
    { start, edges, deadEnds }: LitPath,
  ) {
    const first = cardIndex.datasetCard(start.dataset);
    this.cards.add(first);
    this.homes.set(start.id, first);
    const keyOf = ({ job, source, target }: Edge): string => [job, source.id, target.id].join('\n');
    const upstream = new Set(edges.upstream.map(keyOf));
    // The edges of a cycle lie both ways.
    const downstream = edges.downstream.filter((edge) => !upstream.has(keyOf(edge)));
    // The value's own way takes its cards before joins and filters do.
    for (const isValue of [true, false]) {
      const isDue = (edge: Edge): boolean => (edge.influences.length === 0) === isValue;
      for (const edge of edges.upstream.filter(isDue)) this.add(edge, 'upstream');
      for (const edge of downstream.filter(isDue)) this.add(edge, 'downstream');
      if (isValue) for (const end of deadEnds) this.addDeadEnd(end);
    }
  }

  hiddenAt(card: string): Record<Direction, number> {
    const on = (side: Direction): number => this.fans.get(side + card)?.hidden.size ?? 0;
    return { upstream: on('upstream'), downstream: on('downstream') };
  }

  private add(edge: Edge, direction: Direction): void {
    const isUpstream = direction === 'upstream';
    const [nearNode, farNode] = isUpstream ? [edge.target, edge.source] : [edge.source, edge.target];
    const inOrder = (near: string, far: string): [string, string] => (isUpstream ? [far, near] : [near, far]);
    const mayLink = (near: string, far: string): boolean => !this.reaches(...inOrder(far, near));
    const [near, home] = [this.homes.get(nearNode.id) ?? this.homes.get(nearNode.dataset), this.homes.get(farNode.id)];
    const [jobCard, farCard] = [this.cardIndex.jobCard(edge.job), this.cardIndex.datasetCard(farNode.dataset)];
    if (!near || !this.fits(near, direction, jobCard)) return void this.folded++;
    const keepsHome = home !== undefined && mayLink(near, home);
    const job = this.firstCopy(jobCard, (copy) => mayLink(near, copy) && (!keepsHome || mayLink(copy, home)));
    if (!this.fits(job, direction, farCard, true)) return void this.folded++;
    this.link(...inOrder(near, job));
    // A lookup that several jobs join is drawn beside each, since its wires would run the length of the picture.
    const isLookup = isUpstream && !this.homes.has(farNode.dataset) && edge.influences.length > 0;
    const isOwn = (copy: string): boolean => !this.cards.has(copy) || !!this.next.get(copy)?.includes(job);
    const far = keepsHome ? home : this.firstCopy(farCard, (copy) => (isLookup ? isOwn(copy) : mayLink(job, copy)));
    this.link(...inOrder(job, far));
    const [source, target] = inOrder(near, far);
    this.hops.push({ edge, source, job, target });
    if (isLookup) return;
    if (!home) this.homes.set(farNode.id, far);
    // What decides a dataset's rows is drawn at the first card of that dataset.
    for (const [{ dataset }, card] of [[nearNode, near] as const, [farNode, far] as const])
      if (!this.homes.has(dataset)) this.homes.set(dataset, card);
  }

  private addDeadEnd(end: DeadEnd): void {
    const [card, job] = [this.homes.get(end.node.id), this.cardIndex.jobCard(end.job)];
    if (!card || !this.fits(card, end.direction, job)) return void this.folded++;
    const isUpstream = end.direction === 'upstream';
    const jobCard = this.firstCopy(job, (copy) => !(isUpstream ? this.reaches(card, copy) : this.reaches(copy, card)));
    if (isUpstream) this.link(jobCard, card);
    else this.link(card, jobCard);
    this.deadEnds.push({ ...end, card, jobCard });
  }

  /** A job's first neighbour always fits, since the job is there only to lead to it. */
  private fits(card: string, direction: Direction, neighbour: string, isJob = false): boolean {
    const fan = this.fans.get(direction + card) ?? { shown: new Set<string>(), hidden: new Set<string>() };
    this.fans.set(direction + card, fan);
    const asked = this.view.expanded.find((each) => each.card === originalOf(card) && each.direction === direction);
    const pages = (asked?.times ?? 0) + (this.cards.size < CARD_BUDGET ? 1 : 0);
    const fits = fan.shown.has(neighbour) || fan.shown.size < Math.max(Number(isJob), NEIGHBOUR_PAGE * pages);
    (fits ? fan.shown : fan.hidden).add(neighbour);
    return fits;
  }

  private firstCopy(card: string, isFit: (copy: string) => boolean): string {
    for (let number = 0; ; number++) if (isFit(copyOf(card, number))) return copyOf(card, number);
  }

  private link(from: string, to: string): void {
    this.cards.add(from).add(to);
    if (!this.next.get(from)?.includes(to)) append(this.next, from, to);
  }

  private reaches(from: string, to: string): boolean {
    const reached = new Set([from]);
    for (const card of reached) for (const each of this.next.get(card) ?? []) reached.add(each);
    return reached.has(to);
  }
}
