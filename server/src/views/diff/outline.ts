import type { Aspect, ChangeKind, LineageChanges, ShownDifference } from '../../model/changes';
import type { Identity } from '../../model/dataset';
import { datasetNamer, jobNamer } from '../../model/names';
import type { FileLocation } from '../../model/place';
import { count, listed } from '../../model/text';
import { columnName } from '../../model/wording';

/** Changes in words, before they are laid out as text or Markdown. */
export interface Outline {
  summary: string;
  sections: { subject: OutlineSubject; heading: string; entries: OutlineEntry[] }[];
}

/** A section has an entry for each member of this list in `LineageChanges`. */
export type OutlineSubject = keyof typeof HEADINGS;

export interface OutlineEntry {
  /** Our own words and, as `quoted`, text from jobs. */
  title: Phrase;
  location?: FileLocation;
  differences?: OutlineDifference[];
}

export interface OutlineDifference extends OutlineLine {
  location?: FileLocation;
  details: OutlineLine[];
}

export interface OutlineLine {
  change: ChangeKind;
  /** Our own words before the text, or as many spaces where a text goes on. */
  lead: string;
  text: string;
  namesDataset?: boolean;
}

export type Phrase = (string | { quoted: string })[];

const HEADINGS = {
  warnings: 'Warnings',
  breaks: 'Breaking changes',
  jobs: 'Jobs',
  datasets: 'Datasets',
  affected: 'Affected downstream',
  gaps: 'More may be affected',
};
const MAX_NAMES = 12;
const ASPECTS: Record<Aspect['aspect'], string> = {
  sources: 'source ',
  expression: 'expression ',
  type: 'type ',
  status: 'status ',
  columns: 'column ',
  clauses: '',
  lifecycle: 'action ',
  setting: '',
  statement: 'SQL ',
  code: 'Java ',
};

export function outlineOf(changes: LineageChanges): Outline {
  const { jobs, datasets, breaks, affected, gaps, warnings } = changes;
  const jobName = jobNamer([
    ...jobs,
    ...affected,
    ...breaks.flatMap((each) => [...each.readers, ...each.formerWriters]),
  ]);
  const datasetName = datasetNamer([
    ...datasets,
    ...jobs.flatMap((job) => job.differences.flatMap(({ dataset }) => dataset ?? [])),
    ...affected.flatMap(({ through }) => through),
  ]);
  const quote = (...names: string[]): { quoted: string } => ({ quoted: listed(names, MAX_NAMES) });
  const entries: Record<OutlineSubject, OutlineEntry[]> = {
    warnings: warnings.map((warning) => ({ title: [{ quoted: warning }] })),
    breaks: breaks.map(({ dataset, column, formerWriters, readers }) => ({
      title: [
        quote(columnName(datasetName(dataset), column)),
        ' is no longer written by ',
        quote(...formerWriters.map(jobName)),
        ', but is still read by ',
        quote(...readers.map(jobName)),
      ],
      location: readers[0]?.location,
    })),
    jobs: jobs.map((job) => ({
      title: [quote(jobName(job)), ` was ${job.change}`],
      location: job.location,
      differences: job.differences.map((difference) => describe(difference, datasetName)),
    })),
    datasets: datasets.map(({ change, addedColumns: added, removedColumns: removed, ...dataset }) => ({
      title: [
        quote(datasetName(dataset)),
        ...(change === 'changed' ? [] : [` was ${change}`]),
        ...(change === 'changed' && added.length > 0
          ? [' gained ', quote(...added), removed.length > 0 ? ' and' : '']
          : []),
        ...(change === 'changed' && removed.length > 0 ? [' lost ', quote(...removed)] : []),
      ],
    })),
    affected: affected.map((job) => ({
      title: [
        quote(jobName(job)),
        ' reads ',
        quote(...job.through.map(datasetName)),
        ', downstream of ',
        quote(...job.causes.map(jobName)),
        job.hasMoreCauses ? ' and others' : '',
      ],
    })),
    gaps: gaps.map(({ component, message }) => ({
      title: [{ quoted: [component, message].filter(Boolean).join(': ') }],
    })),
  };
  return {
    summary: summarise(changes),
    sections: (Object.keys(HEADINGS) as OutlineSubject[])
      .map((subject) => ({ subject, heading: HEADINGS[subject], entries: entries[subject] }))
      .filter((section) => section.entries.length > 0),
  };
}

export function plainText(phrase: Phrase): string {
  return phrase.map((part) => (typeof part === 'string' ? part : part.quoted)).join('');
}

function summarise({ jobs, breaks, affected, gaps, warnings }: LineageChanges): string {
  if (jobs.length === 0) return `The lineage has not changed${warnings.length > 0 ? ' in what could be read' : ''}.`;
  const counts = ['added', 'removed', 'changed'].flatMap((change) => {
    const amount = jobs.filter((job) => job.change === change).length;
    return amount > 0 ? [`${count(amount, 'job')} ${change}`] : [];
  });
  const more = gaps.length + warnings.length > 0 ? ', and perhaps more' : '';
  return `${counts.join(', ')}; ${count(affected.length, 'job')} affected downstream${more}; ${count(breaks.length, 'breaking change')}.`;
}

function describe(difference: ShownDifference, datasetName: (dataset: Identity) => string): OutlineDifference {
  const { change, subject, dataset, column, child, component, aspects, location } = difference;
  const verb = {
    call: 'calls',
    input: 'reads',
    output: 'writes',
    column: 'column',
    rows: 'rows of',
    component: 'component',
  }[subject];
  const text = dataset ? columnName(datasetName(dataset), column) : (child ?? component ?? '');
  return { change, lead: `${verb} `, text, namesDataset: !!dataset, location, details: aspects.flatMap(aspectLines) };
}

function aspectLines({ aspect, removed, added }: Aspect): OutlineLine[] {
  const note: OutlineLine = { change: 'changed', lead: 'the same text now draws on other steps:', text: '' };
  if (removed.join() === added.join()) return [note, ...lines('changed', aspect, added)];
  return [...lines('removed', aspect, removed), ...lines('added', aspect, added)];
}

function lines(change: ChangeKind, aspect: Aspect['aspect'], values: string[]): OutlineLine[] {
  const label = ASPECTS[aspect];
  return values.flatMap((value) =>
    (value || '(none)').split('\n').map((text, at) => {
      const lead = at === 0 ? label : ' '.repeat(label.length || 2);
      return { change, lead, text, namesDataset: aspect === 'sources' };
    }),
  );
}
