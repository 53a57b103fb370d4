import { groupBy } from '../model/collections';
import type { Gap } from '../model/gap';
import type { PlacedText } from '../model/place';
import type { Influence, InfluenceKind, Step, Use } from '../model/step';
import type { Column, Schema } from '../talend/item';
import { combineRows, rejecting, use, type Field, type Flow, type Rows } from './flow';
import type { Site, StepDetails } from './site';

/** The ways in which transforms hand columns on. */

/** What a transform does to one column: nothing (undefined), or the uses and details of its new step. */
export type Change = (column: Column, incoming: Field | undefined) => (StepDetails & { uses: Use[] }) | undefined;

/** Sends the main flow on by column name. A column that nothing fills is null, as are a reject's error columns. */
export function passOn(site: Site, influences: Influence[] = [], change?: Change): void {
  const { main } = site;
  site.produce(rowsAfter([main], influences), (column, label) => {
    const incoming = main.field(column.name);
    const changed = change?.(column, incoming);
    return site.step(label, changed?.uses ?? use(incoming), { place: column.place, ...changed });
  });
}

/** The rows of each schema, after a component's own clauses. Its reject flow takes those that fail them. */
export function rowsAfter(flows: Flow[], clauses: Influence[]): (schema: Schema) => Rows {
  return ({ connector }) =>
    combineRows([...flows, { influences: /^(?:REJECT|DUPLICATE)$/.test(connector) ? rejecting(clauses) : clauses }]);
}

/** Merges flows by column position, up to the shorter schema. */
export function passByPosition(site: Site, flows: Flow[], gaps?: Gap[]): void {
  site.produce(combineRows(flows), (column, label, index) =>
    site.step(
      label,
      flows.flatMap((flow) => use(flow.fields[index])),
      { place: column.place, gaps },
    ),
  );
}

/** Cells that name columns, such as sort keys, as one influence on the rows. */
export function influenceOf(
  site: Site,
  kind: InfluenceKind,
  cells: (PlacedText | undefined)[],
  flow: Flow = site.main,
): Influence[] {
  const named = cells.filter((cell) => cell !== undefined);
  const uses = named.flatMap((cell) => use(flow.field(cell.text)));
  return site.influence(kind, uses, { place: named[0]?.place, expression: named.map((cell) => cell.text).join(', ') });
}

export function influenceOfAll(site: Site, kind: InfluenceKind, steps: { step: Step }[]): Influence[] {
  return site.influence(
    kind,
    steps.flatMap((each) => use(each)),
  );
}

export function cells(site: Site, table: string, column: string, flag?: string): (PlacedText | undefined)[] {
  return site.settings
    .table(table)
    .filter((row) => !flag || row[flag]?.text === 'true')
    .map((row) => row[column]);
}

/** The rows of a settings table, by the column of the flow that each is about. */
export function rowsByColumn(
  site: Site,
  table: string,
  column: string,
): Map<string, Record<string, PlacedText | undefined>[]> {
  return groupBy(site.settings.table(table), (row) => row[column]?.text ?? '');
}

export function isErrorColumn(column: Column): boolean {
  return /^error(?:Code|Message|Fields|StackTrace)$/.test(column.name);
}
