import { groupBy } from '../../model/collections';
import { identityKey } from '../../model/dataset';
import { datasetNamer, fullName, jobNamer } from '../../model/names';
import { describeLocation } from '../../model/place';
import { asJson, asLines, count, listed } from '../../model/text';
import type { FindAnswer, Found, Usage, UsagesAnswer } from '../../model/usages';
import { columnName } from '../../model/wording';
import { describeGap } from '../trace/gaps';

const MAX_NAMES = 8;

export function formatFound(answer: FindAnswer, format: 'text' | 'json'): string {
  if (format === 'json') return asJson(answer);
  const line = (found: Found): string =>
    `${found.kind.padEnd(8)} ${nameOfFound(found)}${found.location ? `  ${describeLocation(found.location)}` : ''}`;
  return asLines(answer.matches.length > 0 ? answer.matches.map(line) : [describeFound(answer)]);
}

/** As the other commands accept it. */
function nameOfFound(found: Found): string {
  return found.kind === 'job' ? found.name : columnName(fullName(found), found.column);
}

export function describeFound({ matches, text }: FindAnswer): string {
  const among = (...kinds: Found['kind'][]): number => matches.filter(({ kind }) => kinds.includes(kind)).length;
  if (matches.length === 0) return `No job, dataset or column has "${text}" in its name.`;
  const datasets = matches.length - among('job', 'column');
  return `${count(among('job'), 'job')}, ${count(datasets, 'dataset')} and ${count(among('column'), 'column')}.`;
}

export function formatUsages(answer: UsagesAnswer, format: 'text' | 'json'): string {
  if (format === 'json') return asJson(answer);
  const { subjects, usages, affected, gaps } = answer;
  const jobName = jobNamer([
    ...usages.map(({ job }) => job),
    ...affected.flatMap(({ writtenBy, readBy }) => [...writtenBy, ...readBy]),
  ]);
  const datasetName = datasetNamer([...subjects, ...affected]);
  const bySubject = groupBy(usages, ({ subject }) => subject);
  const direct = subjects.flatMap((subject, position) => [
    columnName(fullName(subject), subject.column),
    ...(bySubject.get(position) ?? []).map(
      (usage) =>
        `  ${jobName(usage.job)} ${usage.component}: ${describeUses(usage)}  ${describeLocation(usage.location)}`,
    ),
    '',
  ]);
  const further = affected.map(({ columns, writtenBy, readBy, ...dataset }) => {
    const readers = readBy.length > 0 ? `; read by ${listed(readBy.map(jobName), MAX_NAMES)}` : '';
    return `  ${datasetName(dataset)}: ${listed(columns, MAX_NAMES) || 'its rows'}  (written by ${listed(writtenBy.map(jobName), MAX_NAMES)}${readers})`;
  });
  const section = (heading: string, lines: string[]): string[] => (lines.length > 0 ? [heading, ...lines, ''] : []);
  return asLines(
    [
      describeUsages(answer),
      '',
      ...direct,
      ...section('Affected downstream:', further),
      ...section(
        'This may be incomplete:',
        gaps.map((gap) => `  ${describeGap(gap, jobName)}`),
      ),
    ].slice(0, -1),
  );
}

export function describeUses({ uses, through }: Usage): string {
  return uses.join(', ') + (through ? `, through a ${through}` : '');
}

export function describeUsages({ usages, affected, complete }: UsagesAnswer): string {
  const components = new Set(usages.map(({ job, component }) => `${identityKey(job)}\n${component}`));
  const jobs = new Set(usages.map(({ job }) => identityKey(job)));
  const further = `${count(affected.length, 'dataset')} affected downstream`;
  return `Named by ${count(components.size, 'component')} in ${count(jobs.size, 'job')}; ${further}${complete ? '' : '; perhaps more'}.`;
}
