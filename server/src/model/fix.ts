/** A remedy for a problem. It is always a change to `talend-lineage.yaml`, never to a job. */
export interface Fix {
  title: string;
  changes: ConfigurationChange[];
  /** What to ask the user for. The answer takes the place of `PLACEHOLDER`. */
  question?: string;
}

/** Sets `entry` under a top-level key, or gives a context variable a value. */
export type ConfigurationChange =
  | { key: string; entry: string; value: string | Record<string, string> }
  | { key: 'contextValues'; entry: string; value: string; scope: { context: string; job?: string } };

/** Where an editor cannot ask, this is written, and the configuration reports it until it is filled in. */
export const PLACEHOLDER = 'FILL_IN';

export function setEntry(title: string, key: string, entry: string, value: ConfigurationChange['value']): Fix {
  return { title, changes: [{ key, entry, value }] };
}

export function askForEntry(title: string, key: string, entry: string, question: string): Fix {
  return { ...setEntry(`${title}…`, key, entry, PLACEHOLDER), question };
}

/** For one context only: the value outranks the job's own, which in other contexts may be right. */
export function supplyVariable(name: string, context: string, job?: string): Fix[] {
  return [...(job === undefined ? [] : [{ context, job }]), { context, job: undefined }].map((scope) => ({
    title: `Supply context.${name} for ${scope.job ?? 'every job'} in context ${context}…`,
    changes: [{ key: 'contextValues', entry: name, value: PLACEHOLDER, scope }],
    question: `The value of context.${name} in context ${context}`,
  }));
}

export function silenceRule(code: string): Fix {
  return setEntry(`Switch off the rule ${code}`, 'rules', code, 'off');
}

export function withAnswer({ title, changes }: Fix, answer: string): Fix {
  return { title, changes: changes.map((each) => (each.value === PLACEHOLDER ? { ...each, value: answer } : each)) };
}
