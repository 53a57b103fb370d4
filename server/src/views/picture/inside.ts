import { distinct, groupBy } from '../../model/collections';
import { movesRows, type ComponentLineage, type LinkSummary } from '../../model/job-lineage';
import { fullName, shortName } from '../../model/names';
import { originsOf } from '../../model/origins';
import type { Card, CardIcon, Match, Picture, Row, Wire } from '../../model/picture';
import { NameSearch } from '../../model/search';
import type { Influence } from '../../model/step';
import { dotted } from '../../model/text';
import { cardId, portKey, type Port, type View } from '../../model/view';
import type { Canvas, CanvasColumn, ColumnLink } from './canvas';
import {
  clauseEntry,
  columnDetails,
  columnLinkDetails,
  componentDetails,
  formulasAt,
  labelOf,
  LINK_NAMES,
  linkDetails,
  placeOf,
} from './canvas-details';
import { componentId, findColumns, litLinks, portOf } from './canvas-path';
import { clausesRow, DATASET_ROWS, doubtOf, foldRows } from './details';
import { MAX_MATCHES } from './search';
import { wire } from './wires';

/** For one column of a card. The details have them all. */
const MAX_FORMULAS = 3;
/** A canvas with more components than this has no room for their columns. */
const CROWD = 10;

/** A job's components where Studio shows them, with the selected column's path lit, or that path alone. */
export function pictureInside(canvas: Canvas, view: View, { isPathAlone = false } = {}): Picture {
  const { job } = canvas.lineage;
  const starts = view.selected ? findColumns(canvas, view.selected) : [];
  const [start] = starts;
  const columnLinks = starts.flatMap((each) => litLinks(canvas, each, view));
  const onValuePath = new Set([...starts, ...columnLinks.flatMap(({ from, to }) => (to ? [from, to] : []))]);
  const onPath = [...onValuePath, ...columnLinks.map(({ from }) => from)];
  const lit = new Map(onPath.map((column) => [column, { onlyDecides: !onValuePath.has(column) }]));
  const litComponents = new Set([...onPath, ...columnLinks].map(({ component }) => component));
  const cards = canvas.components.map((component) => ({
    ...componentCard(canvas, component, lit, view),
    isLit: litComponents.has(component),
  }));
  const sameEnds = groupBy(columnLinks, (columnLink) => endsOf(columnLink).map(portKey).join('\n'));
  const litWires = [...sameEnds.values()].map((each) => columnLinkWire(canvas, each));
  const selection = { selected: start && portOf(start), details: start && columnDetails(starts) };
  if (start && isPathAlone) {
    const clauses = view.influences ? [] : starts.flatMap(({ flow }) => flow.influences);
    const onPath = canvas.components.flatMap((component, at) => {
      const card = cards[at] as Card;
      return card.isLit ? { ...card, position: undefined, rows: withSteps(canvas, component, card.rows, clauses) } : [];
    });
    const title = `${labelOf(start)} in ${job.name}`;
    return { title, cards: onPath, wires: litWires, subjobs: [], ...selection };
  }
  return {
    title: job.name,
    cards,
    wires: distinct([...canvas.links.map((link) => linkWire(canvas, link)), ...litWires], ({ id }) => id),
    subjobs: canvas.subjobs.map((names) => ({
      title: subjobTitle(canvas, names),
      cards: names.map((name) => componentId({ name })),
    })),
    ...selection,
    notice: cards.length === 0 ? `${job.name} has no active component.` : undefined,
  };
}

export function searchInside(canvas: Canvas, text: string): Match[] {
  const search = new NameSearch<Match>(text, MAX_MATCHES);
  if (search.words.length === 0) return [];
  const around = (component: ComponentLineage): string =>
    dotted(component.name, component.label, ...canvas.datasetsOf(component).map(fullName));
  for (const component of canvas.components) {
    search.offer(component.name, around(component), () => ({
      card: componentId(component),
      icon: iconOf(canvas, component),
      label: component.name,
      description: dotted(component.label, ...canvas.datasetsOf(component).map(shortName)),
    }));
  }
  for (const each of [...canvas.columns.values()].flat()) {
    search.offerColumns(dotted(around(each.component), each.flow.name), [each.column], (label) => ({
      ...portOf(each),
      icon: 'column',
      label,
      description: dotted(each.component.name, labelOf(each)),
    }));
  }
  return search.best();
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
    // The card's title names the one dataset that it writes.
    label:
      hasSeveralFlows && (each.flow.role !== 'written' || component.writes.length !== 1)
        ? labelOf(each)
        : each.column.name,
    isLit: lit.has(each),
    ...lit.get(each),
    doubt: doubtOf(each.column.steps.flatMap((step) => originsOf(step).gaps)),
    place: placeOf(each),
  }));
  const [dataset, ...others] = (component.writes.length > 0 ? component.writes : canvas.datasetsOf(component)).map(
    shortName,
  );
  const child = canvas.lineage.calls.find((call) => call.component === component.name)?.child;
  const title =
    component.label ?? child?.name ?? (dataset && (others.length > 0 ? `${dataset} +${others.length}` : dataset));
  // Without a path, what the job writes is what one most likely wants to select.
  const room =
    lit.size === 0 && component.writes.length > 0 && canvas.components.length <= CROWD ? DATASET_ROWS / 2 : 0;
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

/** Below each column of the value's path, what its component computes for it. Last, the component's joins and filters. */
function withSteps(canvas: Canvas, component: ComponentLineage, rows: Row[], influences: Influence[]): Row[] {
  const formulasOf = ({ id, isLit, onlyDecides }: Row): Row[] => {
    const column = canvas.columns.get(component)?.find((each) => each.id === id);
    return (column && isLit && !onlyDecides ? formulasAt(canvas, column) : [])
      .slice(-MAX_FORMULAS)
      .map((entry, at) => ({
        id: `${id}\n${at}`,
        label: entry.code?.replace(/\s+/g, ' ') ?? '',
        isLit,
        place: entry.place,
        details: { title: entry.title, place: entry.place, entries: [entry] },
      }));
  };
  const own = influences.filter(({ step }) => canvas.makerOf(step) === component);
  const clauses = own.map((each) => ({ kind: each.kind, entry: clauseEntry(each) }));
  return [...rows.flatMap((row) => [row, ...formulasOf(row)]), ...clausesRow(component.name, clauses)];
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

function columnLinkWire(canvas: Canvas, columnLinks: ColumnLink[]): Wire {
  const [columnLink] = columnLinks as [ColumnLink];
  const gapsOf = (column?: CanvasColumn): ReturnType<typeof originsOf>['gaps'] =>
    column?.column.steps.flatMap((step) => originsOf(step).gaps) ?? [];
  const inherited = new Set(gapsOf(columnLink.from));
  return wire(...endsOf(columnLink), {
    style: columnLink.carriesValue ? 'value' : 'influence',
    isLit: true,
    doubt: doubtOf(
      gapsOf(columnLink.to).filter(
        (gap) => !inherited.has(gap) && canvas.ownerOf(gap.component) === columnLink.component,
      ),
    ),
    details: columnLinkDetails(canvas, columnLinks),
  });
}

function endsOf({ from, to, component }: ColumnLink): [Port, Port] {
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

function iconOf(canvas: Canvas, component: ComponentLineage): CardIcon {
  if (component.jobletFile) return 'joblet';
  return canvas.datasetsOf(component)[0]?.kind ?? (/Map$/.test(component.type) ? 'mapper' : 'component');
}
