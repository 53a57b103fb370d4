import { columnKey, type ColumnRef } from './dataset';
import { statusOf, type Gap } from './gap';
import type { Influence, InfluenceKind, Step, Use, ValueKind } from './step';

export type ColumnStatus = 'traced' | 'constant' | 'assumed' | 'unknown';

/** How a source column reaches a target. It has a `kind`, is `conditional`, or both. */
export interface Derivation {
  /** Missing when the source only chooses between values, as `row1.exempt` does in `row1.exempt ? 0 : tax`. */
  kind?: ValueKind;
  conditional: boolean;
  /** Only a hash or a count of the value arrives. */
  masking: boolean;
}

/** A source column of a step. */
export interface Origin extends ColumnRef, Derivation {}

export interface ColumnOrigins {
  status: ColumnStatus;
  origins: Origin[];
  gaps: Gap[];
}

export interface RowOrigin extends ColumnRef {
  kinds: InfluenceKind[];
}

const STRENGTH: Record<ValueKind, number> = { identity: 1, transformation: 2, aggregation: 3 };
const traces = new WeakMap<Step, ColumnOrigins>();

/** Flattens the graph behind a step to its source columns. Each step is flattened once. */
export function originsOf(step: Step): ColumnOrigins {
  const known = traces.get(step);
  if (known) return known;
  // A loop, not recursion: a chain of steps can be longer than the stack is deep.
  const pending = [step];
  for (let top = pending.at(-1); top; top = pending.at(-1)) {
    const waiting = traces.has(top) ? [] : top.uses.filter((use) => !traces.has(use.step));
    for (const use of waiting) pending.push(use.step);
    if (waiting.length > 0) continue;
    if (!traces.has(top)) traces.set(top, combine(top));
    pending.pop();
  }
  return traces.get(step) as ColumnOrigins;
}

/** The source columns behind a set of row influences, in a stable order. */
export function rowOrigins(influences: Iterable<Influence>): RowOrigin[] {
  const rows = new Map<string, RowOrigin>();
  for (const { kind, step } of influences) {
    for (const { dataset, column } of originsOf(step).origins) {
      const key = columnKey({ dataset, column });
      const kinds = rows.get(key)?.kinds ?? [];
      rows.set(key, { dataset, column, kinds: [...new Set([...kinds, kind])].sort() });
    }
  }
  return sortedValues(rows);
}

export function strongest(a: ValueKind, b: ValueKind): ValueKind {
  return STRENGTH[a] >= STRENGTH[b] ? a : b;
}

function combine(step: Step): ColumnOrigins {
  const [only] = step.uses;
  const changesNothing = step.uses.length === 1 && only?.kind === 'identity' && !only.masking;
  if (changesNothing && !step.source && !step.gaps?.length) return traces.get(only.step) as ColumnOrigins;

  const origins = new Map<string, Origin>();
  const gaps = new Set(step.gaps);
  if (step.source) {
    origins.set(columnKey(step.source), originOf(step.source, 'identity', false, false));
  }
  for (const use of step.uses) {
    const upstream = traces.get(use.step) as ColumnOrigins;
    for (const gap of upstream.gaps) gaps.add(gap);
    for (const origin of upstream.origins) {
      const key = columnKey(origin);
      origins.set(key, merge(through(use, origin), origins.get(key)));
    }
  }
  const status = origins.size + gaps.size === 0 ? 'constant' : statusOf([...gaps]);
  return { status, origins: sortedValues(origins), gaps: [...gaps] };
}

function through(use: Use, origin: Origin): Origin {
  if (use.kind === 'conditional') return originOf(origin, undefined, true, false);
  const kind = origin.kind && strongest(origin.kind, use.kind);
  const masking = kind !== undefined && (origin.masking || use.masking === true);
  return kind === origin.kind && masking === origin.masking
    ? origin
    : originOf(origin, kind, origin.conditional, masking);
}

function merge(a: Origin, b: Origin | undefined): Origin {
  if (!b || a === b) return a;
  const conditional = a.conditional || b.conditional;
  if (!a.kind || !b.kind) return originOf(b, a.kind ?? b.kind, conditional, a.masking || b.masking);
  // A value that also arrives in the clear is not masked.
  return originOf(b, strongest(a.kind, b.kind), conditional, a.masking && b.masking);
}

function originOf(
  { dataset, column }: ColumnRef,
  kind: Origin['kind'],
  conditional: boolean,
  masking: boolean,
): Origin {
  return { dataset, column, kind, conditional, masking };
}

function sortedValues<T>(byKey: Map<string, T>): T[] {
  return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, value]) => value);
}
