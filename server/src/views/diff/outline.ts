import type { Aspect, LineageChanges, ShownDifference } from '../../model/changes';
import type { Identity } from '../../model/dataset';
import { datasetNamer, jobNamer } from '../../model/names';
import type { FileLocation } from '../../model/place';
import { count, listed } from '../../model/text';
import { columnName } from '../../model/wording';

/** Changes in words, before they are laid out as text or Markdown. */
export interface Outline {
  summary: string;
  sections: { heading: string; entries: OutlineEntry[] }[];
}

export interface OutlineEntry {
  /** Our own words and, as `quoted`, text from jobs. */
  title: Phrase;
  location?: FileLocation;
  /** Each starts with `+`, `-` or `~`, or is indented under one that does. */
  lines: string[];
}

export type Phrase = (string | { quoted: string })[];

const SIGNS = { added: '+', removed: '-', changed: '~' };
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
  const sections = {
    Warnings: warnings.map((warning) => ({ title: [{ quoted: warning }], lines: [] })),
    'Breaking changes': breaks.map(({ dataset, column, formerWriters, readers }) => ({
      title: [
        quote(columnName(datasetName(dataset), column)),
        ' is no longer written by ',
        quote(...formerWriters.map(jobName)),
        ', but is still read by ',
        quote(...readers.map(jobName)),
      ],
      location: readers[0]?.location,
      lines: [],
    })),
    Jobs: jobs.map((job) => ({
      title: [quote(jobName(job)), ` was ${job.change}`],
      location: job.location,
      lines: job.differences.flatMap((difference) => describe(difference, datasetName)),
    })),
    Datasets: datasets.map(({ change, addedColumns: added, removedColumns: removed, ...dataset }) => ({
      title: [
        quote(datasetName(dataset)),
        ...(change === 'changed' ? [] : [` was ${change}`]),
        ...(change === 'changed' && added.length > 0
          ? [' gained ', quote(...added), removed.length > 0 ? ' and' : '']
          : []),
        ...(change === 'changed' && removed.length > 0 ? [' lost ', quote(...removed)] : []),
      ],
      lines: [],
    })),
    'Affected downstream': affected.map((job) => ({
      title: [
        quote(jobName(job)),
        ' reads ',
        quote(...job.through.map(datasetName)),
        ', downstream of ',
        quote(...job.causes.map(jobName)),
        job.hasMoreCauses ? ' and others' : '',
      ],
      lines: [],
    })),
    'More may be affected': gaps.map(({ component, message }) => ({
      title: [{ quoted: [component, message].filter(Boolean).join(': ') }],
      lines: [],
    })),
  };
  return {
    summary: summarise(changes),
    sections: Object.entries<OutlineEntry[]>(sections).flatMap(([heading, entries]) =>
      entries.length > 0 ? [{ heading, entries }] : [],
    ),
  };
}

export function plainText(phrase: Phrase): string {
  return phrase.map((part) => (typeof part === 'string' ? part : part.quoted)).join('');
}

function summarise({ jobs, breaks, affected, gaps, warnings }: LineageChanges): string {
  if (jobs.length === 0) return `The lineage has not changed${warnings.length > 0 ? ' in what could be read' : ''}.`;
  const counts = Object.keys(SIGNS).flatMap((change) => {
    const amount = jobs.filter((job) => job.change === change).length;
    return amount > 0 ? [`${count(amount, 'job')} ${change}`] : [];
  });
  const more = gaps.length + warnings.length > 0 ? ', and perhaps more' : '';
  return `${counts.join(', ')}; ${count(affected.length, 'job')} affected downstream${more}; ${count(breaks.length, 'breaking change')}.`;
}

function describe(difference: ShownDifference, datasetName: (dataset: Identity) => string): string[] {
  const { change, subject, dataset, column, child, component, aspects } = difference;
  const verb = {
    call: 'calls',
    input: 'reads',
    output: 'writes',
    column: 'column',
    rows: 'rows of',
    component: 'component',
  }[subject];
  const name = dataset ? columnName(datasetName(dataset), column) : (child ?? component);
  return [`${SIGNS[change]} ${verb} ${name}`, ...aspects.flatMap(aspectLines)];
}

function aspectLines({ aspect, removed, added }: Aspect): string[] {
  if (removed.join() === added.join())
    return ['~     the same text now draws on other steps:', ...lines('~', aspect, added)];
  return [...lines('-', aspect, removed), ...lines('+', aspect, added)];
}

function lines(sign: string, aspect: Aspect['aspect'], values: string[]): string[] {
  const label = ASPECTS[aspect];
  return values.flatMap((value) =>
    (value || '(none)')
      .split('\n')
      .map((line, at) => `${sign}     ${at === 0 ? label : ' '.repeat(label.length || 2)}${line}`),
  );
}
