import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import type { ConfigurationChange } from '../../server/src/model/fix';
import { editConfiguration } from '../../server/src/workspace/settings/edit-configuration';
import { readConfiguration } from '../../server/src/workspace/settings/read-configuration';

const RULE: ConfigurationChange = { key: 'rules', entry: 'near-miss', value: 'off' };
const VALUE: ConfigurationChange = { key: 'contextValues', entry: 'host', value: '007', scope: { context: 'Dev' } };

describe('an edit', () => {
  test.each([
    ['- context: Dev\n  values:\n    dir: /in # ours\n', [{ context: 'Dev', values: { dir: '/in', host: '007' } }]],
    ['- { context: Dev, values: { host: old } } # ours\n', [{ context: 'Dev', values: { host: '007' } }]],
    ['- { context: Dev, values: { dir: /in } } # ours\n', [{ context: 'Dev', values: { dir: '/in', host: '007' } }]],
    [
      '- { context: Dev, values: { dir: /in } } # ours\n- values: { host: later }\n',
      [
        { context: 'Dev', values: { dir: '/in' } },
        { values: { host: 'later' } },
        { context: 'Dev', values: { host: '007' } },
      ],
    ],
  ])("puts a value into its context's block, unless a later one would win: %j", (blocks, expected) => {
    const after = editConfiguration(`contextValues:\n${blocks}`, [VALUE])!;
    expect(after).toContain('# ours');
    expect(parse(after).contextValues).toEqual(expected);
  });

  test.each([
    ['', 'rules:\n  near-miss: off\n'],
    ['rules:\u00a0\n  missing-job: off\n', 'rules:\u00a0\n  missing-job: off\n  near-miss: off\n'],
    ['# Ours', '# Ours\nrules:\n  near-miss: off\n'],
    ['context:   Prod # why\r\n', 'context:   Prod # why\r\nrules:\r\n  near-miss: off\r\n'],
    [
      'rules: # none yet\n#  missing-job: off\ncontext: A\n',
      'rules: # none yet\n  near-miss: off\n#  missing-job: off\ncontext: A\n',
    ],
    [
      'rules:\n    missing-job: off # old\n\n# Next\ncontext: A',
      'rules:\n    missing-job: off # old\n    near-miss: off\n\n# Next\ncontext: A',
    ],
    ['rules:\n  near-miss: error # strict\n', 'rules:\n  near-miss: "off" # strict\n'],
    ['# A\nrules: { missing-job: off } # B\n', '# A\nrules: { missing-job: off, near-miss: off } # B\n'],
  ])('of %j changes nothing else', (before, after) => {
    expect(editConfiguration(before, [RULE])).toBe(after);
  });

  test.each([
    'contextValues:\n  # Ours\n  dir: /in\n',
    'contextValues:\n# Ours\n- values:\n    dir: /in\n',
    '# Ours\n{ contextValues: { dir: /in } }',
  ])('adds a value for one context to %j', (before) => {
    const after = editConfiguration(before, [VALUE])!;
    expect(after).toContain('# Ours');
    expect(parse(after).contextValues).toEqual([
      { values: { dir: '/in' } },
      { context: 'Dev', values: { host: '007' } },
    ]);
  });

  test.each(['a: b # c', '*x', 'C:\\in', '${HOME}', 'a\nrules: x'])('keeps %j as text', (value) => {
    const { values, problems } = readConfiguration('f', editConfiguration('', [{ ...VALUE, value }])!);
    expect([problems, values[0]!.values[0]!.value]).toEqual([[], value]);
  });

  test.each(['rules: [', '- a list'])('is refused in %j', (text) => {
    expect(editConfiguration(text, [RULE])).toBeUndefined();
  });
});

describe('environment variables', () => {
  const environment = {
    TALEND_LINEAGE_STAGE: 'prod',
    TALEND_LINEAGE_API_KEY: 'HUSH',
    TALEND_LINEAGE_ALLOW_ENV: 'DW_HOST, DB_PASSWORD',
    DW_HOST: 'dw',
    DB_PASSWORD: 'HUSH',
    DATABASE_URL: 'HUSH',
  };
  const read = (value: string) => readConfiguration('f', `context: A\ncontextValues:\n  a: ${value}\n`, environment);

  test.each([
    ['db-${TALEND_LINEAGE_STAGE}', 'db-prod'],
    ['${DW_HOST}', 'dw'],
    ['${TALEND_LINEAGE_OTHER:-dev}', 'dev'],
    ['$${DW_HOST}', '${DW_HOST}'],
  ])('%s', (value, expected) => {
    expect(read(value).values[0]!.values[0]!.value).toBe(expected);
  });

  test.each([
    ['${DATABASE_URL}', 'may not be read'],
    ['${DATABASE_URL:-x}', 'may not be read'],
    ['${DB_PASSWORD}', 'like a secret'],
    ['${TALEND_LINEAGE_API_KEY}', 'like a secret'],
    ['${TALEND_LINEAGE_OTHER}', 'is not set'],
    ['FILL_IN', 'Fill in'],
  ])('%s is reported and left out', (value, message) => {
    const result = read(value);
    expect(result.problems).toMatchObject([{ message: expect.stringContaining(message), place: { start: 31 } }]);
    expect(result.configuration).toEqual({ context: 'A', contextValues: {} });
    expect(JSON.stringify(result)).not.toContain('HUSH');
  });
});
