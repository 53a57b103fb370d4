import { either } from '../../java/choose';
import { valueOfStep, withoutFileText, type Value } from '../../java/value';
import type { Gap } from '../../model/gap';
import type { Place } from '../../model/place';
import type { Influence, InfluenceKind, Step, Use } from '../../model/step';
import { isSecretName, redact, redactLiterals } from '../../talend/secrets';
import { throughStep, use } from '../flow';
import type { ComponentContext } from './index';

export interface StepDetails extends Partial<Pick<Step, 'place' | 'source' | 'gaps' | 'members'>> {
  /** As written. Secrets are removed from it when the step is made. */
  expression?: string;
}

/** Makes the steps of a component: one for each column, variable or clause that it gives a value. */
export class ComponentSteps {
  private readonly commonGaps: Gap[] = [];

  constructor(private readonly context: ComponentContext) {}

  /** Puts a gap on every step that the component makes from now on. */
  markAll(gap: Gap): void {
    this.commonGaps.push(gap);
  }

  make(label: string, uses: Use[], details: StepDetails = {}): Step {
    const { name, component, walk } = this.context;
    const { place = component.place, source } = details;
    const gaps = this.commonGaps.length > 0 ? [...(details.gaps ?? []), ...this.commonGaps] : details.gaps;
    const code = details.expression?.trim();
    const expression = code ? shownExpression(label, code) : undefined;
    const job = walk.job.name;
    const step: Step = { component: name, job, label, place, uses: [...uses], expression, source, gaps };
    const copied = uses.length === 1 && uses[0]?.kind === 'identity' ? uses[0].step : undefined;
    const members = details.members ?? copied?.members;
    if (members) step.members = members;
    const literals = copied && walk.literalRows.get(copied);
    if (literals) walk.literalRows.set(step, literals);
    return step;
  }

  /** A dynamic column or a record set, made of these columns. */
  bundle(label: string, place: Place, members: Map<string, Step>): Step {
    const uses = [...members.values()].flatMap((step) => use({ step }));
    return this.make(label, uses, { place, members });
  }

  /** A clause, such as a filter, that decides which rows arrive. The list is empty if it reads no column. */
  influence(kind: InfluenceKind, uses: Use[], details: StepDetails = {}): Influence[] {
    return uses.length > 0 || details.gaps?.length ? [{ kind, step: this.make(kind, uses, details) }] : [];
  }

  influenceOfAll(kind: InfluenceKind, columns: ({ step: Step } | undefined)[]): Influence[] {
    const uses = columns.flatMap((each) => use(each));
    return this.influence(kind, uses);
  }

  /** What Java reads from a column. If the job lists its rows, that is the text of one row, or what all rows share. */
  valueOf(step: Step, row?: number): Value {
    const literals = this.context.walk.literalRows.get(step);
    return literals?.length ? throughStep(literals[row ?? -1] ?? literals.reduce(either), step) : valueOfStep(step);
  }

  /** Remembers the text of a column such as `"t_" + row1.a`, since it may go on to name a table. */
  keepText(step: Step, value: Value): Value | undefined {
    const { literalRows } = this.context.walk;
    const hasText = value.pieces.some((piece) => piece.kind === 'text' || piece.reason === 'empty');
    if (!hasText || value.type === 'null' || literalRows.has(step)) return undefined;
    const kept = withoutFileText(value);
    literalRows.set(step, [kept]);
    return kept;
  }
}

function shownExpression(label: string, expression: string): string {
  if (/^[\w.]+$/.test(expression) && !/^\d/.test(expression)) return expression;
  return isSecretName(label.slice(label.lastIndexOf('.') + 1)) ? redactLiterals(expression) : redact(expression);
}
