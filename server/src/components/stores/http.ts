import { flatten, text } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import { isBlank, joinPath, lastSegment, split, withPieces, type NamePart } from '../../naming/name-part';
import { nameEndpoint, nameFile } from '../../naming/paths';
import { nameInNamespace } from '../../naming/services';
import { use } from '../flow';
import { readRecords, writeRecords } from '../records';
import type { Handler, Site } from '../site';
import { kitPart, transfer } from './transfers';

/** HTTP clients and the services that a job offers. An endpoint is a dataset, and a GET is an input only. */
export const HTTP: Record<string, Handler> = {
  tRESTClient: (site) => call(site, joinPath(site.part('URL'), site.part('PATH')), site.settings.value('METHOD')),
  tREST: (site) => call(site, site.part('URL'), site.settings.value('METHOD')),
  HTTPClient: (site) =>
    call(
      site,
      joinPath(kitPart(site, 'dataset.datastore.base'), kitPart(site, 'dataset.resource')),
      site.settings.value('configuration.dataset.methodType'),
    ),
  tHttpRequest(site) {
    const url = site.part('URI');
    const method = site.settings.value('METHOD_CHOSED');
    const posted = site.part('POST_PARAMS_FROM_FILE');
    if (method === 'POST' && !isBlank(posted)) transfer(site, nameFile(site, posted), nameEndpoint(site, url));
    if (site.settings.isOn('OUT_TO_FILE'))
      transfer(site, nameEndpoint(site, url), nameFile(site, site.part('OUT_FILE_NAME')));
    call(site, url, method);
  },
  tESBConsumer: (site) => call(site, site.part('ESB_ENDPOINT'), 'POST'),
  tSOAP: (site) => call(site, site.part('ENDPOINT'), 'POST'),
  tWebServiceInput: (site) => call(site, site.part('ENDPOINT'), 'GET'),
  tRSSInput: (site) => call(site, site.part('RSS'), 'GET'),
  tFileFetch: fetchFile,
  tRESTRequest: (site) => readRecords(site, servedEndpoint(site)),
  tESBProviderRequest: (site) => readRecords(site, servedEndpoint(site)),
  tRESTResponse: (site) => respond(site, 'tRESTRequest'),
  tESBProviderResponse: (site) => respond(site, 'tESBProviderRequest'),
};

function call(site: Site, url: NamePart, method: string): void {
  const endpoint = nameEndpoint(site, url);
  const isRead = !method || /GET|HEAD/i.test(method);
  if (!isRead) {
    const sent = site.main.fields.filter(({ column }) => /^(?:body|string|payload)$/i.test(column.name));
    const body = site.settings.text('BODY') ?? site.settings.text('SOAPMESSAGE');
    const extra =
      body && !/^(?:"")?$/.test(body.text.trim())
        ? [{ name: 'body', type: 'String', step: site.step('body', site.evaluate(body).uses, { place: body.place }) }]
        : [];
    const { influences, sources } = site.main;
    const columns = sent.map((field) => ({
      name: field.column.name,
      type: field.column.type,
      step: site.step(field.column.name, use(field), { place: site.component.place }),
    }));
    site.write(endpoint, { columns: extra.length > 0 ? extra : columns, influences, sources });
  }
  if (isRead || site.outputs.length > 0) readRecords(site, endpoint, { influences: site.main.influences });
  // The one way in which a request's row reaches its response.
  if (site.settings.isOn('USE_BUSINESS_CORRELATION')) {
    site.world.setGlobal(`${site.name}_CORRELATION_ID`, site.evaluate(site.settings.text('CORRELATION_VALUE')));
  }
}

function fetchFile(site: Site): void {
  const { settings } = site;
  const protocol = settings.value('PROTO');
  const given = site.part(protocol === 'smb' ? 'SMB_URI' : 'URI');
  const url = flatten(given.pieces).includes('://')
    ? given
    : withPieces(given, [...text(`${protocol || 'http'}://`), ...given.pieces]);
  const source = nameFile(site, url);
  if (settings.isOn('USE_CACHE')) {
    // No file is written: a reader takes the stream, and so reads the URL.
    site.read(source);
    site.world.publishPaths({ INPUT_STREAM: url });
    return;
  }
  const name = site.part('FILENAME');
  const path = split(url, /^(?<path>[^?#]*)/d)?.path ?? url;
  transfer(site, source, nameFile(site, joinPath(site.part('DIRECTORY'), isBlank(name) ? lastSegment(path) : name)));
}

/** The address is often relative, or binds every interface: only the runtime knows its host. */
function servedEndpoint(site: Site): Dataset {
  const stored = site.settings.text('ENDPOINT_URI');
  const address = stored
    ? withPieces(site.partOf(undefined), stored.text.replaceAll('"', ''))
    : site.part('REST_ENDPOINT');
  const { host, path = address } = split(address, /^(?:\w+:\/\/(?<host>[^/]*))?(?<path>[^?]*)/d) ?? {};
  if (host && !flatten(host.pieces).startsWith('0.0.0.0')) return nameEndpoint(site, address);
  const namespace = `http://unresolved.${site.project}.${site.job}`.toLowerCase().replace(/[^\w.:/-]/g, '_');
  return nameInNamespace(site, namespace, 'endpoint', withPieces(path, isBlank(path) ? '/' : path.pieces));
}

function respond(site: Site, requestType: string): void {
  const request = [...site.run.graph.nodes.values()].find(({ component }) => component.type === requestType);
  if (request && site.inputs.length > 0) writeRecords(site, servedEndpoint(site.run.siteOf(request)));
}
