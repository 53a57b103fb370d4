import type { LinkKind } from '../model/job-lineage';
import type { Place } from '../model/place';
import { unescapeJava } from './escapes';
import type { Column, Component, Context, ContextVariable, Item, JobItem, Link, Schema } from './item';
import { memoized } from './memoized';
import { isSecretName } from './secrets';
import { Settings } from './settings';
import { parseXml, type XmlFault } from './xml';
import type { XmlElement } from './xml-element';

export interface ItemFault {
  kind: XmlFault['kind'] | 'not-talend';
  /** The cause, as a clause: "it is empty". */
  message: string;
  place: Place;
}

export type ItemResult = { item: Item; fault?: undefined } | { item?: undefined; fault: ItemFault };

/** Reads the text of an `.item` file. What it is follows from its root element, never from its folder. */
export function readItem(file: string, text: string): ItemResult {
  const { root, fault } = parseXml(file, text);
  if (fault) return { fault };
  const tops = root.name === 'XMI' ? root.children : [root];
  const job = tops.find((top) => top.name === 'ProcessType' || top.name === 'JobletProcess');
  if (job) return { item: readJob(file, job, passwordVariables(text)) };
  const contexts = tops.filter((top) => top.name === 'ContextType');
  if (contexts.length > 0)
    return { item: { kind: 'context-group', file, contexts: contexts.map((each) => readContext(each)) } };
  const message = `it is no Talend job, joblet or context group (its root element is ${root.name.slice(0, 60)})`;
  return { fault: { kind: 'not-talend', message, place: root.startTag } };
}

function readJob(file: string, root: XmlElement, passwords: Set<string>): JobItem {
  return {
    kind: root.name === 'JobletProcess' ? 'joblet' : 'job',
    file,
    place: root.startTag,
    defaultContext: root.value('defaultContext') ?? 'Default',
    contexts: root.all('context').map((each) => readContext(each, passwords)),
    settings: new Settings(root.first('parameters')),
    routines:
      root
        .first('parameters')
        ?.all('routinesParameter')
        .flatMap((each) => each.value('name') ?? []) ?? [],
    components: [...root.all('node'), ...root.all('jobletNodes')].map(readComponent),
    links: root.all('connection').map(readLink),
  };
}

function readComponent(element: XmlElement): Component {
  const settings = new Settings(element);
  const type = element.value('componentName') ?? '';
  let schemas: Schema[] | undefined;
  return {
    name: settings.value('UNIQUE_NAME') || type,
    type,
    place: element.startTag,
    extent: element.place,
    position: { x: Number(element.value('posX')) || 0, y: Number(element.value('posY')) || 0 },
    settings,
    get schemas(): Schema[] {
      return (schemas ??= element.all('metadata').map(readSchema));
    },
    data: element.first('nodeData'),
    port: element.name === 'jobletNodes' ? readPort(element, type) : undefined,
  };
}

function readPort(element: XmlElement, type: string): Component['port'] {
  const isInput = element.value('input') === 'true' || type.endsWith('INPUT');
  if (element.value('trigger') === 'true') return isInput ? 'trigger-input' : 'trigger-output';
  return isInput ? 'input' : 'output';
}

function readSchema(element: XmlElement): Schema {
  let columns: Column[] | undefined;
  return {
    name: element.value('name') ?? '',
    connector: element.value('connector') ?? 'FLOW',
    // The columns are read on demand, because most components store a reject schema that nothing uses.
    get columns(): Column[] {
      return (columns ??= element.all('column').map((column) => new StoredColumn(column)));
    },
  };
}

/** Most components need only a column's name and place, so the rest is read when it is asked for. */
class StoredColumn implements Column {
  readonly name: string;
  readonly place: Place;

  constructor(private readonly element: XmlElement) {
    this.name = element.value('name') ?? '';
    this.place = element.startTag;
  }

  get physicalName(): string {
    return this.element.value('originalDbColumnName')?.trim() || this.name;
  }

  get type(): string {
    return typeName(this.element.value('type') ?? '');
  }

  get databaseType(): string {
    return this.element.value('sourceType') ?? '';
  }

  get isKey(): boolean {
    return this.element.value('key') === 'true';
  }

  get comment(): string {
    return this.element.value('comment') ?? '';
  }
}

/** Cached, so that thousands of columns share one string `Integer`. */
const typeName = memoized((stored) => stored.replace(/^id_/, ''));

const KIND_BY_LINE_STYLE: Record<string, LinkKind | undefined> = {
  0: 'main',
  1: 'subjob-ok',
  2: 'subjob-ok',
  3: 'ok',
  4: 'error',
  5: 'error',
  6: 'if',
  7: 'iterate',
  8: 'lookup',
  9: 'table',
  10: 'main',
  12: 'subjob-ok',
  13: 'ok',
};

function readLink(element: XmlElement): Link {
  const settings = new Settings(element);
  const connector = element.value('connectorName') ?? 'FLOW';
  const isTable = connector.includes('TABLE') || connector === 'ELTCOMBINE';
  const kind = isTable ? 'table' : (KIND_BY_LINE_STYLE[element.value('lineStyle') ?? '0'] ?? 'ok');
  return {
    kind,
    source: element.value('source') ?? '',
    target: element.value('target') ?? '',
    label: element.value('label') ?? '',
    connector,
    schemaName: element.value('metaname') ?? '',
    order: Number(element.value('mergeOrder') ?? element.value('outputId')) || 0,
    isActive: settings.value('ACTIVATE') !== 'false',
    condition: kind === 'if' ? settings.text('CONDITION') : undefined,
    settings,
    place: element.startTag,
  };
}

/** The variables that password fields use and nothing else does. One that also names a schema has to stay readable. */
function passwordVariables(text: string): Set<string> {
  const fields = text.match(/<elementParameter\s[^<]*?\bfield\s*=\s*["']PASSWORD["'][^<]*/g)?.join() ?? '';
  const usesIn = (xml: string, reference: string): number => xml.split(new RegExp(`${reference}\\b`)).length;
  const references = [...new Set(fields.match(/\bcontext\.\w+/g))];
  const unnamed = references.filter((each) => !isSecretName(each) && usesIn(text, each) === usesIn(fields, each));
  return new Set(unnamed.map((each) => each.slice('context.'.length)));
}

function readContext(element: XmlElement, passwords?: Set<string>): Context {
  const variables = element.all('contextParameter').map((each) => readVariable(each, passwords));
  return { name: element.value('name') ?? '', variables };
}

function readVariable(element: XmlElement, passwords?: Set<string>): ContextVariable {
  const name = element.value('name') ?? '';
  const type = (element.value('type') ?? 'id_String').replace(/^id_/, '');
  const isSecret = type === 'Password' || isSecretName(name) || !!passwords?.has(name);
  const stored = element.text('value');
  const groupId = element.value('repositoryContextId');
  const place = element.startTag;
  return {
    name,
    type,
    value: isSecret ? '' : storedValue(stored?.text ?? ''),
    isSecret,
    groupId: groupId && groupId !== 'built-in' ? groupId : undefined,
    place,
    valuePlace: stored?.text ? stored.place : place,
  };
}

/** A context value is not Java. Studio strips one pair of quotes, and inside them reads `\n` but not `\2024`. */
function storedValue(text: string): string {
  const quoted = /^(["'])([^]*)\1$/.exec(text);
  if (quoted) return (quoted[2] ?? '').replace(/\\[nbfrt"'\\]/g, unescapeJava);
  return text === 'null' ? '' : text;
}
