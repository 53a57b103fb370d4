import { render, text } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import { firstSet, split, withPieces } from '../../naming/name-part';
import { nameInService } from '../../naming/services';
import { readerOf, writerOf } from '../context/datasets';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';
import { allOf, declared, FILLED, type Declaration } from '../declaration';
import { fieldNamed, filterInTable, filterInText, writeByAction } from './records';

const SELECTOR: Declaration = {
  notFollowed: [
    {
      when: { MSG_SELECTOR: FILLED },
      message: 'A selector picks the messages by their headers, which is not followed.',
    },
  ],
};

/** Topics, queues and tables whose records are simply the component's schema. */
export const SERVICES: Record<string, Handler> = {
  tKafkaInput: readerOf(kafkaTopic),
  tKafkaOutput: writerOf(kafkaTopic),
  tMomInput: declared(SELECTOR, readerOf(messageQueue)),
  tMomOutput: writerOf(messageQueue),
  tJMSInput: declared(SELECTOR, readerOf(jmsDestination)),
  tJMSOutput: writerOf(jmsDestination),
  ...allOf('tHBaseInput tHBaseLookupInput', readHBase),
  tHBaseOutput: writeHBase,
  tDynamoDBInput: declared(
    {
      shownIf: {
        KEY_CONDITION_EXPRESSION: { ACTION: /QUERY/, USE_ADVANCED_KEY_CONDITION_EXPRESSION: false },
        ADVANCED_KEY_CONDITION_EXPRESSION: { ACTION: /QUERY/, USE_ADVANCED_KEY_CONDITION_EXPRESSION: true },
        FILTER_EXPRESSION: { USE_FILTER_EXPRESSION: true, USE_ADVANCED_FILTER_EXPRESSION: false },
        ADVANCED_FILTER_EXPRESSION: { USE_FILTER_EXPRESSION: true, USE_ADVANCED_FILTER_EXPRESSION: true },
      },
    },
    readDynamo,
  ),
  tDynamoDBOutput(context) {
    const { settings } = context;
    const keys = ['PARTITION_KEY', 'SORT_KEY'].map((name) => fieldNamed(context, settings.text(name)));
    const lifecycle = /DROP/.test(settings.value('TABLE_ACTION')) ? 'OVERWRITE' : undefined;
    const action = settings.value('DATA_ACTION');
    writeByAction(context, dynamoTable(context), action, ({ name }) => keys.includes(name), { lifecycle });
  },
  tDataStewardshipTaskInput: readerOf(campaign),
  tDataStewardshipTaskOutput: writerOf(campaign),
  tDatasetInput: readerOf(preparedDataset),
  tDatasetOutput: writerOf(preparedDataset),
};

function kafkaTopic(context: ComponentContext): Dataset {
  const topic = context.settings.part('KAFKA_TOPIC');
  const address = connectionOwner(context).settings.part('BROKER_LIST');
  return nameInService(context.naming, { system: 'kafka', kind: 'topic', address, defaultPort: 9092 }, topic);
}

/** QUEUE is WebSphere's setting, and FROM or TO that of the other servers and of a shared connection. */
function messageQueue(context: ComponentContext): Dataset {
  const { walk, settings, naming } = context;
  const shared = settings.isOn('USE_CONNECTION') ? context.find(settings.value('CONNECTION')) : undefined;
  const server = shared ? walk.contextOf(shared).settings : settings;
  const isWebSphere = server.value('SERVER') === 'WebSphere';
  const queue = isWebSphere && !shared ? settings.part('QUEUE') : settings.part('FROM', 'TO', 'QUEUE');
  const listed = !isWebSphere && server.isOn('FAILOVER', 'STATIC') ? server.table('SERVERS')[0] : undefined;
  const address = listed ? server.partOf(listed.SERVERS_HOST) : server.part('SERVERADDRESS');
  const port = listed ? server.partOf(listed.SERVERS_PORT) : server.part('SERVERPORT');
  return nameInService(naming, { system: isWebSphere ? 'ibmmq' : 'jms', kind: 'topic', address, port }, queue);
}

/** A list such as `failover:(tcp://a:61616,tcp://b:61616)` is named after its first server. */
function jmsDestination({ settings, naming }: ComponentContext): Dataset {
  const url = settings.part('SERVER_URL');
  const address = split(url, /^\w+:(?:\/\/)?\((?<first>[^,)]*)/d)?.first ?? url;
  return nameInService(naming, { system: 'jms', kind: 'topic', address }, settings.part('FROM', 'TO'));
}

function readHBase(context: ComponentContext): void {
  const { settings, flows, datasets } = context;
  if (flows.isUnlinked) return;
  const table = hbaseTable(context);
  const filter = settings.isOn('IS_BY_FILTER') ? 'FILTER' : '';
  const influences = filterInTable(context, table, filter, { field: 'FILTER_COLUMN', value: 'FILTER_VALUE' });
  datasets.readRecords(table, { influences });
}

function writeHBase(context: ComponentContext): void {
  const { settings, flows, steps, datasets } = context;
  if (flows.inputs.length === 0) return;
  const code = settings.isOn('CUSTOM_ROW_KEY') ? settings.text('ROW_KEY') : undefined;
  const details = { place: code?.place, expression: code?.text };
  const extra = code ? [{ name: ':key', step: steps.make(':key', settings.evaluate('ROW_KEY').uses, details) }] : [];
  const lifecycle = /DROP/.test(settings.value('TABLE_ACTION')) ? 'OVERWRITE' : undefined;
  datasets.writeRecords(hbaseTable(context), { extra, lifecycle });
}

function hbaseTable(context: ComponentContext): Dataset {
  const { walk, settings, naming } = context;
  const storage = context.find(settings.value('STORAGE_CONFIGURATION'));
  const server = (storage ? walk.contextOf(storage) : connectionOwner(context)).settings;
  const [address, port] = [server.part('ZOOKEEPER_QUORUM'), server.part('ZOOKEEPER_CLIENT_PORT')];
  return nameInService(naming, { system: 'hbase', kind: 'table', address, port }, settings.part('TABLE'));
}

/** In an expression, `#name` stands for the attribute that NAME_MAPPING gives, and `:value` for a VALUE_MAPPING row. */
function readDynamo(context: ComponentContext): void {
  const { settings, flows, steps, datasets, java } = context;
  if (flows.isUnlinked) return;
  const table = dynamoTable(context);
  const names = new Map(
    settings.table('NAME_MAPPING').map((row) => [fieldNamed(context, row.PLACEHOLDER), fieldNamed(context, row.NAME)]),
  );
  const filters = [
    ...filterInTable(context, table, 'KEY_CONDITION_EXPRESSION', { field: 'KEY_COLUMN', value: '' }),
    ...filterInTable(context, table, 'FILTER_EXPRESSION', { field: 'COLUMN_NAME', value: '' }),
    ...['ADVANCED_KEY_CONDITION_EXPRESSION', 'ADVANCED_FILTER_EXPRESSION'].flatMap((name) =>
      filterInText(context, table, settings.part(name), (field) => names.get(field) ?? field),
    ),
  ];
  const values = filters.length > 0 ? settings.cells('VALUE_MAPPING', 'VALUE') : [];
  const compared = steps.influence(
    'filter',
    values.flatMap((code) => java.evaluate(code).uses),
  );
  datasets.readRecords(table, { influences: [...filters, ...compared] });
}

function dynamoTable({ settings, naming }: ComponentContext): Dataset {
  const region = settings.textOrJavaPart('REGION');
  const regional =
    render(region.pieces) === 'DEFAULT' ? [] : [...text('dynamodb.'), ...region.pieces, ...text('.amazonaws.com')];
  const address = settings.isOn('USE_ENDPOINT') ? settings.part('ENDPOINT') : withPieces(region, regional);
  return nameInService(naming, { system: 'dynamodb', kind: 'table', address }, settings.part('TABLE'));
}

function campaign({ settings, naming }: ComponentContext): Dataset {
  const address = settings.part('connection.url');
  return nameInService(naming, { system: 'datastewardship', kind: 'table', address }, settings.part('campaignName'));
}

function preparedDataset({ settings, naming }: ComponentContext): Dataset {
  const existing = settings.part('dataSetName');
  const name = firstSet(existing, settings.part('dataSetNameForCreateMode')) ?? existing;
  return nameInService(naming, { system: 'datapreparation', kind: 'table', address: settings.part('url') }, name);
}
