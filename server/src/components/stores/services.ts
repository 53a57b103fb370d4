import type { Dataset } from '../../model/dataset';
import { firstSet } from '../../naming/name-part';
import { nameInService } from '../../naming/services';
import { readerOf, writerOf } from '../context/datasets';
import type { ComponentContext, Handler } from '../context/index';
import { connectionOwner } from '../context/session';

/** Topics, queues and tables whose records are simply the component's schema. */
export const SERVICES: Record<string, Handler> = {
  tKafkaInput: readerOf(kafkaTopic),
  tKafkaOutput: writerOf(kafkaTopic),
  tMomInput: readerOf(messageQueue),
  tMomOutput: writerOf(messageQueue),
  tHBaseInput: readerOf(hbaseTable),
  tHBaseOutput: writerOf(hbaseTable),
  tDataStewardshipTaskInput: readerOf(campaign),
  tDataStewardshipTaskOutput: writerOf(campaign),
  tDatasetInput: readerOf(preparedDataset),
  tDatasetOutput: writerOf(preparedDataset),
};

function kafkaTopic(context: ComponentContext): Dataset {
  const address = connectionOwner(context).settings.part('BROKER_LIST');
  const topic = context.settings.part('KAFKA_TOPIC');
  return nameInService(context.naming, { system: 'kafka', kind: 'topic', address, defaultPort: 9092 }, topic);
}

function messageQueue(context: ComponentContext): Dataset {
  const { settings, naming } = context;
  const server = connectionOwner(context).settings;
  const queue = firstSet(settings.part('QUEUE'), settings.part('FROM', 'TO')) ?? settings.part('QUEUE');
  const system = server.value('SERVER') === 'WebSphere' ? 'ibmmq' : 'jms';
  const [address, port] = [server.part('SERVERADDRESS'), server.part('SERVERPORT')];
  return nameInService(naming, { system, kind: 'topic', address, port }, queue);
}

function hbaseTable(context: ComponentContext): Dataset {
  const { settings, naming } = context;
  const server = connectionOwner(context).settings;
  const [address, port] = [server.part('ZOOKEEPER_QUORUM'), server.part('ZOOKEEPER_CLIENT_PORT')];
  return nameInService(naming, { system: 'hbase', kind: 'table', address, port }, settings.part('TABLE'));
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
