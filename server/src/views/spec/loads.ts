/** For one target and one job that writes it: what it takes to write the load again without opening Studio. */
import { isPlatformClass } from '../../java/method-names';
import { distinct, groupBy, groupsOf } from '../../model/collections';
import { identityOf, type ColumnRef, type Identity } from '../../model/dataset';
import { isFormula, upstreamSteps } from '../../model/explanation';
import { gapKey, type Gap } from '../../model/gap';
import {
  movesRows,
  type ComponentLineage,
  type JobLineage,
  type LinkSummary,
  type LoadBranch,
  type OutputDataset,
} from '../../model/job-lineage';
import { fullName } from '../../model/names';
import { originsOf, type ColumnStatus } from '../../model/origins';
import type { Step } from '../../model/step';
import { clauseName, columnName } from '../../model/wording';
import { REDACTED } from '../../talend/secrets';
import { textOfComponents } from '../component-text';
import { linksBefore } from '../navigation/links';
import { describeAction } from '../report/load-action';
import type { ReportScope } from '../report/scope';
import { stepLines } from './column-steps';

export interface Load {
  target: Identity;
  job: Identity;
  location: string;
  context: string;
  /** Each after those that feed it. */
  components: { name: string; type: string; location: string; facts: Fact[] }[];
  /** In the order in which they run. */
  writers: { component: string; action: string; branches: LoadBranch[]; columns: LoadedColumn[] }[];
  /** What decides which rows arrive, or their order. */
  clauses: { kind: string; component: string; steps: string[]; columns: string[] }[];
  routines: string[];
  contextValues: { name: string; values: string[] }[];
  gaps: (Pick<Gap, 'status' | 'reason' | 'component' | 'message'> & { location: string })[];
}

interface Fact {
  name: string;
  value: string;
}

interface LoadedColumn {
  name: string;
  type?: string;
  /** The writer's statements that set it. Empty where the writer's own SQL says. */
  statements: LoadBranch['statement'][];
  sources: string[];
  steps: string[];
  status: ColumnStatus;
}

export function loadOf(scope: ReportScope, lineage: JobLineage, output: OutputDataset): Load {
  const byName = new Map(lineage.components.map((component) => [component.name, component]));
  const ends = [...output.columns.flatMap(({ steps }) => steps), ...output.influences.map(({ step }) => step)];
  const steps = upstreamSteps(ends);
  // A value also arrives without a link, through a variable or a buffer.
  const behind = (writer: string): string[] =>
    upstreamSteps(ends.filter(({ component }) => component === writer)).flatMap(({ job, component }) =>
      job === lineage.job.name ? component : [],
    );
  const deciding = steps.flatMap(({ job, component }) => (job === lineage.job.name ? component : []));
  const last = [...new Set([...output.components.flatMap((writer) => [...behind(writer), writer]), ...deciding])];
  const links = linksBefore(lineage, [...output.components, ...last]);
  const components = inFlowOrder(last, links).flatMap((name) => byName.get(name) ?? []);

  const isQuery = ({ component }: Step): boolean => Boolean(byName.get(component)?.queries.length);
  const linesOf = (step: Step): string[] => stepLines(step, lineage);
  const sourcesOf = (step: Step): string[] =>
    originsOf(step).origins.map(({ dataset, column }: ColumnRef) => columnName(scope.nameOf(dataset), column));
  const writers = output.components
    .flatMap((name) => byName.get(name) ?? [])
    .map((writer) => {
      const branches = writer.instructions.flatMap((instruction) => instruction.branches ?? []);
      const columns = output.columns.flatMap(({ name, type, steps: all }) =>
        all.flatMap((step): LoadedColumn[] => {
          if (step.component !== writer.name) return [];
          const sets = ({ columns: set }: LoadBranch): boolean =>
            set.some((each) => each.toLowerCase() === name.toLowerCase());
          const statements = branches.filter(sets).map(({ statement }) => statement);
          return [
            { name, type, statements, sources: sourcesOf(step), steps: linesOf(step), status: originsOf(step).status },
          ];
        }),
      );
      return {
        component: writer.name,
        action: describeAction(writer),
        branches,
        columns: distinct(columns, (each) => JSON.stringify(each)),
      };
    });
  const clauses = output.influences.map((influence) => {
    const { step } = influence;
    const own = step.expression ?? step.uses.map((use) => use.step.label).join(', ');
    const operands = step.uses.flatMap((use) => (isQuery(step) && use.step.source ? [] : linesOf(use.step)));
    return {
      kind: clauseName(influence),
      component: step.component,
      steps: [...new Set(operands), own],
      columns: sourcesOf(step),
    };
  });
  const code = [
    ...steps.flatMap((step) => (isFormula(step) && !isQuery(step) ? (step.expression ?? []) : [])),
    ...components.flatMap(({ instructions }) => instructions.map(({ value }) => value)),
  ];
  const gaps = [...steps.flatMap((step) => step.gaps ?? []), ...components.flatMap((component) => component.gaps)];
  return {
    target: identityOf(output.dataset),
    job: identityOf(lineage.job),
    location: scope.where(lineage.place),
    context: lineage.contexts.used.join(', '),
    components: components.map((component) => {
      const { name, type, place } = component;
      return {
        name,
        type,
        location: scope.where(place),
        facts: factsOf(narrowed(component, output), links, lineage.links),
      };
    }),
    writers,
    clauses: groupsOf(clauses, ({ kind, component, steps: lines }) => JSON.stringify([kind, component, lines])).map(
      (same) => ({ ...same[0], columns: [...new Set(same.flatMap(({ columns }) => columns))] }),
    ),
    routines: routinesIn(code.join('\n')),
    contextValues: contextValuesOf(scope, lineage, components),
    gaps: distinct(gaps, gapKey).map(({ status, reason, component, message, place }) => {
      return { status, reason, component, message, location: scope.where(place) };
    }),
  };
}

/** A shared job's component copies many files, and only some of them belong to this load. */
function narrowed(component: ComponentLineage, { dataset, sources }: OutputDataset): ComponentLineage {
  if (!component.writes.some(({ key }) => key === dataset.key)) return component;
  const reads = component.reads.filter(({ key }) => sources.some((source) => source.key === key));
  return { ...component, reads, writes: [dataset] };
}

function inFlowOrder(last: string[], links: LinkSummary[]): string[] {
  const arriving = groupBy(links, ({ target }) => target);
  const [seen, ordered] = [new Set<string>(), new Array<string>()];
  const add = (name: string): void => {
    if (seen.has(name)) return;
    seen.add(name);
    for (const { source } of arriving.get(name) ?? []) add(source);
    ordered.push(name);
  };
  last.forEach(add);
  return ordered;
}

function factsOf(component: ComponentLineage, links: LinkSummary[], allLinks: LinkSummary[]): Fact[] {
  const { name, reads, writes, queries, flows, instructions } = component;
  const arriving = links.filter(({ target }) => target === name);
  const leaving = links.filter(({ source }) => source === name);
  const onTheWay = new Set([...arriving, ...leaving].map(({ label }) => label));
  // A reject takes what the other outputs leave, so their filters belong to it.
  const hasReject = instructions.some(({ kind, flow = '' }) => kind === 'reject' && onTheWay.has(flow));
  const told = instructions.filter(
    ({ kind, flow }) => flow === undefined || onTheWay.has(flow) || (hasReject && kind === 'code'),
  );
  const given =
    reads.length > 0 && leaving.length > 0 && arriving.every(({ kind }) => kind === 'iterate')
      ? flows.filter(({ role }) => role === 'output')
      : [];
  const triggers = allLinks.filter((link) => link.target === name && !movesRows(link) && link.kind !== 'iterate');
  const hasKeys = instructions.some(({ branches }) => branches?.some(({ keys }) => keys.length > 0));
  const fact = (label: string, values: string[]): Fact[] =>
    values.length > 0 ? [{ name: label, value: values.join(', ') }] : [];
  return [
    ...fact(
      'runs after',
      triggers.map(({ kind, source }) => (kind === 'error' ? `an error in ${source}` : source)),
    ),
    ...fact(
      'runs for each of',
      arriving.flatMap(({ kind, source }) => (kind === 'iterate' ? source : [])),
    ),
    ...fact(
      'takes',
      arriving.flatMap(({ kind, label, source }) => (kind === 'iterate' ? [] : `${label} from ${source}`)),
    ),
    ...fact('reads', reads.map(fullName)),
    ...fact('writes', writes.map(fullName)),
    ...queries.map(({ text, dialect }) => ({ name: `SQL (${dialect})`, value: text })),
    ...given.flatMap((flow) =>
      fact(
        `gives ${flow.name}`,
        flow.columns.map((column) => `${column.name} ${column.type}`),
      ),
    ),
    ...told
      .filter(({ kind }) => kind !== 'key' || !hasKeys)
      .flatMap(({ name: setting, flow, value, branches = [] }) => [
        { name: flow ? `${setting} ${flow}` : setting, value },
        ...branches.flatMap(({ statement, keys }) => fact(`${statement} where`, keys)),
      ]),
  ];
}

function routinesIn(code: string): string[] {
  const calls = [...code.matchAll(/(?<![\w.])(?:routines\.)?([A-Z]\w*)\.(\w+)\s*\(/g)];
  return [
    ...new Set(calls.flatMap(([, owner = '', method]) => (isPlatformClass(owner) ? [] : `${owner}.${method}`))),
  ].sort();
}

/** Queries and names are shown resolved, so only the job's text still says which variables they use. */
function contextValuesOf(
  { workspace }: ReportScope,
  { variables, components: all }: JobLineage,
  components: ComponentLineage[],
): Load['contextValues'] {
  const connections = all.filter(({ name }) => components.some(({ usesConnection }) => usesConnection === name));
  const used = new Set(textOfComponents(workspace, [...components, ...connections]).match(/(?<=\bcontext\.)\w+/g));
  return variables
    .filter(({ name }) => used.has(name))
    .map(({ name, isSecret, effective }) => ({
      name,
      values: isSecret ? [REDACTED] : effective.map(({ value }) => value),
    }));
}
