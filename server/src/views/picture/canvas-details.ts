import { describeClause, isFormula, upstreamSteps } from '../../model/explanation';
import type { ComponentLineage, LinkSummary } from '../../model/job-lineage';
import { shortName } from '../../model/names';
import { originsOf } from '../../model/origins';
import type { Details, Entry, Row } from '../../model/picture';
import type { Influence, Step } from '../../model/step';
import { count, dotted } from '../../model/text';
import { clauseName, describeKind } from '../../model/wording';
import type { Canvas, CanvasColumn, ColumnLink } from './canvas';
import { gapEntries, limited } from './details';

export const LINK_NAMES: Record<LinkSummary['kind'], string> = {
  main: 'Main',
  lookup: 'Lookup',
  table: 'Table',
  iterate: 'Iterate',
  ok: 'OnComponentOk',
  'subjob-ok': 'OnSubjobOk',
  error: 'On error',
  if: 'Run if',
};

export function componentDetails(canvas: Canvas, component: ComponentLineage): Details {
  const members = canvas.membersOf(component);
  const entries = members.flatMap(({ reads, writes, queries, connection, place }): Entry[] => [
    ...(connection ? [{ title: `Connects to ${connection.namespace}`, note: connection.database }] : []),
    ...reads.map(({ name, namespace }) => ({ title: `Reads ${name}`, note: namespace, place })),
    ...writes.map(({ name, namespace }) => ({ title: `Writes ${name}`, note: namespace, place })),
    ...queries.map((query) => ({ title: 'SQL', code: query.text, place: query.place })),
  ]);
  const clauses = canvas.clauses.get(component) ?? [];
  return {
    title: component.name,
    subtitle: dotted(component.type, component.label),
    place: component.place,
    component: component.name,
    entries: [
      ...gapEntries(members.flatMap(({ gaps }) => gaps)),
      ...limited([...entries, ...clauses.map(clauseEntry)]),
    ],
  };
}

export function linkDetails(canvas: Canvas, { kind, source, target, label, place }: LinkSummary): Details {
  const component = canvas.ownerOf(source);
  const columns = (component && canvas.columns.get(component)?.filter(({ flow }) => flow.name === label)) ?? [];
  return {
    title: `${source} → ${target}`,
    subtitle: dotted(
      LINK_NAMES[kind],
      columns.length > 0 && label,
      columns.length > 0 && count(columns.length, 'column'),
    ),
    place,
    entries: limited(columns.flatMap((each) => formulasAt(canvas, each))),
  };
}

export function columnLinkDetails(canvas: Canvas, columnLinks: ColumnLink[]): Details {
  const [{ from, to, component, carriesValue, influence }] = columnLinks as [ColumnLink];
  const formulas = to ? formulasAt(canvas, to) : [];
  const entries = to
    ? formulas
    : columnLinks.flatMap((columnLink) => (columnLink.influence ? clauseEntry(columnLink.influence) : []));
  const kind = influence
    ? 'decides rows'
    : !carriesValue
      ? 'condition'
      : formulas.length > 0
        ? 'computed'
        : 'handed on';
  return {
    title: `${labelOf(from)} → ${to ? labelOf(to) : component.name}`,
    subtitle: dotted(kind, component.name),
    place: entries.at(-1)?.place ?? (to && placeOf(to)),
    entries: [...limited(entries), ...gapEntries(to?.column.steps.flatMap((step) => originsOf(step).gaps) ?? [])],
  };
}

/** Several components may write one column of a dataset. */
export function columnDetails(all: CanvasColumn[]): Details {
  const [selected] = all as [CanvasColumn];
  const steps = all.flatMap(({ column }) => column.steps);
  const traces = steps.map(originsOf);
  const sources = traces
    .flatMap(({ origins }) => origins)
    .map((origin) => ({
      title: `From ${shortName(origin.dataset)}.${origin.column}`,
      note: describeKind(origin),
    }));
  const formulas = upstreamSteps(steps).filter(isFormula).reverse().map(formulaEntry);
  return {
    title: labelOf(selected),
    subtitle: dotted(
      selected.column.type,
      all.map(({ component }) => component.name).join(', '),
      ...new Set(traces.map(({ status }) => status)),
    ),
    place: placeOf(selected),
    entries: [...gapEntries(traces.flatMap(({ gaps }) => gaps)), ...limited([...formulas, ...sources])],
  };
}

/** A mapper's entry, where there is one, comes after the schema's column and says more. */
export function placeOf({ column, component }: CanvasColumn): Row['place'] {
  return column.places.at(-1) ?? component.place;
}

export function labelOf({ flow, column, component }: Omit<CanvasColumn, 'id'>): string {
  const dataset = flow.role === 'written' && component.writes.find(({ name }) => name === flow.name);
  return `${dataset ? shortName(dataset) : flow.name}.${column.name}`;
}

/** What a column's own component computes on the way to it. */
export function formulasAt(canvas: Canvas, { component, column }: CanvasColumn): Entry[] {
  const isOwn = (step: Step): boolean => canvas.makerOf(step) === component;
  const own = new Set(column.steps.filter(isOwn));
  for (const step of own) for (const use of step.uses) if (isOwn(use.step)) own.add(use.step);
  return [...own].filter(isFormula).reverse().map(formulaEntry);
}

function formulaEntry({ label, component, expression, place }: Step): Entry {
  return { title: label, note: component, code: expression, place };
}

export function clauseEntry(clause: Influence): Entry {
  const { step } = clause;
  const code = describeClause(step, (each) => each.component === step.component);
  return { title: dotted(clauseName(clause), step.component), code, place: step.place };
}
