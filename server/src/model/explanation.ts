import type { Explanation } from './graph';
import type { Step } from './step';

/** More lines than this help no reader. The hover shows a column's whole path. */
const MAX_LINES = 12;

/** The given steps and all those behind them, each once, with sources first. */
export function upstreamSteps(steps: Step[]): Step[] {
  const seen = new Set<Step>();
  const ordered: Step[] = [];
  // A loop, not recursion: a chain of steps can be longer than the stack is deep.
  const pending = steps.toReversed().map((step) => ({ step, isExpanded: false }));
  for (let top = pending.pop(); top; top = pending.pop()) {
    if (top.isExpanded) ordered.push(top.step);
    if (seen.has(top.step)) continue;
    seen.add(top.step);
    pending.push({ step: top.step, isExpanded: true });
    for (const use of top.step.uses.toReversed()) pending.push({ step: use.step, isExpanded: false });
  }
  return ordered;
}

/** Whether a step computes its value, where most only hand one on. */
export function isFormula({ expression, source, uses }: Step): boolean {
  if (expression === undefined || source) return false;
  return uses.length === 0 || uses.some((use) => use.kind !== 'identity' || use.masking);
}

/** Of the steps on a value's way, sources first: its formulas, and the best place to look at it. */
export function evidenceOf(way: Step[]): Omit<Explanation, 'gaps'> {
  // A value may start in a caller, but it is shown in the job that writes it.
  const own = way.filter((step) => step.job === way.at(-1)?.job);
  const shown =
    own.findLast(isFormula) ??
    own.findLast((step) => step.uses.some((use) => use.kind !== 'identity')) ??
    own.findLast((step) => step.expression !== undefined) ??
    own.at(-1);
  return { component: shown?.component, expression: describeFormulas(way.filter(isFormula)), place: shown?.place };
}

/** A clause's text, after those of the formulas behind it that are wanted. */
export function describeClause(clause: Step, isWanted: (formula: Step) => boolean = () => true): string | undefined {
  if (clause.expression === undefined) return undefined;
  return describeFormulas(
    upstreamSteps([clause]).filter((step) => step === clause || (isFormula(step) && isWanted(step))),
  );
}

/** Each line but the last is named, because the later ones refer to it. */
function describeFormulas(formulas: Step[]): string | undefined {
  const named = formulas.map((step, index) => (index < formulas.length - 1 ? asAssignment(step) : withoutAlias(step)));
  const lines = [...new Set(named.map(inOneLine))];
  const earlier = lines.length - MAX_LINES;
  if (earlier > 0) lines.splice(0, earlier + 1, `… ${earlier + 1} earlier steps`);
  return lines.join('\n') || undefined;
}

function asAssignment(step: Step): string {
  const expression = withoutAlias(step);
  return /^[\w.]+\s*=(?!=)/.test(expression) ? expression : `${step.label} = ${expression}`;
}

/** An item of a select list ends in its name, which is no part of the formula. */
export function withoutAlias({ expression = '' }: Step): string {
  return expression.replace(/(?<=\S)\s+as\s+(?:\w+|"[^"]+"|\[[^\]]+\]|`[^`]+`)$/i, '');
}

/** A comment that ends at a line break must not swallow the code after it. */
function inOneLine(code: string): string {
  const parts = /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?:\/\/|--(?=\s))(.*)(?=[\r\n])/g;
  const closed = code.replace(parts, (_, literal?: string, comment = '') => literal ?? `/*${comment} */`);
  return closed.replace(/\s*[\r\n]\s*/g, ' ');
}
