/** Builds the XML of Talend items, cut down to what a test is about. */

export type Row = Record<string, string>;
export type SettingValues = Record<string, string | boolean | Row[]>;

/** `name`, `name:Type`, `name=db_name`, with a leading `*` for a key: `*id=ID:Integer`. */
export type Columns = string;

export interface MapperTable {
  name: string;
  /** Column to expression. For an input, the expression is its join key. */
  entries?: Row;
  filter?: string;
  attributes?: Row;
  /** More child elements. */
  xml?: string;
}

export function escapeXml(text: string): string {
  return text.replace(
    /[&<>"\n\r\t]/g,
    (c) => ({ '&': '&amp;', '<': '&lt;', '"': '&quot;' })[c] ?? `&#${c.charCodeAt(0)};`,
  );
}

function attributes(values: Record<string, string | undefined>): string {
  return Object.entries(values)
    .map(([name, value]) => (value === undefined ? '' : ` ${name}="${escapeXml(value)}"`))
    .join('');
}

function settingsXml(settings: SettingValues): string {
  return Object.entries(settings)
    .map(([name, value]) => {
      if (!Array.isArray(value)) {
        const field = /^PASS(WORD)?$/.test(name) ? 'PASSWORD' : 'TEXT';
        return `    <elementParameter${attributes({ field, name, value: String(value) })}/>\n`;
      }
      const cells = value.flatMap(Object.entries).map(([elementRef, cell]) => {
        return `      <elementValue${attributes({ elementRef, value: cell })}/>\n`;
      });
      return `    <elementParameter field="TABLE" name="${name}">\n${cells.join('')}    </elementParameter>\n`;
    })
    .join('');
}

function schemaXml(connector: string, name: string, columns: Columns): string {
  const lines = columns
    .split(/\s+/)
    .filter(Boolean)
    .map((column) => {
      const [, key, label, physical, type] = /^(\*?)([^=:]+)(?:=([^:]+))?(?::(\w+))?$/.exec(column)!;
      const values = {
        key: String(!!key),
        name: label,
        originalDbColumnName: physical,
        type: `id_${type ?? 'String'}`,
      };
      return `      <column${attributes(values)}/>\n`;
    });
  return `    <metadata${attributes({ connector, name })}>\n${lines.join('')}    </metadata>\n`;
}

function tableXml(tag: string, table: MapperTable): string {
  const filter = table.filter ? { expressionFilter: table.filter, activateExpressionFilter: 'true' } : {};
  const entries = Object.entries(table.entries ?? {}).map(([name, expression]) => {
    return `        <mapperTableEntries${attributes({ name, expression: expression || undefined, type: 'id_String' })}/>\n`;
  });
  return `      <${tag}${attributes({ name: table.name, ...filter, ...table.attributes })}>\n${entries.join('')}${table.xml ?? ''}      </${tag}>\n`;
}

const LINE_STYLES: Row = {
  SUBJOB_OK: '1',
  COMPONENT_OK: '3',
  SUBJOB_ERROR: '4',
  RUN_IF: '6',
  ITERATE: '7',
  TABLE: '9',
};

export class JobBuilder {
  private readonly contexts: string[] = [];
  private readonly nodes: string[] = [];
  private readonly links: string[] = [];
  private jobSettings: SettingValues = {};
  private defaultContext?: string;

  /** The first context is the default. A name may carry a type: `{ 'db_key:Password': 'x' }`. */
  context(values: Row, name = 'Default', groupId?: string): this {
    this.defaultContext ??= name;
    this.contexts.push(`  <context name="${name}">\n${variablesXml(values, groupId)}  </context>\n`);
    return this;
  }

  settings(settings: SettingValues): this {
    this.jobSettings = settings;
    return this;
  }

  /** `name` is like `tMysqlInput_1`, which also gives the type; `tDBInput_1:tMysqlInput` states it. */
  node(name: string, settings: SettingValues = {}, columns: Columns | Record<string, Columns> = '', xml = ''): this {
    const [uniqueName, type = name.replace(/_\d+$/, '')] = name.split(':') as [string, string?];
    const schemas = Object.entries(typeof columns === 'string' ? { FLOW: columns } : columns).map(([port, list]) =>
      // Upper case names a port; anything else is a mapper's output.
      /^[A-Z_\d]+$/.test(port)
        ? schemaXml(port, port === 'FLOW' ? uniqueName : port, list)
        : schemaXml('FLOW', port, list),
    );
    const start = attributes({ componentName: type, posX: String(160 * this.nodes.length), posY: '64' });
    this.nodes.push(
      `  <node${start}>\n${settingsXml({ UNIQUE_NAME: uniqueName, ...settings })}${schemas.join('')}${xml}  </node>\n`,
    );
    return this;
  }

  map(name: string, tables: { inputs: MapperTable[]; variables?: Row; outputs: MapperTable[] }): this {
    const schemas = Object.fromEntries(
      tables.outputs.map((out) => [out.name, Object.keys(out.entries ?? {}).join(' ')]),
    );
    const xml = [
      tableXml('varTables', { name: 'Var', entries: tables.variables }),
      ...tables.outputs.map((table) => tableXml('outputTables', table)),
      ...tables.inputs.map((table) => tableXml('inputTables', table)),
    ];
    return this.node(
      name,
      {},
      schemas,
      `    <nodeData xsi:type="TalendMapper:MapperData">\n${xml.join('')}    </nodeData>\n`,
    );
  }

  /** A joblet's port: `INPUT_1`, `OUTPUT_1`, `TRIGGER_INPUT_1` or `TRIGGER_OUTPUT_1`. */
  port(name: string, columns: Columns = ''): this {
    const type = name.replace(/_\d+$/, '');
    const start = attributes({
      componentName: type,
      input: String(type.endsWith('INPUT')),
      trigger: String(type.startsWith('TRIGGER')),
    });
    this.nodes.push(
      `  <jobletNodes${start}>\n${settingsXml({ UNIQUE_NAME: name })}${schemaXml('FLOW', name, columns)}  </jobletNodes>\n`,
    );
    return this;
  }

  /** A row link. From a mapper, `label` names the output table. */
  flow(source: string, label: string, target: string, options: { port?: string; lookup?: boolean } = {}): this {
    const metaname = /Map_\d+$/.test(source) ? label : source;
    return this.link({
      connectorName: options.port ?? 'FLOW',
      label,
      lineStyle: options.lookup ? '8' : '0',
      metaname,
      source,
      target,
    });
  }

  /** Any other link: `SUBJOB_OK`, `COMPONENT_OK`, `SUBJOB_ERROR`, `RUN_IF`, `ITERATE` or an ELT `TABLE`. */
  trigger(
    source: string,
    connectorName: string,
    target: string,
    label = connectorName,
    settings: SettingValues = {},
  ): this {
    return this.link(
      { connectorName, label, lineStyle: LINE_STYLES[connectorName]!, metaname: label, source, target },
      settings,
    );
  }

  link(values: Row, settings: SettingValues = {}): this {
    this.links.push(`  <connection${attributes(values)}>\n${settingsXml(settings)}  </connection>\n`);
    return this;
  }

  xml(): string {
    return `${DECLARATION}<talendfile:ProcessType ${NAMESPACES} defaultContext="${this.defaultContext ?? 'Default'}">\n${this.body()}</talendfile:ProcessType>\n`;
  }

  jobletXml(): string {
    return `${DECLARATION}<xmi:XMI ${NAMESPACES} xmlns:model="http://www.talend.com/joblet.ecore">\n<model:JobletProcess defaultContext="${this.defaultContext ?? 'Default'}">\n${this.body()}</model:JobletProcess>\n</xmi:XMI>\n`;
  }

  private body(): string {
    return [
      ...this.contexts,
      `  <parameters>\n${settingsXml(this.jobSettings)}  </parameters>\n`,
      ...this.nodes,
      ...this.links,
    ].join('');
  }
}

export function job(): JobBuilder {
  return new JobBuilder();
}

export function contextGroupXml(contexts: Record<string, Row>): string {
  const body = Object.entries(contexts).map(
    ([name, values]) =>
      `  <talendfile:ContextType name="${name}">\n${variablesXml(values)}  </talendfile:ContextType>\n`,
  );
  return `${DECLARATION}<xmi:XMI ${NAMESPACES}>\n${body.join('')}</xmi:XMI>\n`;
}

function variablesXml(values: Row, repositoryContextId?: string): string {
  return Object.entries(values)
    .map(([key, value]) => {
      const [name, type = 'String'] = key.split(':');
      return `    <contextParameter${attributes({ name, repositoryContextId, type: `id_${type}`, value })}/>\n`;
    })
    .join('');
}

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';
const NAMESPACES = [
  'xmlns:xmi="http://www.omg.org/XMI"',
  'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"',
  'xmlns:TalendMapper="http://www.talend.org/mapper"',
  'xmlns:talendfile="platform:/resource/org.talend.model/model/TalendFile.xsd"',
].join(' ');
