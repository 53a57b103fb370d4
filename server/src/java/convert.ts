import type { Node } from 'web-tree-sitter';
import { unescapeJava } from '../talend/escapes';
import { ROWS_LABEL, type Arm, type Expression, type Span, type Statement } from './syntax';

export const MAX_JAVA_DEPTH = 400;

const NOTHING: Statement = { kind: 'block', body: [] };
const LEAVES_CASE = /\b(?:break|continue|return|throw)\b[^;]*;[\s}]*$/;
const ENDS_WORK = /^(?:throw\b|System\s*\.\s*exit\b)/;
const IS_NO_VALUE = /comment$|type$|^type_|^dimensions$|^modifiers$|^class_body$/;

/** Turns tree-sitter's nodes, which live in WASM memory, into plain syntax. */
export class SyntaxConverter {
  isTooDeep = false;
  private depth = 0;

  constructor(
    private readonly source: string,
    private readonly prefixLength: number,
  ) {}

  /** The expression inside the wrapper `Object x={…};` that the parser puts around it. */
  wrappedExpression(root: Node): Expression {
    const list = root.hasError
      ? undefined
      : root.firstChild?.childForFieldName('declarator')?.childForFieldName('value');
    const operands = list ? this.expressions(list) : this.salvage(root);
    const [only] = operands;
    return only && operands.length === 1 ? only : { kind: 'operation', operator: ',', operands, ...this.span(root) };
  }

  statement(node: Node | null | undefined): Statement {
    return node ? this.nested(() => this.convertStatement(node), NOTHING) : NOTHING;
  }

  private convertStatement(node: Node): Statement {
    switch (node.type) {
      case 'program':
      case 'block':
      case 'constructor_body':
      case 'ERROR':
      case 'expression_statement':
      case 'synchronized_statement':
      case 'switch_block_statement_group':
      case 'switch_rule':
      case 'resource_specification':
      case 'finally_clause':
        return block(parts(node).map((child) => this.statement(child)));
      case 'local_variable_declaration':
        return block(node.childrenForFieldName('declarator').map((declarator) => this.declaration(declarator)));
      case 'resource':
        return this.declaration(node);
      case 'if_statement': {
        const { arms, rest } = this.arms(node, (each) => this.statement(each.childForFieldName('consequence')));
        return { kind: 'if', arms, otherwise: this.statement(rest) };
      }
      case 'switch_expression':
        return this.switchOf(node);
      case 'for_statement': {
        const each = (name: string): Statement[] => node.childrenForFieldName(name).map((part) => this.statement(part));
        return block([...each('init'), this.loop(node, each('update'))]);
      }
      case 'enhanced_for_statement': {
        const collection = this.child(node, 'value');
        const header = { start: this.span(node.childForFieldName('name') ?? node).start, end: collection.end };
        const value: Expression = { kind: 'operation', operator: '[]', operands: [collection], ...header };
        return block([{ kind: 'declaration', name: this.name(node), value, ...header }, this.loop(node)]);
      }
      case 'while_statement':
      case 'do_statement':
        return this.loop(node);
      case 'try_statement':
      case 'try_with_resources_statement':
        return this.attempt(node);
      case 'labeled_statement': {
        const body = this.statement(node.lastNamedChild);
        return this.text(node.firstNamedChild) === ROWS_LABEL ? { kind: 'rows', body } : body;
      }
      case 'return_statement':
        return { kind: 'return', value: this.expressions(node)[0] };
      case 'continue_statement':
        return { kind: 'continue' };
      case 'break_statement':
        return { kind: 'break' };
      default:
        return /_(?:statement|declaration|label)$|^identifier$/.test(node.type)
          ? NOTHING
          : { kind: 'expression', expression: this.expression(node) };
    }
  }

  /** A chain of `else if` or `?:` that translates five hundred codes is long, but not deep. */
  private arms<Then>(first: Node, then: (node: Node) => Then): { arms: Arm<Then>[]; rest: Node | null } {
    const arms: Arm<Then>[] = [];
    let rest: Node | null = first;
    for (; rest?.type === first.type; rest = rest.childForFieldName('alternative'))
      arms.push({ condition: this.child(rest, 'condition'), then: then(rest) });
    return { arms, rest };
  }

  private switchOf(node: Node): Statement {
    const groups = parts(node.childForFieldName('body'));
    const hasDefault = groups.some((group) => this.text(group).startsWith('default'));
    const cases: Statement[] = [];
    for (const group of groups.filter((each) => each.namedChildCount > 1).reverse()) {
      const [own, next] = [this.statement(group), cases.at(-1)];
      const fallsThrough = group.type !== 'switch_rule' && !LEAVES_CASE.test(this.text(parts(group).at(-1)));
      cases.push(next && fallsThrough && cases.length < MAX_JAVA_DEPTH ? block([own, next]) : own);
    }
    return { kind: 'switch', subject: this.child(node, 'condition'), cases: cases.reverse(), hasDefault };
  }

  private loop(node: Node, updates: Statement[] = []): Statement {
    const [condition, body] = [node.childForFieldName('condition'), node.childForFieldName('body')];
    return {
      kind: 'loop',
      condition: condition ? this.expression(condition) : undefined,
      body: block([this.statement(body), ...updates]),
      // In tJavaFlex, a loop opens in the start code and closes in the end code. If it never runs, no row is sent on.
      isSure: node.type === 'do_statement' || this.text(body).includes(ROWS_LABEL),
    };
  }

  private declaration(node: Node): Statement {
    const initialiser = node.childForFieldName('value');
    const value = initialiser ? this.expression(initialiser) : undefined;
    return { kind: 'declaration', name: this.name(node), value, ...this.span(node) };
  }

  private attempt(node: Node): Statement {
    const children = parts(node);
    const handlers = children
      .filter((child) => child.type === 'catch_clause')
      .map((clause) => ({
        variable: this.name(clause.firstNamedChild),
        body: this.statement(clause.childForFieldName('body')),
        goesOn: !ENDS_WORK.test(this.text(parts(clause.childForFieldName('body')).at(-1))),
      }));
    const body = block(['resources', 'body'].map((name) => this.statement(node.childForFieldName(name))));
    const final = this.statement(children.find((child) => child.type === 'finally_clause'));
    return { kind: 'try', body, handlers, final };
  }

  expression(node: Node): Expression {
    const span = this.span(node);
    return this.nested(() => this.convertExpression(node, span), opaque(span));
  }

  private convertExpression(node: Node, span: Span): Expression {
    const { type } = node;
    switch (type) {
      case 'string_literal':
      case 'character_literal':
        return { kind: 'literal', type: 'string', text: unescapeJava(this.text(node).slice(1, -1)), ...span };
      case 'true':
      case 'false':
        return { kind: 'literal', type: 'boolean', text: type, ...span };
      case 'null_literal':
        return { kind: 'literal', type: 'null', text: 'null', ...span };
      case 'decimal_integer_literal':
        return numberLiteral(this.text(node).replace(/_|l$/gi, ''), span);
      case 'decimal_floating_point_literal':
        return floatingPoint(Number(this.text(node).replace(/_|[fd]$/gi, '')), span);
      case 'identifier':
      case 'this':
        return { kind: 'name', name: this.text(node), ...span };
      case 'parenthesized_expression':
        return this.expressions(node)[0] ?? opaque(span);
      case 'field_access': {
        const name = this.text(node.childForFieldName('field'));
        return { kind: 'field', target: this.child(node, 'object'), name, ...span };
      }
      case 'method_invocation': {
        const owner = node.childForFieldName('object');
        const target = owner ? this.expression(owner) : undefined;
        return { kind: 'call', target, name: this.name(node), arguments: this.arguments(node), ...span };
      }
      case 'object_creation_expression': {
        const className = this.text(node.childForFieldName('type')).replace(/<[^]*/, '').split('.').at(-1) ?? '';
        return { kind: 'new', type: className, arguments: this.arguments(node), ...span };
      }
      case 'cast_expression':
        return { kind: 'cast', operand: this.child(node, 'value'), ...span };
      case 'ternary_expression': {
        const { arms, rest } = this.arms(node, (each) => this.child(each, 'consequence'));
        return { kind: 'choice', arms, otherwise: rest ? this.expression(rest) : opaque(span), ...span };
      }
      case 'assignment_expression': {
        const [target, value] = [this.child(node, 'left'), this.child(node, 'right')];
        return { kind: 'assignment', operator: operatorOf(node), target, value, ...span };
      }
      case 'update_expression': {
        const target = this.expressions(node)[0] ?? this.child(node, 'operand');
        const operator = this.text(node).includes('++') ? '+=' : '-=';
        return {
          kind: 'assignment',
          operator,
          target,
          value: numberLiteral('1', span),
          isPostfix: target.start === span.start,
          ...span,
        };
      }
      case 'binary_expression':
        return this.chain(node, span);
      case 'unary_expression':
        return { kind: 'operation', operator: operatorOf(node), operands: [this.child(node, 'operand')], ...span };
      case 'lambda_expression': {
        const parameters = this.text(node.childForFieldName('parameters')).match(/\w+(?=\s*(?:[,)]|$))/g) ?? [];
        const body = node.childForFieldName('body');
        const statement: Statement =
          body?.type === 'block' ? this.statement(body) : { kind: 'return', value: this.child(node, 'body') };
        return { kind: 'lambda', parameters, body: statement, ...span };
      }
      case 'method_reference':
      case 'class_literal':
        return opaque(span);
      default: {
        const operator = type === 'array_access' ? '[]' : '?';
        return { kind: 'operation', operator, operands: this.expressions(node), ...span };
      }
    }
  }

  private chain(node: Node, span: Span): Expression {
    const operator = operatorOf(node);
    const operands: Expression[] = [];
    let left: Node | null = node;
    for (; left?.type === 'binary_expression' && operatorOf(left) === operator; left = left.childForFieldName('left')) {
      operands.push(this.child(left, 'right'));
    }
    if (left) operands.push(this.expression(left));
    operands.reverse();
    return { kind: 'operation', operator, operands: operator === '+' ? this.withCodes(operands) : operands, ...span };
  }

  /** Java adds a character's code to a number: `'a' + 1` is 98. That holds up to the first string of a sum. */
  private withCodes(operands: Expression[]): Expression[] {
    const isCharacter = ({ start }: Expression): boolean => this.source[start + this.prefixLength] === "'";
    const firstOther = operands.findIndex(
      (each) => each.kind !== 'literal' || (each.type !== 'number' && !isCharacter(each)),
    );
    const count = firstOther < 0 ? operands.length : firstOther;
    if (count < 2) return operands;
    return operands.map((each, index) =>
      index < count && each.kind === 'literal' && each.type === 'string'
        ? { ...each, type: 'number', text: String(each.text.charCodeAt(0)) }
        : each,
    );
  }

  /** The largest sound expressions inside code that does not parse. */
  private salvage(node: Node): Expression[] {
    const isSound = !node.hasError && /_(?:expression|access|invocation|literal)$/.test(node.type);
    if (isSound) return [this.expression(node)];
    return this.nested(() => parts(node).flatMap((child) => this.salvage(child)), []);
  }

  private expressions(parent: Node | null): Expression[] {
    return parts(parent).map((child) => this.expression(child));
  }

  private arguments(call: Node): Expression[] {
    return this.expressions(call.childForFieldName('arguments'));
  }

  private child(parent: Node, field: string): Expression {
    const node = parent.childForFieldName(field);
    return node ? this.expression(node) : opaque(this.span(parent));
  }

  private nested<T>(convert: () => T, fallback: T): T {
    if (this.depth >= MAX_JAVA_DEPTH) {
      this.isTooDeep = true;
      return fallback;
    }
    this.depth++;
    const result = convert();
    this.depth--;
    return result;
  }

  name(node: Node | null): string {
    return this.text(node?.childForFieldName('name'));
  }

  text(node: Node | null | undefined): string {
    return node ? this.source.slice(node.startIndex, node.endIndex) : '';
  }

  private span(node: Node): Span {
    return { start: Math.max(0, node.startIndex - this.prefixLength), end: node.endIndex - this.prefixLength };
  }
}

export function parts(node: Node | null): Node[] {
  return node?.namedChildren.filter((child) => !IS_NO_VALUE.test(child.type)) ?? [];
}

/** A literal such as `1.5`, as Java prints it. Outside this range Java writes an exponent, which we leave unknown. */
function floatingPoint(number: number, span: Span): Expression {
  if (number !== 0 && (number < 1e-3 || number >= 1e7)) return opaque(span);
  return numberLiteral(Number.isInteger(number) ? number.toFixed(1) : String(number), span);
}

function numberLiteral(text: string, span: Span): Expression {
  return { kind: 'literal', type: 'number', text, ...span };
}

function operatorOf(node: Node): string {
  return node.childForFieldName('operator')?.type ?? '';
}

/** A value that is made of no column, and whose text is not known. */
function opaque(span: Span): Expression {
  return { kind: 'operation', operator: '?', operands: [], ...span };
}

function block(body: Statement[]): Statement {
  return { kind: 'block', body };
}
