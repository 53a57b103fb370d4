import type { Dataset } from '../model/dataset';
import { redact } from '../talend/secrets';
import { Namer, silenced, type NamingSite } from './namer';
import { split, type Part } from './part';
import { statedServer } from './stated';

export interface Service {
  system: string;
  kind: Dataset['kind'];
  /** A host, a list of `host:port` or a URL. */
  address: Part;
  port?: Part;
  defaultPort?: number;
  ignoresCase?: 'columns' | 'all';
}

/** A topic, queue or object of a service whose namespace is `<system>://host[:port]`. */
export function nameInService(site: NamingSite, service: Service, name: Part): Dataset {
  const { system, kind, address, ignoresCase } = service;
  const namer = new Namer(site);
  namer.checkCredentials(address);
  const host = split(address, /^(?:[\w+]+:\/\/)?(?:[^?]*@)?(?<host>[^,/?]*)/d)?.host ?? address;
  const stated = statedServer(site, host, []);
  const hostNamer = stated ? new Namer(silenced(site)) : namer;
  const namespace = `${system}://${hostNamer.authority(host, service.port, service.defaultPort)}`;
  const identity = { namespace, name: redact(namer.text(name)), kind, system, ignoresCase };
  if (!stated) return namer.dataset(identity, name);
  namer.spelling.root = stated.place;
  return namer.dataset(
    { ...identity, namespace: stated.namespace, physical: { namespace, name: identity.name } },
    name,
  );
}

/** In a namespace that is stated outright. */
export function nameInNamespace(site: NamingSite, namespace: string, kind: Dataset['kind'], name: Part): Dataset {
  const namer = new Namer(site);
  const system = namespace.split(':')[0] ?? namespace;
  const written = redact(namer.text(name));
  if (namespace !== 'pubsub') return namer.dataset({ namespace, name: written, kind, system }, name);
  const resource = written.replace(/^projects\/([^/]+)\/(topic|subscription)s\//, '$2:$1:');
  return namer.dataset({ namespace, name: resource, kind: 'topic', system }, name);
}
