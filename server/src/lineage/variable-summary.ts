import type { SecretRules } from '../components/host';
import { keys } from '../java/environment';
import { render, type Value } from '../java/value';
import type { VariableSummary } from '../model/job-lineage';
import type { ContextVariable, JobItem } from '../talend/item';
import { redact, REDACTED } from '../talend/secrets';
import type { Walk } from './walk';

const MAX_SHOWN_VALUES = 20;

export function summariseVariables(item: JobItem, walks: Walk[], rules: SecretRules): VariableSummary[] {
  const summaries = new Map<string, VariableSummary>();
  const summaryOf = ({ name, type, ...variable }: ContextVariable): VariableSummary => {
    const isSecret = variable.isSecret || rules.isSecretVariable(name);
    const summary = summaries.get(name) ?? { name, type, isSecret, stored: [], effective: [] };
    summaries.set(name, summary);
    return summary;
  };
  for (const context of item.contexts) {
    for (const variable of context.variables) {
      summaryOf(variable).stored.push({
        context: context.name,
        value: summaryOf(variable).isSecret ? REDACTED : redact(variable.value),
        place: variable.place,
      });
    }
  }
  for (const { variables, store } of walks) {
    for (const variable of variables.declared.values()) {
      for (const value of variables.reads.get(variable.name) ?? [store.get(keys.context(variable.name))])
        addEffective(summaryOf(variable), value);
    }
  }
  return [...summaries.values()];
}

function addEffective({ effective, isSecret }: VariableSummary, value: Value | undefined): void {
  if (!value?.setting || effective.length >= MAX_SHOWN_VALUES) return;
  const [only, more] = value.pieces;
  const isEmpty = only?.kind === 'hole' && only.reason === 'empty' && !more;
  const text = isSecret ? REDACTED : isEmpty ? '' : redact(render(value.pieces));
  const { layer, place, from } = value.setting;
  if (!effective.some((each) => each.value === text && each.layer === layer))
    effective.push({ value: text, layer, place, from });
}
