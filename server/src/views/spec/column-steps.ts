import { isFormula, upstreamSteps, withoutAlias } from '../../model/explanation';
import type { JobLineage } from '../../model/job-lineage';
import { shortName } from '../../model/names';
import type { Step } from '../../model/step';
import { columnName } from '../../model/wording';

/**
 * Every step that makes a value, sources first, as `name = expression`. Steps that only hand the value on are joined
 * into one line, so that each name in an expression is explained by a line before it.
 */
export function stepLines(last: Step, { components }: JobLineage): string[] {
  const makers = new Map<Step, Step>();
  const aliasOf = (step: Step): string[] => {
    const { label, source } = makers.get(step) ?? step;
    const names = new Set([
      step.label,
      label,
      ...(source ? [columnName(shortName(source.dataset), source.column)] : []),
    ]);
    return names.size > 1 ? [[...names].join(' = ')] : [];
  };
  const lines: string[] = [];
  for (const step of upstreamSteps([last])) {
    const [only, another] = step.uses;
    const handsOn = only?.kind === 'identity' && !only.masking && !another && !isFormula(step);
    makers.set(step, (handsOn && makers.get(only.step)) || step);
    if (handsOn || step.source) continue;
    // A query's own text says where its columns come from.
    const isQuery = components.some(({ name, queries }) => name === step.component && queries.length > 0);
    const operands = step.uses
      .map((use) => use.step)
      .filter((used) => !(isQuery && used.source && used.component === step.component));
    lines.push(...operands.flatMap(aliasOf), definitionOf(step));
  }
  return [...new Set([...lines, ...aliasOf(last)])];
}

function definitionOf(step: Step): string {
  const { label, uses, gaps, component } = step;
  const expression = withoutAlias(step).trim();
  if (expression) return /^[\w.]+\s*=(?!=)/.test(expression) ? expression : `${label} = ${expression}`;
  const operands = [...new Set(uses.map((use) => use.step.label))].join(', ');
  if (uses.length > 0 && uses.every(({ kind }) => kind === 'identity')) return `${label} = one of ${operands}`;
  if (operands) return `${label} = made by ${component} from ${operands}`;
  return `${label} = ${gaps?.length ? 'not known' : `set by ${component}, or null`}`;
}
