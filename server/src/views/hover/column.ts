import { groupsOf } from '../../model/collections';
import { columnKey, type ColumnRef, type Dataset } from '../../model/dataset';
import { explainColumn, isFormula, upstreamSteps } from '../../model/explanation';
import type { ComponentLineage, FlowLineage, JobLineage, OutputColumn } from '../../model/job-lineage';
import { shortColumn } from '../../model/names';
import type { ColumnOrigins } from '../../model/origins';
import type { Step } from '../../model/step';
import { dotted } from '../../model/text';
import { coverage, describeKind } from '../../model/wording';
import type { Workspace } from '../../workspace/workspace';
import type { Links } from '../editor/links';
import type { ColumnAt } from '../navigation/cursor';
import { destinations, originsOfAll, sourcePlaces, type Destination } from '../navigation/steps';
import { labelOf } from '../picture/canvas-details';
import { code, codeBlock, inline, paragraphs, section, table, text, type Section } from './markdown';
import { OtherJobs } from './other-jobs';
import { pathSection } from './path';
import { datasetName, gapSections, rowsSection } from './sections';

/** Gaps come first, then the two ends, then the way between them. */
export function columnHover(workspace: Workspace, lineage: JobLineage, at: ColumnAt, links: Links): string {
  const { component, flow, column } = at;
  const isWritten = flow.role === 'written';
  const traced = originsOfAll(column.steps);
  const steps = upstreamSteps(column.steps);
  const own = column.steps.filter((step) => step.component === component.name);
  const made = isWritten ? explainColumn({ ...traced, steps: column.steps }) : undefined;
  const expression =
    made?.expression ?? made?.handedOnAs ?? own.find((step) => step.expression && !step.source)?.expression;
  const maker = lineage.components.find(({ name }) => name === made?.component);
  const isSql = made ? !!maker?.queries.length : component.queries.length > 0 && flow.role === 'output';
  const status = traced.gaps.length > 0 ? `⚠ **${traced.status}**` : traced.status;
  const reached = destinations(lineage, column.steps);
  const written = reached.flatMap(({ output: { dataset }, columns }) =>
    columns.flatMap((each) => (each.isCondition ? [] : { dataset, column: each.column.name })),
  );
  const others = new OtherJobs(workspace, links, lineage, column.places.at(-1) ?? component.place);
  // The title has named a writer's own step.
  const path = isWritten ? steps.filter((step) => isFormula(step) || !own.includes(step)) : steps;
  return paragraphs(
    dotted(`**${text(labelOf(at))}**`, text(column.type), text(component.name), status),
    expression && codeBlock(isSql ? 'sql' : 'java', expression),
    table(
      ...gapSections(traced.gaps, links),
      sourcesSection(traced, steps, links),
      viewsSection(lineage, traced.origins, links),
      others.before(traced.origins.filter(({ kind }) => kind)),
      isWritten ? targetSection(at) : destinationsSection(reached, links),
      others.after(written),
      pathSection(path, made?.expression ? steps : own, lineage.job.name, links),
      rowsSection(flow.influences, links),
    ),
  );
}

/** For a mapper's table. */
export function flowHover(component: ComponentLineage, flow: FlowLineage, links: Links): string {
  const traces = flow.columns.map((column) => originsOfAll(column.steps));
  const origins = traces.flatMap((each) => each.origins);
  const gaps = traces.flatMap((each) => each.gaps);
  const datasets = groupsOf(origins, ({ dataset }) => dataset.key);
  return paragraphs(
    dotted(`**${text(flow.name)}**`, text(component.name), coverage(traces)),
    table(
      ...gapSections(gaps, links),
      section('From', datasets, 8, ([{ dataset }]) => datasetName(dataset)),
      rowsSection(flow.influences, links),
    ),
  );
}

function sourcesSection({ status, origins }: ColumnOrigins, steps: Step[], links: Links): Section {
  if (status === 'constant') return { heading: 'From', lines: ['no source column'] };
  const placeOf = sourcePlaces(steps);
  const valuesFirst = origins.toSorted((a, b) => Number(!a.kind) - Number(!b.kind));
  const groups = groupsOf(valuesFirst, (origin) => `${origin.dataset.key}\n${describeKind(origin)}`);
  return section('From', groups, 8, (group) => {
    const columns = inline(group, 6, (origin) => links.to(placeOf(origin), origin.column));
    return `${columns} in ${datasetName(group[0].dataset)} · *${describeKind(group[0])}*`;
  });
}

/** What lies behind the sources that are views, down to tables. */
function viewsSection({ views = [] }: JobLineage, sources: ColumnRef[], links: Links): Section {
  const outputs = views.flatMap((view) => view.outputs);
  const pending = new Map(sources.map((each) => [columnKey(each), each]));
  const passed: { dataset: Dataset; column: OutputColumn }[] = [];
  for (const [key, { dataset }] of pending) {
    const columns = outputs.find((output) => output.dataset.key === dataset.key)?.columns ?? [];
    const column = columns.find(({ name }) => name === '*' || columnKey({ dataset, column: name }) === key);
    if (column) passed.push({ dataset, column });
    for (const origin of column?.origins ?? []) pending.set(columnKey(origin), origin);
  }
  return section('In views', passed, 6, ({ dataset, column }) => {
    const origins = inline(column.origins, 4, (origin) => text(shortColumn(origin.dataset, origin.column), 80));
    const { expression } = explainColumn(column);
    return dotted(
      `${links.to(column.steps[0]?.place, shortColumn(dataset, column.name))}${origins && ` ← ${origins}`}`,
      expression && code(expression, 90),
      column.gaps[0] && `⚠ ${text(column.gaps[0].message, 200)}`,
    );
  });
}

function targetSection({ component, flow }: ColumnAt): Section {
  const targets = component.writes.filter(({ name }) => name === flow.name);
  return section('Target', targets, 3, datasetName);
}

function destinationsSection(reached: Destination[], links: Links): Section {
  if (reached.length === 0) return { heading: 'To', lines: ["none of this job's outputs"] };
  return section('To', reached, 5, ({ output, columns, decidesRows }) => {
    const targets = inline(columns, 6, ({ column, isCondition }) => {
      return links.to(column.steps[0]?.place, column.name) + (isCondition ? ' *(condition)*' : '');
    });
    if (!targets) return `the choice of rows in ${datasetName(output.dataset)}`;
    return dotted(`${targets} in ${datasetName(output.dataset)}`, decidesRows && '*also shapes its rows*');
  });
}
