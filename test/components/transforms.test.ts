import { describe, it } from 'vitest';
import { job, type SettingValues } from '../support/job-builder';
import { check, from, lookingUp, reading, through, writing } from '../support/lineage';

const SAME = 'out.a <- in.a \n out.b <- in.b \n';

const CASES: [type: string, settings: SettingValues, output: string, expected: string][] = [
  ['tLogRow', {}, 'a b', SAME],
  ['tDummy', {}, 'a b', SAME],
  ['tSampleRow', { RANGE: '"1..5"' }, 'a b', SAME],
  ['tFlowMeter', {}, 'a b', SAME],
  ['tFilterColumns', {}, 'b', 'out.b <- in.b'],
  ['tReplicate', {}, 'x y', 'out.x <- in.a \n out.y <- in.b'],
  [
    'tFilterRow',
    { CONDITIONS: [{ INPUT_COLUMN: 'a', OPERATOR: '==', RVALUE: '"x"' }], ADVANCED_COND: 'input_row.b > 0' },
    'a b',
    `${SAME} out rows: filter in.a`,
  ],
  [
    'tFilterRow',
    { USE_ADVANCED: true, ADVANCED_COND: '// sample\ninput_row.b > 0' },
    'a b',
    `${SAME} out rows: filter in.b`,
  ],
  ['tSortRow', { CRITERIA: [{ COLNAME: 'b' }] }, 'a b', `${SAME} out rows: sort in.b`],
  ['tExternalSortRow', { CRITERIA: [{ COLNAME: 'a' }] }, 'a b', `${SAME} out rows: sort in.a`],
  [
    'tUniqRow',
    {
      UNIQUE_KEY: [
        { SCHEMA_COLUMN: 'a', KEY_ATTRIBUTE: 'false' },
        { SCHEMA_COLUMN: 'b', KEY_ATTRIBUTE: 'true' },
      ],
    },
    'a b',
    `${SAME} out rows: group in.b`,
  ],
  ['tSchemaComplianceCheck', {}, 'a b', `${SAME} out rows: filter in.a \n out rows: filter in.b`],
  ...['tAggregateRow', 'tAggregateSortedRow'].map((type): (typeof CASES)[number] => [
    type,
    {
      GROUPBYS: [{ OUTPUT_COLUMN: 'key', INPUT_COLUMN: 'a' }],
      OPERATIONS: [
        { OUTPUT_COLUMN: 'last', FUNCTION: 'last', INPUT_COLUMN: 'b' },
        { OUTPUT_COLUMN: 'n', FUNCTION: 'count', INPUT_COLUMN: 'b' },
      ],
    },
    'key last n b',
    'out.key <- in.a \n out.last <- agg(in.b) \n out.n <- masked agg(in.b) \n out.b <- constant \n out rows: group in.a',
  ]),
  ['tConvertType', { AUTOCAST: true }, 'a b:Integer', 'out.a <- in.a \n out.b <- f(in.b)'],
  [
    'tConvertType',
    { MANUALTABLE: [{ INPUT_COLUMN: 'a', OUTPUT_COLUMN: 'n' }] },
    'n:Integer b',
    'out.n <- f(in.a) \n out.b <- constant',
  ],
  [
    'tReplace',
    {
      SIMPLE_MODE: true,
      SUBSTITUTIONS: [{ INPUT_COLUMN: 'b', SEARCH_PATTERN: '"-"', REPLACE_STRING: '""' }],
      ADVANCED_SUBST: [{ INPUT_COLUMN: 'a' }],
    },
    'a b',
    'out.a <- in.a \n out.b <- f(in.b)',
  ],
  ['tNormalize', { NORMALIZE_COLUMN: 'b' }, 'a b', 'out.a <- in.a \n out.b <- f(in.b)'],
  [
    'tDenormalize',
    { DENORMALIZE_COLUMNS: [{ INPUT_COLUMN: 'b' }] },
    'a b',
    'out.a <- in.a \n out.b <- agg(in.b) \n out rows: group in.a',
  ],
  ['tSplitRow', { COL_MAPPING: [{ x: 'row1.a' }, { x: 'row1.b.trim()' }] }, 'x', 'out.x <- in.a f(in.b)'],
  ...['Delimited', 'Regex', 'Positional'].map((kind): (typeof CASES)[number] => [
    `tExtract${kind}Fields`,
    { FIELD: 'b' },
    'a x',
    'out.a <- in.a \n out.x <- f(in.b)',
  ]),
  [
    'tExtractJSONFields',
    {
      JSONFIELD: 'b',
      READ_BY: 'JSONPATH',
      MAPPING: [{ SCHEMA_COLUMN: 'a', QUERY: '"stale"' }],
      MAPPING_4_JSONPATH: [
        { SCHEMA_COLUMN: 'a', QUERY: '' },
        { SCHEMA_COLUMN: 'x', QUERY: '"$.x"' },
      ],
    },
    'a x',
    'out.a <- in.a \n out.x <- f(in.b)',
  ],
  ['tExtractXMLField', { XMLFIELD: 'b', MAPPING: [{ SCHEMA_COLUMN: 'a', QUERY: '"@a"' }] }, 'a', 'out.a <- f(in.b)'],
  [
    'tWriteJSONField',
    {
      JSONFIELD: 'json',
      LOOP: [
        { PATH: '/r', COLUMN: '' },
        { PATH: '/r/b', COLUMN: 'b' },
      ],
    },
    'json',
    'out.json <- f(in.b)',
  ],
  [
    'tWriteXMLField',
    { XMLFIELD: 'xml', LOOP: [{ PATH: '/r/b', COLUMN: 'b' }], GROUPBYS: [{ INPUT_COLUMN: 'a' }] },
    'a xml',
    'out.a <- in.a \n out.xml <- agg(in.b) \n out rows: group in.a',
  ],
  [
    'tAddCRCRow',
    { IMPLICATION: [{ SCHEMA_COLUMN: 'b', USE_IN_CRC: 'true' }] },
    'a CRC',
    'out.a <- in.a \n out.CRC <- masked f(in.b)',
  ],
  ['tAddLocationFromIP', { INPUT_COLUMN: 'b' }, 'location', 'out.location <- f(in.b)'],
  ['tStandardizePhoneNumber', { PHONE_NUMBER: 'b', COUNTRY_CODE: 'a' }, 'Standard', 'out.Standard <- f(in.a) f(in.b)'],
  ['tDataMasking', { MODIF_TABLE: [{ INPUT_COLUMN: 'b' }] }, 'a b', 'out.a <- in.a \n out.b <- masked f(in.b)'],
  [
    'tMatchGroup',
    { BLOCKING_DEFINITION: [{ INPUT_COLUMN: 'b' }] },
    'a GID',
    'out.a <- in.a \n out.GID <- f(in.b) \n out rows: group in.b',
  ],
  [
    'tRuleSurvivorship',
    { GRP_ID: 'a', OPERATIONS: [{ INPUT_COLUMN: 'b' }] },
    'a b',
    'out.a <- in.a \n out.b <- agg(in.b) \n out rows: group in.a',
  ],
  ['tPigSort', { SORT_KEY: [{ INPUT_COLUMN: 'a' }] }, 'a b', `${SAME} out rows: sort in.a`],
  [
    'tPigAggregate',
    { KEY_FIELDS: [{ INPUT_COLUMN: 'a' }], OPERATIONS: [{ OUTPUT_COLUMN: 's', FUNCTION: 'SUM', INPUT_COLUMN: 'b' }] },
    'a s',
    'out.a <- in.a \n out.s <- agg(in.b) \n out rows: group in.a',
  ],
  ['tSystem', {}, 'a x', 'out.a <- in.a [assumed: opaque-code] \n out.x <- [unknown: opaque-code]'],
  ['tNewInStudio9', {}, 'a x', 'out.a <- in.a [assumed: unknown-component] \n out.x <- [unknown: unknown-component]'],
  ['acmeCleaner', {}, 'a', 'out.a <- in.a [assumed: custom-component]'],
  ['tReplace', { ACTIVATE: false, DUMMY: true, SUBSTITUTIONS: [{ INPUT_COLUMN: 'b' }] }, 'a b', SAME],
  ['tLogRow', { ACTIVATE: false }, 'a b', ''],
];

it.each(CASES)('%s %j', async (type, settings, output, expected) => {
  await check(through(type, settings, 'a b', output), expected);
});

describe('with a second input', () => {
  const joined = (type: string, settings: SettingValues, output: string) =>
    lookingUp(through(type, settings, 'a b', output), `${type}_1`, 'k v');

  it('tUnite merges by position', () =>
    check(
      through('tUnite', {}, 'a b')
        .node('tFileInputDelimited_2', { FILENAME: '"/more"' }, 'b')
        .flow('tFileInputDelimited_2', 'row2', 'tUnite_1'),
      'out.a <- in.a more.b \n out.b <- in.b',
    ));

  it('tJoin takes the main flow by position, and mapped columns from the lookup', () =>
    check(
      joined(
        'tJoin',
        {
          JOIN_KEY: [{ INPUT_COLUMN: 'a', LOOKUP_COLUMN: 'row2.k' }],
          USE_LOOKUP_COLS: true,
          LOOKUP_COLS: [{ OUTPUT_COLUMN: 'y', LOOKUP_COLUMN: 'v' }],
        },
        'x y',
      ),
      'out.x <- in.a \n out.y <- lookup.v \n out rows: join in.a \n out rows: join lookup.k',
    ));

  it('tReplaceList', () =>
    check(
      joined(
        'tReplaceList',
        {
          LOOKUP_SEARCH_COLUMN: 'k',
          LOOKUP_REPLACEMENT_COLUMN: 'v',
          COLUMN_OPTIONS: [{ SCHEMA_COLUMN: 'b', REPLACE: 'true' }],
        },
        'a b',
      ),
      'out.a <- in.a \n out.b <- f(in.b) if(in.b) if(lookup.k) f(lookup.v)',
    ));

  it('tIntervalMatch', () =>
    check(
      joined('tIntervalMatch', { MAIN_COLUMN: 'a', LOOKUP_MIN: 'k', LOOKUP_MAX: 'k', LOOKUP_COLUMN: 'v' }, 'LOOKUP'),
      'out.LOOKUP <- lookup.v \n out rows: join in.a \n out rows: join lookup.k',
    ));

  it('tFuzzyMatch', () =>
    check(
      joined('tFuzzyMatch', { MATCH: 'a', LOOKUP_COLUMN: 'k' }, 'VALUE MATCHING'),
      'out.VALUE <- f(in.a) f(lookup.k) \n out.MATCHING <- f(lookup.k) \n out rows: join in.a \n out rows: join lookup.k',
    ));
});

it("a reject takes its own schema, whatever the link's metaname says", () => {
  const builder = reading('a')
    .node('tFilterRow_1', { CONDITIONS: [{ INPUT_COLUMN: 'a' }] }, { FLOW: 'a', REJECT: 'a errorMessage' })
    .flow('tFileInputDelimited_1', 'row1', 'tFilterRow_1');
  return check(
    writing(builder, 'tFilterRow_1', 'a errorMessage', 'out', 'REJECT'),
    'out.a <- in.a \n out.errorMessage <- constant \n out rows: filter in.a',
  );
});

describe('rows in memory', () => {
  const keeping = (type: string, builder = job()) =>
    reading('a b', builder).node(`${type}_1`, {}, 'a b').flow('tFileInputDelimited_1', 'row1', `${type}_1`);

  it('tHashInput reads linked tHashOutputs by position', () =>
    check(
      from(
        'tHashInput',
        { LIST: 'tHashOutput_1' },
        'x y',
        keeping('tHashOutput')
          .node('tFileInputDelimited_2', { FILENAME: '"/more"' }, 'c')
          .node('tHashOutput_2', { LINK_WITH: true, LIST: 'tHashOutput_1' }, 'c')
          .flow('tFileInputDelimited_2', 'row2', 'tHashOutput_2'),
      ),
      'out.x <- in.a more.c \n out.y <- in.b',
    ));

  it('tBufferInput finds a buffer that is filled further down the file', () =>
    check(keeping('tBufferOutput', from('tBufferInput', {}, 'x')), 'out.x <- in.a'));

  it('says so when nothing fills the store', () =>
    check(from('tHashInput', { LIST: 'tHashOutput_9' }, 'x'), 'out.x <- [unknown: missing-column]'));
});

describe('generated rows', () => {
  it.each<[string, SettingValues]>([
    ['tFixedFlowInput', { USE_SINGLEMODE: true, VALUES: [{ SCHEMA_COLUMN: 'x', VALUE: '"a"' }] }],
    ['tFixedFlowInput', { USE_INTABLE: true, INTABLE: [{ x: '1' }, { x: '2' }] }],
    ['tFixedFlowInput', { USE_INLINECONTENT: true, INLINECONTENT: 'a\nb' }],
    ['tRowGenerator', { VALUES: [{ SCHEMA_COLUMN: 'x', ARRAY: '"a", "b", Numeric.random(1, 9)' }] }],
    ['tLogCatcher', {}],
  ])('%s %j is constant', async (type, settings) => {
    await check(from(type, settings, 'x'), 'out.x <- constant');
  });
});

it('passes through a custom component that the configuration describes', () =>
  check(through('acmeCleaner', {}, 'a'), 'out.a <- in.a', {
    'talend-lineage.yaml': 'components:\n  acme*: { role: pass-through }',
  }));
