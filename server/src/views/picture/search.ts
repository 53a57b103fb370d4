import { fullName, shortName, withNamespace } from '../../model/names';
import type { Match } from '../../model/picture';
import { aroundJob, NameSearch } from '../../model/search';
import type { CardIndex } from './card-index';

export const MAX_MATCHES = 30;

export function searchAcross({ jobs, datasets }: CardIndex, text: string): Match[] {
  const search = new NameSearch<Match>(text, MAX_MATCHES);
  if (search.words.length === 0) return [];
  for (const [card, job] of jobs) {
    const description = job.project ?? job.namespace;
    search.offer(job.name, aroundJob(job), () => ({ card, icon: 'job', label: job.name, description }));
  }
  for (const [card, dataset] of datasets) {
    const [label, description] = [shortName(dataset), withNamespace(dataset.name, dataset.namespace)];
    search.offer(label, fullName(dataset), () => ({ card, icon: dataset.kind, label, description }));
  }
  for (const [card, dataset] of datasets) {
    search.offerColumns(fullName(dataset), dataset.columns, (name) => {
      return { card, row: name, icon: 'column', label: name, description: dataset.name };
    });
  }
  return search.best();
}
