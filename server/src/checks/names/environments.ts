import { supplyVariable } from '../../model/fix';
import type { VariableSummary } from '../../model/job-lineage';
import type { Problem } from '../../model/problem';
import { isLoopback } from '../../naming/likeness';
import { matches } from '../../workspace/settings/patterns';
import type { Settings } from '../../workspace/settings/settings';
import { relatedUses, type DatasetUse, type NameCheck } from './name-check';

const USUAL_NAMES = {
  production:
    /^(?!.*(?:pre|non)[\W_]?pro?d)(?:.*[\W_])?(?:prod|prd|production|produzione|producao|produccion|live)(?:[\W_\d].*)?$/i,
  development: /^(?:.*[\W_])?(?:dev|devel|develop\w*|sviluppo|desarrollo|desenvolvimento)(?:[\W_\d].*)?$/i,
};
const DEVELOPMENT_HOST = /(?:^|[^a-z])dev(?:el|elopment)?(?:[^a-z]|$)/i;

/** Compares the values that a job stores for its contexts, so it needs no second analysis. */
export const productionUsesDevelopment: NameCheck = {
  groupsOf: (use, settings) => findSlips(use, settings).map(({ cause = '' }) => cause),
  judge: (uses, cause, settings) =>
    findSlips(uses[0], settings)
      .filter((problem) => problem.cause === cause)
      .map((problem) => ({ ...problem, related: relatedUses(uses) })),
};

function findSlips({ lineage, spelling, isWritten }: DatasetUse, settings: Settings): Problem[] {
  const { job, contexts } = lineage;
  if (!spelling.variables || contexts.available.length < 2) return [];
  const variables = spelling.variables.map((name) => lineage.serverVariables.find((each) => each.name === name));
  const [host] = variables;
  if (!host || !variables.every(isAsStored)) return [];
  const contextsFor = (environment: keyof typeof USUAL_NAMES): string[] => {
    const patterns = settings.configurationIn(job.projectRoot).environments?.[environment];
    const isMeant = (name: string): boolean =>
      patterns ? patterns.some((pattern) => matches(pattern, name)) : USUAL_NAMES[environment].test(name);
    return contexts.available.filter(isMeant);
  };
  const valuesIn = (context: string): string[] => {
    const manual = settings.manualValues(job.projectRoot, job.name, context);
    const valueOf = ({ name, stored }: VariableSummary): string | undefined =>
      (manual.findLast((each) => each.name === name) ?? stored.find((each) => each.context === context))?.value;
    return variables.map((variable) => valueOf(variable)?.trim().toLowerCase() ?? '');
  };

  return contextsFor('production').flatMap((context): Problem[] => {
    const values = valuesIn(context);
    const [address] = values;
    const place = host.stored.find((each) => each.context === context)?.place;
    // `localhost` is another machine in each environment.
    if (!address || !place || isLoopback(address)) return [];
    // A source is often shared by all environments. A target is not.
    const isTwin = (other: string): boolean => other !== context && String(valuesIn(other)) === String(values);
    const twin = isWritten ? contextsFor('development').find(isTwin) : undefined;
    const hostAlone = /\/\/([^:/;?]*)/.exec(address)?.[1] ?? address;
    if (!twin && !DEVELOPMENT_HOST.test(hostAlone.replace(/\.dev$/, ''))) return [];
    const finding = twin
      ? `and the rest of its connection are the same in ${context} as in ${twin}, so both write to the same tables`
      : `looks like a development host in context ${context}`;
    const message = `context.${host.name} ${finding}. Correct it, or supply the real value under contextValues in talend-lineage.yaml.`;
    const cause = `${job.projectRoot} ${context} ${host.name} ${twin ?? ''}`;
    return [
      {
        code: 'production-uses-development',
        message,
        place,
        cause,
        fixes: supplyVariable(host.name, context, job.name),
      },
    ];
  });
}

/** What a job loads or computes replaces its stored values in every context. */
function isAsStored(variable: VariableSummary | undefined): variable is VariableSummary {
  return !!variable?.effective.every(
    ({ layer }) => layer !== 'context-file' && layer !== 'database' && layer !== 'java',
  );
}
