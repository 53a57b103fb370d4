import { distinct, groupBy } from '../../model/collections';
import type { Direction, Edge, GraphDataset, GraphJob } from '../../model/graph';
import { emptyPicture, type Card, type Details, type Picture, type RunBadge } from '../../model/picture';
import { count, dotted } from '../../model/text';
import { cardName, type View } from '../../model/view';
import type { CardIndex } from './card-index';
import { datasetCard, jobCard, rowOf } from './cards';
import { gapEntries } from './details';
import { neighbourhood } from './neighbourhood';
import { edgeEntries, litPath, nodeName, PathWires, type LitPath } from './path';
import { jobWires } from './wires';

/** More cards than this do not fit a screen with their columns. */
const CROWD = 18;

/** The datasets and jobs around a view's focus, with the selected column's path lit. */
export function pictureAcross(
  cardIndex: CardIndex,
  view: View,
  runOf?: (job: GraphJob) => RunBadge | undefined,
): Picture {
  if (cardIndex.jobs.size + cardIndex.datasets.size === 0) return emptyPicture('There are no jobs to show.');
  const focus = view.focus && cardIndex.find(view.focus);
  if (view.focus && !focus) {
    const { kind, name } = cardName(view.focus);
    return emptyPicture(
      `There is no ${kind} named ${JSON.stringify(name)} here. Search for it: its name may have changed.`,
    );
  }
  const path = litPath(cardIndex, view);
  const shown = neighbourhood(cardIndex, view, focus, path);
  const edges = [...(path?.edges.upstream ?? []), ...(path?.edges.downstream ?? [])];
  const isShown = (job: string, ...datasets: string[]): boolean =>
    shown.has(cardIndex.jobCard(job)) && datasets.every((key) => shown.has(cardIndex.datasetCard(key)));
  const drawn = edges.filter((edge) => isShown(edge.job, edge.source.dataset, edge.target.dataset));
  const deadEnds = path?.deadEnds.filter(({ job, source }) => isShown(job, source.dataset)) ?? [];
  const lit = new PathWires(cardIndex, drawn, deadEnds);
  const nodes = [...(path ? [path.start] : []), ...edges.flatMap((edge) => [edge.source, edge.target])];
  const valueEdges = edges.filter((edge) => edge.influences.length === 0);
  const onValuePath = new Set([
    path?.start.id ?? '',
    ...valueEdges.flatMap((edge) => [edge.source.id, edge.target.id]),
  ]);
  const litNodes = groupBy(nodes, (node) => node.dataset);

  const cards = [...shown].map((id): Card => {
    const hiddenOn = (side: Direction): number =>
      cardIndex.neighbours(id, side).filter((each) => !shown.has(each)).length;
    const hidden = { upstream: hiddenOn('upstream'), downstream: hiddenOn('downstream') };
    const job = cardIndex.jobs.get(id);
    if (job) return { ...jobCard(cardIndex, job, id === focus, lit.rows.get(id) ?? []), hidden, run: runOf?.(job) };
    const dataset = cardIndex.datasets.get(id) as GraphDataset;
    const state = {
      isFocus: id === focus,
      isUnfolded: view.unfolded.includes(id),
      isCrowded: shown.size > CROWD,
      lit: litNodes.get(dataset.key) ?? [],
      onValuePath,
    };
    return { ...datasetCard(cardIndex, dataset, state), hidden };
  });
  const jobs = [...shown].flatMap((id) => cardIndex.jobs.get(id) ?? []);
  const selected = path && { card: cardIndex.datasetCard(path.start.dataset), row: rowOf(cardIndex, path.start) };
  const row = cards.find(({ id }) => id === selected?.card)?.rows.find(({ id }) => id === selected?.row);
  return {
    title: cards.find((card) => card.isFocus)?.title ?? 'Overview',
    cards,
    wires: distinct([...jobs.flatMap((job) => jobWires(cardIndex, job, shown)), ...lit.wires], ({ id }) => id),
    subjobs: [],
    selected,
    details: path && { ...describePath(cardIndex, path), place: row?.place },
    notice:
      (path ? foldedPath(edges, drawn) : lostSelection(view)) ??
      (focus ? undefined : partOfAll(jobs.length, cardIndex.jobs.size)),
  };
}

function describePath(cardIndex: CardIndex, { start, edges, gaps }: LitPath): Details {
  const column = cardIndex.index.hasColumn(start.id) ? cardIndex.index.column(start.id).column : undefined;
  const constants = cardIndex.index
    .writersOfColumn(start.id)
    .filter(({ write }) => write.status === 'constant')
    .map(({ job, write }) => ({
      title: 'From no column',
      note: dotted('constant', job.name, write.component),
      code: write.expression,
      place: write.place,
    }));
  const [values, rows] = [
    edges.upstream.filter((edge) => edge.target.id === start.id),
    edges.upstream.filter((edge) => edge.influences.length > 0),
  ];
  return {
    title: nodeName(cardIndex, start),
    subtitle: dotted(column?.type, column?.comment, gaps.length > 0 && 'The path may be incomplete.'),
    entries: [
      ...edgeEntries(cardIndex, values, 'source'),
      ...constants,
      ...edgeEntries(
        cardIndex,
        edges.downstream.filter((edge) => edge.source.id === start.id),
        'target',
      ),
      ...edgeEntries(cardIndex, rows, 'source').map((entry) => ({
        ...entry,
        title: entry.title.replace('From', 'Rows decided by'),
      })),
      ...gapEntries(gaps),
    ],
  };
}

function foldedPath(edges: Edge[], drawn: Edge[]): string | undefined {
  const folded = edges.length - drawn.length;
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
