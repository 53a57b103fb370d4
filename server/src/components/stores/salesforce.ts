import { flatten, slice, textOf } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Influence, Use } from '../../model/step';
import { withPieces, type NamePart } from '../../naming/name-part';
import { nameFile } from '../../naming/paths';
import { nameInService, type Service } from '../../naming/services';
import { datasetColumnOf, writerOf, type WrittenColumn } from '../context/datasets';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';
import { allOf, declared } from '../declaration';
import { use } from '../flow';
import { passOnWithGaps } from '../unknown';
import { clauseOn, fieldNamed, filterInText, writeByAction } from './records';
import { readSoql, type SoqlItem, type SoqlQuery } from './soql';

const RELATIONS = ['upsertRelationTable', 'UPSERT_RELATION'];

/** Salesforce's components. Since Studio 6.2 their settings are JSON, with other names than before. */
export const SALESFORCE: Record<string, Handler> = {
  ...allOf('tSalesforceInput tSalesforceGetUpdated tSalesforceGetDeleted', readObject),
  ...allOf('tSalesforceOutput tSalesforceOutputBulkExec', writeObject),
  tSalesforceOutputBulk: declared({ needsOneOf: ['bulkFilePath', 'FILENAME'] }, writerOf(bulkFile)),
  tSalesforceBulkExec: declared({ needsOneOf: ['bulkFilePath', 'BULKFILENAME'] }, loadBulkFile),
};

function readObject(context: ComponentContext): void {
  const { settings, flows, steps, datasets } = context;
  if (flows.isUnlinked) return;
  const isManual = settings.isOn('manualQuery', 'MANUAL_QUERY', 'MANUAL_INPUT_QUERY');
  const code = isManual ? settings.part('query', 'QUERY') : settings.part('condition', 'CONDITION');
  if (isManual) datasets.showQuery(code.pieces, 'soql', code.place);
  const query = readSoql(flatten(code.pieces), { isCondition: !isManual });
  if (!query) return passOnWithGaps(context, 'unparsed-sql', 'The SOQL query could not be read');
  const dataset = objectOf(context, query.object ? partAt(code, query.object) : moduleOf(context));
  const influences = clausesOf(context, dataset, code, query);
  const delimiter = textOf(
    settings.evaluate(settings.has('COLUMNNAME_DELIMITER') ? 'COLUMNNAME_DELIMITER' : 'columnNameDelimiter'),
  );
  const itemOf = (column: string): SoqlItem | undefined =>
    query.items.find(({ name }) => name.replaceAll('.', delimiter || '_').toLowerCase() === column.toLowerCase());

  // Salesforce fills the schema's columns by name. So only a computed item needs more than its column's name.
  datasets.read(dataset);
  flows.send({ influences, sources: [dataset] }, (column, label) => {
    const { name, place } = column;
    if (column.type === 'Dynamic') return datasets.readDynamicColumn(dataset, label, place);
    const { computed, name: path = name } = itemOf(name) ?? {};
    // `Account.Name` and `Contacts_records_Name` are fields of other objects, which only Salesforce can name.
    if (!computed && (path.includes('.') || name.includes('_records_'))) {
      const message = `${path} is a field of a related object, and is shown as a column of ${dataset.name}.`;
      return datasets.readColumn(label, dataset, path, {
        place,
        gaps: [context.report.assumed('unsupported-sql', message, place)],
      });
    }
    if (!computed) {
      datasets.read(dataset, [datasetColumnOf(column, dataset)]);
      return datasets.readColumn(label, dataset, name, { place });
    }
    const { kind, masking, expression } = computed;
    const uses = computed.fields.flatMap((field): Use[] =>
      use({ step: datasets.readColumn(field, dataset, field, { place }) }, kind, { masking }),
    );
    return steps.make(label, uses, { place, expression });
  });
}

function clausesOf(context: ComponentContext, dataset: Dataset, code: NamePart, query: SoqlQuery): Influence[] {
  const nested = query.semiJoins.flatMap((inner) => {
    const other = inner.object ? objectOf(context, partAt(code, inner.object)) : dataset;
    context.datasets.read(other);
    const selected = inner.items.map(({ name }) => name);
    return [...clauseOn(context, 'filter', other, selected, code.place), ...clausesOf(context, other, code, inner)];
  });
  return [
    ...query.conditions.flatMap((span) => filterInText(context, dataset, partAt(code, span), query.fieldOf)),
    ...clauseOn(context, 'group', dataset, query.groupBy, code.place),
    ...clauseOn(context, 'sort', dataset, query.orderBy, code.place),
    ...nested,
  ];
}

function partAt(part: NamePart, [start, end]: [number, number]): NamePart {
  return withPieces(part, slice(part.pieces, start, end));
}

function writeObject(context: ComponentContext): void {
  const { settings, flows, steps } = context;
  const action = settings.value('outputAction', 'ACTION');
  // In an upsert, such a column holds another record's external id, and Salesforce stores that record's id.
  const relations = /upsert/i.test(action) ? RELATIONS.flatMap((table) => settings.table(table)) : [];
  const related = new Map(
    relations.map((row) => [
      fieldNamed(context, row.columnName ?? row.COLUMN_NAME),
      fieldNamed(context, row.lookupFieldName ?? row.LOOKUP_FIELD_NAME),
    ]),
  );
  const extra = [...related].flatMap(([column, name]): WrittenColumn[] => {
    const uses = use(flows.main.field(column), 'transformation');
    return uses.length > 0 ? [{ name: name || column, step: steps.make(name || column, uses) }] : [];
  });
  const columns = flows.columns.filter(({ name }) => flows.main.field(name) && !related.has(name));
  if (flows.inputs.length === 0) return;
  writeByAction(context, objectOf(context, moduleOf(context)), action, ({ name }) => isId(name), { columns, extra });
}

/** The file's header names the fields, and the schema repeats it. */
function loadBulkFile(context: ComponentContext): void {
  const { settings, flows, steps, datasets } = context;
  const [file, object] = [bulkFile(context), objectOf(context, moduleOf(context))];
  const action = settings.value('outputAction', 'ACTION');
  const names = flows.columns.map(({ name }) => name).filter((name) => !/^salesforce_(?:id|created)$/.test(name));
  const keys = /update|delete/i.test(action) ? names.filter(isId) : [];
  const read = (name: string, label = name): Use[] => use({ step: datasets.readColumn(label, file, name) });
  const written = /delete/i.test(action) ? [] : names.filter((name) => !keys.includes(name));
  datasets.read(
    file,
    names.map((name) => ({ name })),
  );
  datasets.write(object, {
    columns: written.map((name) => ({ name, step: steps.make(name, read(name)) })),
    influences: clauseOn(context, 'filter', file, keys),
    sources: [file],
  });
  flows.send({ influences: [], sources: [file] }, ({ name, place }, label) =>
    steps.make(label, names.includes(name) ? read(name, label) : [], { place }),
  );
}

function isId(name: string): boolean {
  return name.toLowerCase() === 'id';
}

function bulkFile({ settings, naming }: ComponentContext): Dataset {
  return nameFile(naming, settings.part('bulkFilePath', 'BULKFILENAME', 'FILENAME'));
}

/** The object's name is stored with or without quotes. */
function moduleOf({ settings }: ComponentContext): NamePart {
  const names =
    settings.value('MODULENAME') === 'CustomModule' ? ['CUSTOM_MODULE_NAME', 'CUSTOM_MODULE'] : ['MODULENAME'];
  const code = settings.text('module.moduleName', ...names);
  return code && /^\w+$/.test(code.text) ? settings.plainPart(code) : settings.partOf(code);
}

function objectOf(context: ComponentContext, name: NamePart): Dataset {
  const address = connectionOwner(context).settings.part('connection.endpoint', 'endpoint', 'ENDPOINT');
  const service: Service = { system: 'salesforce', kind: 'table', address, ignoresCase: 'all' };
  const dataset = nameInService(context.naming, service, name);
  const isSharedLogin = /\/\/(?:login|test|www)\.salesforce\.com$/.test(dataset.namespace);
  const note = 'Every Salesforce org logs in at this host, so the name does not say which org it is.';
  return isSharedLogin ? { ...dataset, notes: [...dataset.notes, note] } : dataset;
}
