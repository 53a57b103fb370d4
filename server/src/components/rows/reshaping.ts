import { render } from '../../java/value';
import { isErrorColumn } from '../context/flows';
import type { ComponentContext, Handler } from '../context/index';
import { use } from '../flow';

/** Components that split a value into rows or columns, or gather several into one. */
export const RESHAPING: Record<string, Handler> = {
  tNormalize: normalize,
  tDenormalize: denormalize,
  tDenormalizeSortedRow: denormalize,
  tSplitRow: splitRows,
  tExtractDelimitedFields: extractPieces,
  tExtractRegexFields: extractPieces,
  // Unlike its siblings, it leaves null a column that is named like the field that it cuts.
  tExtractPositionalFields: (context) => extractPieces(context, { keepsField: false }),
  tExtractEBCDICFields: extractPieces,
  tUnpivotRow: unpivot,
  tWriteDynamicFields: writeDynamic,
  tExtractJSONFields(context) {
    const table = context.settings.value('READ_BY') === 'JSONPATH' ? 'MAPPING_4_JSONPATH' : 'MAPPING';
    extractPaths(context, 'JSONFIELD', table);
  },
  tExtractXMLField: (context) => extractPaths(context, 'XMLFIELD', 'MAPPING'),
  tExtractDynamicFields: extractDynamic,
  tParseRecordSet: parseRecordSet,
  tWriteJSONField: (context) => writeDocument(context, 'JSONFIELD'),
  tWriteXMLField: (context) => writeDocument(context, 'XMLFIELD'),
};

/** The incoming columns that a document's tree is filled from. */
export function treeColumns({ settings }: ComponentContext): Set<string> {
  return new Set(['ROOT', 'GROUP', 'LOOP'].flatMap((table) => settings.texts(table, 'COLUMN')));
}

function normalize({ settings, flows }: ComponentContext): void {
  const split = settings.value('NORMALIZE_COLUMN');
  flows.passOn([], ({ name }, incoming) =>
    name === split ? { uses: use(incoming, 'transformation'), expression: `split(${name})` } : undefined,
  );
}

function denormalize({ settings, flows, steps }: ComponentContext): void {
  const joined = settings.rowsBy('DENORMALIZE_COLUMNS', 'INPUT_COLUMN');
  const keys = flows.main.fields.filter(({ column }) => !joined.has(column.name));
  flows.passOn(steps.influenceOfAll('group', keys), ({ name }, incoming) =>
    joined.has(name) ? { uses: use(incoming, 'aggregation'), expression: `list(${name})` } : undefined,
  );
}

function splitRows({ settings, flows, java }: ComponentContext): void {
  const rows = settings.table('COL_MAPPING');
  flows.passOn([], ({ name }) => {
    const codes = rows.map((row) => row[name]).filter((code) => code !== undefined);
    return {
      uses: codes.flatMap((code) => java.evaluate(code).uses),
      place: codes[0]?.place,
      expression: codes.map((code) => code.text).join(' | '),
    };
  });
}

function extractPieces({ settings, flows }: ComponentContext, { keepsField = true } = {}): void {
  const field = settings.value('FIELD');
  flows.passOn([], (column, incoming, { connector }) => {
    if (column.name === field && !keepsField && connector !== 'REJECT') return { uses: [] };
    return incoming || isErrorColumn(column)
      ? undefined
      : { uses: use(flows.named(settings.text('FIELD')), 'transformation'), expression: `piece of ${field}` };
  });
}

/** From Talend Exchange. Each column that is no row key gives a row, with its name in `pivot_key`. */
function unpivot({ settings, flows }: ComponentContext): void {
  const keys = new Set(settings.texts('ROW_KEYS', 'COLUMN'));
  const values = flows.main.fields
    .filter(({ column }) => !keys.has(column.name))
    .flatMap((field) => use(field, field.column.type === 'String' ? 'identity' : 'transformation'));
  flows.passOn([], ({ name }) => (keys.has(name) ? undefined : { uses: name === 'pivot_value' ? values : [] }));
}

/** The incoming columns that the outgoing schema does not list go into its Dynamic column. */
function writeDynamic({ flows }: ComponentContext): void {
  const rest = flows.main.fields.filter(({ column }) => !flows.columns.some(({ name }) => name === column.name));
  const members = new Map(rest.map(({ column, step }) => [column.name, step]));
  flows.passOn([], ({ type }, incoming) =>
    type === 'Dynamic' && !incoming ? { uses: rest.flatMap((field) => use(field)), members } : undefined,
  );
}

function extractPaths({ settings, flows }: ComponentContext, fieldSetting: string, table: string): void {
  const document = settings.text(fieldSetting);
  const queries = settings.rowsBy(table, 'SCHEMA_COLUMN');
  flows.passOn([], ({ name }) => {
    if (/^error(?:JSON|XML)Field$/.test(name)) return { uses: use(flows.named(document)) };
    const query = queries.get(name)?.[0]?.QUERY;
    return query?.text.trim()
      ? { uses: use(flows.named(document), 'transformation'), place: query.place, expression: query.text }
      : undefined;
  });
}

function extractDynamic({ flows, datasets }: ComponentContext): void {
  const dynamic = flows.main.fields.find(({ column }) => column.type === 'Dynamic');
  flows.passOn([], ({ name }, incoming) =>
    incoming ? undefined : { uses: datasets.pickColumn((dynamic ?? flows.named(undefined)).step, name) },
  );
}

function parseRecordSet({ settings, flows, datasets, java }: ComponentContext): void {
  const records = settings.text('RECORDSET_FIELD');
  const attributes = settings.rowsBy('ATTRIBUTE_TABLE', 'SCHEMA_COLUMN');
  flows.passOn([], ({ name }) => {
    const attribute = render(java.evaluate(attributes.get(name)?.[0]?.VALUE).pieces);
    return attribute ? { uses: datasets.pickColumn(flows.named(records).step, attribute) } : undefined;
  });
}

function writeDocument(context: ComponentContext, fieldSetting: string): void {
  const { settings, flows } = context;
  const { main } = flows;
  const names = treeColumns(context);
  const groups = settings.table('GROUPBYS');
  const kind = groups.length > 0 ? 'aggregation' : 'transformation';
  const isKey = (name: string): boolean => groups.some((row) => row.INPUT_COLUMN?.text === name);
  flows.passOn(flows.influenceOf('group', settings.cells('GROUPBYS', 'INPUT_COLUMN')), ({ name }, incoming) => {
    if (name === settings.value(fieldSetting)) {
      return { uses: [...names].flatMap((each) => use(main.field(each), isKey(each) ? 'transformation' : kind)) };
    }
    const key = groups.find((row) => row.OUTPUT_COLUMN?.text === name)?.INPUT_COLUMN?.text;
    return { uses: use(key ? main.field(key) : isKey(name) ? incoming : undefined) };
  });
}
