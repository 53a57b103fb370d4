import { flatten, readsData, text } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { PlacedText } from '../../model/place';
import { isBlank, joinPath, lastSegment, split, withPieces, type NamePart } from '../../naming/name-part';
import { nameEndpoint, nameFile } from '../../naming/paths';
import { nameInNamespace } from '../../naming/services';
import type { Column } from '../../talend/item';
import type { WrittenColumn } from '../context/datasets';
import type { ComponentContext, Handler } from '../context/index';
import { declared, FILLED, type Declaration } from '../declaration';
import { use } from '../flow';
import { fieldNamed } from './records';

/** What a component sends. `parameters` go into the URL, or make up the body of a form. */
interface Request {
  url: NamePart;
  /** Blank for a GET. */
  method?: string;
  /** The columns of the incoming row that are the body. */
  bodyColumns?: RegExp;
  body?: PlacedText;
  parameters?: Parameter[];
  /** Whether a column of the outgoing row is the incoming one, and no part of the answer. */
  isPassedOn?(column: Column): boolean;
}

type Parameter = [name: PlacedText | undefined, value: PlacedText | undefined];

const WITH_BODY = /POST|PUT|PATCH/;
const LOCATED: Declaration = {
  shownIf: { 'URL ESB_ENDPOINT': { SERVICE_LOCATOR: false, USE_SR: false } },
  notFollowed: ['SERVICE_LOCATOR', 'USE_SR'].map((setting) => ({
    when: { [setting]: true },
    message: "A registry gives the service's address at run time, so it is not known.",
  })),
};

/** HTTP clients and the services that a job offers. An endpoint is a dataset, and a GET is an input only. */
export const HTTP: Record<string, Handler> = {
  tRESTClient: declared(LOCATED, (context) => {
    const { settings } = context;
    const method = settings.value('METHOD');
    const sendsRow = method !== 'DELETE' && !/form-urlencoded|^FORM$/.test(settings.value('CONTENT_TYPE'));
    call(context, {
      url: joinPath(settings.part('URL'), settings.part('PATH')),
      method,
      bodyColumns: sendsRow ? /^(?:body|string)$/ : undefined,
      parameters: parametersIn(context, 'QUERY', 'NAME', 'VALUE'),
    });
  }),
  tREST: declared({ shownIf: { BODY: { METHOD: WITH_BODY } } }, (context) => {
    const { settings } = context;
    call(context, { url: settings.part('URL'), method: settings.value('METHOD'), body: settings.text('BODY') });
  }),
  HTTPClient: declared(
    {
      notFollowed: [
        {
          when: { 'configuration.dataset.hasBody': true },
          message: "The request's body is a template, and which columns fill it is not followed.",
        },
        {
          when: { 'configuration.downloadFile': true },
          message: 'The answer is also saved to a file, which is not followed.',
        },
      ],
    },
    (context) => {
      const { settings } = context;
      const url = joinPath(
        settings.configurationPart('dataset.datastore.base'),
        settings.configurationPart('dataset.resource'),
      );
      call(context, {
        url,
        method: settings.value('configuration.dataset.methodType'),
        bodyColumns: /^(?:body|string|payload)$/i,
      });
    },
  ),
  tHttpRequest(context) {
    const { settings, datasets, naming } = context;
    const url = settings.part('URI');
    const method = settings.value('METHOD_CHOSED');
    const posted = settings.part('POST_PARAMS_FROM_FILE');
    if (method === 'POST' && !isBlank(posted)) datasets.copy(nameFile(naming, posted), nameEndpoint(naming, url));
    if (settings.isOn('OUT_TO_FILE'))
      datasets.copy(nameEndpoint(naming, url), nameFile(naming, settings.part('OUT_FILE_NAME')));
    call(context, { url, method, isPassedOn: ({ name }) => name !== 'ResponseContent' });
  },
  tESBConsumer: declared(LOCATED, (context) =>
    call(context, { url: context.settings.part('ESB_ENDPOINT'), method: 'POST', bodyColumns: /^payload$/ }),
  ),
  tSOAP(context) {
    const { settings } = context;
    const column = settings.value('SOAPMESSAGE_FROM_SCHEMA').replace(/\W/g, '');
    const message = settings.isOn('USE_MESSAGE_FROM_SCHEMA')
      ? { bodyColumns: new RegExp(`^${column}$`) }
      : { body: settings.text('SOAPMESSAGE') };
    call(context, { url: settings.part('ENDPOINT'), method: 'POST', ...message });
  },
  tWebServiceInput: declared(
    {
      shownIf: { PARAMS: { ADVANCED_USE: false } },
      notFollowed: [
        {
          when: { ADVANCED_USE: true },
          message: "The component's own Java calls the service and fills the row, and is not followed.",
          columns: 'assumed',
        },
      ],
    },
    (context) =>
      call(context, {
        url: context.settings.part('ENDPOINT'),
        parameters: parametersIn(context, 'PARAMS', '', 'VALUE'),
      }),
  ),
  tWebService(context) {
    const { settings, flows, java } = context;
    java.aliases.set('input', flows.inputs[0]?.link.label ?? '');
    const parameters = parametersIn(context, 'INPUT_PARAMS', 'ELEMENT', 'EXPRESSION').filter(([name]) => name?.text);
    call(context, { url: settings.textOrJavaPart('ENDPOINT'), method: 'POST', parameters });
  },
  tRSSInput: (context) => call(context, { url: context.settings.part('RSS') }),
  tFileFetch: fetchFile,
  tRESTRequest: (context) => context.datasets.readRecords(servedEndpoint(context)),
  tESBProviderRequest: (context) => context.datasets.readRecords(servedEndpoint(context)),
  tRESTResponse: (context) => respond(context, 'tRESTRequest'),
  tESBProviderResponse: (context) => respond(context, 'tESBProviderRequest'),
};

function call(context: ComponentContext, request: Request): void {
  const { settings, flows, steps, datasets, naming, java } = context;
  const { url, method, parameters = [], isPassedOn } = request;
  const endpoint = nameEndpoint(naming, url);
  const isRead = !method || /GET|HEAD/i.test(method);
  const values = withData(context, parameters);
  // A column in the URL or in a parameter picks what is read or deleted, like one in a WHERE clause.
  const picksRows = isRead || method === 'DELETE';
  const spliced = url.pieces.flatMap((piece) => (piece.kind === 'hole' ? piece.uses : []));
  const picking = [...spliced, ...(picksRows ? values.flatMap((value) => use(value)) : [])];
  const influences = [
    ...flows.main.influences,
    ...steps.influence('filter', readsData({ uses: picking }) ? picking : []),
  ];
  if (!isRead) {
    const columns = picksRows ? [] : [...bodyOf(context, request), ...values];
    datasets.write(endpoint, { columns, influences, sources: flows.main.sources });
  }
  if (isRead || flows.outputs.length > 0) {
    datasets.readRecords(endpoint, { influences, isPassedOn, isOnlyAnAnswer: !isRead });
  }
  // The correlation id is the only value of the request's row that the job can read along with the response.
  if (settings.isOn('USE_BUSINESS_CORRELATION')) {
    java.setGlobal(`${context.name}_CORRELATION_ID`, settings.evaluate('CORRELATION_VALUE'));
  }
}

/** The parameters whose values come from columns. */
function withData(context: ComponentContext, parameters: Parameter[]): WrittenColumn[] {
  const { steps, java } = context;
  return parameters.flatMap(([name, code]): WrittenColumn[] => {
    const label = fieldNamed(context, name) || 'parameter';
    const { uses } = java.evaluate(code);
    return readsData({ uses }) ? [{ name: label, step: steps.make(label, uses, { place: code?.place }) }] : [];
  });
}

function bodyOf({ flows, steps, java }: ComponentContext, { body, bodyColumns }: Request): WrittenColumn[] {
  if (body && FILLED.test(body.text)) {
    return [
      { name: 'body', type: 'String', step: steps.make('body', java.evaluate(body).uses, { place: body.place }) },
    ];
  }
  return flows.main.fields
    .filter(({ column }) => bodyColumns?.test(column.name))
    .map((field) => ({
      name: field.column.name,
      type: field.column.type,
      step: steps.make(field.column.name, use(field)),
    }));
}

function parametersIn({ settings }: ComponentContext, table: string, name: string, value: string): Parameter[] {
  return settings.table(table).map((row) => [row[name], row[value]]);
}

function fetchFile(context: ComponentContext): void {
  const { settings, datasets, naming, java } = context;
  const protocol = settings.value('PROTO');
  const given = settings.part(protocol === 'smb' ? 'SMB_URI' : 'URI');
  const url = flatten(given.pieces).includes('://')
    ? given
    : withPieces(given, [...text(`${protocol || 'http'}://`), ...given.pieces]);
  const source = nameFile(naming, url);
  const posts = /^http/.test(protocol) && settings.isOn('POST');
  const form = parametersIn(context, posts ? 'COMMON_PARAMS' : '', 'COMMON_PARAMS_NAME', 'COMMON_PARAMS_VALUE');
  const columns = withData(context, form);
  if (columns.length > 0) datasets.write(source, { columns });
  const uploads = posts && settings.isOn('UPLOAD');
  for (const file of uploads ? settings.cells('FILE_PARAMS', 'FILE_PARAMS_VALUE') : []) {
    datasets.copy(nameFile(naming, settings.partOf(file)), source);
  }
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
