import { identityKey } from '../../model/dataset';
import type { GraphJob, LineageGraph } from '../../model/graph';
import { withViews, type JobLineage } from '../../model/job-lineage';
import { fullName } from '../../model/names';
import { emptyPicture, type Match, type Picture, type RunBadge } from '../../model/picture';
import type { Place } from '../../model/place';
import { Refusal } from '../../model/refusal';
import { cardId, cardName, type View } from '../../model/view';
import type { GraphStart, GraphSubject, ViewParams } from '../../protocol/graph';
import { pathOf } from '../../protocol/uris';
import type { Workspace } from '../../workspace/workspace';
import { buildGraph, buildOutline } from '../graph/build';
import { withOwnPlaces } from '../graph/own-places';
import { pictureAcross } from './across';
import { canvasOf, type Canvas } from './canvas';
import { datasetPortOf, portOf } from './canvas-path';
import { CardIndex } from './card-index';
import { carriedOut, carriedTo } from './carried';
import { pictureInside, searchInside } from './inside';
import { searchAcross } from './search';

interface OtherGraph {
  graph: LineageGraph;
  faults: string[];
  /** With the places of these jobs. */
  joined?: { jobs: JobLineage[]; cardIndex: CardIndex };
}

/** Explaining a job unpacks its steps, so the whole graph is made only for a path. */
interface Joined {
  jobs: JobLineage[];
  outline: CardIndex;
  whole?: CardIndex;
}

/** Draws the workspace, or another source. It joins the jobs anew only after one of them has changed. */
export class Pictures {
  private joined?: Joined;
  private readonly sources = new Map<string, OtherGraph>();

  constructor(
    private readonly workspace: Workspace,
    private readonly runOf: (job: JobLineage) => RunBadge | undefined = () => undefined,
  ) {}

  /** Keeps another source's graph under a name that views refer to, or without one forgets it. */
  setSource(name: string, other: OtherGraph | undefined): void {
    if (other) this.sources.set(name, other);
    else this.sources.delete(name);
  }

  start({ uri, position, dataset, column }: GraphSubject): GraphStart | null {
    if (dataset !== undefined) {
      const { datasets } = this.join().outline.index.graph;
      // The side view spells a table as its job does, and the graph as its first writer does.
      const found =
        datasets.find((each) => fullName(each) === dataset) ??
        datasets.find((each) => fullName(each).toLowerCase() === dataset.toLowerCase());
      if (!found) return null;
      const card = cardId('dataset', found);
      return { focus: card, inside: false, selected: column === undefined ? undefined : { card, row: column } };
    }
    const opened = this.opened(uri);
    if (!opened) return null;
    const focus = cardId('job', opened.lineage.job);
    const canvas = canvasOf(opened.lineage, opened.file);
    const isAtCursor = (place: Place): boolean => {
      if (!position || place.file !== opened.file) return false;
      const { start, end } = this.workspace.rangeOf(place);
      const isBefore = (a: typeof start, b: typeof start): boolean =>
        (a.line - b.line || a.character - b.character) <= 0;
      return isBefore(start, position) && isBefore(position, end);
    };
    const component = canvas.components.find(({ extent }) => isAtCursor(extent));
    const steps =
      component?.flows.flatMap((flow) => flow.columns).find(({ places }) => places.some(isAtCursor))?.steps ?? [];
    const own = (component && canvas.columns.get(component)) ?? [];
    // A mapper's input column is drawn at the component that feeds it.
    const found =
      own.find((each) => each.column.places.some(isAtCursor)) ??
      [...canvas.columns.values()].flat().find((each) => each.column.steps.some((step) => steps.includes(step)));
    if (!found) return { focus, inside: opened.file !== opened.lineage.job.file };
    const written = found.flow.role === 'written' ? datasetPortOf(canvas, portOf(found)) : undefined;
    return written ? { focus, inside: false, selected: written } : { focus, inside: true, selected: portOf(found) };
  }

  picture({ view, uri, source, isPathAlone }: ViewParams): Picture {
    const canvas = this.canvas({ view, uri });
    if (view.inside) {
      if (!canvas) return this.missing(view);
      const used = [...canvas.lineage.inputs, ...canvas.lineage.outputs].map(({ dataset }) => dataset);
      return pictureInside(canvas, { ...view, selected: carriedTo(used, view.selected) }, { isPathAlone });
    }
    const isComponent = view.selected && cardName(view.selected.card).kind === 'component';
    const selected = isComponent ? canvas && view.selected && carriedOut(canvas, view.selected) : view.selected;
    if (source !== undefined) return this.pictureOfSource(source, { ...view, selected });
    const cardIndex = this.cardsFor({ ...view, selected }, uri);
    const lineages = new Map(this.workspace.jobs().map((lineage) => [identityKey(lineage.job), lineage]));
    const picture = pictureAcross(cardIndex, { ...view, selected }, ({ id }) => {
      const lineage = lineages.get(id);
      return lineage && this.runOf(lineage);
    });
    return this.workspace.isCurrent ? picture : { ...picture, notice: INDEXING };
  }

  search({ text, ...params }: ViewParams & { text: string }): Match[] {
    if (params.source !== undefined && !params.view.inside)
      return searchAcross(this.cardsOfSource(params.source), text);
    const canvas = params.view.inside && this.canvas(params);
    return canvas ? searchInside(canvas, text) : searchAcross(this.join(params.uri).outline, text);
  }

  private pictureOfSource(name: string, view: View): Picture {
    const cardIndex = this.cardsOfSource(name);
    // The open file, and the way back from inside a job, give a job's name as the workspace has it.
    const isFocus = ([, { ownName }]: [string, GraphJob]): boolean =>
      !!ownName && cardId('job', ownName) === view.focus;
    const focus = view.focus && (cardIndex.find(view.focus) ?? [...cardIndex.jobs].find(isFocus)?.[0] ?? view.focus);
    const picture = pictureAcross(cardIndex, {
      ...view,
      focus,
      selected: carriedTo(cardIndex.datasets.values(), view.selected),
    });
    const [fault, ...others] = this.sources.get(name)?.faults ?? [];
    if (!fault) return picture;
    return { ...picture, notice: others.length > 0 ? `${fault} ${others.length} more could not be read.` : fault };
  }

  private cardsOfSource(name: string): CardIndex {
    const [other, jobs] = [this.sources.get(name), this.workspace.jobs()];
    if (!other) throw new Refusal('The source has not been read. Choose it again.');
    if (other.joined?.jobs !== jobs)
      other.joined = { jobs, cardIndex: new CardIndex(withOwnPlaces(other.graph, jobs)) };
    return other.joined.cardIndex;
  }

  private missing({ focus }: View): Picture {
    if (!this.workspace.isCurrent) return emptyPicture(INDEXING);
    return emptyPicture(
      `${focus ? cardName(focus).name : 'This'} is no job or joblet that can be read. The Problems view may say why.`,
    );
  }

  canvas({ view: { focus }, uri }: ViewParams): Canvas | undefined {
    const isFocus = ({ job }: JobLineage): boolean => cardId('job', job) === focus;
    const opened = this.opened(uri);
    if (opened && isFocus(opened.lineage)) return canvasOf(opened.lineage, opened.file);
    const lineage = withViews(this.workspace.jobs()).find(isFocus);
    return lineage && canvasOf(lineage);
  }

  /** Around a focus, only the jobs that are shown, or that touch a dataset that is, are explained. */
  private cardsFor(view: View, uri: string | undefined): CardIndex {
    const joined = this.join(uri);
    const { jobs, outline } = joined;
    if (joined.whole ?? view.selected) return (joined.whole ??= new CardIndex(buildGraph(jobs)));
    const shown = pictureAcross(outline, view).cards.map(({ id }) => id);
    const near = shown.flatMap((id) => [
      id,
      ...outline.neighbours(id, 'upstream'),
      ...outline.neighbours(id, 'downstream'),
    ]);
    const explained = new Set(near.flatMap((id) => outline.jobs.get(id)?.id ?? []));
    return explained.size > 0 ? new CardIndex(buildOutline(jobs, explained)) : outline;
  }

  private join(uri?: string): Joined {
    const indexed = this.workspace.jobs();
    const opened = this.opened(uri)?.lineage;
    const jobs =
      opened && !indexed.some(({ job }) => identityKey(job) === identityKey(opened.job))
        ? [...indexed, opened]
        : indexed;
    const earlier = this.joined;
    if (earlier?.jobs.length === jobs.length && jobs.every((job, at) => job === earlier.jobs[at])) return earlier;
    return (this.joined = { jobs, outline: new CardIndex(buildOutline(jobs)) });
  }

  private opened(uri: string | undefined): { file: string; lineage: JobLineage } | undefined {
    const file = uri && pathOf(uri);
    const view = file ? this.workspace.view(file) : undefined;
    return file && view?.kind === 'job' ? { file: this.workspace.fileOf(file), lineage: view.lineage } : undefined;
  }
}

const INDEXING = 'Jobs are still being indexed, so more may appear.';
