import { groupBy } from '../../model/collections';
import type { JobLineage } from '../../model/job-lineage';
import { fullName } from '../../model/names';
import { placeKey, type Place } from '../../model/place';
import type { Table } from '../../model/report-page';
import { listed } from '../../model/text';
import { isSecretName, redact, redactLiterals } from '../../talend/secrets';
import { CONFIGURATION_FILE } from '../../workspace/files/folder-names';
import { matches } from '../../workspace/settings/patterns';
import { readOverrides } from '../../workspace/settings/read-overrides';
import { secretRules } from '../../workspace/settings/secrets';
import { tableOf, type ReportScope } from './scope';

/** Something that a person stated, in place of what a job says. */
export interface ManualOverride {
  kind: 'context value' | 'expression' | 'component description' | 'dataset name' | 'naming rule';
  what: string;
  value: string;
  location: string;
}

const MAX_NAMES = 200;

/** The overrides that took effect in each job. */
export function overridesByJob(scope: ReportScope): Map<JobLineage, ManualOverride[]> {
  const expressionAt = expressionFinder(scope);
  return new Map(
    scope.jobs.map((job) => [
      job,
      [
        ...contextValues(scope, job),
        ...job.usedOverrides.map(expressionAt),
        ...descriptions(scope, job),
        ...statedNames(job),
        ...namingRules(scope, job),
      ],
    ]),
  );
}

export function overrideTable(scope: ReportScope, byJob: Map<JobLineage, ManualOverride[]>): Table {
  const uses = [...byJob].flatMap(([{ job }, overrides]) => overrides.map((override) => ({ job, override })));
  const rows = [...groupBy(uses, ({ override }) => JSON.stringify(override)).values()].map((all) => ({
    ...(all[0]?.override as ManualOverride),
    jobs: listed([...new Set(all.map(({ job }) => scope.jobName(job)))], MAX_NAMES),
  }));
  return tableOf('Overrides', 'What people stated in place of what the jobs say, where it took effect.', rows, [
    ['Kind', ({ kind }) => kind],
    ['Replaces', ({ what }) => what, 'code'],
    ['With', ({ value }) => value, 'code'],
    ['Jobs', ({ jobs }) => jobs, 'prose'],
    ['Location', ({ location }) => location],
  ]);
}

function contextValues(scope: ReportScope, { variables }: JobLineage): ManualOverride[] {
  return variables.flatMap(({ name, effective }) =>
    effective
      .filter(({ layer }) => layer === 'configuration' || layer === 'replacement-file')
      .map(({ value, place }) => ({
        kind: 'context value',
        what: `context.${name}`,
        value,
        location: scope.where(place),
      })),
  );
}

function expressionFinder(scope: ReportScope): (place: Place) => ManualOverride {
  const files = new Set(scope.jobs.flatMap((job) => job.usedOverrides.map(({ file }) => file)));
  const all = [...files].flatMap((file) => readOverrides(file, scope.workspace.textOf(file) ?? '').overrides);
  const byPlace = new Map(all.map((override) => [placeKey(override.place), override]));
  return (place) => {
    const { expression = '', replacement = '' } = byPlace.get(placeKey(place)) ?? {};
    const rules = secretRules(scope.workspace.configuration(place.file).secrets);
    const isSecret = expression.split(/[^\w]+/).some((name) => isSecretName(name) || rules.isSecretVariable(name));
    const fit = rules.blankLiterals ? redactLiterals : redact;
    const value = isSecret ? redactLiterals(replacement) : fit(replacement);
    return { kind: 'expression', what: fit(expression), value, location: scope.where(place) };
  };
}

/** An alias, a path mapping or an `ol_dataset` variable. */
function statedNames({ inputs, outputs }: JobLineage): ManualOverride[] {
  return [...inputs, ...outputs].flatMap(({ dataset }) =>
    dataset.physical
      ? { kind: 'dataset name', what: fullName(dataset.physical), value: fullName(dataset), location: '' }
      : [],
  );
}

/** A name does not show whether one of these shaped it, so all that apply to the job are listed. */
function namingRules({ workspace }: ReportScope, { job }: JobLineage): ManualOverride[] {
  const configuration = workspace.configuration(job.file);
  return (['defaultSchemas', 'nameCase', 'columnCase'] as const).flatMap((key) =>
    Object.entries<string>(configuration[key] ?? {}).map(([pattern, value]): ManualOverride => {
      return { kind: 'naming rule', what: `${key} of ${pattern}`, value, location: CONFIGURATION_FILE };
    }),
  );
}

function descriptions({ workspace }: ReportScope, { job, components }: JobLineage): ManualOverride[] {
  return Object.entries(workspace.configuration(job.file).components ?? {})
    .filter(([pattern]) => components.some(({ type }) => matches(pattern, type)))
    .map(([pattern, description]) => ({
      kind: 'component description',
      what: pattern,
      value: redact(
        Object.entries(description)
          .map(([key, value]) => `${key}: ${value}`)
          .join(', '),
      ),
      location: CONFIGURATION_FILE,
    }));
}
