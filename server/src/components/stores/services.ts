import type { Dataset } from '../../model/dataset';
import { firstSet } from '../../naming/name-part';
import { nameInService } from '../../naming/services';
import { connectionSite } from '../existing-connection';
import { isStray, readRecords, writeRecords } from '../records';
import type { Handler, Site } from '../site';

type Locate = (site: Site) => Dataset;

/** Stores whose records are simply the component's schema: a row says where the dataset is. */
const STORES: { readers: string[]; writers: string[]; locate: Locate }[] = [
  {
    readers: ['tKafkaInput'],
    writers: ['tKafkaOutput'],
    locate: (site) =>
      nameInService(
        site,
        { system: 'kafka', kind: 'topic', address: connectionSite(site).part('BROKER_LIST'), defaultPort: 9092 },
        site.part('KAFKA_TOPIC'),
      ),
  },
  {
    readers: ['tMomInput'],
    writers: ['tMomOutput'],
    locate(site) {
      const owner = connectionSite(site);
      const queue = firstSet(site.part('QUEUE'), site.part('FROM', 'TO')) ?? site.part('QUEUE');
      const system = owner.settings.value('SERVER') === 'WebSphere' ? 'ibmmq' : 'jms';
      return nameInService(
        site,
        { system, kind: 'topic', address: owner.part('SERVERADDRESS'), port: owner.part('SERVERPORT') },
        queue,
      );
    },
  },
  {
    readers: ['tHBaseInput'],
    writers: ['tHBaseOutput'],
    locate(site) {
      const owner = connectionSite(site);
      return nameInService(
        site,
        {
          system: 'hbase',
          kind: 'table',
          address: owner.part('ZOOKEEPER_QUORUM'),
          port: owner.part('ZOOKEEPER_CLIENT_PORT'),
        },
        site.part('TABLE'),
      );
    },
  },
  {
    readers: ['tDataStewardshipTaskInput'],
    writers: ['tDataStewardshipTaskOutput'],
    locate: (site) =>
      nameInService(
        site,
        { system: 'datastewardship', kind: 'table', address: site.part('connection.url') },
        site.part('campaignName'),
      ),
  },
  {
    readers: ['tDatasetInput'],
    writers: ['tDatasetOutput'],
    locate(site) {
      const name =
        firstSet(site.part('dataSetName'), site.part('dataSetNameForCreateMode')) ?? site.part('dataSetName');
      return nameInService(site, { system: 'datapreparation', kind: 'table', address: site.part('url') }, name);
    },
  },
];

export const SERVICES: Record<string, Handler> = Object.fromEntries(
  STORES.flatMap(({ readers, writers, locate }) => [
    ...readers.map((type): [string, Handler] => [
      type,
      (site) => (isStray(site) ? undefined : readRecords(site, locate(site))),
    ]),
    ...writers.map((type): [string, Handler] => [
      type,
      (site) => (site.inputs.length === 0 ? undefined : writeRecords(site, locate(site))),
    ]),
  ]),
);
