import type { ComponentLineage, JobLineage, LinkSummary } from '../model/job-lineage';
import { fullName } from '../model/names';
import { describeLocation, type Locate } from '../model/place';
import { asLines, listed, oneLine } from '../model/text';
import { describeContext, jobCoverage } from '../model/wording';
import { describeLoad } from './report/load-action';
import { describeGap } from './trace/gaps';

const MAX_COLUMNS = 20;
const MAX_TEXT = 200;

/** Jobs in a few lines each. `all` are the workspace's, among which their callers are. */
export function describeJobs(jobs: JobLineage[], all: JobLineage[], locate: Locate): string {
  return asLines(jobs.flatMap((lineage) => linesOf(lineage, all, locate)));
}

function linesOf(lineage: JobLineage, all: JobLineage[], locate: Locate): string[] {
  const { job, place, inputs, outputs, calls, components, links, gaps } = lineage;
  const callers = all.filter((other) => other.calls.some(({ child }) => child.file === job.file));
  const names = (named: { name: string }[]): string =>
    listed(
      named.map(({ name }) => name),
      MAX_COLUMNS,
    );
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${heading}:`, ...lines.map((line) => `  ${line}`)] : [];
  return [
    `Job ${job.name} ${job.version} of ${job.project}, in the context ${describeContext(lineage)}  ${describeLocation(locate(place))}`,
    ...section(
      'Purpose',
      [job.purpose, job.description].flatMap((text) => (text?.trim() ? oneLine(text, MAX_TEXT) : [])),
    ),
    `Lineage: ${jobCoverage(lineage)}`,
    ...section(
      'Gaps',
      gaps.map((gap) =>
        describeGap({ ...gap, job: undefined, location: gap.place && locate(gap.place) }, ({ name }) => name),
      ),
    ),
    ...section(
      'Called by',
      callers.map((caller) => caller.job.name),
    ),
    ...section('Calls', [...new Set(calls.map(({ child, component }) => `${child.name} (${component})`))]),
    ...section(
      'Reads',
      inputs.map(({ dataset, columns }) => `${fullName(dataset)}: ${names(columns)}`),
    ),
    ...section(
      'Writes',
      outputs.map(
        (output) =>
          `${fullName(output.dataset)} [${describeLoad(lineage, output.components) || 'write'}]: ${names(output.columns)}`,
      ),
    ),
    ...section(
      'Components',
      components.map((component) => componentLine(component, links, locate(component.place).line)),
    ),
    '',
  ];
}

function componentLine({ name, type, label }: ComponentLineage, links: LinkSummary[], line: number): string {
  const leaving = links
    .filter(({ source }) => source === name)
    .map(({ kind, target }) => (kind === 'main' ? target : `${target} (${kind})`));
  const about = [name.startsWith(`${type}_`) ? '' : type, label && oneLine(label, MAX_TEXT), `line ${line}`]
    .filter(Boolean)
    .join(', ');
  return `${name} (${about})${leaving.length > 0 ? ` -> ${leaving.join(', ')}` : ''}`;
}
