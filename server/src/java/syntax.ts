/** The part of Java's syntax that decides what a value is made from. Offsets count from the start of the code. */

export interface Span {
  start: number;
  end: number;
}

export type Expression = Span &
  (
    | { kind: 'literal'; type: 'string' | 'number' | 'boolean' | 'null'; text: string }
    | { kind: 'name'; name: string }
    | { kind: 'field'; target: Expression; name: string }
    | { kind: 'call'; target?: Expression; name: string; arguments: Expression[] }
    | { kind: 'new'; type: string; arguments: Expression[] }
    /** `a + b + c` is one node, so that a query of a thousand pieces is not nested a thousand deep. */
    | { kind: 'operation'; operator: string; operands: Expression[] }
    | { kind: 'cast'; operand: Expression }
    /** `a ? x : b ? y : z` is one node too, with two arms. */
    | { kind: 'choice'; arms: Arm<Expression>[]; otherwise: Expression }
    | { kind: 'assignment'; operator: string; target: Expression; value: Expression; isPostfix?: boolean }
    | { kind: 'lambda'; parameters: string[]; body: Statement }
  );

export interface Arm<Then> {
  condition: Expression;
  then: Then;
}

export type Call = Expression & { kind: 'call' };

/** In a statement such as `list.add(x);` the value is dropped, so the expression is there for what it changes. */
export interface ExpressionUse {
  isStatement: boolean;
}

export type Statement =
  | { kind: 'block'; body: Statement[] }
  | { kind: 'expression'; expression: Expression }
  | ({ kind: 'declaration'; name: string; value?: Expression } & Span)
  | { kind: 'if'; arms: Arm<Statement>[]; otherwise?: Statement }
  | { kind: 'switch'; subject: Expression; cases: Statement[]; hasDefault: boolean }
  /** `isSure` says that the body runs at least once, whatever the condition. */
  | { kind: 'loop'; condition?: Expression; body: Statement; isSure: boolean }
  /** What a component runs once for each row. */
  | { kind: 'rows'; body: Statement }
  | {
      kind: 'try';
      body: Statement;
      /** One goes on unless it ends in `throw` or `System.exit`. */
      handlers: { variable: string; body: Statement; goesOn: boolean }[];
      final?: Statement;
    }
  | { kind: 'return'; value?: Expression }
  | { kind: 'continue' | 'break' };

export interface Parsed<T> {
  tree: T;
  /** The tree holds what could be recovered. */
  hasErrors: boolean;
  /** Set if the code exceeds one of our limits. It completes "The expression is …". */
  excess?: string;
}

/** What can be evaluated of a routine class. */
export interface Routine {
  constants: Map<string, Expression>;
  fields: Set<string>;
  /** A constructor goes by the name of the class. */
  methods: RoutineMethod[];
  /** Whether any of its code uses JDBC, and whether any uses a file or a connection by itself. */
  usesJdbc: boolean;
  reachesData: boolean;
  /** Undefined for a method that the class does not have. */
  effectsOf(method: string): RoutineEffects | undefined;
}

export interface RoutineMethod {
  name: string;
  parameters: string[];
  /** The last parameter takes all further arguments, as `Object... values` does. */
  isVariadic: boolean;
  body: Statement;
  /** Set if the body is one `return`. */
  result?: Expression;
}

export interface RoutineEffects {
  /** It uses a file or a connection by itself. */
  reachesData: boolean;
  /** It names a class or calls a method of JDBC. */
  usesJdbc: boolean;
  changesArguments: boolean;
  /** What may be methods of other routines, as `Class.method`. */
  calls: Set<string>;
  /** The fields of its class that it mentions, and those that it changes. */
  reads: Set<string>;
  writes: Set<string>;
  /** The fields among `reads` that a job can fill, through a setter or through the object that the method returns. */
  handsOut: Set<string>;
}

/** The label that marks a block as a component's per-row code. */
export const ROWS_LABEL = '$rows';

export function isNamed(expression: Expression | undefined, name: string): boolean {
  return expression?.kind === 'name' && expression.name === name;
}
