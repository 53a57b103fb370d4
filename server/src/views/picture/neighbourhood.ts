import { farEnd, type Direction } from '../../model/graph';
import { directionsOf, type View } from '../../model/view';
import type { CardIndex } from './card-index';
import type { LitPath } from './path';

/** How many neighbours a card shows on one side, and how many more each expansion adds. */
export const NEIGHBOUR_PAGE = 8;
/** Depth alone never brings more cards than this. */
export const CARD_BUDGET = 60;
const OVERVIEW_CARDS = 28;
/** A lit path may add this many. */
const PATH_BUDGET = 40;

/** The ids of the cards that a view shows. */
export function neighbourhood(
  cardIndex: CardIndex,
  view: View,
  focus: string | undefined,
  path?: LitPath,
): Set<string> {
  const walk = new Walk(cardIndex);
  if (focus === undefined) walk.overview();
  else walk.around(focus, view);
  // Before the path is added and after it, since either may open a card of the other.
  const expand = (): void => view.expanded.forEach(({ card, direction, times }) => walk.expand(card, direction, times));
  expand();
  if (path) walk.along(path);
  expand();
  return walk.shown;
}

class Walk {
  readonly shown = new Set<string>();
  private readonly expanded = new Set<string>();

  constructor(private readonly cardIndex: CardIndex) {}

  /** A small project whole. Of a large one, well connected jobs that do not tangle with each other. */
  overview(): void {
    const { cardIndex, shown } = this;
    if (cardIndex.jobs.size + cardIndex.datasets.size <= OVERVIEW_CARDS) {
      for (const card of [...cardIndex.jobs.keys(), ...cardIndex.datasets.keys()]) shown.add(card);
      return;
    }
    const jobs = [...cardIndex.jobs.keys()].map((job) => {
      const [reads, writes] = [cardIndex.neighbours(job, 'upstream'), cardIndex.neighbours(job, 'downstream')];
      const leadsOn = (side: Direction) => (dataset: string) =>
        cardIndex.neighbours(dataset, side).some((other) => other !== job);
      const links = [
        reads.some(leadsOn('upstream')),
        writes.some(leadsOn('downstream')),
        reads.length > 0,
        writes.length > 0,
      ];
      const datasets = [...new Set([...reads, ...writes])];
      return { job, datasets, score: datasets.length > NEIGHBOUR_PAGE ? 1 : links.filter(Boolean).length };
    });
    let waiting = jobs.sort((a, b) => b.score - a.score);
    while (shown.size < OVERVIEW_CARDS - NEIGHBOUR_PAGE) {
      const shared = ({ datasets }: (typeof jobs)[number]): number => datasets.filter((each) => shown.has(each)).length;
      waiting = waiting.filter((each) => !shown.has(each.job) && shared(each) <= 2);
      const next = waiting.find((each) => shared(each) > 0 && each.score > 1) ?? waiting[0];
      if (!next) return;
      shown.add(next.job);
      this.add(next.datasets);
    }
  }

  around(focus: string, view: View): void {
    const isJob = this.cardIndex.jobs.has(focus);
    this.shown.add(focus);
    const jobs = isJob ? this.withChildren(focus) : [];
    const fronts = directionsOf(view).map((direction) => ({
      direction,
      seen: new Set<string>(),
      datasets: isJob ? jobs.flatMap((job) => this.addWithin(this.cardIndex.neighbours(job, direction))) : [focus],
    }));
    for (let level = isJob ? 1 : 0; level < view.depth; level++) {
      for (const front of fronts) {
        const fresh = front.datasets.filter((dataset) => !front.seen.has(dataset) && front.seen.add(dataset));
        front.datasets = fresh.flatMap((dataset) => this.step(dataset, front.direction));
      }
    }
  }

  expand(card: string, direction: Direction, times: number): void {
    if (!this.shown.has(card) || this.expanded.has(direction + card)) return;
    this.expanded.add(direction + card);
    const hidden = this.cardIndex.neighbours(card, direction).filter((each) => !this.shown.has(each));
    for (const next of this.add(hidden, NEIGHBOUR_PAGE * times)) {
      if (this.cardIndex.jobs.has(next)) this.add(this.cardIndex.through(next, card, direction));
    }
  }

  /** A path is shown beyond the view's depth. Where it fans out, it is folded like any other neighbours. */
  along({ start, edges, deadEnds }: LitPath): void {
    const { cardIndex, shown } = this;
    shown.add(cardIndex.datasetCard(start.dataset));
    const limit = shown.size + PATH_BUDGET;
    for (const direction of ['upstream', 'downstream'] as const) {
      const fans = new Map<string, Set<string>>();
      const fits = (from: string, to: string): boolean => {
        const fan = fans.get(from) ?? new Set<string>();
        if (shown.has(to) || fan.size < NEIGHBOUR_PAGE) fans.set(from, fan.add(to));
        return fan.has(to);
      };
      for (const edge of edges[direction]) {
        const near = cardIndex.datasetCard((direction === 'upstream' ? edge.target : edge.source).dataset);
        const [job, far] = [cardIndex.jobCard(edge.job), cardIndex.datasetCard(farEnd(edge, direction).dataset)];
        if (shown.size < limit && shown.has(near) && fits(near, job) && fits(job, far)) shown.add(job).add(far);
      }
      for (const { source, job } of direction === 'downstream' ? deadEnds : []) {
        const [near, card] = [cardIndex.datasetCard(source.dataset), cardIndex.jobCard(job)];
        if (shown.size < limit && shown.has(near) && fits(near, card)) shown.add(card);
      }
    }
  }

  /** A job that only calls others is about what they read and write. */
  private withChildren(job: string): string[] {
    const jobs = new Set([job]);
    for (const each of jobs) {
      if (jobs.size < NEIGHBOUR_PAGE * 2) for (const child of this.add(this.cardIndex.children(each))) jobs.add(child);
    }
    return [...jobs];
  }

  private step(dataset: string, direction: Direction): string[] {
    const jobs = this.addWithin(this.cardIndex.neighbours(dataset, direction));
    return jobs.flatMap((job) => this.addWithin(this.cardIndex.through(job, dataset, direction)));
  }

  private addWithin(cards: string[]): string[] {
    return this.add(cards, Math.max(0, Math.min(NEIGHBOUR_PAGE, CARD_BUDGET - this.shown.size)));
  }

  private add(cards: string[], most = NEIGHBOUR_PAGE): string[] {
    const taken = cards.slice(0, most);
    for (const card of taken) this.shown.add(card);
    return taken;
  }
}
