import type { SheetColumn, SheetTable } from '../../model/component-sheet';
import { movesRows, type ComponentLineage, type FlowColumn, type FlowLineage } from '../../model/job-lineage';
import { shortName } from '../../model/names';
import { originsOf } from '../../model/origins';
import { listed } from '../../model/text';
import { tokensOf } from '../../model/tokens';
import { originsOfAll } from '../navigation/steps';
import type { Canvas } from '../picture/canvas';
import { doubtOf } from '../picture/details';
import type { Trees } from './xml-trees';

/** A tXMLMap's `[row1.body:/order/id]`. */
const NODE_REFERENCE = /\[(\w+\.\w+:[^\]]*)\]/g;

/** Only a mapper's tables have a place. */
export function isMapper({ flows }: ComponentLineage): boolean {
  return flows.some(({ place }) => place);
}

export function columnId(flow: FlowLineage, column: FlowColumn): string {
  return `${flow.role} ${flow.name}.${column.name}`;
}

export function tablesOf(canvas: Canvas, component: ComponentLineage, trees: Trees): SheetTable[] {
  const flows = isMapper(component)
    ? component.flows.toSorted((a, b) => (a.place?.start ?? 0) - (b.place?.start ?? 0))
    : [...new Set(canvas.columns.get(component)?.map(({ flow }) => flow))].filter((flow) =>
        component.flows.includes(flow),
      );
  const tables = flows.map((flow) => tableOf(canvas, component, flow, trees));
  const named = tables.filter(({ role }) => role === 'input' || role === 'variables');
  // An id is its table's role, and the name by which expressions know it.
  const ids = new Map(named.flatMap(({ role, columns }) => columns.map(({ id }) => [id.slice(role.length + 1), id])));
  for (const column of tables.flatMap(({ columns }) => columns))
    column.uses = [...new Set(namesIn(column.expression ?? '').flatMap((name) => ids.get(name) ?? []))];
  return tables;
}

function namesIn(expression: string): string[] {
  const nodes = [...expression.matchAll(NODE_REFERENCE)].map(([, node = '']) => node);
  return [...nodes, ...tokensOf(expression.replace(NODE_REFERENCE, ''), 'java').map((name) => name.replace(/\s/g, ''))];
}

function tableOf(canvas: Canvas, component: ComponentLineage, flow: FlowLineage, trees: Trees): SheetTable {
  const told = component.instructions.filter((instruction) => instruction.flow === flow.name);
  const filter = told.find(({ name }) => name === 'filter');
  const join = told.find(({ lookup }) => lookup)?.lookup;
  const keys = new Map(join?.keys);
  const loadKeys = component.instructions.flatMap(({ branches = [] }) => branches.flatMap((branch) => branch.keys));
  const isInput = flow.role === 'input';
  const columns = flow.columns.flatMap((column): SheetColumn[] => {
    const id = columnId(flow, column);
    const nodes = trees(flow, column.name).map(({ path, expression, marks, ...node }) => {
      const key = isInput && join && expression ? `= ${expression}` : undefined;
      return {
        ...node,
        id: `${id}:${path}`,
        expression: isInput ? key : expression,
        marks: key ? ['key', ...marks] : marks,
        uses: [],
      };
    });
    const own = column.steps.find((step) => step.component === component.name && !step.source);
    const isKey = keys.has(column.name) || (flow.role === 'written' && loadKeys.includes(column.name));
    const row = {
      id,
      name: column.name,
      type: column.type,
      expression: nodes.length > 0 ? undefined : isInput ? keys.get(column.name) : own?.expression?.trim(),
      marks: isKey ? ['key'] : [],
      doubt: doubtOf(originsOfAll(column.steps).gaps),
      place: column.places.at(-1) ?? column.steps[0]?.place,
      uses: [],
    };
    return [row, ...nodes];
  });
  const dataset = flow.role === 'written' ? component.writes.find(({ name }) => name === flow.name) : undefined;
  return {
    name: dataset ? shortName(dataset) : flow.name,
    role: flow.role,
    notes: [
      ...(isInput && flow.place ? [join ? `Lookup: ${join.manner}` : 'Main'] : []),
      ...told.flatMap(({ kind, value }) => (kind === 'reject' ? `Takes ${value}` : [])),
    ],
    peer: peerOf(canvas, component, flow),
    place: flow.place,
    filter: filter && { code: filter.value, place: filter.place },
    columns,
  };
}

/** For an input, the datasets behind it; for an output, what the next component writes, or else its name. */
function peerOf(canvas: Canvas, component: ComponentLineage, flow: FlowLineage): string | undefined {
  const isInput = flow.role === 'input';
  const link = canvas.links.find(
    (each) => movesRows(each) && each.label === flow.name && (isInput ? each.target : each.source) === component.name,
  );
  const peer = canvas.ownerOf(isInput ? link?.source : link?.target);
  if (!peer) return undefined;
  const datasets = isInput
    ? flow.columns.flatMap(({ steps }) =>
        steps.flatMap((step) => originsOf(step).origins.map(({ dataset }) => dataset)),
      )
    : peer.writes;
  return `${isInput ? 'from' : 'to'} ${listed([...new Set(datasets.map(shortName))], 2) || peer.name}`;
}
