import type { Dataset } from '../provenance/step';
import { redact } from '../talend/secrets';
import { Namer, type NamingSite } from './namer';
import { split, type Part } from './part';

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
  const namespace = `${system}://${namer.authority(host, service.port, service.defaultPort)}`;
  return namer.dataset({ namespace, name: redact(namer.text(name)), kind, system, ignoresCase }, name);
}

/** In a namespace that is stated outright. */
export function nameInNamespace(site: NamingSite, namespace: string, kind: Dataset['kind'], name: Part): Dataset {
  const namer = new Namer(site);
  const system = namespace.split(':')[0] ?? namespace;
  return namer.dataset({ namespace, name: redact(namer.text(name)), kind, system }, name);
}
