import { flatten, text } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import { isBlank, joinPath, lastSegment, split, withPieces, type NamePart } from '../../naming/name-part';
import { nameEndpoint, nameFile } from '../../naming/paths';
import { nameInNamespace } from '../../naming/services';
import type { ComponentContext, Handler } from '../context/index';
import { use } from '../flow';

/** HTTP clients and the services that a job offers. An endpoint is a dataset, and a GET is an input only. */
export const HTTP: Record<string, Handler> = {
  tRESTClient(context) {
    const { settings } = context;
    call(context, joinPath(settings.part('URL'), settings.part('PATH')), settings.value('METHOD'));
  },
  tREST: (context) => call(context, context.settings.part('URL'), context.settings.value('METHOD')),
  HTTPClient(context) {
    const { settings } = context;
    const base = settings.configurationPart('dataset.datastore.base');
    const resource = settings.configurationPart('dataset.resource');
    call(context, joinPath(base, resource), settings.value('configuration.dataset.methodType'));
  },
  tHttpRequest(context) {
    const { settings, datasets, naming } = context;
    const url = settings.part('URI');
    const method = settings.value('METHOD_CHOSED');
    const posted = settings.part('POST_PARAMS_FROM_FILE');
    if (method === 'POST' && !isBlank(posted)) datasets.copy(nameFile(naming, posted), nameEndpoint(naming, url));
    if (settings.isOn('OUT_TO_FILE'))
      datasets.copy(nameEndpoint(naming, url), nameFile(naming, settings.part('OUT_FILE_NAME')));
    call(context, url, method);
  },
  tESBConsumer: (context) => call(context, context.settings.part('ESB_ENDPOINT'), 'POST'),
  tSOAP: (context) => call(context, context.settings.part('ENDPOINT'), 'POST'),
  tWebServiceInput: (context) => call(context, context.settings.part('ENDPOINT'), 'GET'),
  tRSSInput: (context) => call(context, context.settings.part('RSS'), 'GET'),
  tFileFetch: fetchFile,
  tRESTRequest: (context) => context.datasets.readRecords(servedEndpoint(context)),
  tESBProviderRequest: (context) => context.datasets.readRecords(servedEndpoint(context)),
  tRESTResponse: (context) => respond(context, 'tRESTRequest'),
  tESBProviderResponse: (context) => respond(context, 'tESBProviderRequest'),
};

function call(context: ComponentContext, url: NamePart, method: string): void {
  const { component, settings, flows, steps, datasets, naming, java } = context;
  const endpoint = nameEndpoint(naming, url);
  const isRead = !method || /GET|HEAD/i.test(method);
  if (!isRead) {
    const sent = flows.main.fields.filter(({ column }) => /^(?:body|string|payload)$/i.test(column.name));
    const body = settings.text('BODY') ?? settings.text('SOAPMESSAGE');
    const extra =
      body && !/^(?:"")?$/.test(body.text.trim())
        ? [{ name: 'body', type: 'String', step: steps.make('body', java.evaluate(body).uses, { place: body.place }) }]
        : [];
    const { influences, sources } = flows.main;
    const columns = sent.map((field) => ({
      name: field.column.name,
      type: field.column.type,
      step: steps.make(field.column.name, use(field), { place: component.place }),
    }));
    datasets.write(endpoint, { columns: extra.length > 0 ? extra : columns, influences, sources });
  }
  if (isRead || flows.outputs.length > 0) datasets.readRecords(endpoint, { influences: flows.main.influences });
  // The correlation id is the only value of the request's row that the job can read along with the response.
  if (settings.isOn('USE_BUSINESS_CORRELATION')) {
    java.setGlobal(`${context.name}_CORRELATION_ID`, settings.evaluate('CORRELATION_VALUE'));
  }
}

function fetchFile({ settings, datasets, naming, java }: ComponentContext): void {
  const protocol = settings.value('PROTO');
  const given = settings.part(protocol === 'smb' ? 'SMB_URI' : 'URI');
  const url = flatten(given.pieces).includes('://')
    ? given
    : withPieces(given, [...text(`${protocol || 'http'}://`), ...given.pieces]);
  const source = nameFile(naming, url);
  if (settings.isOn('USE_CACHE')) {
    // With "Use cache" no file is written. A later component reads the stream, and so the URL.
    datasets.read(source);
    java.publishPaths({ INPUT_STREAM: url });
    return;
  }
  const name = settings.part('FILENAME');
  const path = split(url, /^(?<path>[^?#]*)/d)?.path ?? url;
  const target = joinPath(settings.part('DIRECTORY'), isBlank(name) ? lastSegment(path) : name);
  datasets.copy(source, nameFile(naming, target));
}

/** The endpoint that the job serves. Its host is not known if the address is `/orders` or `http://0.0.0.0:8088`. */
function servedEndpoint({ walk, settings, naming }: ComponentContext): Dataset {
  const stored = settings.text('ENDPOINT_URI');
  const address = stored
    ? withPieces(settings.partOf(undefined), stored.text.replaceAll('"', ''))
    : settings.part('REST_ENDPOINT');
  const { host, path = address } = split(address, /^(?:\w+:\/\/(?<host>[^/]*))?(?<path>[^?]*)/d) ?? {};
  if (host && !flatten(host.pieces).startsWith('0.0.0.0')) return nameEndpoint(naming, address);
  const namespace = `http://unresolved.${walk.job.project}.${walk.job.name}`.toLowerCase().replace(/[^\w.:/-]/g, '_');
  return nameInNamespace(naming, namespace, 'endpoint', withPieces(path, isBlank(path) ? '/' : path.pieces));
}

function respond({ walk, flows, datasets }: ComponentContext, requestType: string): void {
  const request = [...walk.graph.nodes.values()].find(({ component }) => component.type === requestType);
  if (request && flows.inputs.length > 0) datasets.writeRecords(servedEndpoint(walk.contextOf(request)));
}
