import { shortName } from '../../model/names';
import type { Match } from '../../model/picture';
import type { CardIndex } from './card-index';

const MAX_MATCHES = 30;

/** The jobs, datasets and columns whose names hold every word. */
export function searchAcross(cardIndex: CardIndex, text: string): Match[] {
  return bestMatches(everything(cardIndex), text);
}

function* everything({ jobs, datasets }: CardIndex): Iterable<Match> {
  for (const [card, job] of jobs)
    yield { card, icon: 'job', label: job.name, description: job.project ?? job.namespace };
  for (const [card, dataset] of datasets) {
    yield {
      card,
      icon: dataset.kind,
      label: shortName(dataset),
      description: `${dataset.name} · ${dataset.namespace}`,
    };
  }
  for (const [card, dataset] of datasets) {
    for (const { name } of dataset.columns)
      yield { card, row: name, icon: 'column', label: name, description: dataset.name };
  }
}

/** Whole names first, then beginnings. `orders.total` finds a column by its dataset, as `orders total` does. */
export function bestMatches(candidates: Iterable<Match>, text: string): Match[] {
  const typed = text.trim().toLowerCase();
  const words = typed.split(/[\s.:]+/).filter(Boolean);
  const ranks: Match[][] = [[], [], [], []];
  for (const match of words.length > 0 ? candidates : []) {
    const label = match.label.toLowerCase();
    const whole = `${label} ${match.description.toLowerCase()}`;
    if (!words.every((word) => whole.includes(word))) continue;
    const last = words.at(-1) as string;
    const rank = [label === typed || label === last, label.startsWith(last), label.includes(last), true].indexOf(true);
    // Otherwise a dataset's name would bring all of its columns.
    if (match.row === undefined || words.some((word) => label.includes(word))) ranks[rank]?.push(match);
  }
  return ranks.flat().slice(0, MAX_MATCHES);
}
