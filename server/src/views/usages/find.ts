import type { FindAnswer, Found } from '../../model/usages';
import { identityOf } from '../../model/dataset';
import type { JobLineage } from '../../model/job-lineage';
import { fullName, shortName } from '../../model/names';
import { startOfRange, type Locate, type Place } from '../../model/place';
import { Refusal } from '../../model/refusal';
import { columnsOf, datasetsUsedBy, mainPlace } from '../navigation/dataset-uses';

/** The jobs, datasets and columns whose names hold every word. `orders.total` is two words, as `orders total` is. */
export function findNames(jobs: JobLineage[], text: string, locate: Locate): FindAnswer {
  const words = text
    .toLowerCase()
    .split(/[\s.:/\\]+/)
    .filter(Boolean);
  const last = words.at(-1);
  if (last === undefined) throw new Refusal('Give a piece of the name of a job, a dataset or a column.');
  const ranked: Found[][] = [[], [], [], []];
  const consider = (found: Found, own: string, around: string, placeOf: () => Place | undefined): void => {
    const name = own.toLowerCase();
    const whole = `${around.toLowerCase()} ${name}`;
    if (!words.every((word) => whole.includes(word))) return;
    // Otherwise a dataset's name would bring all of its columns.
    if (
      found.kind === 'column' &&
      !words.some((word) => name.includes(word) && (word === last || !around.toLowerCase().includes(word)))
    )
      return;
    const rank = [
      name === last || name === text.toLowerCase(),
      name.startsWith(last),
      name.includes(last),
      true,
    ].indexOf(true);
    const place = placeOf();
    ranked[rank]?.push({ ...found, location: place && startOfRange(locate(place)) });
  };
  for (const { job, place } of jobs)
    consider({ kind: 'job', ...identityOf(job) }, job.name, job.folder.replace(/^[^/]*/, ''), () => place);
  const datasets = [...datasetsUsedBy(jobs).values()];
  for (const used of datasets) {
    const { dataset } = used;
    consider({ kind: dataset.kind, ...identityOf(dataset) }, shortName(dataset), fullName(dataset), () =>
      mainPlace(used),
    );
  }
  for (const used of datasets) {
    const [identity, around] = [identityOf(used.dataset), fullName(used.dataset)];
    for (const { name } of columnsOf(used))
      consider({ kind: 'column', ...identity, column: name }, name, around, () => mainPlace(used, name));
  }
  return { formatVersion: 1, text, matches: ranked.flat() };
}
