import type { Dataset } from '../model/dataset';
import { redact } from '../talend/secrets';
import { split, type NamePart } from './name-part';
import { DatasetNamer, withoutReports, type NamingContext } from './namer';
import { statedServer } from './stated-names';

export interface Service {
  system: string;
  kind: Dataset['kind'];
  /** A host, a list of `host:port` or a URL. */
  address: NamePart;
  port?: NamePart;
  defaultPort?: number;
  ignoresCase?: 'columns' | 'all';
}

/** A topic, queue or object of a service whose namespace is `<system>://host[:port]`. */
export function nameInService(naming: NamingContext, service: Service, name: NamePart): Dataset {
  const { system, kind, address, ignoresCase } = service;
  const namer = new DatasetNamer(naming);
  namer.checkCredentials(address);
  const host = split(address, /^(?:[\w+]+:\/\/)?(?:[^?]*@)?(?<host>[^,/?]*)/d)?.host ?? address;
  const stated = statedServer(naming, host, []);
  const hostNamer = stated ? new DatasetNamer(withoutReports(naming)) : namer;
  const namespace = `${system}://${hostNamer.authority(host, service.port, service.defaultPort)}`;
  const identity = { namespace, name: redact(namer.text(name)), kind, system, ignoresCase };
  if (!stated) return namer.dataset(identity, name);
  namer.spelling.root = stated.place;
  const physical = { namespace, name: identity.name };
  return namer.dataset({ ...identity, namespace: stated.namespace, physical }, name);
}

/** Names a dataset whose namespace is given as text, as in the description of a custom component. */
export function nameInNamespace(
  naming: NamingContext,
  namespace: string,
  kind: Dataset['kind'],
  name: NamePart,
): Dataset {
  const namer = new DatasetNamer(naming);
  const system = namespace.split(':')[0] ?? namespace;
  const written = redact(namer.text(name));
  if (namespace !== 'pubsub') return namer.dataset({ namespace, name: written, kind, system }, name);
  const resource = written.replace(/^projects\/([^/]+)\/(topic|subscription)s\//, '$2:$1:');
  return namer.dataset({ namespace, name: resource, kind: 'topic', system }, name);
}
