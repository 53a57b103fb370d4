import { append, distinct, oncePerObject, type Filled } from './collections';
import { columnKey } from './dataset';
import type { Gap } from './gap';
import type { OutputColumn, OutputDataset } from './job-lineage';
import { originsOf } from './origins';
import type { Place } from './place';
import type { InfluenceKind, Step } from './step';

/** Where and how a job computes or decides something. Every answer that explains an edge shows this. */
export interface Explanation {
  component?: string;
  /** Free of secrets. A value that is computed in several steps has a line for each, the last one last. */
  expression?: string;
  /** For a value that no formula changes: the text that hands it on, such as `row1.id`. */
  handedOnAs?: string;
  place?: Place;
  gaps: Gap[];
}

/** A join, filter, grouping, sort or window, explained. */
export interface Clause extends Explanation {
  kind: InfluenceKind;
  manner?: string;
  /** The keys of the source columns that it reads. */
  columns: string[];
}

/** Each key of a `GROUP BY` is a clause of its own, with the text of the whole list. A report shows them as one. */
export function asOneClause<Alike extends Pick<Clause, 'columns'>>(alike: Filled<Alike>): Alike {
  return { ...alike[0], columns: [...new Set(alike.flatMap(({ columns }) => columns))] };
}

/** More lines than this help no reader. The hover shows a column's whole path. */
export const MAX_LINES = 12;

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

/** How a written column is made, from all of its sources. */
export function explainColumn({ steps, gaps }: Pick<OutputColumn, 'steps' | 'gaps'>): Explanation {
  return explainWay(upstreamSteps(steps), gaps);
}

/** How each source of a written column reaches it, by the source's key. */
export function explainSources({ steps, gaps }: OutputColumn): Map<string, Explanation> {
  const ways = new Map<string, Step[]>();
  for (const step of upstreamSteps(steps)) {
    // `row1.price * Var.rate` cannot be read without `Var.rate = 0.2`, though no source passes through that.
    const constants = isFormula(step) ? step.uses.map((use) => use.step).filter(hasNoSource) : [];
    const passed = [...upstreamSteps(constants).filter(isFormula), step];
    for (const origin of originsOf(step).origins) for (const each of passed) append(ways, columnKey(origin), each);
  }
  return new Map([...ways].map(([source, way]) => [source, explainWay(way, gaps)]));
}

/** What decides which rows arrive in an output, each clause once. */
export function explainRows({ influences }: OutputDataset): Clause[] {
  const clauses = influences.map(({ kind, manner, step }): Clause => {
    const { origins, gaps } = originsOf(step);
    const { component, place } = step;
    // A mapper's filter may be no more than `Var.keep`.
    const isOwn = (each: Step): boolean => each.component === component && (kind === 'join' || kind === 'filter');
    const expression = describeClause(step, isOwn);
    return { kind, manner, columns: origins.map(columnKey), component, expression, place, gaps };
  });
  return distinct(clauses, ({ kind, manner, component, expression, columns }) =>
    JSON.stringify([kind, manner, component, expression, columns]),
  );
}

/** The clauses that read each source column, by its key. */
export function clausesBySource(clauses: Clause[]): Map<string, Clause[]> {
  const bySource = new Map<string, Clause[]>();
  for (const clause of clauses) for (const source of clause.columns) append(bySource, source, clause);
  return bySource;
}

function hasNoSource(step: Step): boolean {
  return originsOf(step).origins.length === 0;
}

/** Of the steps on a value's way, sources first: its formulas, and the best place to look at it. */
function explainWay(way: Step[], gaps: Gap[]): Explanation {
  // A value may start in a caller, but it is shown in the job that writes it.
  const own = way.filter((step) => step.job === way.at(-1)?.job);
  const shown =
    own.findLast(isFormula) ??
    own.findLast((step) => step.uses.some((use) => use.kind !== 'identity')) ??
    own.findLast((step) => step.expression !== undefined) ??
    own.at(-1);
  const expression = describeFormulas(way.filter(isFormula));
  const handedOnAs = expression === undefined ? shown?.expression : undefined;
  return { component: shown?.component, expression, handedOnAs, place: shown?.place, gaps };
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
  const lines = [
    ...new Set(formulas.map((step, index) => (index < formulas.length - 1 ? earlierLine : lastLine)(step))),
  ];
  const earlier = lines.length - MAX_LINES;
  if (earlier > 0) lines.splice(0, earlier + 1, `… ${earlier + 1} earlier steps`);
  return lines.join('\n') || undefined;
}

/** A hash over a thousand columns is the explanation of a thousand edges. */
const earlierLine = oncePerObject((step: Step) => inOneLine(asAssignment(step)));
const lastLine = oncePerObject((step: Step) => inOneLine(withoutAlias(step)));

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
