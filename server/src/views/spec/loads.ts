/** For one target and one job that writes it: what it takes to write the load again without opening Studio. */
import { isPlatformClass } from '../../java/method-names';
import { distinct, groupsOf } from '../../model/collections';
import { identityOf, type ColumnRef, type Identity } from '../../model/dataset';
import { asOneClause, isFormula, upstreamSteps } from '../../model/explanation';
import { gapKey, type Gap } from '../../model/gap';
import type { ComponentLineage, JobLineage, LoadBranch, OutputDataset } from '../../model/job-lineage';
import { originsOf, type ColumnStatus } from '../../model/origins';
import type { Step } from '../../model/step';
import { clauseName, columnName, describeContext } from '../../model/wording';
import { REDACTED } from '../../talend/secrets';
import { textOfComponents } from '../component-text';
import { variablesMentionedIn } from '../navigation/words';
import { describeAction } from '../report/load-action';
import type { ReportScope } from '../report/scope';
import { stepLines } from './column-steps';
import { factsOf, flowInto, narrowed, type Fact } from './flow';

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
  const { names, links } = flowInto(lineage, last);
  const components = names.flatMap((name) => byName.get(name) ?? []);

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
    context: describeContext(lineage),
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
      asOneClause,
    ),
    routines: routinesIn(code.join('\n')),
    contextValues: contextValuesOf(scope, lineage, components),
    gaps: distinct(gaps, gapKey).map(({ status, reason, component, message, place }) => {
      return { status, reason, component, message, location: scope.where(place) };
    }),
  };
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
  const used = variablesMentionedIn(textOfComponents(workspace, [...components, ...connections]));
  return variables
    .filter(({ name }) => used.has(name))
    .map(({ name, isSecret, effective }) => ({
      name,
      values: isSecret ? [REDACTED] : effective.map(({ value }) => value),
    }));
}
