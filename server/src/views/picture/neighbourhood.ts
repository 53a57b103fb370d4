import type { Direction } from '../../model/graph';
import { directionsOf, type View } from '../../model/view';
import type { CardIndex } from './card-index';

/** How many neighbours a card shows on one side, and how many more each expansion adds. */
export const NEIGHBOUR_PAGE = 8;
/** Depth alone never brings more cards than this. */
export const CARD_BUDGET = 60;

/** The ids of the cards that a view shows. */
export function neighbourhood(cardIndex: CardIndex, view: View, focus: string): Set<string> {
  const walk = new Walk(cardIndex);
  walk.around(focus, view);
  for (const { card, direction, times } of view.expanded) walk.expand(card, direction, times);
  return walk.shown;
}

class Walk {
  readonly shown = new Set<string>();

  constructor(private readonly cardIndex: CardIndex) {}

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
        const onward = fresh.filter((dataset) => dataset === focus || !this.isHub(dataset));
        front.datasets = onward.flatMap((dataset) => this.step(dataset, front.direction));
      }
    }
  }

  expand(card: string, direction: Direction, times: number): void {
    if (!this.shown.has(card)) return;
    const hidden = this.cardIndex.neighbours(card, direction).filter((each) => !this.shown.has(each));
    for (const next of this.add(hidden, NEIGHBOUR_PAGE * times)) {
      if (this.cardIndex.jobs.has(next)) this.add(this.cardIndex.through(next, card, direction));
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

  /** Many jobs write a log table, and have nothing else to do with each other. They stay behind its + marks. */
  private isHub(dataset: string): boolean {
    return this.cardIndex.neighbours(dataset, 'upstream').length > NEIGHBOUR_PAGE * 2;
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
