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

export function describeDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return milliseconds < 1000 ? `${milliseconds} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** For the command line, whose numbers have no separators so that scripts can read them. */
/** As `count`, but in plain digits, for the command line's messages. */
export function counted(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
