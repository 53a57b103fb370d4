import { flatten, HOLE } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Influence, Use } from '../../model/step';
import { split, type NamePart } from '../../naming/name-part';
import { nameInService, type Service } from '../../naming/services';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';
import { use } from '../flow';

/** Salesforce fills the schema's columns by name, so of a query we need only its object and its conditions. */
export const SALESFORCE: Record<string, Handler> = {
  tSalesforceInput: readObject,
  tSalesforceGetUpdated: readObject,
  tSalesforceOutput: writeObject,
  tSalesforceOutputBulkExec: writeObject,
};

function readObject(context: ComponentContext): void {
  const { settings, flows, datasets } = context;
  if (flows.isUnlinked) return;
  const isManual = settings.isOn('manualQuery', 'MANUAL_INPUT_QUERY');
  const query = isManual ? settings.part('query', 'QUERY') : settings.part('condition', 'CONDITION');
  const soql = isManual
    ? split(query, /^select\s(?:[^()]|\([^()]*\))*?\sfrom\s+(?<object>\S+)(?<clauses>[^]*)/di)
    : { clauses: query };
  const dataset = objectOf(context, soql?.object ?? moduleOf(context));
  if (isManual) datasets.showQuery(query.pieces, 'soql', query.place);
  datasets.readRecords(dataset, { influences: soql?.clauses ? conditionsOf(context, dataset, soql.clauses) : [] });
}

function conditionsOf({ steps, datasets }: ComponentContext, dataset: Dataset, clauses: NamePart): Influence[] {
  const { pieces, place } = clauses;
  const text = flatten(pieces).replace(/'(?:[^'\\]|\\.)*'|\(\s*select\s[^()]*\)/gi, HOLE);
  const read = (name = ''): Use[] => use({ step: datasets.readColumn(name, dataset, name, { place }) });
  const comparisons = [
    ...text.matchAll(/([A-Za-z][\w.]*)\)?\s*(?:[=<>!]|\s(?:not\s+in|in|like|includes|excludes)\b)/gi),
  ];
  const compared = comparisons.flatMap(([, name]) => read(name));
  const sortKeys = /\border\s+by\s(.*?)(?:\blimit\b|$)/is.exec(text)?.[1]?.split(',') ?? [];
  const ordered = sortKeys.flatMap((key) => read(key.trim().split(/\s/)[0]));
  const spliced = pieces.flatMap((piece) => (piece.kind === 'hole' ? piece.uses : []));
  return [
    ...steps.influence('filter', compared, { place }),
    ...steps.influence('sort', ordered, { place }),
    ...steps.influence('filter', spliced, { place }),
  ];
}

function writeObject(context: ComponentContext): void {
  const { settings, flows, steps, datasets } = context;
  if (flows.inputs.length === 0) return;
  const action = settings.value('outputAction', 'ACTION').toUpperCase();
  const keys = /^(?:UPDATE|DELETE)$/.test(action)
    ? flows.main.fields.filter(({ column }) => column.name.toLowerCase() === 'id')
    : [];
  const columns = flows.columns.filter(
    ({ name }) => action !== 'DELETE' && !keys.some(({ column }) => column.name === name),
  );
  datasets.writeRecords(objectOf(context, moduleOf(context)), {
    columns: columns.filter(({ name }) => flows.main.field(name)),
    influences: steps.influenceOfAll('filter', keys),
  });
}

/** The object's name is stored with or without quotes. */
function moduleOf({ settings }: ComponentContext): NamePart {
  const isCustom = settings.value('MODULENAME') === 'CustomModule';
  const code = settings.text('module.moduleName', isCustom ? 'CUSTOM_MODULE_NAME' : 'MODULENAME');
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
