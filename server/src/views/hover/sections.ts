import { distinct, groupsOf } from '../../model/collections';
import type { Dataset } from '../../model/dataset';
import type { Gap } from '../../model/gap';
import { shortName, withNamespace } from '../../model/names';
import { originsOf } from '../../model/origins';
import type { Influence } from '../../model/step';
import { dotted } from '../../model/text';
import { clauseName } from '../../model/wording';
import type { Links } from '../editor/links';
import { code, inline, section, text, type Section } from './markdown';

export function datasetName(dataset: Dataset): string {
  return withNamespace(code(dataset.name), text(dataset.namespace, 80));
}

export function gapSections(gaps: Gap[], links: Links): Section[] {
  const different = distinct(gaps, (gap) => `${gap.component} ${gap.message}`);
  const ofStatus = (status: Gap['status']): Gap[] => different.filter((gap) => gap.status === status);
  const render = (gap: Gap): string => `at ${links.to(gap.place, gap.component)}: ${text(gap.message, 400)}`;
  const server = gaps.find((gap) => gap.server)?.server;
  const remedies = server ? links.toDefinitions(server) : [];
  return [
    section('Unknown', ofStatus('unknown'), 3, render),
    section('Assumed', ofStatus('assumed'), 3, render),
    { heading: 'To close', lines: remedies.length > 0 ? [dotted(...remedies)] : [] },
  ];
}

/** The clauses that shape the rows: a line for each kind of clause at each component. */
export function rowsSection(influences: Influence[], links: Links): Section {
  const clauses = groupsOf(influences, (each) => `${clauseName(each)} ${each.step.job} ${each.step.component}`);
  return section('Rows', clauses, 6, (group) => {
    const [{ step: first }] = group;
    const expressions = [...new Set(group.flatMap(({ step }) => step.expression ?? []))];
    const origins = group.flatMap(({ step }) => originsOf(step).origins);
    const datasets = groupsOf(origins, ({ dataset }) => dataset.key);
    const sources = inline(datasets, 4, (read) => {
      const columns = inline([...new Set(read.map(({ column }) => column))], 3, (column) => text(column, 60));
      return `${text(shortName(read[0].dataset), 60)} (${columns})`;
    });
    const clause = inline(expressions, 2, (expression) => code(expression, 70));
    return [`${clauseName(group[0])} at ${links.to(first.place, first.component)}`, clause, sources && `on ${sources}`]
      .filter(Boolean)
      .join(' ');
  });
}
