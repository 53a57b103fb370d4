import { columnKey } from '../model/dataset';
import { originsOf } from '../model/origins';
import type { PlacedText } from '../model/place';
import type { Use } from '../model/step';
import { choose, either } from './choose';
import { Evaluator } from './evaluator';
import { parseStatements } from './parser';
import { keys, type Store } from './store';
import { ROWS_LABEL, type Expression, type Statement } from './syntax';
import { asCondition, derivedFrom, hole, NULL, truthOf, type Value } from './value';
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

/** A lambda depends on whatever its body returns. `given` is what its parameters take, and it may never run. */
export function runLambda(
  evaluator: Evaluator,
  { parameters, body }: Expression & { kind: 'lambda' },
  given: Value,
  dropsResult: boolean,
): Value {
  for (const name of parameters) evaluator.store.set(keys.local(name), given);
  const executor = new Executor(evaluator);
  const isStatement = dropsResult && body.kind === 'return';
  executor.perhaps(() =>
    executor.run(isStatement && body.value ? { kind: 'expression', expression: body.value } : body),
  );
  return derivedFrom(executor.results);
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
  readonly results: Pick<Value, 'uses'>[] = [];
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
        return this.loop(statement);
      case 'rows':
        return this.repeat(statement.kind, statement.body);
      case 'try':
        this.run(statement.body);
        for (const { variable, body } of statement.handlers) {
          evaluator.store.set(keys.local(variable), hole('runtime'));
          this.perhaps(() => this.run(body));
        }
        return this.run(statement.final);
      case 'continue':
        if (this.loops.at(-1) === 'rows') this.filters.push(...this.conditions.flatMap(asCondition));
        return;
      case 'return':
        if (statement.value)
          this.results.push(evaluator.evaluate(statement.value), { uses: this.conditions.flatMap(asCondition) });
        return;
      default:
    }
  }

  /** Follows code that may not run, for a reason that is no column's. */
  perhaps(follow: () => void): void {
    const { store } = this.evaluator;
    store.merge(store.fork(), this.inFork(follow), either);
  }

  private branch(condition: Value, alternatives: (Statement | undefined)[]): void {
    const { store } = this.evaluator;
    this.conditions.push(condition);
    const outcomes = alternatives.map((alternative) => this.inFork(() => this.run(alternative)));
    this.conditions.pop();
    for (const key of new Set(outcomes.flatMap((outcome) => [...outcome.changes.keys()]))) {
      const values = outcomes.map((outcome) => outcome.get(key) ?? NULL);
      store.set(
        key,
        values.reduceRight((rest, value) => choose(condition, value, rest)),
      );
    }
  }

  private loop({ condition, body, isSure }: Statement & { kind: 'loop' }): void {
    const { store } = this.evaluator;
    const test = condition && this.evaluator.evaluate(condition);
    const round: Statement = condition
      ? { kind: 'block', body: [body, { kind: 'expression', expression: condition }] }
      : body;
    if (isSure) return this.repeat('loop', round);
    const runsOnce = test && truthOf(test);
    for (const [key, value] of this.inFork(() => this.repeat('loop', round)).changes) {
      const before = runsOnce ? undefined : store.get(key);
      store.set(key, boundedBy(test, before ? either(value, before) : value));
    }
  }

  /** The second round reads what the first wrote, so a counter or the previous row's value shows as such. */
  private repeat(kind: 'loop' | 'rows', body: Statement): void {
    const { store } = this.evaluator;
    this.loops.push(kind);
    this.run(body);
    if (this.loops.length <= MAX_REPEATED_NESTING)
      store.merge(
        this.inFork(() => this.run(body)),
        store.fork(),
        eitherRound,
      );
    this.loops.pop();
  }

  private inFork(follow: () => void): Store {
    const { store } = this.evaluator;
    const fork = (this.evaluator.store = store.fork());
    follow();
    this.evaluator.store = store;
    return fork;
  }
}

/** A column that only says how often a loop runs is a condition of what the loop builds. */
function boundedBy(test: Value | undefined, value: Value): Value {
  if (!test?.uses.length) return value;
  const columnsOf = ({ step }: Use): string[] => originsOf(step).origins.map(columnKey);
  const own = new Set(value.uses.flatMap(columnsOf));
  const bounds = asCondition(test).filter((use) => columnsOf(use).some((column) => !own.has(column)));
  return bounds.length > 0 ? { ...value, uses: [...value.uses, ...bounds] } : value;
}

/** The two rounds each record a step for one assignment. The later one reads all that the earlier did. */
function eitherRound(later: Value, earlier: Value): Value {
  const places = new Set(later.uses.map(({ step }) => step.place.start));
  return either(later, { ...earlier, uses: earlier.uses.filter(({ step }) => !places.has(step.place.start)) });
}
