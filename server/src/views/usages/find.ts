import type { FindAnswer, Found } from '../../model/usages';
import { identityOf } from '../../model/dataset';
import type { JobLineage } from '../../model/job-lineage';
import { fullName, shortName } from '../../model/names';
import { startOfRange, type Locate, type Place } from '../../model/place';
import { Refusal } from '../../model/refusal';
import { aroundJob, NameSearch } from '../../model/search';
import { columnsOf, datasetsUsedBy, mainPlace } from '../navigation/dataset-uses';

/** Every job, dataset and column that a search finds, the best first. */
export function findNames(jobs: JobLineage[], text: string, locate: Locate): FindAnswer {
  const search = new NameSearch<{ found: Found; placeOf: () => Place | undefined }>(text);
  if (search.words.length === 0) throw new Refusal('Give a piece of the name of a job, a dataset or a column.');
  for (const { job, place } of jobs)
    search.offer(job.name, aroundJob(job), () => ({
      found: { kind: 'job', ...identityOf(job) },
      placeOf: () => place,
    }));
  const datasets = [...datasetsUsedBy(jobs).values()];
  for (const used of datasets) {
    const { dataset } = used;
    search.offer(shortName(dataset), fullName(dataset), () => ({
      found: { kind: dataset.kind, ...identityOf(dataset) },
      placeOf: () => mainPlace(used),
    }));
  }
  for (const used of datasets) {
    search.offerColumns(fullName(used.dataset), columnsOf(used), (column) => ({
      found: { kind: 'column', ...identityOf(used.dataset), column },
      placeOf: () => mainPlace(used, column),
    }));
  }
  const matches = search.best().map(({ found, placeOf }) => {
    const place = placeOf();
    return { ...found, location: place && startOfRange(locate(place)) };
  });
  return { formatVersion: 1, text, matches };
}
