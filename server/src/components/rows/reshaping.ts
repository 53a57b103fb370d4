import { render } from '../../java/value';
import { member } from '../dynamic-columns';
import { use } from '../flow';
import { cells, influenceOf, influenceOfAll, isErrorColumn, passOn, rowsByColumn } from '../passing';

import type { Handler, Site } from '../site';

/** Components that split a value into rows or columns, or gather several into one. */
export const RESHAPING: Record<string, Handler> = {
  tNormalize: normalize,
  tDenormalize: denormalize,
  tDenormalizeSortedRow: denormalize,
  tSplitRow: splitRows,
  tExtractDelimitedFields: extractPieces,
  tExtractRegexFields: extractPieces,
  tExtractPositionalFields: extractPieces,
  tExtractJSONFields: (site) =>
    extractPaths(site, 'JSONFIELD', site.settings.value('READ_BY') === 'JSONPATH' ? 'MAPPING_4_JSONPATH' : 'MAPPING'),
  tExtractXMLField: (site) => extractPaths(site, 'XMLFIELD', 'MAPPING'),
  tExtractDynamicFields: extractDynamic,
  tParseRecordSet: parseRecordSet,
  tWriteJSONField: (site) => writeDocument(site, 'JSONFIELD'),
  tWriteXMLField: (site) => writeDocument(site, 'XMLFIELD'),
};

/** The incoming columns that a document's tree is filled from. */
export function treeColumns(site: Site): Set<string> {
  return new Set(
    ['ROOT', 'GROUP', 'LOOP'].flatMap((table) => cells(site, table, 'COLUMN').map((cell) => cell?.text ?? '')),
  );
}

function normalize(site: Site): void {
  const split = site.settings.value('NORMALIZE_COLUMN');
  passOn(site, [], ({ name }, incoming) =>
    name === split ? { uses: use(incoming, 'transformation'), expression: `split(${name})` } : undefined,
  );
}

function denormalize(site: Site): void {
  const joined = rowsByColumn(site, 'DENORMALIZE_COLUMNS', 'INPUT_COLUMN');
  const keys = site.main.fields.filter(({ column }) => !joined.has(column.name));
  passOn(site, influenceOfAll(site, 'group', keys), ({ name }, incoming) =>
    joined.has(name) ? { uses: use(incoming, 'aggregation'), expression: `list(${name})` } : undefined,
  );
}

function splitRows(site: Site): void {
  const rows = site.settings.table('COL_MAPPING');
  passOn(site, [], ({ name }) => {
    const codes = rows.map((row) => row[name]).filter((code) => code !== undefined);
    return {
      uses: codes.flatMap((code) => site.evaluate(code).uses),
      place: codes[0]?.place,
      expression: codes.map((code) => code.text).join(' | '),
    };
  });
}

function extractPieces(site: Site): void {
  const field = site.settings.value('FIELD');
  passOn(site, [], (column, incoming) =>
    incoming || isErrorColumn(column)
      ? undefined
      : { uses: use(site.main.field(field), 'transformation'), expression: `piece of ${field}` },
  );
}

function extractPaths(site: Site, fieldSetting: string, table: string): void {
  const document = site.main.field(site.settings.value(fieldSetting));
  const queries = rowsByColumn(site, table, 'SCHEMA_COLUMN');
  passOn(site, [], ({ name }) => {
    if (/^error(?:JSON|XML)Field$/.test(name)) return { uses: use(document) };
    const query = queries.get(name)?.[0]?.QUERY;
    return query?.text.trim()
      ? { uses: use(document, 'transformation'), place: query.place, expression: query.text }
      : undefined;
  });
}

function extractDynamic(site: Site): void {
  const dynamic = site.main.fields.find(({ column }) => column.type === 'Dynamic');
  passOn(site, [], ({ name }, incoming) =>
    incoming || !dynamic ? undefined : { uses: member(site, dynamic.step, name) },
  );
}

function parseRecordSet(site: Site): void {
  const records = site.main.field(site.settings.value('RECORDSET_FIELD'));
  const attributes = rowsByColumn(site, 'ATTRIBUTE_TABLE', 'SCHEMA_COLUMN');
  passOn(site, [], ({ name }) => {
    const attribute = render(site.evaluate(attributes.get(name)?.[0]?.VALUE).pieces);
    return records && attribute ? { uses: member(site, records.step, attribute) } : undefined;
  });
}

function writeDocument(site: Site, fieldSetting: string): void {
  const { main, settings } = site;
  const names = treeColumns(site);
  const groups = settings.table('GROUPBYS');
  const kind = groups.length > 0 ? 'aggregation' : 'transformation';
  const isKey = (name: string): boolean => groups.some((row) => row.INPUT_COLUMN?.text === name);
  passOn(site, influenceOf(site, 'group', cells(site, 'GROUPBYS', 'INPUT_COLUMN')), ({ name }, incoming) => {
    if (name === settings.value(fieldSetting)) {
      return { uses: [...names].flatMap((each) => use(main.field(each), isKey(each) ? 'transformation' : kind)) };
    }
    const key = groups.find((row) => row.OUTPUT_COLUMN?.text === name)?.INPUT_COLUMN?.text;
    return { uses: use(key ? main.field(key) : isKey(name) ? incoming : undefined) };
  });
}
