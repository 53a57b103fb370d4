import fc from 'fast-check';
import { format } from 'prettier';
import { describe, expect, test } from 'vitest';
import type { Problem } from '../../server/src/model/problem';
import { readConfiguration } from '../../server/src/workspace/settings/read-configuration';
import { readOverrides } from '../../server/src/workspace/settings/read-overrides';
import { readReplacements } from '../../server/src/workspace/settings/read-replacements';
import { configurationJsonSchema } from '../../server/src/workspace/settings/schema';

function shown(text: string, problems: Problem[]): string[] {
  return problems.map(({ place, message }) => `${text.slice(0, place.start).split('\n').length}: ${message}`);
}

describe('talend-lineage.yaml', () => {
  test('has a current JSON schema (to renew it, run this test with -u)', async () => {
    const json = await format(JSON.stringify(configurationJsonSchema(), null, 2), { parser: 'json', printWidth: 120 });
    await expect(json).toMatchFileSnapshot('../../schemas/talend-lineage.schema.json');
  });

  test.each(['', '# nothing yet', '---\n', 'rules:\n  # missing-host: off\ncontextValues:'])('may be %j', (text) => {
    expect(readConfiguration('f', text)).toEqual({ configuration: {}, values: [], tagRules: [], problems: [] });
  });

  test('keeps values as they were typed', () => {
    const text =
      'contextValues:\n  a: 007\n  b: 1.10\n  context.c: True\n  d: C:\\in\n  e:\n  f: "x y"\n  g: 2024-01-02';
    const values = readConfiguration('f', text).values[0]!.values;
    expect(values.map(({ name, value }) => `${name}=${value}`).join()).toBe(
      'a=007,b=1.10,c=True,d=C:\\in,e=,f=x y,g=2024-01-02',
    );
    expect(text.slice(values[1]!.place.start, values[1]!.place.end)).toBe('1.10');
  });

  test.each([
    ['jobNameSpace: x', '2: This key is not known. Did you mean "jobNamespace"?'],
    ['zzz: x', expect.stringMatching(/^2: This key is not known. Use one of: context, jobNamespace, .*, rules.$/)],
    ['jobNamespace: my jobs', '2: Use only letters, digits and _ . : / @ + -, which Marquez can store.'],
    ['rules:\n  missing-hots: off', '3: This key is not known. Did you mean "missing-host"?'],
    ['rules:\n  missing-host: warn', '3: This value is not known. Did you mean "warning"?'],
    ['rules: [a]', '2: Expected keys with values, such as "key: value".'],
    ['components:\n  iLog:\n    file: X', '3: Give either role or copyOf.'],
    ['components:\n  iLog:\n    role: reeder', '4: This value is not known. Did you mean "reader"?'],
    [
      'components:\n  iLog:\n    role: reader',
      '3: A reader or writer needs file, table, query, or namespace and name.',
    ],
    ['contextValues:\n  a:\n    b: 1', '3: Expected one value, such as a host name.'],
    ['contextValues:\n  - contxt: Prod\n    values: { a: 1 }', '3: This key is not known. Did you mean "context"?'],
    ['contextValues:\n\ta: 1', '3: This is not valid YAML. Indent with spaces, not tabs.'],
    ['contextValues:\n  - job: *Load\n    values: {}', expect.stringContaining('Quote a pattern that starts with *')],
    ['contextValues:\n  a: "C:\\data"', expect.stringContaining('3: This is not valid YAML. A backslash')],
  ])('reports %j, and applies the rest', (wrong, problem) => {
    const text = `context: Prod\n${wrong}\n`;
    const { configuration, values, problems } = readConfiguration('f', text);
    expect(shown(text, problems)).toEqual([problem]);
    expect(configuration.context).toBe('Prod');
    expect(values.flatMap((each) => each.values)).toEqual([]);
  });

  test('keeps the entries beside a wrong one', () => {
    const text = 'rules: { x: off, missing-job: off }\ncontextValues:\n  - 5\n  - values: { a: [], b: 01 }';
    const { configuration, values } = readConfiguration('f', text);
    expect(configuration.rules).toEqual({ 'missing-job': 'off' });
    expect(values).toMatchObject([{ values: [{ name: 'b', value: '01' }] }]);
  });
});

describe('contextReplacement.txt', () => {
  test('gives sections of values, and says what it leaves out', () => {
    const text = 'early=1\n# note\n [ Load / Prod ] \r\nurl = a=b\ndir="C:\\new"\nnonsense\n[Load]\nlost=1\n';
    const { values, problems } = readReplacements('f', text);
    expect(values).toMatchObject([
      {
        job: 'Load',
        context: 'Prod',
        values: [
          { name: 'url', value: 'a=b' },
          { name: 'dir', value: 'C:\\new' },
        ],
      },
    ]);
    expect(shown(text, problems).map((line) => line[0])).toEqual(['1', '6', '7']);
  });
});

describe('talendExpressionOverrides.csv', () => {
  const row = ['Load', 'tMap_1', 'Util.é(a, b)', '"""/in"""'];
  test.each([
    `job,component,expression,replacement\nLoad,tMap_1,"Util.é(a, b)","""/in"""\n`,
    `sep=;\r\nOverrides;;;\r\n\r\n"Job";"Component";"Expression ";"REPLACEMENT";\r\n;;;\r\n${row.join(';')};`,
    `note\treplacement\texpression\tcomponent\tjob\rwhy\t${row.toReversed().join('\t')}\r`,
    `job, component, expression, replacement\nLoad, tMap_1, "Util.é(a, b)", """/in"""\n`,
  ])('is read as saved: %j', (text) => {
    const { overrides, problems } = readOverrides('f', text);
    expect(problems).toEqual([]);
    expect(overrides).toMatchObject([{ job: 'Load', component: 'tMap_1', expression: row[2], replacement: '"/in"' }]);
    expect(text.slice(overrides[0]!.place.start, overrides[0]!.place.end)).toMatch(/^(Load|why).*(";?|Load)$/);
  });

  test('in another layout is refused, with the expected one', () => {
    const { overrides, problems } = readOverrides('f', 'Load;a;b');
    expect(overrides).toEqual([]);
    expect(problems[0]?.message).toContain('job,component,expression,replacement');
  });

  test('loses only its bad rows', () => {
    const text = 'job,component,expression,replacement\nA,,f(a,b),c\nB,,x,\nC,,x,y\nD,,"x,y\n';
    const { overrides, problems } = readOverrides('f', text);
    expect(overrides.map(({ job }) => job)).toEqual(['C']);
    expect(shown(text, problems).map((line) => line[0])).toEqual(['2', '3', '5']);
  });
});

test.each([
  [
    readConfiguration,
    'context: HUSH\ncontextValues:\n  - job: &a HUSH\n    values: { HUSH: "HUSH", b: *a }\nrules:\n  HUSH: HUSH\n',
  ],
  [readReplacements, '[HUSH/HUSH]\nHUSH=HUSH\n'],
  [readOverrides, 'job,component,expression,replacement\nHUSH,HUSH,"HUSH","""HUSH"""\n'],
])('a mutated file never throws, is never quoted, and is pointed at within its bounds (%#)', (read, sample) => {
  const insertion = fc.constantFrom(...'\n\t"\'[]{},:=*&!|>?-%@\\é'.split(''), '', ': ', '\n- ', '<<: ', '__proto__');
  const edits = fc.array(fc.tuple(fc.nat(sample.length), fc.nat(12), insertion), { maxLength: 4 });
  const property = fc.property(edits, (list) => {
    const text = list.reduce((so, [at, cut, put]) => so.slice(0, at) + put + so.slice(at + cut), sample);
    for (const { message, place } of read('f', text).problems) {
      expect(message).not.toContain('HUSH');
      expect(0 <= place.start && place.start <= place.end && place.end <= text.length).toBe(true);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});
