import type { LineageChanges } from '../../model/changes';
import { identityKey, type Identity } from '../../model/dataset';
import { withViews } from '../../model/job-lineage';
import { fullName } from '../../model/names';
import type { Place } from '../../model/place';
import type { ResultEntry, Results } from '../../protocol/answers';
import type { Workspace } from '../../workspace/workspace';
import { lspLocation, type Links } from '../editor/links';
import { datasetsByName, mainPlace } from '../navigation/dataset-uses';
import { outlineOf, plainText, type OutlineLine, type OutlineSubject } from './outline';
import { nameShortener, withoutSharedStarts } from './short-labels';

/** Lays changes out as a tree, in the words of the command line. What was removed has no place to lead to. */
export function changeResults(workspace: Workspace, links: Links, changes: LineageChanges): Results {
  const { summary, sections } = outlineOf(changes);
  const entries: ResultEntry[] = [];
  const add = (entry: ResultEntry): number => entries.push(entry) - 1;
  const shorten = nameShortener([...datasetsByName(workspace).values()].map(({ dataset }) => dataset));
  const extras = extrasOf(workspace, links, changes);
  const shown = ({ change, lead, text, namesDataset }: OutlineLine): ResultEntry => ({
    kind: change,
    ...labelled((lead + (namesDataset ? shorten(text) : text)).trim(), (lead + text).trim()),
  });

  for (const { subject, heading, entries: listed } of sections) {
    const section = add({ kind: 'group', label: heading, description: String(listed.length) });
    listed.forEach((entry, at) => {
      const { kind = 'assumed', location = lspLocation(entry.location), ref } = extras[subject]?.[at] ?? {};
      const title = entry.title.map((part) => (typeof part === 'string' ? part : shorten(part.quoted)));
      const top = add({ parent: section, kind, ...labelled(plainText(title), plainText(entry.title)), location, ref });
      for (const difference of entry.differences ?? []) {
        const own = lspLocation(difference.location) ?? location;
        const parent = add({ ...shown(difference), parent: top, location: own });
        for (const detail of difference.details) add({ ...shown(detail), parent, location: own });
      }
    });
  }
  return { title: `Changes since ${changes.old}`, summary, entries: withoutSharedStarts(entries) };
}

function labelled(label: string, whole: string): Pick<ResultEntry, 'label' | 'detail'> {
  return label === whole ? { label } : { label, detail: whole };
}

/** What the outline's entries lack, in their order. */
function extrasOf(
  workspace: Workspace,
  links: Links,
  changes: LineageChanges,
): Partial<Record<OutlineSubject, Partial<ResultEntry>[]>> {
  const datasets = datasetsByName(workspace);
  const jobs = new Map(withViews(workspace.jobs()).map((lineage) => [identityKey(lineage.job), lineage]));
  const locate = (place: Place | undefined): ResultEntry['location'] => place && links.location(place);
  const readingPlace = (job: Identity, through: Identity[]): Place | undefined => {
    const lineage = jobs.get(identityKey(job));
    const names = through.map(fullName);
    const reader = lineage?.components.find(({ reads }) => reads.some((each) => names.includes(fullName(each))));
    return (reader ?? lineage)?.place;
  };
  return {
    breaks: changes.breaks.map(({ dataset, column }) => ({
      kind: 'breaking',
      ref: { dataset: fullName(dataset), column },
    })),
    jobs: changes.jobs.map(({ change }) => ({ kind: change })),
    datasets: changes.datasets.map((dataset) => {
      const used = datasets.get(fullName(dataset));
      const ref = used && { dataset: fullName(dataset) };
      return { kind: dataset.change, location: locate(used && mainPlace(used)), ref };
    }),
    affected: changes.affected.map((job) => ({
      kind: 'job',
      location: locate(readingPlace(job, job.through)),
    })),
  };
}
