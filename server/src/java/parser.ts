import type * as TreeSitter from 'web-tree-sitter';
import { unescapeJava } from '../talend/escapes';
import { memoized } from '../talend/memoized';
import { MAX_JAVA_DEPTH, SyntaxConverter } from './convert';
import { endOfExpression, holdsCode, withPlainComments } from './pasted';
import { readRoutineClass } from './routine-class';
import type { Expression, Parsed, Routine, Statement } from './syntax';

const MAX_JAVA_LENGTH = 1_000_000;
const TOO_LONG = 'longer than the limit of 1,000,000 characters';
const TOO_DEEP = `nested deeper than the limit of ${MAX_JAVA_DEPTH} levels`;

let parser: TreeSitter.Parser | undefined;
let loading: Promise<void> | undefined;

export function loadJavaParser(): Promise<void> {
  return (loading ??= load());
}

/** `rest` are the statements after the expression's semicolon, with their offsets kept. */
export function parseExpression(code: string): Parsed<Expression> & { rest?: string } {
  const simple = simpleExpression(code);
  if (simple) return { tree: simple, hasErrors: false };
  const plain = withPlainComments(code);
  const end = endOfExpression(plain);
  const [expression, rest] = [plain.slice(0, end), plain.slice(end)];
  const parsed = expressions(expression);
  if (!holdsCode(rest)) return parsed;
  const statements = `${' '.repeat(end)}${rest}\n;`;
  return parsed.hasErrors || parseStatements(statements).hasErrors
    ? expressions(plain)
    : { ...parsed, rest: statements };
}

export const parseStatements: (code: string) => Parsed<Statement> = memoized((code) =>
  parse('{', withPlainComments(code), '\n}', (root, converter) => converter.statement(root)),
);

export const parseRoutine: (code: string) => Parsed<Routine> = memoized((code) =>
  parse('', withPlainComments(code), '', readRoutineClass),
);

const expressions = memoized((code) =>
  // The wrapper is an array initialiser, so that tRowGenerator's lists such as `"a", "b"` parse too.
  parse('Object x={', code, '\n};', (root, converter) => converter.wrappedExpression(root)),
);

async function load(): Promise<void> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- its ES module fails inside a CommonJS bundle
  const { Parser, Language } = require('web-tree-sitter') as typeof TreeSitter;
  const isBundled = !__filename.endsWith('.ts');
  const folder = isBundled ? __dirname : `${__dirname}/../../../node_modules/tree-sitter-java`;
  await Parser.init();
  const language = await Language.load(`${folder}/tree-sitter-java.wasm`);
  parser = new Parser().setLanguage(language);
}

function parse<T>(
  prefix: string,
  code: string,
  suffix: string,
  convert: (root: TreeSitter.Node, converter: SyntaxConverter) => T,
): Parsed<T> {
  const isTooLong = code.length > MAX_JAVA_LENGTH;
  const source = prefix + (isTooLong ? '' : code) + suffix;
  const tree = parser?.parse(source);
  if (!tree) throw new Error('The Java parser is not loaded.');
  try {
    const converter = new SyntaxConverter(source, prefix.length);
    const converted = convert(tree.rootNode, converter);
    const excess = isTooLong ? TOO_LONG : converter.isTooDeep ? TOO_DEEP : undefined;
    return { tree: converted, hasErrors: excess !== undefined || tree.rootNode.hasError, excess };
  } finally {
    tree.delete();
  }
}

/** Most settings and mapper cells are one literal or one `row.column`, which need no parser. */
function simpleExpression(code: string): Expression | undefined {
  const text = code.trim();
  const start = code.indexOf(text);
  const end = start + text.length;
  if (/^"[^"\\]*(?:\\.[^"\\]*){0,500}"$/.test(text)) {
    return { kind: 'literal', type: 'string', text: unescapeJava(text.slice(1, -1)), start, end };
  }
  if (/^\d+$/.test(text)) return { kind: 'literal', type: 'number', text, start, end };
  const [, owner, name] = /^([A-Za-z_]\w*)\.(\w+)$/.exec(text) ?? [];
  if (!owner || !name) return undefined;
  return { kind: 'field', target: { kind: 'name', name: owner, start, end: start + owner.length }, name, start, end };
}
