import type { ComponentLineage, JobLineage } from '../../model/job-lineage';
import { tokensOf } from '../../model/tokens';

const VERBS = /^(?:insert|update|delete|merge|truncate|create|drop|alter|copy|load|replace|call|exec|execute)$/;

/** How these components of a job load their target: `clear; update or insert by id`. */
export function describeLoad(lineage: JobLineage | undefined, names: string[]): string {
  const writers = names.flatMap((name) => lineage?.components.find((component) => component.name === name) ?? []);
  return [...new Set(writers.map(describeAction))].filter(Boolean).join('; ');
}

export function describeAction({ instructions, queries }: ComponentLineage): string {
  const actions = instructions.flatMap(({ kind, name, value, branches = [] }) => {
    if (kind !== 'action') return [];
    const choice = value.toLowerCase().replaceAll('_', ' ');
    const keys = branches.flatMap((branch) => branch.keys).join(', ');
    if (name === 'action on table') return `${choice} (table)`;
    if (name === 'action on data') return keys ? `${choice} by ${keys}` : choice;
    return value === 'yes' ? name : `${name}: ${value}`;
  });
  const words = queries.flatMap(({ text }) => tokensOf(text.toLowerCase(), 'sql'));
  const verbs = new Set(words.filter((word, at) => VERBS.test(word) && words[at + 1] !== '('));
  return actions.join(', ') || (verbs.size > 0 ? `SQL ${[...verbs].join(', ')}` : '');
}
