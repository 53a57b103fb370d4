import { createHash } from 'node:crypto';
import { XMLBuilder } from 'fast-xml-parser';
import routineSource from './OpenLineageUtil.java?raw';

export const PROJECT = 'OPENLINEAGE_KIT';

/** The three lines that the joblet holds, and that editions without joblets put into each job. */
export const CALLS = {
  start: 'OpenLineageUtil.start(globalMap, context, projectName, jobName, contextStr, pid, fatherPid, rootPid);',
  error: 'OpenLineageUtil.error(globalMap, input_row.type, input_row.origin, input_row.message);',
  end: 'OpenLineageUtil.end(globalMap, status);',
};

const [ROUTINE, JOBLET, GROUP] = ['OpenLineageUtil', 'jl_OpenLineage', 'OpenLineage'];
const VERSION = '0.1';
/** Studio imports items of its own version or an older one. */
const STUDIO = 'Talend Open Studio for Data Integration-7.1.1.20181026_1147';
const XMI = { 'xmi:version': '2.0', 'xmlns:xmi': 'http://www.omg.org/XMI' };
const PROPERTIES = { ...XMI, 'xmlns:TalendProperties': 'http://www.talend.org/properties' };

const VARIABLES = [
  ['ol_url', 'String', '', 'The address of the lineage API, such as http://marquez:5000'],
  ['ol_namespace', 'String', '', "The jobs' namespace. Leave it empty for the one that talend-lineage uses."],
  ['ol_api_key', 'Password', '', 'Sent as a bearer token'],
  ['ol_enabled', 'Boolean', 'true', 'false sends and keeps nothing'],
] as const;

const LOG_COLUMNS =
  'moment:Date:0 pid:String:20 root_pid:String:20 father_pid:String:20 project:String:50 job:String:255 ' +
  'context:String:50 priority:Integer:3 type:String:255 origin:String:255 message:String:255 code:Integer:3';

type Element = Record<string, unknown>;

/** The files of a Studio export, by their path in the archive. Ids are fixed, so a newer kit replaces an older one. */
export function studioItems(): Record<string, string> {
  return {
    [`${PROJECT}/talend.project`]: projectXml(),
    ...itemFiles('code/routines', ROUTINE, routineSource, 'RoutineItem', {}, { content: '/' }),
    ...itemFiles(
      'context',
      GROUP,
      groupXml(),
      'ContextItem',
      { defaultContext: 'Default' },
      { context: idOf('Default') },
    ),
    ...itemFiles('joblets', JOBLET, jobletXml(), 'JobletProcessItem', {}, { jobletProcess: '/0', icon: '/1' }),
  };
}

function itemFiles(
  folder: string,
  label: string,
  content: string,
  kind: string,
  attributes: Record<string, string>,
  references: Record<string, string>,
): Record<string, string> {
  const [property, state, item] = [idOf(`${label} property`), idOf(`${label} state`), idOf(`${label} item`)];
  const name = `${label}_${VERSION}`;
  const author = element('author', { href: `${folder.replace(/[^/]+/g, '..')}/talend.project#${idOf('user')}` });
  const about = { id: idOf(label), label, purpose: 'Reports runs as OpenLineage events', version: VERSION };
  const properties = element('xmi:XMI', PROPERTIES, [
    element('TalendProperties:Property', { 'xmi:id': property, ...about, statusCode: '', item, displayName: label }, [
      author,
    ]),
    element('TalendProperties:ItemState', { 'xmi:id': state, path: '' }),
    element(
      `TalendProperties:${kind}`,
      { 'xmi:id': item, property, state, ...attributes },
      Object.entries(references).map(([tag, fragment]) => element(tag, { href: `${name}.item#${fragment}` })),
    ),
  ]);
  return {
    [`${PROJECT}/${folder}/${name}.item`]: content,
    [`${PROJECT}/${folder}/${name}.properties`]: xmlOf(properties),
  };
}

function projectXml(): string {
  const project = {
    label: 'OpenLineage_Kit',
    description: '',
    language: 'java',
    technicalLabel: PROJECT,
    local: 'true',
  };
  const versions = { productVersion: STUDIO, itemsRelationVersion: '1.3' };
  const check = 'org.talend.repository.model.migration.CheckProductVersionMigrationTask';
  return xmlOf(
    element('xmi:XMI', PROPERTIES, [
      element('TalendProperties:Project', { 'xmi:id': idOf(PROJECT), ...project, author: idOf('user'), ...versions }, [
        element('migrationTask', { 'xmi:id': idOf(check), id: check, breaks: '7.1.0', version: '7.1.1' }),
      ]),
      element('TalendProperties:User', { 'xmi:id': idOf('user'), login: 'talend-lineage@example.com' }),
    ]),
  );
}

function groupXml(): string {
  const namespace = { 'xmlns:talendfile': 'platform:/resource/org.talend.model/model/TalendFile.xsd' };
  const context = { ...XMI, ...namespace, 'xmi:id': idOf('Default'), confirmationNeeded: 'false', name: 'Default' };
  return xmlOf(
    element(
      'talendfile:ContextType',
      context,
      variables((name) => ({ 'xmi:id': idOf(name) })),
    ),
  );
}

function variables(origin: (name: string) => Record<string, string>): Element[] {
  return VARIABLES.map(([name, type, value, comment]) => {
    const prompt = { prompt: `${name}?`, promptNeeded: 'false' };
    return element('contextParameter', { ...origin(name), comment, name, ...prompt, type: `id_${type}`, value });
  });
}

function jobletXml(): string {
  const catches = (name: string, value: boolean): Element => parameter('CHECK', `CATCH_${name}`, String(value));
  const code = (call: string): Element[] => [
    parameter('MEMO_JAVA', 'CODE', call),
    parameter('MEMO_IMPORT', 'IMPORT', `import routines.${ROUTINE};`),
  ];
  const process = element('model:JobletProcess', { defaultContext: 'Default', jobType: 'Standard' }, [
    element(
      'context',
      { confirmationNeeded: 'false', name: 'Default' },
      variables(() => ({ repositoryContextId: idOf(GROUP) })),
    ),
    element('parameters', {}, [
      parameter('TEXT', 'SCREEN_OFFSET_X', '0'),
      parameter('TEXT', 'SCREEN_OFFSET_Y', '0'),
      element('routinesParameter', { id: idOf(ROUTINE), name: ROUTINE }),
    ]),
    node('tPrejob_1', '0.102', 0, 0, []),
    node('tJava_1', '0.101', 1, 0, code(CALLS.start), []),
    node(
      'tLogCatcher_1',
      '0.101',
      0,
      1,
      [catches('JAVA_EXCEPTION', true), catches('TDIE', true), catches('TWARN', false)],
      logColumns(),
    ),
    node('tJavaRow_1', '0.101', 1, 1, code(CALLS.error), logColumns()),
    node('tPostjob_1', '0.102', 0, 2, []),
    node('tJava_2', '0.101', 1, 2, code(CALLS.end), []),
    link('tPrejob_1', 'tJava_1', 'OnComponentOk1'),
    link('tLogCatcher_1', 'tJavaRow_1', 'row1'),
    link('tPostjob_1', 'tJava_2', 'OnComponentOk2'),
    ...['tPrejob_1', 'tJava_1', 'tLogCatcher_1', 'tPostjob_1', 'tJava_2'].map((start) =>
      element('subjob', {}, [parameter('TEXT', 'UNIQUE_NAME', start)]),
    ),
  ]);
  const namespaces = { ...PROPERTIES, 'xmlns:model': 'http://www.talend.com/joblet.ecore' };
  return xmlOf(element('xmi:XMI', namespaces, [process, element('TalendProperties:ByteArray', {})]));
}

function node(name: string, version: string, x: number, y: number, settings: Element[], columns?: Element[]): Element {
  const position = { offsetLabelX: '0', offsetLabelY: '0', posX: String(96 + 224 * x), posY: String(64 + 128 * y) };
  return element('node', { componentName: name.replace(/_\d+$/, ''), componentVersion: version, ...position }, [
    parameter('TEXT', 'UNIQUE_NAME', name),
    ...settings,
    parameter('TEXT', 'CONNECTION_FORMAT', 'row'),
    ...(columns ? [element('metadata', { connector: 'FLOW', name }, columns)] : []),
  ]);
}

function link(source: string, target: string, name: string): Element {
  const kind = name.startsWith('row')
    ? { connectorName: 'FLOW', label: name, lineStyle: '0' }
    : { connectorName: 'COMPONENT_OK', label: 'OnComponentOk', lineStyle: '3' };
  const ends = { metaname: source, offsetLabelX: '0', offsetLabelY: '0', source, target };
  return element('connection', { ...kind, ...ends }, [parameter('TEXT', 'UNIQUE_NAME', name)]);
}

function logColumns(): Element[] {
  return LOG_COLUMNS.split(' ').map((column) => {
    const [name = '', type, length = ''] = column.split(':');
    const pattern: Record<string, string> = type === 'Date' ? { pattern: '"yyyy-MM-dd HH:mm:ss"' } : {};
    const typing = { precision: '0', sourceType: '', type: `id_${type}` };
    return element('column', { defaultValue: '', key: 'false', length, name, nullable: 'true', ...pattern, ...typing });
  });
}

function parameter(field: string, name: string, value: string): Element {
  return element('elementParameter', { field, name, value });
}

function element(tag: string, attributes: Record<string, string>, children: Element[] = []): Element {
  return { [tag]: children, ':@': attributes };
}

function xmlOf(root: Element): string {
  const options = { preserveOrder: true, ignoreAttributes: false, attributeNamePrefix: '', format: true };
  const builder = new XMLBuilder({ ...options, suppressEmptyNode: true, suppressBooleanAttributes: false });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${builder.build([root]).trim()}\n`;
}

/** In the form of Studio's own ids. */
function idOf(name: string): string {
  return `_${createHash('sha256').update(`talend-lineage ${name}`).digest().toString('base64url', 0, 16)}`;
}
