import type { Clause } from './explanation';
import type { Instruction, JobLineage } from './job-lineage';
import type { ColumnOrigins, Derivation } from './origins';
import { count } from './text';

/** Such as `transformation, masked`. */
export function describeKind({ kind, masking, conditional }: Derivation): string {
  return [kind, masking && 'masked', conditional && 'condition'].filter(Boolean).join(', ');
}

/** Such as `join (inner)`. */
export function clauseName({ kind, manner }: Pick<Clause, 'kind' | 'manner'>): string {
  return manner ? `${kind} (${manner})` : kind;
}

/** Such as `lookup row2: inner join, first match`. */
export function describeInstruction({ name, flow, value }: Instruction): string {
  return `${name}${flow ? ` ${flow}` : ''}: ${value}`;
}

export function columnName(dataset: string, column: string | undefined): string {
  return column === undefined ? dataset : `${dataset}:${column}`;
}

/** A constant counts as traced: its lineage is known in full. */
export function coverage(columns: Pick<ColumnOrigins, 'gaps'>[]): string {
  const traced = columns.filter((column) => column.gaps.length === 0).length;
  return `${traced} of ${count(columns.length, 'column')} traced`;
}

export function jobCoverage(lineage: JobLineage): string {
  return coverage(lineage.outputs.flatMap((output) => output.columns));
}

/** A tRunJob often names `Dev` and passes its whole context over it, so in `Prod` the child has no value of `Dev`. */
export function describeContext({ contexts: { used }, variables }: JobLineage): string {
  const isReplaced = variables.some(({ stored, effective }) => {
    const own = stored.flatMap(({ context, value }) => (used.includes(context) ? value : []));
    return own.length > 0 && effective.some(({ layer, value }) => layer === 'caller' && !own.includes(value));
  });
  return used.join(', ') + (isReplaced ? " under a caller's values" : '');
}

export function describeDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return milliseconds < 1000 ? `${milliseconds} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** For the command line, whose numbers have no separators so that scripts can read them. */
export function counted(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
