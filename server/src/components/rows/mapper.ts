import { keys } from '../../java/environment';
import { NULL, render, transformed, type Value } from '../../java/value';
import type { Place, PlacedText } from '../../model/place';
import type { Influence, Step } from '../../model/step';
import type { Column } from '../../talend/item';
import { isSecretName } from '../../talend/secrets';
import type { XmlElement } from '../../talend/xml';
import {
  combineRows,
  Flow,
  inManner,
  literalRows,
  rejecting,
  spelledOut,
  throughStep,
  use,
  type Field,
  type Rows,
} from '../flow';
import type { Edge } from '../graph';
import type { Handler, Site } from '../site';
import { evaluateTree } from './xml-tree';

/** tMap and tXMLMap, which differ in their element names and in that a tXMLMap's column can be a tree. */
export const MAPPERS: Record<string, Handler> = {
  tMap: (site) => new Mapper(site).run(),
  tXMLMap: (site) => new Mapper(site).run(),
};

/** Such a lookup runs for each main row, after the mapper has set the globals that its query reads. */
export function isReloadedLookup({ target, link }: Edge): boolean {
  const table = tablesOf(target.component.data, 'input').find((each) => each.value('name') === link.label);
  return /RELOAD/.test(table?.value('lookupMode') ?? '');
}

const MATCHES: Record<string, string | undefined> = { ALL_MATCHES: ', all matches', FIRST_MATCH: ', first match' };

class Mapper {
  private readonly innerJoins = new Set<Influence>();

  constructor(private readonly site: Site) {}

  run(): void {
    const { data } = this.site.component;
    this.site.world.runsForEachRow = true;
    this.site.world.aliases.set('Var', 'Var');
    const inputs = tablesOf(data, 'input').map((table, index) => this.input(table, index > 0));
    const rows = combineRows([this.site.main, ...inputs]);
    for (const table of data?.all('varTables') ?? []) this.variables(table, rows);

    const outputs = tablesOf(data, 'output');
    const isReject = (table: XmlElement): boolean => isSet(table, 'reject') || isSet(table, 'rejectInnerJoin');
    const filters = new Map<XmlElement, Influence[]>();
    const flows = new Map<string, Flow>();
    // Rejects take what the ordinary outputs' filters left, so those are evaluated first.
    for (const table of [...outputs.filter((each) => !isReject(each)), ...outputs.filter(isReject)]) {
      const own = this.filter(table);
      const missed = isSet(table, 'reject') ? rejecting([...filters.values()].flat()) : [];
      if (!isReject(table)) filters.set(table, own);
      const arriving = isSet(table, 'rejectInnerJoin') ? this.unmatched(rows) : rows;
      const flow = this.output(table, combineRows([arriving, { influences: [...own, ...missed] }]));
      const name = table.value('isJoinTableOf') || (table.value('name') ?? '');
      const earlier = flows.get(name);
      flows.set(name, earlier ? this.unite(name, earlier, flow) : flow);
    }
    for (const edge of this.site.outputs) {
      const flow = flows.get(edge.link.schemaName) ?? flows.get(edge.link.label);
      if (flow) this.site.published.set(edge, flow);
    }
  }

  private input(table: XmlElement, isLookup: boolean): Rows {
    const { site } = this;
    const name = table.value('name') ?? '';
    const edge = site.inputs.find((each) => each.link.label === name);
    if (!edge) return Flow.EMPTY;
    for (const entry of isReloadedLookup(edge) ? table.all('globalMapKeysValues') : []) {
      const code = entry.text('expression');
      const key = render(site.evaluate(entry.text('name')).pieces);
      if (code)
        site.world.writeGlobal(site.run.store, key, this.evaluate(code), { place: code.place, code: code.text });
    }
    const flow = site.run.flowOf(edge);
    const hasKeys = isLookup && table.value('matchingMode') !== 'ALL_ROWS';
    const joins = hasKeys
      ? entriesOf(table).flatMap((entry) => this.joinKeys(name, entry, flow.field(entry.value('name') ?? '')))
      : [];
    const isInner = isSet(table, 'innerJoin');
    const manner = (isInner ? 'inner' : 'left outer') + (MATCHES[table.value('matchingMode') ?? ''] ?? '');
    const ownJoins = inManner(manner, joins);
    if (isInner) for (const join of ownJoins) this.innerJoins.add(join);
    const influences = [...ownJoins, ...this.filter(table)];
    site.shown.push({ name, role: 'input', place: table.startTag, flow, places: placesOf(table) });
    return combineRows([flow, { influences }]);
  }

  private unmatched({ influences, sources }: Rows): Rows {
    return {
      influences: influences.flatMap((each) => (this.innerJoins.has(each) ? rejecting([each]) : each)),
      sources,
    };
  }

  private joinKeys(row: string, entry: XmlElement, field: Field | undefined): Influence[] {
    const nested = entry.all('children').flatMap((child) => this.joinKeys(row, child, field));
    const code = entry.text('expression');
    if (!code?.text.trim()) return nested;
    const expression = `${row}.${entry.value('name') ?? ''} = ${code.text.trim()}`;
    return [
      ...this.site.influence('join', [...use(field), ...this.evaluate(code).uses], { place: code.place, expression }),
      ...nested,
    ];
  }

  private filter(table: XmlElement): Influence[] {
    const code = isSet(table, 'activateExpressionFilter') ? table.text('expressionFilter') : undefined;
    return this.site.influence('filter', this.evaluate(code).uses, { place: code?.place, expression: code?.text });
  }

  private variables(table: XmlElement, rows: Rows): void {
    const name = table.value('name') ?? 'Var';
    const entries = entriesOf(table);
    if (entries.length === 0) return;
    this.site.world.aliases.set(name, name);
    for (const entry of entries) this.site.run.store.set(keys.column(name, entry.value('name') ?? ''), NULL);
    // A variable that reads itself or a later one sees the previous row's value.
    const readsAhead = entries.some((entry, index) => {
      const code = entry.value('expression') ?? '';
      return (
        code.includes(`${name}.`) &&
        entries.slice(index).some((later) => code.includes(`${name}.${later.value('name') ?? ''}`))
      );
    });
    if (readsAhead) for (const entry of entries) this.field(name, entry, undefined, false);
    const fields = entries.map((entry) => this.field(name, entry, undefined, !readsAhead));
    this.site.shown.push({ name, role: 'variables', place: table.startTag, flow: new Flow(fields, rows) });
  }

  private output(table: XmlElement, rows: Rows): Flow {
    const name = table.value('name') ?? '';
    const schema = this.site.component.schemas.find((each) => each.name === (table.value('isJoinTableOf') || name));
    const columns = new Map(schema?.columns.map((column) => [column.name, column]));
    const fields = entriesOf(table).map((entry) => this.field(name, entry, columns.get(entry.value('name') ?? '')));
    // A repository schema can gain columns that the mapper has no entry for yet. They stay null.
    const mapped = new Set(fields.map(({ column }) => column.name));
    for (const column of schema?.columns.filter((each) => !mapped.has(each.name)) ?? []) {
      fields.push({ column, step: this.site.step(`${name}.${column.name}`, [], { place: column.place }) });
    }
    const flow = new Flow(fields, rows);
    this.site.shown.push({ name, role: 'output', place: table.startTag, flow, places: placesOf(table) });
    return flow;
  }

  private field(row: string, entry: XmlElement, stored: Column | undefined, keepsText = true): Field {
    const name = entry.value('name') ?? '';
    const { value, code } =
      entry.children.length > 0 ? evaluateTree(entry, (each) => this.evaluate(each)) : this.cell(entry);
    const step = this.site.step(`${row}.${name}`, this.converts(code, stored) ? transformed([value]) : value.uses, {
      place: code?.place ?? entry.startTag,
      expression: code?.text,
    });
    const text = keepsText && !isSecretName(name) && !literalRows.has(step) ? spelledOut(value) : undefined;
    if (text) literalRows.set(step, [text]);
    this.site.run.store.set(
      keys.column(row, name),
      throughStep(text ?? { pieces: [{ kind: 'hole', reason: 'runtime', uses: [] }], uses: [] }, step),
    );
    return { column: stored ?? columnOf(entry), step };
  }

  /** With auto-conversion on, a bare column is converted to the type of the output column. */
  private converts(code: PlacedText | undefined, target: Column | undefined): boolean {
    const { site } = this;
    if (!code || !target || !site.settings.isOn('ENABLE_AUTO_CONVERT_TYPE')) return false;
    const [, row, name = ''] = /^\s*(\w+)\.(\w+)\s*$/.exec(code.text) ?? [];
    const edge = site.inputs.find(({ link }) => link.label === row);
    const source = edge && site.run.flowOf(edge).field(name)?.column;
    return source !== undefined && source.type !== target.type && target.type !== 'Object';
  }

  private cell(entry: XmlElement): { value: Value; code?: PlacedText } {
    const code = entry.text('expression');
    return code?.text.trim() ? { value: this.evaluate(code), code } : { value: NULL };
  }

  private evaluate(code: PlacedText | undefined): Value {
    return this.site.evaluate(code && this.site.component.type === 'tXMLMap' ? withoutPaths(code) : code);
  }

  /** A join table adds its rows to another output. */
  private unite(name: string, first: Flow, second: Flow): Flow {
    const fields = first.fields.map((field): Field => {
      const { column } = field;
      const step: Step = this.site.step(`${name}.${column.name}`, [...use(field), ...use(second.field(column.name))], {
        place: column.place,
      });
      return { column, step };
    });
    return new Flow(fields, combineRows([first, second]));
  }
}

/** `[row1.body:/a/b]` picks a node out of a document. It becomes a call on the column, of the same length. */
function withoutPaths(code: PlacedText): PlacedText {
  const text = code.text.replace(/\[(\w+\.\w+):[^\]]*\]/g, (path, column: string) =>
    `${column}.x()`.padEnd(path.length),
  );
  return { text, place: code.place, placeOf: (start, end) => code.placeOf(start, end) };
}

function tablesOf(data: XmlElement | undefined, side: 'input' | 'output'): XmlElement[] {
  return data?.children.filter(({ name }) => name === `${side}Tables` || name === `${side}Trees`) ?? [];
}

function entriesOf(table: XmlElement): XmlElement[] {
  return table.children.filter(({ name }) => name === 'mapperTableEntries' || name === 'nodes');
}

function placesOf(table: XmlElement): Map<string, Place> {
  return new Map(entriesOf(table).map((entry) => [entry.value('name') ?? '', entry.place]));
}

function isSet(table: XmlElement, attribute: string): boolean {
  return table.value(attribute) === 'true';
}

function columnOf(entry: XmlElement): Column {
  const name = entry.value('name') ?? '';
  const type = (entry.value('type') ?? '').replace(/^id_/, '');
  return {
    name,
    physicalName: name,
    type,
    databaseType: '',
    isKey: false,
    comment: '',

    place: entry.startTag,
  };
}
