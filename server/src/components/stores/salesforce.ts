import { flatten, HOLE } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Influence, InfluenceKind } from '../../model/step';
import { split, type NamePart } from '../../naming/name-part';
import { nameInService } from '../../naming/services';
import { connectionSite } from '../existing-connection';
import { use } from '../flow';
import { influenceOfAll } from '../passing';
import { isStray, readRecords, writeRecords } from '../records';
import type { Handler, Site } from '../site';
import { sourceStep } from '../source-step';

/** Salesforce binds by name, so of a query only its object and its conditions matter. */
export const SALESFORCE: Record<string, Handler> = {
  tSalesforceInput: readObject,
  tSalesforceGetUpdated: readObject,
  tSalesforceOutput: writeObject,
  tSalesforceOutputBulkExec: writeObject,
};

function readObject(site: Site): void {
  if (isStray(site)) return;
  const isManual = site.settings.isOn('manualQuery') || site.settings.isOn('MANUAL_INPUT_QUERY');
  const query = isManual ? site.part('query', 'QUERY') : site.part('condition', 'CONDITION');
  const soql = isManual
    ? split(query, /^select\s(?:[^()]|\([^()]*\))*?\sfrom\s+(?<object>\S+)(?<clauses>[^]*)/di)
    : { clauses: query };
  const dataset = objectOf(site, soql?.object ?? moduleOf(site));
  if (isManual) site.showQuery(query.pieces, 'soql', query.place);
  readRecords(site, dataset, { influences: soql?.clauses ? conditionsOf(site, dataset, soql.clauses) : [] });
}

function conditionsOf(site: Site, dataset: Dataset, clauses: NamePart): Influence[] {
  const text = flatten(clauses.pieces).replace(/'(?:[^'\\]|\\.)*'|\(\s*select\s[^()]*\)/gi, HOLE);
  const influence = (kind: InfluenceKind, names: string[]): Influence[] =>
    site.influence(
      kind,
      names.flatMap((name) => use({ step: sourceStep(site, name, dataset, name, { place: clauses.place }) })),
      { place: clauses.place },
    );
  const compared = [
    ...text.matchAll(/([A-Za-z][\w.]*)\)?\s*(?:[=<>!]|\s(?:not\s+in|in|like|includes|excludes)\b)/gi),
  ].map(([, name = '']) => name);
  const ordered =
    /\border\s+by\s(.*?)(?:\blimit\b|$)/is
      .exec(text)?.[1]
      ?.split(',')
      .map((key) => key.trim().split(/\s/)[0] ?? '') ?? [];
  const spliced = site.influence(
    'filter',
    clauses.pieces.flatMap((piece) => (piece.kind === 'hole' ? piece.uses : [])),
    { place: clauses.place },
  );
  return [...influence('filter', compared), ...influence('sort', ordered), ...spliced];
}

function writeObject(site: Site): void {
  if (site.inputs.length === 0) return;
  const action = (site.settings.value('outputAction') || site.settings.value('ACTION')).toUpperCase();
  const keys = /^(?:UPDATE|DELETE)$/.test(action)
    ? site.main.fields.filter(({ column }) => column.name.toLowerCase() === 'id')
    : [];
  const columns = site.columns.filter(
    ({ name }) => action !== 'DELETE' && !keys.some(({ column }) => column.name === name),
  );
  writeRecords(site, objectOf(site, moduleOf(site)), {
    columns: columns.filter(({ name }) => site.main.field(name)),
    influences: influenceOfAll(site, 'filter', keys),
  });
}

/** The object's name is stored with or without quotes. */
function moduleOf(site: Site): NamePart {
  const isCustom = site.settings.value('MODULENAME') === 'CustomModule';
  const code =
    site.settings.text('module.moduleName') ?? site.settings.text(isCustom ? 'CUSTOM_MODULE_NAME' : 'MODULENAME');
  return code && /^\w+$/.test(code.text)
    ? { pieces: [{ kind: 'text', text: code.text }], place: code.place, component: site.name }
    : site.partOf(code);
}

function objectOf(site: Site, name: NamePart): Dataset {
  const address = connectionSite(site).part('connection.endpoint', 'endpoint', 'ENDPOINT');
  const dataset = nameInService(site, { system: 'salesforce', kind: 'table', address, ignoresCase: 'all' }, name);
  const isSharedLogin = /\/\/(?:login|test|www)\.salesforce\.com$/.test(dataset.namespace);
  return isSharedLogin
    ? {
        ...dataset,
        notes: [
          ...dataset.notes,
          'Every Salesforce org logs in at this host, so the name does not say which org it is.',
        ],
      }
    : dataset;
}
