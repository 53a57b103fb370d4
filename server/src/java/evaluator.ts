import type { Place, PlacedText } from '../model/place';
import { evaluateCall } from './calls';
import { choose } from './choose';
import { OPENS_FILE, READS_ARGUMENT } from './effects';
import { runLambda } from './execute';
import { computeConstructor, CONSTANTS } from './library';
import { Objects } from './objects';
import { operate } from './operators';
import { parseExpression } from './parser';
import { routineConstant } from './routines';
import { keys, type Store } from './store';
import type { Expression, Span } from './syntax';
import { derivedFrom, hole, render, transformed, type Value } from './value';
import type { JavaWorld } from './world';

/** Evaluates one Java expression by walking its syntax. Nothing of the job is ever run. */
export function evaluate(code: PlacedText, store: Store, world: JavaWorld): Value {
  const { tree, hasErrors, excess } = parseExpression(code.text);
  const replacement = hasErrors ? world.override?.(code.text) : undefined;
  if (replacement) return evaluateOverride(replacement, store, world);
  const value = new Evaluator(code, store, world).evaluate(tree);
  if (!hasErrors) return value;
  const message = excess
    ? `The expression is ${excess}, so some of its sources may be missed.`
    : 'The expression is not valid Java, so only the columns that it mentions are known.';
  return derivedFrom([
    value,
    world.unknown({ status: 'assumed', reason: 'unparsed-java', message, place: code.place }),
  ]);
}

export class Evaluator {
  /** Set while a routine's own code is evaluated: its class, and how many calls deep that is. */
  routine?: { className: string; depth: number };
  /** The link of a chain such as `Log.get().add(x);` that is being evaluated: its result goes nowhere. */
  dropped?: Expression;
  readonly objects = new Objects();

  constructor(
    readonly code: PlacedText,
    public store: Store,
    readonly world: JavaWorld,
  ) {}

  /** `isStatement` says that its value is dropped, so it is there for what it changes. */
  evaluate(expression: Expression, isStatement = false): Value {
    const replacement = this.world.override?.(this.source(expression));
    if (replacement) return evaluateOverride(replacement, this.store, this.world);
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
        return evaluateCall(this, expression, isStatement);
      case 'new': {
        const values = this.evaluateAll(expression.arguments);
        if (OPENS_FILE.test(expression.type) || READS_ARGUMENT.test(this.source(expression)))
          return derivedFrom([...values, this.ownAccess(expression)]);
        const computed = computeConstructor(expression.type, values);
        return computed ? { ...computed, uses: transformed(values) } : derivedFrom(values);
      }
      case 'operation':
        return operate(expression.operator, this.evaluateAll(expression.operands));
      case 'cast': {
        const value = this.evaluate(expression.operand);
        // What comes out of `globalMap` has to be cast, and is not changed by it.
        return globalKeyOf(expression.operand) ? value : { ...value, uses: transformed([value]) };
      }
      case 'choice':
        return choose(
          this.evaluate(expression.condition),
          this.evaluate(expression.whenTrue),
          this.evaluate(expression.whenFalse),
        );
      case 'assignment': {
        const { operator, target } = expression;
        const given = this.evaluate(expression.value);
        const value = operator === '=' ? given : operate(operator.slice(0, -1), [this.evaluate(target), given]);
        this.assign(target, value, expression);
        if (operator === '=' && target.kind === 'name') this.bind(target.name, expression.value);
        return value;
      }
      case 'lambda':
        return runLambda(this, expression, hole('runtime'), false);
    }
  }

  evaluateAll(expressions: Expression[]): Value[] {
    return expressions.map((expression) => this.evaluate(expression));
  }

  /** Takes note of the object that a local holds from here on. */
  bind(name: string, value: Expression | undefined): void {
    if (value?.kind === 'cast') return this.bind(name, value.operand);
    const isKeptElsewhere = value && (value.kind === 'name' || globalKeyOf(value));
    this.objects.bind(name, value ? this.source(value) : '', isKeptElsewhere ? value : undefined);
    const whole = value && containerOf(value);
    if (whole && this.objects.isMutable(whole)) this.objects.takeFrom(name, whole);
  }

  /** The object itself changes, under every name that it has. */
  change(target: Expression, value: Value, statement: Span): void {
    for (const holder of this.objects.holders(target)) this.assign(holder, value, statement);
    for (const whole of this.objects.containers(target))
      this.assign(whole, derivedFrom([this.evaluate(whole), value]), statement);
  }

  assign(target: Expression, value: Value, statement: Span): void {
    const assignment = { place: this.placeOf(statement), code: this.source(statement) };
    const globalKey = globalKeyOf(target);
    const row = target.kind === 'field' ? this.rowOf(target.target) : undefined;
    if (target.kind === 'name') {
      this.store.set(keys.local(target.name), this.world.record(target.name, value, assignment));
    } else if (target.kind === 'cast') {
      this.assign(target.operand, value, statement);
    } else if (globalKey) {
      this.world.writeGlobal(this.store, render(this.evaluate(globalKey).pieces), value, assignment);
    } else if (target.kind === 'field' && isNamed(target.target, 'context')) {
      this.world.writeContext(this.store, target.name, value, assignment);
    } else if (target.kind === 'field' && row) {
      this.store.set(keys.column(row, target.name), this.world.record(`${row}.${target.name}`, value, assignment));
    } else if (target.kind === 'field' && this.classOf(target.target)) {
      const className = this.classOf(target.target) ?? '';
      this.store.set(
        keys.field(className, target.name),
        this.world.record(`${className}.${target.name}`, value, assignment),
      );
    } else {
      // A part of an object, such as a field, a cell or what `get` returns: the whole now depends on the value too.
      const whole = wholeOf(target);
      if (whole && !this.classOf(whole)) this.change(whole, derivedFrom([this.evaluate(whole), value]), statement);
    }
  }

  /** What comes out of a file or a connection that the code uses by itself. */
  ownAccess(span: Span): Value {
    const message = 'Java code uses a file or a connection by itself; what it reads or writes there is not known.';
    return this.opaque(message, span);
  }

  opaque(message: string, span: Span): Value {
    return this.world.unknown({ status: 'unknown', reason: 'opaque-code', message, place: this.placeOf(span) });
  }

  assumed(message: string, span: Span): Value {
    return this.world.unknown({ status: 'assumed', reason: 'opaque-code', message, place: this.placeOf(span) });
  }

  /** The class that an expression such as `routines.Util` names, if it names no value. */
  classOf(expression: Expression): string | undefined {
    if (expression.kind !== 'name' && expression.kind !== 'field') return undefined;
    let root: Expression = expression;
    while (root.kind === 'field') root = root.target;
    if (root.kind !== 'name' || this.store.get(keys.local(root.name)) || this.world.rowNamed(root.name))
      return undefined;
    if (expression.kind === 'field' && (!PACKAGE.test(root.name) || this.classOf(expression.target))) return undefined;
    const isClass = /^[A-Z]/.test(expression.name) || this.world.routine(expression.name) !== undefined;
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
    if (this.routine) return routineConstant(this, this.routine.className, name) ?? hole('runtime');
    const row = this.world.rowNamed(name);
    if (row) return this.world.column(row, undefined, this.placeOf(span));
    const field = this.world.jobField(name);
    if (field) return field;
    const message = `The Java variable ${name} is not declared in code that could be read.`;
    return this.world.unknown({ status: 'unknown', reason: 'unknown-variable', message, place: this.placeOf(span) });
  }

  private field(expression: Expression & { kind: 'field' }): Value {
    const { target, name } = expression;
    if (isNamed(target, 'context')) return this.world.readContext(this.store, name, this.placeOf(expression));
    const row = this.rowOf(target);
    if (row) return this.store.get(keys.column(row, name)) ?? this.world.column(row, name, this.placeOf(expression));
    if (isNamed(target, 'this')) return this.variable(name, expression);
    const className = this.classOf(target);
    if (!className) return derivedFrom([this.evaluate(target)]);
    const assigned = this.store.get(keys.field(className, name));
    return assigned ?? CONSTANTS[`${className}.${name}`] ?? routineConstant(this, className, name) ?? hole('runtime');
  }

  private rowOf(expression: Expression): string | undefined {
    return expression.kind === 'name' && !this.routine ? this.world.rowNamed(expression.name) : undefined;
  }
}

export function isNamed(expression: Expression | undefined, name: string): boolean {
  return expression?.kind === 'name' && expression.name === name;
}

/** The key of `globalMap.get(key)`. */
function globalKeyOf(expression: Expression): Expression | undefined {
  const isRead =
    expression.kind === 'call' &&
    isNamed(expression.target, 'globalMap') &&
    /^get(?:OrDefault)?$/.test(expression.name);
  return isRead ? expression.arguments[0] : undefined;
}

/** The variable, field or global that holds the object of which this is a part. */
function wholeOf(part: Expression): Expression | undefined {
  const owner =
    part.kind === 'cast'
      ? part.operand
      : part.kind === 'operation'
        ? part.operands[0]
        : 'target' in part
          ? part.target
          : undefined;
  if (!owner || isNamed(owner, 'context') || isNamed(owner, 'globalMap')) return undefined;
  return owner.kind === 'name' || owner.kind === 'field' || globalKeyOf(owner) ? owner : wholeOf(owner);
}

/** What changes along with a value such as `root.addElement("a")`, `lists.get(0)` or `new PrintWriter(text)`. */
function containerOf(value: Expression): Expression | undefined {
  if (value.kind === 'new') return /(?:Writer|OutputStream)$/.test(value.type) ? value.arguments[0] : undefined;
  const isPart =
    value.kind === 'call' &&
    /^(?:get(?:JSON\w+)?|addElement|put(?:Array|Object)|create(?:Sheet|Row|Cell))$/.test(value.name);
  return isPart ? value.target : undefined;
}

const PACKAGE = /^(?:java|javax|org|com|net|io|routines|sun|[a-z]{2})$/;

function evaluateOverride(replacement: PlacedText, store: Store, world: JavaWorld): Value {
  // A replacement may quote the expression that it replaces.
  return evaluate(replacement, store, Object.create(world, { override: { value: undefined } }) as JavaWorld);
}
