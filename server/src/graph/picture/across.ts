import { distinct, groupBy } from '../../model/collections';
import type { Direction, GraphDataset, GraphJob } from '../../model/graph';
import { emptyPicture, type Card, type Details, type Picture, type RunBadge } from '../../model/picture';
import { count, dotted } from '../../model/text';
import { cardName, type View } from '../../model/view';
import type { Hop } from '../hops';
import type { CardIndex } from './atlas';
import { datasetCard, jobCard, rowOf } from './cards';
import { gapEntries } from './details';
import { litPath, type LitPath } from './lit-path';
import { neighbourhood } from './neighbourhood';
import { hopEntries, nodeName, PathWires } from './path-wires';
import { jobWires } from './wires';

/** More cards than this do not fit a screen with their columns. */
const CROWD = 18;

/** The datasets and jobs around a view's focus, with the selected column's path lit. */
export function pictureAcross(atlas: CardIndex, view: View, runOf?: (job: GraphJob) => RunBadge | undefined): Picture {
  if (atlas.jobs.size + atlas.datasets.size === 0) return emptyPicture('There are no jobs to show.');
  const focus = view.focus && atlas.find(view.focus);
  if (view.focus && !focus) {
    const { kind, name } = cardName(view.focus);
    return emptyPicture(
      `There is no ${kind} named ${JSON.stringify(name)} here. Search for it: its name may have changed.`,
    );
  }
  const path = litPath(atlas, view);
  const shown = neighbourhood(atlas, view, focus, path);
  const hops = [...(path?.hops.upstream ?? []), ...(path?.hops.downstream ?? [])];
  const isShown = (job: string, ...datasets: string[]): boolean =>
    shown.has(atlas.jobCard(job)) && datasets.every((key) => shown.has(atlas.datasetCard(key)));
  const drawn = hops.filter((hop) => isShown(hop.job, hop.source.dataset, hop.target.dataset));
  const deadEnds = path?.deadEnds.filter(({ job, source }) => isShown(job, source.dataset)) ?? [];
  const lit = new PathWires(atlas, drawn, deadEnds);
  const spots = [...(path ? [path.start] : []), ...hops.flatMap((hop) => [hop.source, hop.target])];
  const valueHops = hops.filter((hop) => hop.influences.length === 0);
  const onValuePath = new Set([path?.start.id ?? '', ...valueHops.flatMap((hop) => [hop.source.id, hop.target.id])]);
  const litSpots = groupBy(spots, (spot) => spot.dataset);

  const cards = [...shown].map((id): Card => {
    const hiddenOn = (side: Direction): number => atlas.neighbours(id, side).filter((each) => !shown.has(each)).length;
    const hidden = { upstream: hiddenOn('upstream'), downstream: hiddenOn('downstream') };
    const job = atlas.jobs.get(id);
    if (job) return { ...jobCard(atlas, job, id === focus, lit.rows.get(id) ?? []), hidden, run: runOf?.(job) };
    const dataset = atlas.datasets.get(id) as GraphDataset;
    const state = {
      isFocus: id === focus,
      isUnfolded: view.unfolded.includes(id),
      isCrowded: shown.size > CROWD,
      lit: litSpots.get(dataset.key) ?? [],
      onValuePath,
    };
    return { ...datasetCard(atlas, dataset, state), hidden };
  });
  const jobs = [...shown].flatMap((id) => atlas.jobs.get(id) ?? []);
  const selected = path && { card: atlas.datasetCard(path.start.dataset), row: rowOf(atlas, path.start) };
  const row = cards.find(({ id }) => id === selected?.card)?.rows.find(({ id }) => id === selected?.row);
  return {
    title: cards.find((card) => card.isFocus)?.title ?? 'Overview',
    cards,
    wires: distinct([...jobs.flatMap((job) => jobWires(atlas, job, shown)), ...lit.wires], ({ id }) => id),
    subjobs: [],
    selected,
    details: path && { ...describePath(atlas, path), place: row?.place },
    notice:
      (path ? foldedPath(hops, drawn) : lostSelection(view)) ??
      (focus ? undefined : partOfAll(jobs.length, atlas.jobs.size)),
  };
}

function describePath(atlas: CardIndex, { start, hops, caveats }: LitPath): Details {
  const column = atlas.index.hasColumn(start.id) ? atlas.index.column(start.id).column : undefined;
  const constants = atlas.index
    .writersOfColumn(start.id)
    .filter(({ write }) => write.status === 'constant')
    .map(({ job, write }) => ({
      title: 'From no column',
      note: dotted('constant', job.name, write.component),
      code: write.expression,
      place: write.place,
    }));
  const [values, rows] = [
    hops.upstream.filter((hop) => hop.target.id === start.id),
    hops.upstream.filter((hop) => hop.influences.length > 0),
  ];
  return {
    title: nodeName(atlas, start),
    subtitle: dotted(column?.type, column?.comment, caveats.length > 0 && 'The path may be incomplete.'),
    entries: [
      ...hopEntries(atlas, values, 'source'),
      ...constants,
      ...hopEntries(
        atlas,
        hops.downstream.filter((hop) => hop.source.id === start.id),
        'target',
      ),
      ...hopEntries(atlas, rows, 'source').map((entry) => ({
        ...entry,
        title: entry.title.replace('From', 'Rows decided by'),
      })),
      ...gapEntries(caveats),
    ],
  };
}

function foldedPath(hops: Hop[], drawn: Hop[]): string | undefined {
  const folded = hops.length - drawn.length;
  return folded > 0 ? `The path has ${count(folded, 'more step')} behind the + marks.` : undefined;
}

/** A saved view can outlive its column. */
function lostSelection({ selected }: View): string | undefined {
  if (selected?.row === undefined) return undefined;
  const { kind, name } = cardName(selected.card);
  const lost = `${JSON.stringify(selected.row)} in ${JSON.stringify(name)}`;
  return kind === 'dataset' ? `No path is lit: there is no column ${lost} here.` : undefined;
}

function partOfAll(shown: number, all: number): string | undefined {
  return shown < all ? `These are ${shown} of ${count(all, 'job')}. Search for any other.` : undefined;
}
