import type { Use } from '../provenance/step';
import type { PlacedText } from '../talend/place';
import { choose, either } from './choose';
import { Evaluator } from './evaluator';
import { parseStatements } from './parser';
import { keys, type Store } from './store';
import { ROWS_LABEL, type Statement } from './syntax';
import { asCondition, derivedFrom, hole, NULL, type Value } from './value';
import type { JavaWorld } from './world';

export interface Execution {
  hasErrors: boolean;
  excess?: string;
  /** The columns that decide whether a row is skipped with `continue`. */
  filters: Use[];
}

/** Follows Java statements, and leaves in the store what each variable may hold afterwards. */
export function execute(code: PlacedText, store: Store, world: JavaWorld): Execution {
  const { tree, hasErrors, excess } = parseStatements(code.text);
  const executor = new Executor(new Evaluator(code, store, world));
  executor.run(tree);
  return { hasErrors, excess, filters: executor.filters };
}

/** Joins code that runs before, for each and after the rows. A brace opened in the first may close in the last. */
export function aroundRows(start: PlacedText | undefined, main: PlacedText, end: PlacedText | undefined): PlacedText {
  const opening = `${start?.text ?? ''}\n${ROWS_LABEL}:{`;
  const closing = '\n}';
  const sections = [
    { code: end, offset: opening.length + main.text.length + closing.length },
    { code: main, offset: opening.length },
    { code: start, offset: 0 },
  ];
  return {
    text: opening + main.text + closing + (end?.text ?? ''),
    place: main.place,
    placeOf(from, to) {
      const section = sections.find(({ offset }) => offset <= from);
      return section?.code?.placeOf(from - section.offset, to - section.offset) ?? main.place;
    },
  };
}

/** Each loop's body is followed twice, so the work doubles with every level. */
const MAX_REPEATED_NESTING = 5;

class Executor {
  readonly filters: Use[] = [];
  private readonly conditions: Value[] = [];
  private readonly loops: Statement['kind'][] = [];

  constructor(private readonly evaluator: Evaluator) {}

  run(statement: Statement | undefined): void {
    const { evaluator } = this;
    switch (statement?.kind) {
      case 'block':
        for (const each of statement.body) this.run(each);
        return;
      case 'expression':
        evaluator.evaluate(statement.expression, true);
        return;
      case 'declaration':
        evaluator.assign(
          { ...statement, kind: 'name' },
          statement.value ? evaluator.evaluate(statement.value) : NULL,
          statement,
        );
        return evaluator.bind(statement.name, statement.value);
      case 'if':
        return this.branch(evaluator.evaluate(statement.condition), [statement.whenTrue, statement.whenFalse]);
      case 'switch': {
        const subject = derivedFrom([evaluator.evaluate(statement.subject)]);
        return this.branch(subject, statement.hasDefault ? statement.cases : [...statement.cases, undefined]);
      }
      case 'loop':
      case 'rows':
        return this.repeat(statement);
      case 'try':
        this.run(statement.body);
        for (const { variable, body } of statement.handlers) {
          evaluator.store.set(keys.local(variable), hole('runtime'));
          evaluator.store.merge(this.inFork(undefined), this.inFork(body), either);
        }
        return this.run(statement.final);
      case 'continue':
        if (this.loops.at(-1) === 'rows') this.filters.push(...this.conditions.flatMap(asCondition));
        return;
      default:
    }
  }

  private branch(condition: Value, alternatives: (Statement | undefined)[]): void {
    const { store } = this.evaluator;
    this.conditions.push(condition);
    const outcomes = alternatives.map((alternative) => this.inFork(alternative));
    this.conditions.pop();
    for (const key of new Set(outcomes.flatMap((outcome) => [...outcome.changes.keys()]))) {
      const values = outcomes.map((outcome) => outcome.get(key) ?? NULL);
      store.set(
        key,
        values.reduceRight((rest, value) => choose(condition, value, rest)),
      );
    }
  }

  /** The second round reads what the first wrote, so a counter or the previous row's value shows as such. */
  private repeat(loop: Statement & { kind: 'loop' | 'rows' }): void {
    this.loops.push(loop.kind);
    this.run(loop.body);
    if (this.loops.length <= MAX_REPEATED_NESTING) {
      this.evaluator.store.merge(this.inFork(loop.body), this.inFork(undefined), eitherRound);
    }
    this.loops.pop();
  }

  private inFork(statement: Statement | undefined): Store {
    const { store } = this.evaluator;
    const fork = (this.evaluator.store = store.fork());
    this.run(statement);
    this.evaluator.store = store;
    return fork;
  }
}

/** The two rounds each record a step for one assignment. The later one reads all that the earlier did. */
function eitherRound(later: Value, earlier: Value): Value {
  const places = new Set(later.uses.map(({ step }) => step.place.start));
  return either(later, { ...earlier, uses: earlier.uses.filter(({ step }) => !places.has(step.place.start)) });
}
