/** Lays what `find` and `usages` answer out as a tree, for the editor. */
import { groupBy } from '../../model/collections';
import type { Identity } from '../../model/dataset';
import { fullName } from '../../model/names';
import { dotted, listed, oneLine } from '../../model/text';
import type { FindAnswer, UsagesAnswer } from '../../model/usages';
import { columnName } from '../../model/wording';
import type { ResultEntry, Results } from '../../protocol/answers';
import { lspLocation } from '../editor/links';
import { describeFound, describeUsages, describeUses } from './formats';

const MAX_NAMES = 8;

export function foundResults(answer: FindAnswer): Results {
  const entries = answer.matches.map(({ kind, column, location, ...named }): ResultEntry => {
    const ref = kind === 'job' ? undefined : { dataset: fullName(named), column };
    const description = column === undefined ? named.namespace : fullName(named);
    return { kind, label: column ?? named.name, description, location: lspLocation(location), ref };
  });
  return { title: `Names with "${answer.text}"`, summary: describeFound(answer), entries };
}

export function usageResults(answer: UsagesAnswer): Results {
  const { subjects, usages, affected, gaps } = answer;
  const entries: ResultEntry[] = [];
  const addGroup = (label: string, members: ResultEntry[], description = String(members.length)): void => {
    if (members.length === 0) return;
    const parent = entries.push({ kind: 'group', label, description }) - 1;
    for (const member of members) entries.push({ ...member, parent });
  };
  const names = (jobs: Identity[]): string =>
    listed(
      jobs.map(({ name }) => name),
      MAX_NAMES,
    );
  const bySubject = groupBy(usages, ({ subject }) => subject);
  subjects.forEach((subject, position) => {
    const own = bySubject.get(position) ?? [];
    const members = own.map((usage): ResultEntry => {
      const [label, location] = [`${usage.job.name} › ${usage.component}`, lspLocation(usage.location)];
      return { kind: 'job', label, description: describeUses(usage), detail: usage.componentType, location };
    });
    addGroup(columnName(subject.name, subject.column), members, subject.namespace);
  });
  addGroup(
    'Affected downstream',
    affected.map(({ columns, writtenBy, readBy, ...dataset }) => ({
      kind: 'table',
      label: dataset.name,
      description: listed(columns, MAX_NAMES) || 'its rows',
      detail: dotted(`Written by ${names(writtenBy)}`, readBy.length > 0 && `read by ${names(readBy)}`),
      ref: { dataset: fullName(dataset) },
    })),
  );
  addGroup(
    'This may be incomplete',
    gaps.map(({ status, message, job, component, location }) => {
      return {
        kind: status,
        label: oneLine(message),
        description: dotted(job?.name, component),
        location: lspLocation(location),
      };
    }),
  );
  const [first] = subjects;
  return { title: `Usages of ${first?.column ?? first?.name}`, summary: describeUsages(answer), entries };
}
