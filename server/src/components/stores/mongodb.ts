import { render, text } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Influence } from '../../model/step';
import { withPieces } from '../../naming/name-part';
import { nameInService } from '../../naming/services';
import type { Column } from '../../talend/item';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';
import { use } from '../flow';
import { passOnWithGaps } from '../unknown';

export const MONGODB: Record<string, Handler> = {
  tMongoDBInput: readCollection,
  tMongoDBOutput: writeCollection,
  tCosmosDBInput: readCollection,
  tCosmosDBOutput: writeCollection,
};

function readCollection(context: ComponentContext): void {
  const { settings, flows, steps, datasets, java } = context;
  if (flows.isUnlinked) return;
  const dataset = collectionOf(context);
  if (settings.value('QUERY_TYPE') === 'AGGREGATION_QUERY') {
    datasets.read(dataset);
    return passOnWithGaps(context, 'opaque-code', 'An aggregation pipeline is not followed');
  }
  const query = settings.evaluate('QUERY');
  const withoutValues = render(query.pieces).replace(/:\s*(?:'[^']*'|"[^"]*")/g, ':0');
  const filtered = [...withoutValues.matchAll(/[{,]\s*['"]?([\p{L}_][\p{L}\w.]*)['"]?\s*:/gu)].map(
    ([, name = '']) => name,
  );
  const sorted = settings.table('SORT').map((row) => render(java.evaluate(row.COLNAME).pieces));
  const influence = (kind: 'filter' | 'sort', names: string[]): Influence[] =>
    steps.influence(kind, [
      ...names.flatMap((name) => use({ step: datasets.readColumn(name, dataset, name) })),
      ...(kind === 'filter' ? query.uses : []),
    ]);
  datasets.readRecords(dataset, {
    nameOf: fieldNames(context),
    influences: [...influence('filter', filtered), ...influence('sort', sorted)],
  });
}

function writeCollection(context: ComponentContext): void {
  const { settings, flows, steps, datasets } = context;
  if (flows.inputs.length === 0) return;
  const action = settings.value('DATA_ACTION');
  const keys = /^(?:UPDATE|SET|DELETE)$/.test(action) ? flows.columns.filter(({ isKey }) => isKey) : [];
  const keyFields = keys.map(({ name }) => flows.main.field(name));
  datasets.writeRecords(collectionOf(context), {
    columns: action === 'DELETE' ? [] : flows.columns.filter((column) => !keys.includes(column)),
    nameOf: fieldNames(context),
    influences: steps.influenceOfAll('filter', keyFields),
    lifecycle: settings.isOn('DROP_COLLECTION_CREATE') ? 'OVERWRITE' : undefined,
  });
}

/** A field is named by its path in the document. */
function fieldNames({ settings, java }: ComponentContext): (column: Column) => string {
  const mapping = settings.rowsBy('MAPPING', 'SCHEMA_COLUMN');
  return (column) =>
    [render(java.evaluate(mapping.get(column.name)?.[0]?.PARENT_NODE_PATH).pieces), column.physicalName]
      .filter(Boolean)
      .join('.');
}

function collectionOf(context: ComponentContext): Dataset {
  const owner = connectionOwner(context);
  const member = owner.settings.isOn('USE_REPLICA_SET') ? owner.settings.table('REPLICA_SET')[0] : undefined;
  const address = member ? owner.settings.partOf(member.REPLICA_HOST) : owner.settings.part('HOST');
  const port = member ? owner.settings.partOf(member.REPLICA_PORT) : owner.settings.part('PORT');
  const collection = context.settings.part('COLLECTION');
  const name = withPieces(collection, [...owner.settings.part('DATABASE').pieces, ...text('.'), ...collection.pieces]);
  return nameInService(context.naming, { system: 'mongodb', kind: 'table', address, port, defaultPort: 27017 }, name);
}
