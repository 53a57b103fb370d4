import { distinct } from '../../model/collections';
import type { Direction, GraphDataset } from '../../model/graph';
import { emptyPicture, type Card, type Picture } from '../../model/picture';
import { cardName, type View } from '../../model/view';
import type { CardIndex } from './card-index';
import { datasetCard, jobCard, withDistinctTitles, type RunOf } from './cards';
import { DATASET_ROWS } from './details';
import { neighbourhood } from './neighbourhood';
import { pictureOfAll } from './overview';
import { litPath } from './path';
import { pictureOfPath } from './path-picture';
import { jobWires } from './wires';

/** More cards than this do not fit a screen with their columns. */
const CROWD = 18;
const FOCUS_ROWS = 14;

/** The selected column's path, else the datasets and jobs around the focus, else all of them. */
export function pictureAcross(cardIndex: CardIndex, view: View, runOf?: RunOf): Picture {
  const all = cardIndex.jobs.size + cardIndex.datasets.size;
  if (all === 0) return emptyPicture('There are no jobs to show.');
  const path = litPath(cardIndex, view);
  if (path) return pictureOfPath(cardIndex, view, path, runOf);
  const focus = view.focus && cardIndex.find(view.focus);
  if (view.focus && !focus) {
    const { kind, name } = cardName(view.focus);
    return emptyPicture(
      `There is no ${kind} named ${JSON.stringify(name)} here. Search for it: its name may have changed.`,
    );
  }
  if (!focus && all > CROWD) {
    const overview = pictureOfAll(cardIndex, view);
    return { ...overview, notice: lostSelection(view) ?? overview.notice };
  }
  const shown = focus
    ? neighbourhood(cardIndex, view, focus)
    : new Set([...cardIndex.jobs.keys(), ...cardIndex.datasets.keys()]);
  const cards = [...shown].map((id): Card => {
    const hiddenOn = (side: Direction): number =>
      cardIndex.neighbours(id, side).filter((each) => !shown.has(each)).length;
    const hidden = { upstream: hiddenOn('upstream'), downstream: hiddenOn('downstream') };
    const [job, isFocus] = [cardIndex.jobs.get(id), id === focus];
    if (job) return { ...jobCard(cardIndex, job, isFocus, []), hidden, run: runOf?.(job) };
    const room = isFocus ? FOCUS_ROWS : shown.size > CROWD ? 0 : DATASET_ROWS;
    const state = { isFocus, isUnfolded: view.unfolded.includes(id), room };
    return { ...datasetCard(cardIndex, cardIndex.datasets.get(id) as GraphDataset, state), hidden };
  });
  const wires = [...shown]
    .flatMap((id) => cardIndex.jobs.get(id) ?? [])
    .flatMap((job) => jobWires(cardIndex, job, shown));
  return {
    title: cards.find((card) => card.isFocus)?.title ?? 'Overview',
    cards: withDistinctTitles(cardIndex, cards),
    wires: distinct(wires, ({ id }) => id),
    subjobs: [],
    notice: lostSelection(view),
  };
}

/** A saved view can outlive its column. */
function lostSelection({ selected }: View): string | undefined {
  if (selected?.row === undefined) return undefined;
  const { kind, name } = cardName(selected.card);
  const lost = `${JSON.stringify(selected.row)} in ${JSON.stringify(name)}`;
  return kind === 'dataset' ? `No path is lit: there is no column ${lost} here.` : undefined;
}
