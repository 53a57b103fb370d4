import type { EmitPlan, StaleEdge } from '../model/catalog';
import type { Identity } from '../model/dataset';
import { count, listed } from '../model/text';

const LISTED = 5;

export function summariseChanges({ added, changed, unchanged }: EmitPlan): string {
  return `${count(added.length, 'new job')}, ${changed.length} changed, ${unchanged.length} unchanged`;
}

/** One line for each job and edge, for `--dry-run`. */
export function planLines({ added, changed, leftovers, staleEdges }: EmitPlan): string[] {
  return [
    ...added.map((job) => `new        ${shown(job)}`),
    ...changed.map((job) => `changed    ${shown(job)}`),
    ...leftovers.map((job) => `leftover   ${shown(job)}`),
    ...staleEdges.map(
      (edge) => `stale edge ${shown(edge.target)} ${edge.column} <- ${shown(edge.source)} ${edge.source.column}`,
    ),
  ];
}

/** What the emit will do that the user may not want, each as a sentence. Edges that were stale before are no news. */
export function cautionsOf({ hidden, doubled, staleEdges }: EmitPlan): string[] {
  const gone = staleEdges.filter(({ isNew }) => isNew).map(shownEdge);
  return [
    hidden.length > 0 && describeHiddenRuns(hidden.map(({ name }) => name)),
    doubled.length > 0 && describeDoubled(doubled),
    gone.length > 0 &&
      `Marquez will keep ${count(gone.length, 'column edge')} that no job has any longer: ${listed(gone, LISTED)}.`,
  ].filter((line) => typeof line === 'string');
}

export function describeLeftovers(leftovers: Identity[]): string {
  const names = leftovers.map(({ name }) => name);
  return `Marquez holds ${count(names.length, 'job')} that the project no longer has: ${listed(names, LISTED * 4)}.`;
}

export function describeHiddenRuns(jobs: string[]): string {
  return `Marquez's latest run of ${listed(jobs, LISTED)} was a real one, and this design export hides it until the next.`;
}

export function describeDoubled(pairs: [name: string, twin: string][]): string {
  const names = pairs.map(([name, twin]) => `${name} beside ${twin}`);
  return `Marquez will show one job twice: ${listed(names, LISTED)}. Real runs are nested, so either nest every emit (--nest) or none.`;
}

export function describeUnread(cause: string): string {
  return `The server could not be read, so its columns, tags and old jobs are not taken into account: ${cause}. If it is no Marquez, choose the target "generic".`;
}

function shown({ namespace, name }: Identity): string {
  return `${namespace} ${name}`;
}

function shownEdge({ target, column, source }: StaleEdge): string {
  return `${target.name}:${column} <- ${source.name}:${source.column}`;
}
