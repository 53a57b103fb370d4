import { render, text } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Influence } from '../../model/step';
import { withPieces } from '../../naming/name-part';
import { nameInService } from '../../naming/services';
import type { Column } from '../../talend/item';
import { connectionSite } from '../existing-connection';
import { use } from '../flow';
import { influenceOfAll, rowsByColumn } from '../passing';
import { isStray, readRecords, writeRecords } from '../records';
import type { Handler, Site } from '../site';
import { sourceStep } from '../source-step';
import { passUnseen } from '../unknown';

export const MONGODB: Record<string, Handler> = {
  tMongoDBInput: readCollection,
  tMongoDBOutput: writeCollection,
  tCosmosDBInput: readCollection,
  tCosmosDBOutput: writeCollection,
};

function readCollection(site: Site): void {
  if (isStray(site)) return;
  const dataset = collectionOf(site);
  if (site.settings.value('QUERY_TYPE') === 'AGGREGATION_QUERY') {
    site.read(dataset);
    return passUnseen(site, 'opaque-code', 'An aggregation pipeline is not followed');
  }
  const query = site.evaluate(site.settings.text('QUERY'));
  const withoutValues = render(query.pieces).replace(/:\s*(?:'[^']*'|"[^"]*")/g, ':0');
  const filtered = [...withoutValues.matchAll(/[{,]\s*['"]?([\p{L}_][\p{L}\w.]*)['"]?\s*:/gu)].map(
    ([, name = '']) => name,
  );
  const sorted = site.settings.table('SORT').map((row) => render(site.evaluate(row.COLNAME).pieces));
  const influence = (kind: 'filter' | 'sort', names: string[]): Influence[] =>
    site.influence(kind, [
      ...names.flatMap((name) => use({ step: sourceStep(site, name, dataset, name) })),
      ...(kind === 'filter' ? query.uses : []),
    ]);
  readRecords(site, dataset, {
    nameOf: fieldNames(site),
    influences: [...influence('filter', filtered), ...influence('sort', sorted)],
  });
}

function writeCollection(site: Site): void {
  if (site.inputs.length === 0) return;
  const action = site.settings.value('DATA_ACTION');
  const keys = /^(?:UPDATE|SET|DELETE)$/.test(action) ? site.columns.filter(({ isKey }) => isKey) : [];
  writeRecords(site, collectionOf(site), {
    columns: action === 'DELETE' ? [] : site.columns.filter((column) => !keys.includes(column)),
    nameOf: fieldNames(site),
    influences: influenceOfAll(
      site,
      'filter',
      keys.flatMap(({ name }) => site.main.field(name) ?? []),
    ),
    lifecycle: site.settings.isOn('DROP_COLLECTION_CREATE') ? 'OVERWRITE' : undefined,
  });
}

/** A field is named by its path in the document. */
function fieldNames(site: Site): (column: Column) => string {
  const mapping = rowsByColumn(site, 'MAPPING', 'SCHEMA_COLUMN');
  return (column) =>
    [render(site.evaluate(mapping.get(column.name)?.[0]?.PARENT_NODE_PATH).pieces), column.physicalName]
      .filter(Boolean)
      .join('.');
}

function collectionOf(site: Site): Dataset {
  const owner = connectionSite(site);
  const member = owner.settings.isOn('USE_REPLICA_SET') ? owner.settings.table('REPLICA_SET')[0] : undefined;
  const address = member ? owner.partOf(member.REPLICA_HOST) : owner.part('HOST');
  const port = member ? owner.partOf(member.REPLICA_PORT) : owner.part('PORT');
  const collection = site.part('COLLECTION');
  const name = withPieces(collection, [...owner.part('DATABASE').pieces, ...text('.'), ...collection.pieces]);
  return nameInService(site, { system: 'mongodb', kind: 'table', address, port, defaultPort: 27017 }, name);
}
