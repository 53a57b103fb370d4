import { append } from '../../model/collections';
import { farEnd, type Direction, type GraphDataset, type GraphJob, type LineageGraph } from '../../model/graph';
import { cardId } from '../../model/view';
import { GraphIndex } from '../graph/graph-index';

/** A graph seen as cards: datasets and jobs in turn, each known by its card's id. */
export class CardIndex {
  readonly index: GraphIndex;
  readonly datasets = new Map<string, GraphDataset>();
  readonly jobs = new Map<string, GraphJob>();
  private readonly sides: Record<Direction, Map<string, string[]>> = { upstream: new Map(), downstream: new Map() };

  constructor(graph: LineageGraph) {
    this.index = new GraphIndex(graph);
    for (const dataset of graph.datasets) this.datasets.set(cardId('dataset', dataset), dataset);
    for (const job of graph.jobs) {
      const card = cardId('job', job);
      this.jobs.set(card, job);
      for (const { dataset } of job.reads) this.link(this.datasetCard(dataset), card);
      for (const { dataset } of job.writes) this.link(card, this.datasetCard(dataset));
    }
  }

  datasetCard(key: string): string {
    return cardId('dataset', this.index.dataset(key));
  }

  jobCard(id: string): string {
    return cardId('job', this.index.job(id));
  }

  /** The id as the graph spells it. A saved view may spell a table in another case. */
  find(card: string): string | undefined {
    if (this.datasets.has(card) || this.jobs.has(card)) return card;
    const alike = [...this.datasets.keys()].filter((each) => each.toLowerCase() === card.toLowerCase());
    return alike.length === 1 ? alike[0] : undefined;
  }

  neighbours(card: string, direction: Direction): string[] {
    return [...new Set(this.sides[direction].get(card))];
  }

  /** The datasets beyond a job that have to do with one on its other side. */
  through(job: string, dataset: string, direction: Direction): string[] {
    const edges = this.index.edges('datasets', this.datasets.get(dataset)?.key ?? '', direction);
    const own = edges.filter((edge) => edge.job === this.jobs.get(job)?.id);
    return own.map((edge) => this.datasetCard(farEnd(edge, direction).dataset));
  }

  children(job: string): string[] {
    const calls = this.jobs.get(job)?.calls.filter((call) => this.index.jobs.has(call.job)) ?? [];
    return [...new Set(calls.map((call) => this.jobCard(call.job)))];
  }

  private link(from: string, to: string): void {
    append(this.sides.downstream, from, to);
    append(this.sides.upstream, to, from);
  }
}
