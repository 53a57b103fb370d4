import { compareIdentities } from '../../model/dataset';
import { withViews } from '../../model/job-lineage';
import { fullName } from '../../model/names';
import { count, oneLine } from '../../model/text';
import type { Block, Section, Written } from '../document/document';
import { tableOf, type ReportScope } from '../report/scope';
import { loadOf, type Load } from './loads';

/** `targets` are the keys of the only datasets to specify. */
export async function writeSpec(scope: ReportScope, targets?: Set<string>): Promise<Written> {
  const byJob = await scope.each(withViews(scope.jobs), (lineage) =>
    lineage.outputs.flatMap((output) =>
      targets?.has(output.dataset.key) === false ? [] : loadOf(scope, lineage, output),
    ),
  );
  const loads = byJob.flat().sort((a, b) => compareIdentities(a.target, b.target));
  const sections = loads.map((load) => sectionOf(scope, load));
  return {
    title: `Load specifications of ${scope.projects}`,
    summary: count(loads.length, 'load'),
    data: { loads },
    sections: targets ? sections : [overviewOf(scope, loads), ...sections],
  };
}

function overviewOf(scope: ReportScope, loads: Load[]): Section {
  const text =
    'A load is one job writing one target. Expressions are Java, except those inside a query. Queries have their context ' +
    'values filled in; ${…} stands for a value that is known only at run time, and ••• for a secret.';
  const table = tableOf('Loads', '', loads, [
    ['Target', ({ target }) => scope.nameOf(target)],
    ['Job', ({ job }) => scope.jobName(job)],
    [
      'Load action',
      ({ writers }) => [...new Set(writers.map(({ action }) => action))].filter(Boolean).join('; '),
      'prose',
    ],
    ['Columns', ({ writers }) => new Set(writers.flatMap(({ columns }) => columns.map(({ name }) => name))).size],
    ['Gaps', ({ gaps }) => gaps.length],
  ]);
  return { heading: 'Loads', blocks: [{ text }, { table }] };
}

function sectionOf(scope: ReportScope, load: Load): Section {
  const { components, writers, clauses, routines, contextValues, gaps } = load;
  const [target, job] = [scope.nameOf(load.target), scope.jobName(load.job)];
  const facts = components.flatMap((component) => component.facts.map((fact) => ({ component, ...fact })));
  const flow = tableOf('Components', '', facts, [
    [
      'Component',
      ({ component: { name, type, location } }) => `${name} (${type}, line ${location.replace(/.*:/, '')})`,
    ],
    ['What', ({ name }) => name],
    ['Value', ({ value }) => value, 'code'],
  ]);
  const written = writers.flatMap((writer) => writer.columns.map((column) => ({ writer, ...column })));
  const columns = tableOf('Columns', '', written, [
    ['Column', ({ name }) => name],
    ['Type', ({ type }) => type],
    [
      'Set by',
      ({ writer, statements }) =>
        [writers.length > 1 ? writer.component : [], statements.join(', ') || []].flat().join(': '),
    ],
    ['Steps', ({ steps }) => steps.join('\n'), 'code'],
    ['Status', ({ status }) => (status === 'traced' ? '' : status), 'status'],
  ]);
  const rows = tableOf('Joins, filters and groups', '', clauses, [
    ['Kind', ({ kind }) => kind],
    ['Component', ({ component }) => component],
    ['Expression', ({ steps }) => steps.at(-1), 'code'],
    ['Where', ({ steps }) => steps.slice(0, -1).join('\n'), 'code'],
  ]);
  const used = [
    ...contextValues.map(({ name, values }) => [`context.${name}`, values.join('\n')]),
    ...routines.map((name) => [name, 'a routine']),
  ];
  const values = tableOf('Context values and routines', '', used, [
    ['Name', ([name]) => name],
    ['Value', ([, value]) => value, 'code'],
  ]);
  const unknown = tableOf('Gaps', '', gaps, [
    ['Status', ({ status }) => status, 'status'],
    ['Component', ({ component }) => component],
    ['Explanation', ({ message }) => oneLine(message), 'prose'],
    ['Location', ({ location }) => location],
  ]);
  const tables = [columns, rows, values, unknown].flatMap((table): Block[] =>
    table.rows.length > 0 ? [{ table }] : [],
  );
  const text = `${job} (${load.location}) writes ${fullName(load.target)}${load.context && `, in the context ${load.context}`}.`;
  return {
    heading: `${target} ← ${job}`,
    labels: { Target: target, Job: job },
    blocks: [{ text }, { table: flow, asList: true }, ...tables],
  };
}
