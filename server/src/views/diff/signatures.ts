import { groupBy } from '../../model/collections';
import { columnKey } from '../../model/dataset';
import { isFormula, upstreamSteps, withoutAlias } from '../../model/explanation';
import type { JobLineage } from '../../model/job-lineage';
import type { Influence, Step } from '../../model/step';
import { tokensOf } from '../../model/tokens';
import { clauseName } from '../../model/wording';

/**
 * Numbers that are equal for two values that are computed alike from the same sources. The names of flows and
 * components, the layout of an expression and the steps that only hand a value on do not count.
 */
export class Signatures {
  private readonly numbers = new Map<string, number>();
  private readonly ofSteps = new Map<Step, number>();
  private flowNames = new Map<string, Set<string>>();
  /** The components whose expressions are SQL, each after its job's name. */
  private querying = new Set<string>();

  /** Call this before asking for the signatures of these jobs' steps. */
  enter(jobs: JobLineage[]): void {
    this.flowNames = new Map();
    this.querying = new Set();
    for (const { job, links, components } of jobs) {
      for (const { name, queries } of components) if (queries.length > 0) this.querying.add(`${job.name}\n${name}`);
      const tables = components.flatMap(({ flows }) => flows.filter(({ role }) => role !== 'written'));
      const names = [...links.map(({ label }) => label), ...tables.map(({ name }) => name)];
      this.flowNames.set(job.name, new Set([...(this.flowNames.get(job.name) ?? []), ...names]));
    }
  }

  ofColumn(steps: Step[]): number {
    return this.united(steps.map((step) => `identity ${this.of(step)}`));
  }

  ofClause(clause: Influence): number {
    return this.number(`${clauseName(clause)} ${this.ofFormula(clause.step)}`);
  }

  private of(step: Step): number {
    if (!this.ofSteps.has(step)) {
      for (const each of upstreamSteps([step])) if (!this.ofSteps.has(each)) this.ofSteps.set(each, this.compute(each));
    }
    return this.ofSteps.get(step) as number;
  }

  private compute(step: Step): number {
    if (step.source) return this.number(`source ${columnKey(step.source)}`);
    return isFormula(step) ? this.ofFormula(step) : this.united(this.usesOf(step));
  }

  private ofFormula(step: Step): number {
    const language = this.querying.has(`${step.job}\n${step.component}`) ? 'sql' : 'java';
    const tokens = tokensOf(withoutAlias(step), language);
    const used = step.uses.map((use) => use.step);
    const byColumn = groupBy(used, ({ label }) => label.slice(label.lastIndexOf('.') + 1));
    const text = tokens.map((token) => this.resolved(token, step, byColumn)).join(' ');
    return this.number(`formula ${this.united(this.usesOf(step))} ${text}`);
  }

  /** A reference to a column, such as `row1.price`, `price` or the global `"row1.price"`, becomes what it refers to. */
  private resolved(token: string, step: Step, usedByColumn: Map<string, Step[]>): string {
    const name = token.replace(/^"(\w+\.\w+)"$/, '$1');
    const [, row, column] = /^(?:([^\s."']+)\s*\.\s*)?([^\s."']+)$/.exec(name) ?? [];
    if (column === undefined) return token;
    const used = usedByColumn.get(column) ?? [];
    const exact = used.filter(({ label }) => label === `${row}.${column}`);
    const meanings = new Set((exact.length > 0 ? exact : used).map((each) => this.of(each)));
    if (meanings.size === 1) return `#${[...meanings].join()}`;
    if (row === undefined) return token;
    return this.flowNames.get(step.job)?.has(row) ? `#.${column}` : token.replace(/\s/g, '');
  }

  private usesOf({ uses }: Step): string[] {
    return uses.map(({ kind, masking, step }) => `${kind}${masking ? '-masked' : ''} ${this.of(step)}`);
  }

  private united(uses: string[]): number {
    const all = [...new Set(uses)].sort().join();
    const unchanged = /^identity (\d+)$/.exec(all);
    return unchanged ? Number(unchanged[1]) : this.number(`uses ${all}`);
  }

  private number(text: string): number {
    if (!this.numbers.has(text)) this.numbers.set(text, this.numbers.size);
    return this.numbers.get(text) as number;
  }
}
