import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import oniguruma from 'vscode-oniguruma';
import textmate, { type IGrammar } from 'vscode-textmate';
import { beforeAll, expect, test } from 'vitest';
import { escapeXml } from '../support/job-builder';

let grammar: IGrammar;

beforeAll(async () => {
  await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')));
  const path = 'syntaxes/talend-item.tmLanguage.json';
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(readFileSync(path, 'utf8'), path),
  });
  grammar = (await registry.loadGrammar('text.xml.talend'))!;
});

/** Checks the innermost scope at each piece of text, and that nothing stays open at the end of the line. */
function check(line: string, expected: Record<string, string>) {
  const { tokens, ruleStack } = grammar.tokenizeLine(line, textmate.INITIAL);
  const scopeAt = (text: string) => tokens.find((token) => token.endIndex > line.indexOf(text))!.scopes.at(-1);
  expect(Object.fromEntries(Object.keys(expected).map((text) => [text, scopeAt(text)]))).toEqual(expected);
  expect(ruleStack.depth).toBe(1);
}

const setting = (field: string, name: string, value: string) =>
  `<elementParameter field="${field}" name="${name}" value="${escapeXml(value)}" show="x"/>`;

test('colours plain XML', () => {
  check('<node componentName="tMap" posX="a > b"/><!-- note -->', {
    node: 'entity.name.tag.xml',
    componentName: 'entity.other.attribute-name.xml',
    tMap: 'string.quoted.double.xml',
    ' b': 'string.quoted.double.xml',
    note: 'comment.block.xml',
  });
});

test("colours a mapper's expression as Java", () => {
  const expression = escapeXml('row1.qty > 10 && context.on ? StringHandling.UPCASE("a\\"b") : null');
  check(`<mapperTableEntries name="size" expression="${expression}" type="id_String"/>`, {
    qty: 'variable.other.java',
    10: 'constant.numeric.java',
    '&amp;': 'keyword.operator.java',
    context: 'variable.language.talend',
    StringHandling: 'entity.name.type.java',
    UPCASE: 'entity.name.function.java',
    'b&quot;': 'string.quoted.double.java',
    null: 'constant.language.java',
    id_String: 'string.quoted.double.xml',
  });
});

test('colours SQL inside the literals of a query, and Java between them', () => {
  const query = `"SELECT max(id) -- newest\nfrom " + context.schema + ".t\\nWHERE kind = 'open'"`;
  check(setting('MEMO_SQL', 'QUERY', query), {
    SELECT: 'keyword.other.sql',
    max: 'support.function.sql',
    newest: 'comment.line.double-dash.sql',
    from: 'keyword.other.sql',
    context: 'variable.language.talend',
    WHERE: 'keyword.other.sql',
    kind: 'meta.embedded.inline.sql',
    open: 'string.quoted.single.sql',
  });
});

test('ends a line comment at the escaped line break', () => {
  check(setting('MEMO_JAVA', 'CODE', '// copy "it\nif (ok) output_row.a = \'"\';'), {
    copy: 'comment.line.double-slash.java',
    'if ': 'keyword.control.java',
    output_row: 'variable.language.talend',
  });
});

test('takes a setting for Java only when it looks like an expression', () => {
  check(setting('TEXT', 'HOST', 'context.host'), { context: 'variable.language.talend' });
  check(setting('TEXT', 'LABEL', 'new orders'), { new: 'string.quoted.double.xml' });
});

test.each(['"open', '/* open', '// open', `"select 'a`, '"-- a', '"a\\', "'"])(
  'keeps the unfinished %s inside its attribute',
  (value) => {
    for (const field of ['MEMO_SQL', 'MEMO_JAVA']) {
      check(setting(field, 'X', value), { show: 'entity.other.attribute-name.xml' });
    }
  },
);
