import type { SecretRules } from '../components/host';
import { upstreamSteps } from '../model/explanation';
import type { JobLineage } from '../model/job-lineage';
import { originsOf } from '../model/origins';
import type { Step } from '../model/step';
import type { JobItem } from '../talend/item';
import { takesSecrets } from '../talend/secret-names';
import { isSecretName, redact, redactLiterals } from '../talend/secrets';

/**
 * Each expression and query was blanked when it was kept. This is the last look at a job's lineage, for what only the
 * whole shows and what the configuration asks. It changes the lineage in place.
 */
export function blankSecrets(lineage: JobLineage, item: JobItem, lastSteps: Step[], rules: SecretRules): void {
  const steps = upstreamSteps(lastSteps).filter(({ job }) => job === lineage.job.name);
  const blanked = new Set(rules.blankLiterals ? steps : []);
  // From the outputs back: in `String k = "x"; out.a = encrypt(row1.a, k);` the constant `k` is a key.
  const handlers = new Set<Step>();
  for (const step of steps.toReversed()) {
    const name = step.label.slice(step.label.lastIndexOf('.') + 1);
    if (rules.isSecretVariable(name)) blanked.add(step);
    if (!handlers.has(step) && !blanked.has(step) && !isSecretName(name) && !callsWithSecret(step)) continue;
    for (const { step: used, kind } of step.uses) {
      if (kind === 'conditional' || originsOf(used).status !== 'constant') continue;
      handlers.add(used);
      blanked.add(used);
    }
  }
  for (const step of blanked) step.expression &&= redactLiterals(step.expression);
  blankInstructions(lineage, item, new Set([...blanked].map(({ component }) => component)), rules);

  // A query fills its columns by position, so in `select 'x', name` only the schema says that `'x'` is a password.
  for (const { flows, queries } of lineage.components) {
    const columns = queries.length > 0 ? flows.flatMap((flow) => flow.columns) : [];
    const isConstant = (step: Step): boolean => originsOf(step).status === 'constant';
    if (columns.some(({ name, steps: own }) => isSecretName(name) && own.some(isConstant)))
      for (const query of queries) query.text = redactLiterals(query.text);
  }

  const fit = rules.blankLiterals ? redactLiterals : redact;
  for (const problem of lineage.problems) problem.message = fit(problem.message);
  if (!rules.blankLiterals) return;
  const queries = lineage.components.flatMap((component) => component.queries);
  for (const query of queries) query.text = redactLiterals(query.text);
  for (const gap of [...lineage.gaps, ...steps.flatMap(({ gaps }) => gaps ?? [])]) gap.message = fit(gap.message);
}

/**
 * A block of code is kept whole, and a literal in it may reach a password by any way. So it loses all of its literals
 * if it has to do with a secret at all: by a name in it, a step of it, or a variable that a password is set from.
 */
function blankInstructions(
  { components }: JobLineage,
  item: JobItem,
  withSecrets: Set<string>,
  rules: SecretRules,
): void {
  let feedingSecrets: Set<string> | undefined;
  const isSecretWord = (word: string): boolean =>
    isSecretName(word) ||
    takesSecrets(word) ||
    rules.isSecretVariable(word) ||
    (feedingSecrets ??= variablesInSecrets(item)).has(word);
  for (const { name, instructions } of components) {
    for (const instruction of instructions) {
      const { kind, value } = instruction;
      const isSuspect = (): boolean => withSecrets.has(name) || [...new Set(value.match(/\w+/g))].some(isSecretWord);
      if (value.includes('"') && (rules.blankLiterals || ((kind === 'code' || kind === 'option') && isSuspect())))
        instruction.value = redactLiterals(value);
      if (rules.blankLiterals) for (const key of instruction.lookup?.keys ?? []) key[1] = redactLiterals(key[1]);
    }
  }
}

/** The `x` of a password that is set to `context.x` or `globalMap.get("x")`. */
function variablesInSecrets({ components }: JobItem): Set<string> {
  const codes = components.flatMap(({ settings }) =>
    settings
      .names()
      .filter(isSecretName)
      .map((name) => settings.value(name)),
  );
  return new Set(codes.join(' ').match(/(?<=\bcontext\.|\bget\(\s*")\w+/g));
}

function callsWithSecret({ expression, uses }: Step): boolean {
  const callees = uses.length > 0 ? expression?.match(/\b\w+(?=\s*\()/g) : undefined;
  return callees?.some(takesSecrets) ?? false;
}
