import { columnKey } from '../model/dataset';
import { originsOf } from '../model/origins';
import type { PlacedText } from '../model/place';
import type { Use } from '../model/step';
import { choose, either } from './choose';
import { keys, type VariableStore } from './environment';
import type { Evaluator } from './evaluator';
import { withPlainComments } from './pasted';
import { ROWS_LABEL, type Expression, type ExpressionUse, type Statement } from './syntax';
import { asCondition, derivedFrom, hole, NULL, truthOf, type Value } from './value';

/** A lambda's value is made from what its body returns, if that runs. `given` is the value of its parameters. */
export function runLambda(
  evaluator: Evaluator,
  { parameters, body }: Expression & { kind: 'lambda' },
  given: Value,
  usage: ExpressionUse,
): Value {
  for (const name of parameters) evaluator.store.set(keys.local(name), given);
  const executor = new Executor(evaluator);
  const isStatement = usage.isStatement && body.kind === 'return';
  executor.perhaps(() =>
    executor.run(isStatement && body.value ? { kind: 'expression', expression: body.value } : body),
  );
  return derivedFrom(executor.results);
}

/** Joins the start, main and end code as Studio does, since a brace may open in the first and close in the last. */
export function aroundRows(start: PlacedText | undefined, main: PlacedText, end: PlacedText | undefined): PlacedText {
  // Studio puts a comment after each part, which closes one that the part leaves open.
  const [first, body, last] = [start, main, end].map((part) => withPlainComments(part?.text ?? ''));
  const opening = `${first}\n${ROWS_LABEL}:{`;
  const closing = '\n}';
  const sections = [
    { code: end, offset: opening.length + main.text.length + closing.length },
    { code: main, offset: opening.length },
    { code: start, offset: 0 },
  ];
  return {
    text: opening + body + closing + last,
    place: main.place,
    placeOf(from, to) {
      const section = sections.find(({ offset }) => offset <= from);
      return section?.code?.placeOf(from - section.offset, to - section.offset) ?? main.place;
    },
  };
}

/** Each loop's body is followed twice, so the work doubles with every level. */
const MAX_REPEATED_NESTING = 5;

export class Executor {
  readonly filters: Use[] = [];
  readonly results: Value[] = [];
  private readonly conditions: Value[] = [];
  private readonly loops: Statement['kind'][] = [];
  /** For each open loop or switch, the conditions under which a `break` or `continue` leaves it. */
  private readonly exits: Value[][] = [];

  constructor(private readonly evaluator: Evaluator) {}

  run(statement: Statement | undefined): void {
    const { evaluator } = this;
    switch (statement?.kind) {
      case 'block':
        for (const each of statement.body) this.run(each);
        return;
      case 'expression':
        evaluator.evaluate(statement.expression, { isStatement: true });
        return;
      case 'declaration': {
        const value = statement.value ? evaluator.evaluate(statement.value) : NULL;
        // It may hide a field of the same name.
        evaluator.store.set(keys.local(statement.name), NULL);
        evaluator.assign({ ...statement, kind: 'name' }, value, statement);
        return evaluator.bind(statement.name, statement.value);
      }
      case 'if':
        return this.branch(
          statement.arms.map(({ condition, then }) => ({ test: () => evaluator.evaluate(condition), then })),
          statement.otherwise,
        );
      case 'switch': {
        const subject = derivedFrom([evaluator.evaluate(statement.subject)]);
        const arms = statement.cases.map((then) => ({ test: () => subject, then }));
        const last = statement.hasDefault ? arms.pop() : undefined;
        this.exits.push([]);
        this.branch(arms, last?.then);
        return void this.exits.pop();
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
        else this.exits.at(-1)?.push(...this.conditions);
        return;
      case 'break':
        this.exits.at(-1)?.push(...this.conditions);
        return;
      case 'return': {
        const value = statement.value && evaluator.evaluate(statement.value);
        if (value) this.results.push({ ...value, uses: [...value.uses, ...this.conditions.flatMap(asCondition)] });
        return;
      }
      default:
    }
  }

  /** Follows code that may not run, such as a `catch` block, where no column decides whether it does. */
  perhaps(follow: () => void): void {
    const { store } = this.evaluator;
    store.merge(store.fork(), this.inFork(follow), either);
  }

  /** The first arm whose test holds is taken, so each depends on the tests before it too. */
  private branch(arms: { test: () => Value; then: Statement }[], otherwise: Statement | undefined): void {
    const { store } = this.evaluator;
    const outer = this.conditions.length;
    const taken = arms.map(({ test, then }) => {
      const condition = test();
      this.conditions.push(condition);
      return { condition, outcome: this.inFork(() => this.run(then)) };
    });
    const last = this.inFork(() => this.run(otherwise));
    this.conditions.length = outer;
    const outcomes = [...taken.map(({ outcome }) => outcome), last];
    for (const key of new Set(outcomes.flatMap(({ changes }) => [...changes.keys()]))) {
      const relevant = taken.slice(0, outcomes.findLastIndex(({ changes }) => changes.has(key)) + 1);
      const merged = relevant.reduceRight(
        (rest, { condition, outcome }) => choose(condition, outcome.get(key) ?? NULL, rest),
        last.get(key) ?? NULL,
      );
      store.set(key, merged);
    }
  }

  private loop({ condition, body, isSure }: Statement & { kind: 'loop' }): void {
    const { store } = this.evaluator;
    const test = condition && this.evaluator.evaluate(condition);
    const round: Statement = condition
      ? { kind: 'block', body: [body, { kind: 'expression', expression: condition }] }
      : body;
    const exits: Value[] = [];
    this.exits.push(exits);
    this.evaluator.loopDepth++;
    const { changes } = this.inFork(() => this.repeat('loop', round));
    this.evaluator.loopDepth--;
    this.exits.pop();
    const runsOnce = isSure || (test && truthOf(test));
    const bound = isSure ? undefined : derivedFrom(test ? [test, ...exits] : exits);
    for (const [key, value] of changes) {
      const before = runsOnce ? undefined : store.get(key);
      store.set(key, boundedBy(bound, before ? either(value, before) : value));
    }
  }

  /** Follows the body twice, so that in `out.a = last; last = row1.a;` the second round sees what the first stored. */
  private repeat(kind: 'loop' | 'rows', body: Statement): void {
    const { store } = this.evaluator;
    this.loops.push(kind);
    this.run(body);
    if (this.loops.length <= MAX_REPEATED_NESTING) {
      const second = this.inFork(() => this.run(body));
      store.merge(second, store.fork(), eitherRound);
    }
    this.loops.pop();
  }

  private inFork(follow: () => void): VariableStore {
    const { store } = this.evaluator;
    const fork = (this.evaluator.store = store.fork());
    follow();
    this.evaluator.store = store;
    return fork;
  }
}

/** In `for (i = 0; i < row1.n; i++) text += "x";` the column `n` is a condition of `text`. */
function boundedBy(test: Value | undefined, value: Value): Value {
  if (!test?.uses.length) return value;
  const columnsOf = ({ step }: Use): string[] => originsOf(step).origins.map(columnKey);
  const own = new Set(value.uses.flatMap(columnsOf));
  const bounds = asCondition(test).filter((use) => columnsOf(use).some((column) => !own.has(column)));
  return bounds.length > 0 ? { ...value, uses: [...value.uses, ...bounds] } : value;
}

/**
 * Merges a variable's values after two rounds. Where both have a step for one assignment, the later is kept, as it has
 * all sources of the earlier.
 */
function eitherRound(later: Value, earlier: Value): Value {
  const places = new Set(later.uses.map(({ step }) => step.place.start));
  return either(later, { ...earlier, uses: earlier.uses.filter(({ step }) => !places.has(step.place.start)) });
}
