import { render, text } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import { withPieces } from '../../naming/name-part';
import { nameFile } from '../../naming/paths';
import { nameInService } from '../../naming/services';
import type { Column } from '../../talend/item';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';
import { declared, type Declaration } from '../declaration';
import { passOnWithGaps } from '../unknown';
import { clauseOn, writeByAction } from './records';

const WRITER: Declaration = {
  shownIf: { MAPPING: { IS_VIRTUAL_COMPONENT: false } },
  notFollowed: [
    {
      when: { IS_VIRTUAL_COMPONENT: true },
      message: 'The document is built from a JSON tree, so its fields are assumed to be named like the columns.',
      columns: 'assumed',
    },
  ],
};

export const MONGODB: Record<string, Handler> = {
  tMongoDBInput: readCollection,
  tMongoDBOutput: declared(WRITER, writeCollection),
  tMongoDBBulkLoad(context) {
    context.datasets.copy(nameFile(context.naming, context.settings.part('DATA')), collectionOf(context));
  },
  tCosmosDBInput: readCollection,
  tCosmosDBOutput: declared(WRITER, writeCollection),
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
  datasets.readRecords(dataset, {
    nameOf: fieldNames(context),
    influences: [
      ...clauseOn(context, 'filter', dataset, filtered),
      ...steps.influence('filter', query.uses),
      ...clauseOn(context, 'sort', dataset, sorted),
    ],
  });
}

function writeCollection(context: ComponentContext): void {
  const { settings, flows } = context;
  if (flows.inputs.length === 0) return;
  writeByAction(context, collectionOf(context), settings.value('DATA_ACTION'), ({ isKey }) => isKey, {
    nameOf: fieldNames(context),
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
