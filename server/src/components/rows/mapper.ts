import { isColumnKey, keys } from '../../java/environment';
import { derivedFrom, hole, NULL, render, transformed, type Value } from '../../java/value';
import { textAt, type Place, type PlacedText } from '../../model/place';
import type { Influence } from '../../model/step';
import type { Column } from '../../talend/item';
import { isSecretName, redactLiterals } from '../../talend/secrets';
import type { XmlElement } from '../../talend/xml-element';
import type { ComponentContext, Handler } from '../context/index';
import {
  combineRows,
  Flow,
  inManner,
  keysAsConditions,
  rejecting,
  throughStep,
  use,
  type Field,
  type Rows,
} from '../flow';
import type { JobLink } from '../graph';

/** tMap and tXMLMap, which differ in their element names and in that a tXMLMap's column can be a tree. */
export const MAPPERS: Record<string, Handler> = {
  tMap: (context) => new Mapper(context).run(),
  tXMLMap: (context) => new Mapper(context).run(),
};

/** A lookup with "Reload at each row" runs after the tMap has set the globals that its query reads. */
export function isReloadedLookup({ target, link }: JobLink): boolean {
  const table = tablesOf(target.component.data, 'input').find((each) => each.value('name') === link.label);
  return /RELOAD/.test(table?.value('lookupMode') ?? '');
}

const MATCHES: Record<string, string | undefined> = { ALL_MATCHES: ', all matches', FIRST_MATCH: ', first match' };

class Mapper {
  private readonly innerJoins = new Set<Influence>();
  /** The variables and output columns so far, by `Var.name`. */
  private readonly ownColumns = new Map<string, Column>();

  constructor(private readonly context: ComponentContext) {}

  run(): void {
    const { data } = this.context.component;
    this.context.java.runsForEachRow = true;
    this.context.java.aliases.set('Var', 'Var');
    const inputs = tablesOf(data, 'input').map((table, index) => this.input(table, { isLookup: index > 0 }));
    const rows = combineRows([this.context.flows.main, ...inputs]);
    for (const table of data?.all('varTables') ?? []) this.variables(table, rows);

    const outputs = tablesOf(data, 'output');
    const isReject = (table: XmlElement): boolean => isSet(table, 'reject') || isSet(table, 'rejectInnerJoin');
    const filters = new Map<XmlElement, Influence[]>();
    const flows = new Map<string, Flow>();
    // A reject output takes the rows that fail the ordinary outputs' filters, so those are evaluated first.
    for (const table of [...outputs.filter((each) => !isReject(each)), ...outputs.filter(isReject)]) {
      const own = this.filter(table);
      const missed = isSet(table, 'reject') ? rejecting([...filters.values()].flat()) : [];
      if (!isReject(table)) filters.set(table, own);
      const arriving = isSet(table, 'rejectInnerJoin') ? this.unmatched(rows) : rows;
      const output = (): Flow => this.output(table, combineRows([arriving, { influences: [...own, ...missed] }]));
      const isOnlyUnmatched = isSet(table, 'rejectInnerJoin') && !isSet(table, 'reject');
      const flow = isOnlyUnmatched ? this.withoutMatch(output) : output();
      const name = table.value('isJoinTableOf') || (table.value('name') ?? '');
      const earlier = flows.get(name);
      flows.set(name, earlier ? this.unite(name, earlier, flow) : flow);
    }
    for (const edge of this.context.flows.outputs) {
      const flow = flows.get(edge.link.schemaName) ?? flows.get(edge.link.label);
      if (flow) this.context.flows.sent.set(edge, flow);
    }
  }

  private input(table: XmlElement, { isLookup = false }): Rows {
    const { context } = this;
    const name = table.value('name') ?? '';
    const edge = context.flows.inputs.find((each) => each.link.label === name);
    if (!edge) return Flow.EMPTY;
    for (const entry of isReloadedLookup(edge) ? table.all('globalMapKeysValues') : []) {
      const code = entry.text('expression');
      const key = render(context.java.evaluate(entry.text('name')).pieces);
      if (code)
        context.java.writeGlobal(context.walk.store, key, this.evaluate(code), { place: code.place, code: code.text });
    }
    const flow = context.walk.flowOf(edge);
    const hasKeys = isLookup && table.value('matchingMode') !== 'ALL_ROWS';
    const joins = hasKeys
      ? entriesOf(table).flatMap((entry) => this.joinKeys(name, entry, flow.field(entry.value('name') ?? '')))
      : [];
    const isInner = isSet(table, 'innerJoin');
    const manner = (isInner ? 'inner' : 'left outer') + (MATCHES[table.value('matchingMode') ?? ''] ?? '');
    const ownJoins = inManner(manner, joins);
    if (isInner) for (const join of ownJoins) this.innerJoins.add(join);
    const influences = [...ownJoins, ...this.filter(table)];
    if (isLookup) context.java.lookupKeys.set(name, keysAsConditions(flow, influences));
    context.flows.shown.push({ name, role: 'input', place: table.startTag, flow, places: placesOf(table) });
    return combineRows([flow, { influences }]);
  }

  /** The rows that "Catch lookup inner join reject" takes. */
  private unmatched({ influences, sources }: Rows): Rows {
    const failed = influences.flatMap((each) => (this.innerJoins.has(each) ? rejecting([each]) : each));
    return { influences: failed, sources };
  }

  /** In a row that an inner join rejects, the last such lookup found nothing, and those after it were never tried. */
  private withoutMatch(output: () => Flow): Flow {
    const { component, walk, flows } = this.context;
    const lookups = tablesOf(component.data, 'input').slice(1);
    const last = lookups.findLastIndex((table) => isSet(table, 'innerJoin'));
    // A row that only fails its lookup's filter has been found, and keeps its values.
    const empty = lookups.filter(
      (table, index) => last >= 0 && (index > last || (index === last && !isSet(table, 'activateExpressionFilter'))),
    );
    if (empty.length === 0) return output();
    const { store } = walk;
    const own = (walk.store = store.fork());
    for (const name of empty.map((table) => table.value('name') ?? '')) {
      const { fields } = flows.on(flows.inputs.find(({ link }) => link.label === name));
      for (const { column } of fields) own.set(keys.column(name, column.name), NULL);
    }
    for (const table of component.data?.all('varTables') ?? []) {
      for (const entry of entriesOf(table)) this.field(table.value('name') ?? 'Var', entry, undefined);
    }
    const flow = output();
    walk.store = store;
    for (const [key, value] of own.changes) if (!isColumnKey(key)) store.set(key, value);
    return flow;
  }

  private joinKeys(row: string, entry: XmlElement, field: Field | undefined): Influence[] {
    const nested = entry.all('children').flatMap((child) => this.joinKeys(row, child, field));
    const code = entry.text('expression');
    if (!code?.text.trim()) return nested;
    const expression = `${row}.${entry.value('name') ?? ''} = ${code.text.trim()}`;
    const uses = [...use(field), ...this.evaluate(code).uses];
    return [...this.context.steps.influence('join', uses, { place: code.place, expression }), ...nested];
  }

  private filter(table: XmlElement): Influence[] {
    const code = isSet(table, 'activateExpressionFilter') ? table.text('expressionFilter') : undefined;
    const { uses } = this.evaluate(code);
    return this.context.steps.influence('filter', uses, { place: code?.place, expression: code?.text });
  }

  private variables(table: XmlElement, rows: Rows): void {
    const name = table.value('name') ?? 'Var';
    const entries = entriesOf(table);
    if (entries.length === 0) return;
    this.context.java.aliases.set(name, name);
    for (const entry of entries) this.context.walk.store.set(keys.column(name, entry.value('name') ?? ''), NULL);
    // `Var.total = Var.total + row1.a` reads the previous row's value, so the table is evaluated twice.
    const readsAhead = entries.some((entry, index) => {
      const code = entry.value('expression') ?? '';
      return (
        code.includes(`${name}.`) &&
        entries.slice(index).some((later) => code.includes(`${name}.${later.value('name') ?? ''}`))
      );
    });
    if (readsAhead) for (const entry of entries) this.field(name, entry, undefined, { keepsText: false });
    const fields = entries.map((entry) => this.field(name, entry, undefined, { keepsText: !readsAhead }));
    this.context.flows.shown.push({ name, role: 'variables', place: table.startTag, flow: new Flow(fields, rows) });
  }

  private output(table: XmlElement, rows: Rows): Flow {
    const name = table.value('name') ?? '';
    const schema = this.context.component.schemas.find((each) => each.name === (table.value('isJoinTableOf') || name));
    const columns = new Map(schema?.columns.map((column) => [column.name, column]));
    const fields = entriesOf(table).map((entry) => this.field(name, entry, columns.get(entry.value('name') ?? '')));
    // A repository schema can gain columns that the mapper has no entry for yet. They stay null.
    const mapped = new Set(fields.map(({ column }) => column.name));
    for (const column of schema?.columns.filter((each) => !mapped.has(each.name)) ?? []) {
      fields.push({ column, step: this.context.steps.make(`${name}.${column.name}`, [], { place: column.place }) });
    }
    const flow = new Flow(fields, rows);
    this.context.flows.shown.push({ name, role: 'output', place: table.startTag, flow, places: placesOf(table) });
    return flow;
  }

  private field(row: string, entry: XmlElement, stored: Column | undefined, { keepsText = true } = {}): Field {
    const name = entry.value('name') ?? '';
    const { value, code } = entry.children.length > 0 ? this.tree(entry) : this.cell(entry);
    const column = stored ?? columnOf(entry);
    const uses = this.converts(code, column) ? transformed([value]) : value.uses;
    const place = code?.place ?? entry.startTag;
    const step = this.context.steps.make(`${row}.${name}`, uses, { place, expression: code?.text });
    const text = keepsText && !isSecretName(name) ? this.context.steps.keepText(step, value) : undefined;
    this.context.walk.store.set(keys.column(row, name), throughStep(text ?? hole('runtime'), step));
    this.ownColumns.set(`${row}.${name}`, column);
    return { column, step };
  }

  /** With auto-conversion on, a bare column is converted to the type of the output column or variable. */
  private converts(code: PlacedText | undefined, target: Column): boolean {
    const { context } = this;
    if (!code || !target.type || !context.settings.isOn('ENABLE_AUTO_CONVERT_TYPE')) return false;
    const [, row, name = ''] = /^\s*(\w+)\.(\w+)\s*$/.exec(code.text) ?? [];
    const edge = context.flows.inputs.find(({ link }) => link.label === row);
    const source = edge ? context.walk.flowOf(edge).field(name)?.column : this.ownColumns.get(`${row}.${name}`);
    return source !== undefined && source.type !== target.type && target.type !== 'Object';
  }

  /** A tXMLMap's Document column is built from the expressions at every depth of its tree. */
  private tree(column: XmlElement): { value: Value; code: PlacedText } {
    const codes = expressionsIn(column);
    const text = codes
      .map(({ code, isSecret }) => (isSecret ? redactLiterals(code.text) : code.text).trim())
      .join(', ');
    return { value: derivedFrom(codes.map(({ code }) => this.evaluate(code))), code: textAt(text, column.startTag) };
  }

  private cell(entry: XmlElement): { value: Value; code?: PlacedText } {
    const code = entry.text('expression');
    return code?.text.trim() ? { value: this.evaluate(code), code } : { value: NULL };
  }

  private evaluate(code: PlacedText | undefined): Value {
    return this.context.java.evaluate(code && this.context.type === 'tXMLMap' ? withoutPaths(code) : code);
  }

  /** A join table adds its rows to another output. */
  private unite(name: string, first: Flow, second: Flow): Flow {
    const fields = first.fields.map((field): Field => {
      const { column } = field;
      const uses = [...use(field), ...use(second.field(column.name))];
      return { column, step: this.context.steps.make(`${name}.${column.name}`, uses, { place: column.place }) };
    });
    return new Flow(fields, combineRows([first, second]));
  }
}

/** `[row1.body:/a/b]` picks a node out of a document. We parse it as `row1.body.x()`, padded so that offsets hold. */
function withoutPaths(code: PlacedText): PlacedText {
  const text = code.text.replace(/\[(\w+\.\w+):[^\]]*\]/g, (path, column: string) =>
    `${column}.x()`.padEnd(path.length),
  );
  return { text, place: code.place, placeOf: (start, end) => code.placeOf(start, end) };
}

export function tablesOf(data: XmlElement | undefined, side: 'input' | 'output'): XmlElement[] {
  return data?.children.filter(({ name }) => name === `${side}Tables` || name === `${side}Trees`) ?? [];
}

function entriesOf(table: XmlElement): XmlElement[] {
  return table.children.filter(({ name }) => name === 'mapperTableEntries' || name === 'nodes');
}

/** A column, or a tXMLMap's node such as `wsse:Password`. All that lies in it is secret too, at any depth. */
export function isSecretEntry(entry: XmlElement): boolean {
  return (entry.value('name') ?? '').split(':').some(isSecretName);
}

function expressionsIn(element: XmlElement, isInSecret = false): { code: PlacedText; isSecret: boolean }[] {
  const code = element.text('expression');
  const isSecret = isInSecret || isSecretEntry(element);
  const below = element.all('children').flatMap((child) => expressionsIn(child, isSecret));
  return code?.text.trim() ? [{ code, isSecret }, ...below] : below;
}

function placesOf(table: XmlElement): Map<string, Place> {
  return new Map(entriesOf(table).map((entry) => [entry.value('name') ?? '', entry.place]));
}

export function isSet(table: XmlElement, attribute: string): boolean {
  return table.value(attribute) === 'true';
}

function columnOf(entry: XmlElement): Column {
  const name = entry.value('name') ?? '';
  const type = (entry.value('type') ?? '').replace(/^id_/, '');
  return { name, physicalName: name, type, databaseType: '', isKey: false, comment: '', place: entry.startTag };
}
