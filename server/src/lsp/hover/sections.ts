import type { Gap } from '../../provenance/gap';
import { trace } from '../../provenance/origins';
import type { Dataset, Influence } from '../../provenance/step';
import { placeKey } from '../../talend/place';
import { distinct, groupsOf } from '../groups';
import type { Links } from '../links';
import { code, inline, paragraphs, section, text } from '../markdown';
import { shortName } from '../wording';

export function datasetName(dataset: Dataset): string {
  return `${code(dataset.name)} (${text(dataset.namespace, 80)})`;
}

export function gapSections(gaps: Gap[], links: Links): string {
  const different = distinct(gaps, (gap) => `${gap.component} ${gap.message}`);
  const ofStatus = (status: Gap['status']): Gap[] => different.filter((gap) => gap.status === status);
  const render = (gap: Gap): string => `at ${links.to(gap.place, gap.component)}: ${text(gap.message, 400)}`;
  return paragraphs(
    section('⚠ Unknown', ofStatus('unknown'), 3, render),
    section('⚠ Assumed', ofStatus('assumed'), 3, render),
  );
}

/** The clauses that shape the rows: a line for each kind of clause at each component. */
export function rowsSection(influences: Influence[], links: Links): string {
  const clauses = groupsOf(influences, ({ kind, step }) => `${kind} ${step.job} ${step.component}`);
  return section('Rows', clauses, 6, (group) => {
    const [{ kind, step: first }] = group;
    const steps = groupsOf(group, ({ step }) => `${placeKey(step.place)} ${step.expression}`).map(([{ step }]) => step);
    const expressions = steps.flatMap((step) => step.expression ?? []);
    const origins = group.flatMap(({ step }) => trace(step).origins);
    const columns = [...new Set(origins.map(({ dataset, column }) => `${shortName(dataset)}.${column}`))];
    return [
      `${kind} at ${links.to(first.place, first.component)}`,
      inline(expressions, 2, (expression) => code(expression, 70)),
      columns.length > 0 && `on ${inline(columns, 4, (column) => text(column, 60))}`,
    ]
      .filter(Boolean)
      .join(' ');
  });
}
