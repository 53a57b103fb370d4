import type { ComponentLineage, LinkSummary } from '../../lineage/model';
import { trace } from '../../provenance/origins';
import type { Dataset } from '../../provenance/step';
import { distinct, grouped } from '../collections';
import { shortName } from '../names';
import { movesRows, type Canvas, type CanvasColumn, type Strand } from './canvas';
import {
  columnDetails,
  componentDetails,
  LINK_NAMES,
  linkDetails,
  nameOf,
  placeOf,
  strandDetails,
} from './canvas-details';
import { DATASET_ROWS } from './cards';
import { doubtOf, foldRows, joined } from './details';
import type { Card, CardIcon, Match, Picture, Row, Wire } from './picture';
import { bestMatches } from './search';
import { cardId, cardName, directionsOf, portKey, type Port, type View } from './view';
import { wire } from './wires';

/** A job's components where Studio shows them, with the selected column's path lit. */
export function pictureInside(canvas: Canvas, view: View): Picture {
  const { job } = canvas.lineage;
  const starts = view.selected ? findColumns(canvas, view.selected) : [];
  const [start] = starts;
  const strands = starts.flatMap((each) => pathOf(canvas, each, view));
  const onValuePath = new Set([...starts, ...strands.flatMap(({ from, to }) => (to ? [from, to] : []))]);
  const onPath = [...onValuePath, ...strands.map(({ from }) => from)];
  const lit = new Map(onPath.map((column) => [column, { onlyDecides: !onValuePath.has(column) }]));
  const litComponents = new Set([...onPath, ...strands].map(({ component }) => component));
  const cards = canvas.components.map((component) => ({
    ...componentCard(canvas, component, lit, view),
    isLit: litComponents.has(component),
  }));
  const sameEnds = grouped(strands, (strand) => endsOf(strand).map(portKey).join('\n'));
  const wires = [
    ...canvas.links.map((link) => linkWire(canvas, link)),
    ...[...sameEnds.values()].map((each) => strandWire(canvas, each)),
  ];
  return {
    title: job.name,
    cards,
    wires: distinct(wires, ({ id }) => id),
    subjobs: canvas
      .subjobs()
      .map((names) => ({ title: subjobTitle(canvas, names), cards: names.map((name) => componentId({ name })) })),
    selected: start && portOf(start),
    details: start && columnDetails(starts),
    notice: cards.length === 0 ? `${job.name} has no active component.` : undefined,
  };
}

export function searchInside(canvas: Canvas, text: string): Match[] {
  const components = canvas.components.map((component): Match => {
    const datasets = datasetsOf(canvas, component).map(shortName);
    return {
      card: componentId(component),
      icon: iconOf(canvas, component),
      label: component.name,
      description: joined(component.label, ...datasets),
    };
  });
  const columns = [...canvas.columns.values()].flat().map((each): Match => ({
    ...portOf(each),
    icon: 'column',
    label: each.column.name,
    description: joined(each.component.name, nameOf(each)),
  }));
  return bestMatches([...components, ...columns], text);
}

export function portOf({ component, id }: CanvasColumn): Port {
  return { card: componentId(component), row: id };
}

/** The column of a dataset that a component's column is written to or read from, for the view across jobs. */
export function datasetPortOf(canvas: Canvas, port: Port): Port | undefined {
  const [found] = findColumns(canvas, port);
  const written =
    found?.flow.role === 'written' && datasetsOf(canvas, found.component).find(({ name }) => name === found.flow.name);
  if (written) return { card: cardId('dataset', written), row: found.column.name };
  const origins = found?.column.steps.flatMap((step) => trace(step).origins) ?? [];
  const [only] = origins;
  return only?.kind === 'identity' && origins.length === 1
    ? { card: cardId('dataset', only.dataset), row: only.column }
    : undefined;
}

/** A dataset's column, as selected across jobs, is found wherever the job writes it, or else reads it. */
function findColumns(canvas: Canvas, { card, row }: Port): CanvasColumn[] {
  const all = [...canvas.columns.values()].flat();
  const { kind, name, namespace } = cardName(card);
  if (kind === 'component') return all.filter(({ component, id }) => component.name === name && id === row);
  const isSame = (dataset: Dataset, column: string): boolean => {
    const fold = (text = ''): string => (dataset.ignoresColumnCase ? text.toLowerCase() : text);
    return dataset.namespace === namespace && fold(dataset.name) === fold(name) && fold(column) === fold(row);
  };
  const isWritten = ({ component, flow, column }: CanvasColumn): boolean =>
    flow.role === 'written' &&
    datasetsOf(canvas, component).some((dataset) => dataset.name === flow.name && isSame(dataset, column.name));
  const isRead = ({ component, column }: CanvasColumn): boolean =>
    component.reads.length > 0 &&
    column.steps.some((step) => trace(step).origins.some((origin) => isSame(origin.dataset, origin.column)));
  return all.filter(all.some(isWritten) ? isWritten : isRead);
}

function pathOf(canvas: Canvas, start: CanvasColumn, view: View): Strand[] {
  const strands = canvas.strands.filter((strand) => strand.to || view.influences);
  const keyOf = (column?: CanvasColumn): string => (column ? portKey(portOf(column)) : '');
  return directionsOf(view).flatMap((direction) => {
    const [near, far] = direction === 'upstream' ? (['to', 'from'] as const) : (['from', 'to'] as const);
    const onward = grouped(strands, (strand) => keyOf(strand[near]));
    const reached = new Set([start]);
    const path: Strand[] = [];
    for (const column of reached) {
      for (const strand of onward.get(keyOf(column)) ?? []) {
        path.push(strand);
        const next = strand[far];
        if (next) reached.add(next);
      }
    }
    const deciding = new Set(direction === 'upstream' ? start.flow.influences.map(({ step }) => step) : []);
    return [...path, ...strands.filter(({ influence }) => influence && deciding.has(influence.step))];
  });
}

function componentCard(
  canvas: Canvas,
  component: ComponentLineage,
  lit: Map<CanvasColumn, Pick<Row, 'onlyDecides'>>,
  view: View,
): Card {
  const id = componentId(component);
  const columns = canvas.columns.get(component) ?? [];
  const hasSeveralFlows = columns.some(({ flow }) => flow !== columns[0]?.flow);
  const rows = columns.map((each): Row => ({
    id: each.id,
    label: hasSeveralFlows ? nameOf(each) : each.column.name,
    isLit: lit.has(each),
    ...lit.get(each),
    doubt: doubtOf(each.column.steps.flatMap((step) => trace(step).gaps)),
    place: placeOf(each),
  }));
  const [dataset, ...others] = datasetsOf(canvas, component).map(shortName);
  const child = canvas.lineage.calls.find((call) => call.component === component.name)?.child;
  const title =
    component.label ?? child?.name ?? (dataset && (others.length > 0 ? `${dataset} +${others.length}` : dataset));
  // Without a path, what the job writes is what one most likely wants to select.
  const room = lit.size === 0 && component.writes.length > 0 ? DATASET_ROWS / 2 : 0;
  const isUnfolded = view.unfolded.includes(id);
  return {
    id,
    kind: 'component',
    icon: child ? 'job' : iconOf(canvas, component),
    title: title ?? component.name,
    subtitle: title ? component.name : component.type,
    ...foldRows(rows, room, isUnfolded),
    isUnfolded,
    doubt: doubtOf(canvas.membersOf(component).flatMap(({ gaps }) => gaps)),
    position: component.position,
    opens: child && cardId('job', child),
    details: componentDetails(canvas, component),
  };
}

function linkWire(canvas: Canvas, link: LinkSummary): Wire {
  const isRows = movesRows(link);
  return wire(
    { card: componentId({ name: link.source }) },
    { card: componentId({ name: link.target }) },
    {
      style: isRows ? 'value' : 'order',
      label: isRows ? link.label : LINK_NAMES[link.kind],
      details: linkDetails(canvas, link),
    },
  );
}

function strandWire(canvas: Canvas, strands: Strand[]): Wire {
  const [strand] = strands as [Strand];
  const gapsOf = (column?: CanvasColumn): ReturnType<typeof trace>['gaps'] =>
    column?.column.steps.flatMap((step) => trace(step).gaps) ?? [];
  const inherited = new Set(gapsOf(strand.from));
  return wire(...endsOf(strand), {
    style: strand.carriesValue ? 'value' : 'influence',
    isLit: true,
    doubt: doubtOf(
      gapsOf(strand.to).filter((gap) => !inherited.has(gap) && canvas.ownerOf(gap.component) === strand.component),
    ),
    details: strandDetails(canvas, strands),
  });
}

function endsOf({ from, to, component }: Strand): [Port, Port] {
  return [portOf(from), to ? portOf(to) : { card: componentId(component) }];
}

/** Studio knows a subjob by the component that starts it. */
function subjobTitle({ links }: Canvas, names: string[]): string {
  const feeds = (name: string): LinkSummary[] =>
    links.filter((link) => link.target === name && (link.kind === 'main' || link.kind === 'table'));
  const lookups = new Set(links.filter(({ kind }) => kind === 'lookup').map(({ source }) => source));
  for (const name of lookups) for (const { source } of feeds(name)) lookups.add(source);
  return names.length > 1
    ? `Subjob ${names.find((name) => !lookups.has(name) && feeds(name).length === 0) ?? names[0]}`
    : '';
}

function datasetsOf(canvas: Canvas, component: ComponentLineage): Dataset[] {
  return distinct(
    canvas.membersOf(component).flatMap(({ reads, writes }) => [...writes, ...reads]),
    ({ key }) => key,
  );
}

function iconOf(canvas: Canvas, component: ComponentLineage): CardIcon {
  if (component.jobletFile) return 'joblet';
  return datasetsOf(canvas, component)[0]?.kind ?? (/Map$/.test(component.type) ? 'mapper' : 'component');
}

function componentId({ name }: { name: string }): string {
  return cardId('component', { name });
}
