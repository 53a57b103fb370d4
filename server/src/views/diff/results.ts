import type { LineageChanges } from '../../model/changes';
import { identityKey, type Identity } from '../../model/dataset';
import { withViews } from '../../model/job-lineage';
import { fullName } from '../../model/names';
import type { Place } from '../../model/place';
import type { ResultEntry, Results } from '../../protocol/answers';
import type { Workspace } from '../../workspace/workspace';
import { lspLocation, type Links } from '../editor/links';
import { datasetsByName, mainPlace } from '../navigation/dataset-uses';
import { outlineOf, plainText } from './outline';
import { nameShortener, withoutSharedStarts } from './short-labels';

const KINDS = { '+': 'added', '-': 'removed', '~': 'changed' } as const;

/** Lays changes out as a tree, in the words of the command line. What was removed has no place to lead to. */
export function changeResults(workspace: Workspace, links: Links, changes: LineageChanges): Results {
  const { summary, sections } = outlineOf(changes);
  const entries: ResultEntry[] = [];
  const add = (entry: ResultEntry): number => entries.push(entry) - 1;
  const shorten = nameShortener([...datasetsByName(workspace).values()].map(({ dataset }) => dataset));
  const extras = extrasOf(workspace, links, changes);

  for (const { heading, entries: listed } of sections) {
    const section = add({ kind: 'group', label: heading, description: String(listed.length) });
    listed.forEach((entry, at) => {
      const { kind = 'assumed', location = lspLocation(entry.location), ref } = extras[heading]?.[at] ?? {};
      const title = entry.title.map((part) => (typeof part === 'string' ? part : shorten(part.quoted)));
      const top = add({ parent: section, kind, ...labelled(plainText(title), plainText(entry.title)), location, ref });
      const differences = heading === 'Jobs' ? [...(changes.jobs[at]?.differences ?? [])] : [];
      let above = top;
      for (const line of entry.lines) {
        const text = line.slice(1).trim();
        const label = text.replace(/(?<=^(?:column|source|reads|writes|rows of) ).*/, shorten);
        const shown = { kind: KINDS[line[0] as keyof typeof KINDS], ...labelled(label, text) };
        // A difference is one line, and its details are indented under it.
        if (line[2] === ' ') add({ ...shown, parent: above, location: entries[above]?.location });
        else above = add({ ...shown, parent: top, location: lspLocation(differences.shift()?.location) ?? location });
      }
    });
  }
  return { title: `Changes since ${changes.old}`, summary, entries: withoutSharedStarts(entries) };
}

function labelled(label: string, whole: string): Pick<ResultEntry, 'label' | 'detail'> {
  return label === whole ? { label } : { label, detail: whole };
}

/** What the outline's entries lack, by heading and in their order. */
function extrasOf(workspace: Workspace, links: Links, changes: LineageChanges): Record<string, Partial<ResultEntry>[]> {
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
    'Breaking changes': changes.breaks.map(({ dataset, column }) => ({
      kind: 'breaking',
      ref: { dataset: fullName(dataset), column },
    })),
    Jobs: changes.jobs.map(({ change }) => ({ kind: change })),
    Datasets: changes.datasets.map((dataset) => {
      const used = datasets.get(fullName(dataset));
      const ref = used && { dataset: fullName(dataset) };
      return { kind: dataset.change, location: locate(used && mainPlace(used)), ref };
    }),
    'Affected downstream': changes.affected.map((job) => ({
      kind: 'job',
      location: locate(readingPlace(job, job.through)),
    })),
  };
}
