import { buildGraph } from '../../graph/build';
import { pictureAcross } from '../../graph/picture/across';
import { CardIndex } from '../../graph/picture/atlas';
import { canvasOf, type Canvas } from '../../graph/picture/canvas';
import { datasetPortOf, portOf } from '../../graph/picture/canvas-path';
import { pictureInside, searchInside } from '../../graph/picture/inside';
import { searchAcross } from '../../graph/picture/search';
import { jobId } from '../../model/graph';
import type { JobLineage } from '../../model/job-lineage';
import { fullName } from '../../model/names';
import { emptyPicture, type Match, type Picture, type RunBadge } from '../../model/picture';
import type { Place } from '../../model/place';
import { cardId, cardName, type View } from '../../model/view';
import type { Workspace } from '../../workspace/workspace';
import { pathOf } from '../uris';
import type { GraphStart, GraphSubject, ViewParams } from './protocol';

/** Draws the workspace. It joins the jobs anew only after one of them has changed. */
export class Pictures {
  private joined?: { jobs: JobLineage[]; atlas: CardIndex };

  constructor(
    private readonly workspace: Workspace,
    private readonly runOf: (job: JobLineage) => RunBadge | undefined = () => undefined,
  ) {}

  start({ uri, position, dataset, column }: GraphSubject): GraphStart | null {
    if (dataset !== undefined) {
      const { datasets } = this.atlas().index.graph;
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

  picture({ view, uri }: ViewParams): Picture {
    const canvas = this.canvas({ view, uri });
    if (view.inside) return canvas ? pictureInside(canvas, view) : this.missing(view);
    const atlas = this.atlas(uri);
    const isComponent = view.selected && cardName(view.selected.card).kind === 'component';
    const selected = isComponent ? canvas && view.selected && datasetPortOf(canvas, view.selected) : view.selected;
    const lineages = new Map(this.workspace.jobs().map((lineage) => [jobId(lineage.job), lineage]));
    const picture = pictureAcross(atlas, { ...view, selected }, ({ id }) => {
      const lineage = lineages.get(id);
      return lineage && this.runOf(lineage);
    });
    return this.workspace.isCurrent ? picture : { ...picture, notice: INDEXING };
  }

  search({ text, ...params }: ViewParams & { text: string }): Match[] {
    const canvas = params.view.inside && this.canvas(params);
    return canvas ? searchInside(canvas, text) : searchAcross(this.atlas(params.uri), text);
  }

  private missing({ focus }: View): Picture {
    if (!this.workspace.isCurrent) return emptyPicture(INDEXING);
    return emptyPicture(
      `${focus ? cardName(focus).name : 'This'} is no job or joblet that can be read. The Problems view may say why.`,
    );
  }

  private canvas({ view: { focus }, uri }: ViewParams): Canvas | undefined {
    const isFocus = ({ job }: JobLineage): boolean => cardId('job', job) === focus;
    const opened = this.opened(uri);
    if (opened && isFocus(opened.lineage)) return canvasOf(opened.lineage, opened.file);
    const lineage = this.workspace.jobs().find(isFocus);
    return lineage && canvasOf(lineage);
  }

  private atlas(uri?: string): CardIndex {
    const indexed = this.workspace.jobs();
    const opened = this.opened(uri)?.lineage;
    const jobs =
      opened && !indexed.some(({ job }) => jobId(job) === jobId(opened.job)) ? [...indexed, opened] : indexed;
    const earlier = this.joined;
    if (earlier?.jobs.length === jobs.length && jobs.every((job, at) => job === earlier.jobs[at])) return earlier.atlas;
    this.joined = { jobs, atlas: new CardIndex(buildGraph(jobs)) };
    return this.joined.atlas;
  }

  private opened(uri: string | undefined): { file: string; lineage: JobLineage } | undefined {
    const file = uri && pathOf(uri);
    const view = file ? this.workspace.view(file) : undefined;
    return file && view?.kind === 'job' ? { file, lineage: view.lineage } : undefined;
  }
}

const INDEXING = 'Jobs are still being indexed, so more may appear.';
