import { detached, type Place, type PlacedText } from '../model/place';
import type { Use } from '../model/step';
import { evaluateCall } from './calls';
import { choose } from './choose';
import { doubtVariables } from './damage';
import { isColumnKey, keys, type JavaEnvironment, type VariableStore } from './environment';
import { Executor, runLambda } from './execute';
import { reachesDatabase } from './jdbc';
import { computeConstructor, CONSTANTS } from './library';
import { OPENS_FILE, READS_ARGUMENT } from './method-names';
import { ObjectAliases } from './objects';
import { operate } from './operators';
import { parseExpression, parseStatements } from './parser';
import { isOwnField, newRoutine, routineConstant } from './routines';
import { isNamed, type Expression, type ExpressionUse, type Span } from './syntax';
import { derivedFrom, hole, noteCode, render, transformed, type Value } from './value';

const MAX_NOTED_CODE = 500;

/** Evaluates one Java expression by walking its syntax. Nothing of the job is ever run. */
export function evaluate(code: PlacedText, store: VariableStore, job: JavaEnvironment): Value {
  const { tree, hasErrors, excess, rest } = parseExpression(code.text);
  const replacement = hasErrors ? job.override?.(code.text) : undefined;
  if (replacement) return evaluateOverride(replacement, store, job);
  const value = new Evaluator(code, store, job).evaluate(tree);
  if (rest)
    return withStatementsAfter(
      value,
      { place: code.place, text: rest, placeOf: (...range) => code.placeOf(...range) },
      store,
      job,
    );
  if (!hasErrors) return value;
  const message = excess
    ? `The expression is ${excess}, so some of its sources may be missed.`
    : 'The expression is not valid Java, so only the columns that it mentions are known.';
  const doubt = job.unknown({ status: 'assumed', reason: 'unparsed-java', message, place: code.place });
  doubtVariables(code, store, job, doubt);
  return derivedFrom([value, doubt]);
}

/** In `row1.a; if (x) out1.b = 0` the statements run too, and may change the very column or query. */
function withStatementsAfter(value: Value, rest: PlacedText, store: VariableStore, job: JavaEnvironment): Value {
  const own = store.fork();
  execute(rest, own, job);
  const changed = [...own.changes].filter(([key]) => isColumnKey(key) || /_t[A-Z]\w*_\d+$/.test(key));
  for (const [key, each] of own.changes) if (!isColumnKey(key)) store.set(key, each);
  if (changed.length === 0) return value;
  const message = 'Statements after the expression assign to a column or a setting, which is assumed to be this one.';
  const doubt = job.unknown({ status: 'assumed', reason: 'opaque-code', message, place: rest.place });
  return derivedFrom([value, ...changed.map(([, each]) => each), doubt]);
}

export class Evaluator {
  /** Set while a routine's own code is evaluated: its class, and how many calls deep that is. */
  routine?: { className: string; depth: number; isFollowed?: boolean };
  loopDepth = 0;
  /** The call being evaluated whose result only serves a statement, such as `Log.get()` in `Log.get().add(x);`. */
  dropped?: Expression;
  readonly objects = new ObjectAliases();
  /** A routine may know it by the name of a parameter. */
  readonly namesOfGlobalMap = new Set(['globalMap']);

  constructor(
    readonly code: PlacedText,
    public store: VariableStore,
    readonly job: JavaEnvironment,
  ) {}

  evaluate(expression: Expression, usage: ExpressionUse = { isStatement: false }): Value {
    const value = this.valueOf(expression, usage);
    noteCode(value, () => detached(this.source(expression).slice(0, MAX_NOTED_CODE)));
    return value;
  }

  private valueOf(expression: Expression, usage: ExpressionUse): Value {
    const replacement = this.job.override?.(this.source(expression));
    if (replacement) return evaluateOverride(replacement, this.store, this.job);
    switch (expression.kind) {
      case 'literal': {
        const { text, type, start } = expression;
        const literal = { code: this.code, start: start + 1 };
        return {
          pieces: text ? [{ kind: 'text', text, literal }] : [],
          uses: [],
          type: type === 'string' ? undefined : type,
        };
      }
      case 'name':
        return this.variable(expression.name, expression);
      case 'field':
        return this.field(expression);
      case 'call':
        return evaluateCall(this, expression, usage);
      case 'new': {
        const values = this.evaluateAll(expression.arguments);
        const instance = newRoutine(this, expression, values);
        if (instance) return instance;
        if (
          OPENS_FILE.test(expression.type) ||
          values.some(reachesDatabase) ||
          READS_ARGUMENT.test(this.source(expression))
        )
          return derivedFrom([...values, this.ownAccess(expression)]);
        const computed = computeConstructor(expression.type, values);
        return computed ? { ...computed, uses: transformed(values) } : derivedFrom(values);
      }
      case 'operation':
        // `connection != null` says nothing of what is in the database.
        return operate(
          expression.operator,
          this.evaluateAll(expression.operands).map((each) =>
            each.jdbc && /=$/.test(expression.operator) ? hole('runtime') : each,
          ),
        );
      case 'cast': {
        const value = this.evaluate(expression.operand);
        // A cast is a transformation, except in `(String) globalMap.get("key")`, which cannot be written without it.
        return globalKeyOf(expression.operand) ? value : { ...value, uses: transformed([value]) };
      }
      case 'choice':
        return expression.arms
          .map(({ condition, then }) => [this.evaluate(condition), this.evaluate(then)] as const)
          .reduceRight((rest, arm) => choose(...arm, rest), this.evaluate(expression.otherwise));
      case 'assignment': {
        const { operator, target } = expression;
        const given = this.evaluate(expression.value);
        const before = operator === '=' ? undefined : this.evaluate(target);
        const value = before ? operate(operator.slice(0, -1), [before, given]) : given;
        this.assign(target, value, expression);
        if (operator === '=' && target.kind === 'name') this.bind(target.name, expression.value);
        return before && expression.isPostfix ? before : value;
      }
      case 'lambda':
        return runLambda(this, expression, hole('runtime'), { isStatement: false });
    }
  }

  /** An evaluator for the code of a routine that this code calls. */
  inRoutine(source: PlacedText, store: VariableStore, routine: Evaluator['routine']): Evaluator {
    return Object.assign(new Evaluator(source, store, this.job), { routine });
  }

  isGlobalMap(expression: Expression | undefined): boolean {
    return expression?.kind === 'name' && this.namesOfGlobalMap.has(expression.name);
  }

  evaluateAll(expressions: Expression[]): Value[] {
    return expressions.map((expression) => this.evaluate(expression));
  }

  /** Notes which object a local holds from here on, so that after `b = a; b.add(x);` the list `a` has `x` too. */
  bind(name: string, value: Expression | undefined): void {
    if (value?.kind === 'cast') return this.bind(name, value.operand);
    const isKeptElsewhere = value && (value.kind === 'name' || globalKeyOf(value));
    this.objects.bind(name, value ? this.source(value) : '', isKeptElsewhere ? value : undefined);
    const whole = value && containerOf(value);
    if (whole && this.objects.isMutable(whole)) this.objects.takeFrom(name, whole);
  }

  /** Changes an object, as `list.add(x)` does, under every name that it has and in every object that holds it. */
  change(target: Expression, value: Value, statement: Span): void {
    for (const holder of this.objects.holders(target)) this.assign(holder, value, statement);
    for (const whole of this.objects.containers(target))
      this.assign(whole, derivedFrom([this.evaluate(whole), value]), statement);
  }

  assign(target: Expression, value: Value, statement: Span): void {
    const assignment = { place: this.placeOf(statement), code: this.source(statement) };
    const globalKey = globalKeyOf(target);
    const row = target.kind === 'field' ? this.rowOf(target.target) : undefined;
    const className = target.kind === 'field' && !row ? this.classOf(target.target) : undefined;
    if (target.kind === 'name') {
      const key =
        this.routine && isOwnField(this, target.name)
          ? keys.field(this.routine.className, target.name)
          : keys.local(target.name);
      this.store.set(key, this.job.record(target.name, value, assignment));
    } else if (target.kind === 'cast') {
      this.assign(target.operand, value, statement);
    } else if (globalKey) {
      this.job.writeGlobal(this.store, render(this.evaluate(globalKey).pieces), value, assignment);
    } else if (target.kind === 'field' && isNamed(target.target, 'context')) {
      this.job.writeContext(this.store, target.name, value, assignment);
    } else if (target.kind === 'field' && row) {
      this.store.set(keys.column(row, target.name), this.job.record(`${row}.${target.name}`, value, assignment));
    } else if (target.kind === 'field' && className) {
      this.store.set(
        keys.field(className, target.name),
        this.job.record(`${className}.${target.name}`, value, assignment),
      );
    } else {
      // After `cells[0] = x` or `bean.name = x`, the whole object depends on `x` too.
      const whole = wholeOf(target);
      if (whole && !this.classOf(whole)) this.change(whole, derivedFrom([this.evaluate(whole), value]), statement);
    }
  }

  /** The unknown value that comes out of a file or a connection which the code opens by itself. */
  ownAccess(span: Span): Value {
    const message = 'Java code uses a file or a connection by itself; what it reads or writes there is not known.';
    return this.opaque(message, span);
  }

  opaque(message: string, span: Span): Value {
    return this.job.unknown({ status: 'unknown', reason: 'opaque-code', message, place: this.placeOf(span) });
  }

  assumed(message: string, span: Span): Value {
    return this.job.unknown({ status: 'assumed', reason: 'opaque-code', message, place: this.placeOf(span) });
  }

  /** The class that an expression such as `routines.Util` names. Undefined if it names a variable or a row. */
  classOf(expression: Expression): string | undefined {
    if (expression.kind !== 'name' && expression.kind !== 'field') return undefined;
    if (this.routine && isNamed(expression, 'this')) return this.routine.className;
    let root: Expression = expression;
    while (root.kind === 'field') root = root.target;
    if (root.kind !== 'name' || this.store.get(keys.local(root.name)) || this.job.rowNamed(root.name)) return undefined;
    if (expression.kind === 'field' && (!PACKAGE.test(root.name) || this.classOf(expression.target))) return undefined;
    const isClass = /^[A-Z]/.test(expression.name) || this.job.isRoutine(expression.name);
    return isClass ? expression.name : undefined;
  }

  placeOf({ start, end }: Span): Place {
    return this.code.placeOf(start, end);
  }

  source({ start, end }: Span): string {
    return this.code.text.slice(start, end);
  }

  private variable(name: string, span: Span): Value {
    const local = this.store.get(keys.local(name));
    if (local) return local;
    if (this.routine) return this.staticField(this.routine.className, name);
    const row = this.job.rowNamed(name);
    if (row) return this.job.column(row, undefined, this.placeOf(span));
    const field = this.job.jobField(name);
    if (field) return field;
    const message = `The Java variable ${name} is not declared in code that could be read.`;
    return this.job.unknown({ status: 'unknown', reason: 'unknown-variable', message, place: this.placeOf(span) });
  }

  private field(expression: Expression & { kind: 'field' }): Value {
    const { target, name } = expression;
    if (isNamed(target, 'context')) return this.job.readContext(this.store, name, this.placeOf(expression));
    const row = this.rowOf(target);
    if (row) return this.store.get(keys.column(row, name)) ?? this.job.column(row, name, this.placeOf(expression));
    if (isNamed(target, 'this') && !this.routine) return this.variable(name, expression);
    const className = this.classOf(target);
    if (!className) return derivedFrom([this.evaluate(target)]);
    return this.staticField(className, name);
  }

  private staticField(className: string, name: string): Value {
    const assigned = this.store.get(keys.field(className, name));
    return assigned ?? CONSTANTS[`${className}.${name}`] ?? routineConstant(this, className, name) ?? hole('runtime');
  }

  private rowOf(expression: Expression): string | undefined {
    return expression.kind === 'name' && !this.routine ? this.job.rowNamed(expression.name) : undefined;
  }
}

/** The key of `globalMap.get(key)`. */
function globalKeyOf(expression: Expression): Expression | undefined {
  const isRead =
    expression.kind === 'call' &&
    isNamed(expression.target, 'globalMap') &&
    /^get(?:OrDefault)?$/.test(expression.name);
  return isRead ? expression.arguments[0] : undefined;
}

/** The variable, field or global of which an expression is a part: `cells` for `cells[0].name`. */
function wholeOf(part: Expression): Expression | undefined {
  const inner = part.kind === 'cast' ? part.operand : 'target' in part ? part.target : undefined;
  const owner = part.kind === 'operation' ? part.operands[0] : inner;
  if (!owner || isNamed(owner, 'context') || isNamed(owner, 'globalMap')) return undefined;
  return owner.kind === 'name' || owner.kind === 'field' || globalKeyOf(owner) ? owner : wholeOf(owner);
}

/** The object that changes with this value: `root` for `root.addElement("a")`, `text` for `new PrintWriter(text)`. */
function containerOf(value: Expression): Expression | undefined {
  if (value.kind === 'new') return /(?:Writer|OutputStream)$/.test(value.type) ? value.arguments[0] : undefined;
  const isPart =
    value.kind === 'call' &&
    /^(?:get(?:JSON\w+)?|addElement|put(?:Array|Object)|create(?:Sheet|Row|Cell))$/.test(value.name);
  return isPart ? value.target : undefined;
}

const PACKAGE = /^(?:java|javax|org|com|net|io|routines|sun|[a-z]{2})$/;

function evaluateOverride(replacement: PlacedText, store: VariableStore, job: JavaEnvironment): Value {
  // Overrides are off inside a replacement, which may quote the expression that it replaces.
  return evaluate(replacement, store, Object.create(job, { override: { value: undefined } }) as JavaEnvironment);
}

export interface Execution {
  /** Set if part of the code could not be read. Whatever it may have assigned depends on this. */
  doubt?: Value;
  /** The columns that decide whether a row is skipped with `continue`. */
  filters: Use[];
}

/** Follows Java statements, and leaves in the store what each variable may hold afterwards. */
export function execute(code: PlacedText, store: VariableStore, job: JavaEnvironment): Execution {
  const { tree, hasErrors, excess } = parseStatements(code.text);
  const executor = new Executor(new Evaluator(code, store, job));
  executor.run(tree);
  if (!hasErrors) return { filters: executor.filters };
  const message = `Part of the code is ${excess ?? 'not valid Java'}, so some of its assignments may be missed.`;
  const doubt = job.unknown({ status: 'assumed', reason: 'unparsed-java', message, place: code.place });
  for (const [key, value] of store.changes) store.set(key, hole('runtime', [...value.uses, ...doubt.uses]));
  doubtVariables(code, store, job, doubt);
  return { doubt, filters: executor.filters };
}
