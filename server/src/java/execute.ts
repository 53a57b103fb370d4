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

/** How a `break` or a `continue` leaves a loop or a switch. */
interface Exits {
  /** The store around it. */
  outside: VariableStore;
  conditions: Value[];
  /** What the variables hold at each. */
  held: [key: string, value: Value][];
}

export class Executor {
  readonly filters: Use[] = [];
  readonly results: Value[] = [];
  private readonly conditions: Value[] = [];
  private readonly loops: Statement['kind'][] = [];
  /** One for each open loop or switch. */
  private readonly exits: Exits[] = [];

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
        return this.withExits(() => this.branch(arms, last?.then));
      }
      case 'loop':
        return this.withExits((exits) => this.loop(statement, exits.conditions));
      case 'rows':
        return this.repeat(statement.kind, statement.body);
      case 'try':
        return this.attempt(statement);
      case 'continue':
        if (this.loops.at(-1) === 'rows') this.filters.push(...this.conditions.flatMap(asCondition));
        else this.leave();
        return;
      case 'break':
        return this.leave();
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

  /** After `x = row1.a; try { x = parse(row1.b); } catch (Exception e) { }`, `x` may still be `a`. */
  private attempt({ body, handlers, final }: Statement & { kind: 'try' }): void {
    const { store } = this.evaluator;
    const { changes } = this.inFork(() => this.run(body));
    const before = [...changes.keys()].map((key): Exits['held'][number] => [key, store.get(key) ?? NULL]);
    for (const [key, value] of changes) store.set(key, value);
    for (const handler of handlers) {
      store.set(keys.local(handler.variable), hole('runtime'));
      this.perhaps(() => {
        if (handler.goesOn) this.mayStillHold(before);
        this.run(handler.body);
      });
    }
    this.run(final);
  }

  /** After `x = row1.a; if (isDone) break; x = row1.b;`, `x` may still be `a`. */
  private withExits(follow: (exits: Exits) => void): void {
    const exits: Exits = { outside: this.evaluator.store, conditions: [], held: [] };
    this.exits.push(exits);
    follow(exits);
    this.exits.pop();
    this.mayStillHold(exits.held);
  }

  private leave(): void {
    const exits = this.exits.at(-1);
    exits?.conditions.push(...this.conditions);
    exits?.held.push(...this.evaluator.store.changesSince(exits.outside));
  }

  /** A name keeps the text of the usual way through the code. */
  private mayStillHold(held: Exits['held']): void {
    const { store } = this.evaluator;
    for (const [key, earlier] of held) {
      const value = store.get(key) ?? NULL;
      const widened = withOtherColumns(value, earlier.uses);
      if (widened !== value) store.set(key, widened);
    }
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

  private loop({ condition, body, isSure }: Statement & { kind: 'loop' }, exits: Value[]): void {
    const { store } = this.evaluator;
    const test = condition && this.evaluator.evaluate(condition);
    const round: Statement = condition
      ? { kind: 'block', body: [body, { kind: 'expression', expression: condition }] }
      : body;
    this.evaluator.loopDepth++;
    const { changes } = this.inFork(() => this.repeat('loop', round));
    this.evaluator.loopDepth--;
    const runsOnce = isSure || (test && truthOf(test));
    // In `for (i = 0; i < row1.n; i++) text += "x";` the column `n` is a condition of `text`.
    const bounds = isSure ? [] : asCondition(derivedFrom(test ? [test, ...exits] : exits));
    for (const [key, value] of changes) {
      const before = runsOnce ? undefined : store.get(key);
      store.set(key, withOtherColumns(before ? either(value, before) : value, bounds));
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

/** Adds those of the uses that bring a column which the value lacks. */
function withOtherColumns(value: Value, uses: Use[]): Value {
  if (uses.length === 0) return value;
  const columnsOf = ({ step }: Use): string[] => originsOf(step).origins.map(columnKey);
  const own = new Set(value.uses.flatMap(columnsOf));
  const others = uses.filter((use) => columnsOf(use).some((column) => !own.has(column)));
  return others.length > 0 ? { ...value, uses: [...value.uses, ...others] } : value;
}

/**
 * Merges a variable's values after two rounds. Where both have a step for one assignment, the later is kept, as it has
 * all sources of the earlier.
 */
function eitherRound(later: Value, earlier: Value): Value {
  const places = new Set(later.uses.map(({ step }) => step.place.start));
  return either(later, { ...earlier, uses: earlier.uses.filter(({ step }) => !places.has(step.place.start)) });
}
