/** A value is the list of sources that it is made from, with its gaps. */
import type { SqlGap, SqlIdentifier, SqlSource, SqlSpan, SqlStop, SqlUse, SqlValue } from '../model';

/** From the weakest to the strongest. In `SUM(a + 1)`, `a` counts as aggregated. */
const STRENGTH: SqlUse['kind'][] = ['identity', 'transformation', 'aggregation', 'conditional'];

const MAX_STOPS = 6;

export function constantValue(): SqlValue {
  return { uses: [], gaps: [] };
}

export function unknownValue(gap: SqlGap): SqlValue {
  return { uses: [], gaps: [gap] };
}

export function withGap(value: SqlValue, gap: SqlGap): SqlValue {
  return unite([value, unknownValue(gap)]);
}

/** The value after one more step, such as an operator or a call. Each source keeps the stronger of the two kinds. */
export function derived(value: SqlValue, step: SqlUse['kind'], { masks = false } = {}): SqlValue {
  const uses = value.uses.map(({ source, kind, masking, via }): SqlUse => {
    const strongest = STRENGTH.indexOf(kind) > STRENGTH.indexOf(step) ? kind : step;
    const use: SqlUse = via ? { source, kind: strongest, via } : { source, kind: strongest };
    return (masks || masking) && strongest !== 'conditional' ? { ...use, masking: true } : use;
  });
  return unite([{ uses, gaps: value.gaps }]);
}

/** Notes a place in a definition that the value passes. A way that is long, or comes round again, gains no more. */
export function passing(value: SqlValue, label: string, span: SqlSpan | undefined): SqlValue {
  if (!span?.within) return value;
  const goesOn = (stop: SqlStop | undefined, length = 0): boolean =>
    !stop || (length < MAX_STOPS && stop.span !== span && goesOn(stop.before, length + 1));
  const uses = value.uses.map((use) =>
    goesOn(use.via) ? { ...use, via: { label, span, kind: use.kind, masking: use.masking, before: use.via } } : use,
  );
  return { ...value, uses };
}

/** A value made from all of these. Each source comes at most once as a value and once as a condition. */
export function unite(values: SqlValue[]): SqlValue {
  // `Session` makes one object for each source, so they serve as keys.
  const direct = new Map<SqlSource, SqlUse>();
  const conditional = new Map<SqlSource, SqlUse>();
  const gaps = new Map<string, SqlGap>();
  for (const value of values) {
    for (const gap of value.gaps) gaps.set(gap.message, gap);
    for (const use of value.uses) {
      const uses = use.kind === 'conditional' ? conditional : direct;
      const other = uses.get(use.source);
      uses.set(use.source, other ? stronger(other, use) : use);
    }
  }
  return { uses: [...direct.values(), ...conditional.values()], gaps: [...gaps.values()] };
}

/** Columns and aliases are matched without regard to case. */
export function keyOf(name: SqlIdentifier): string {
  return name.text.toLowerCase();
}

export function isSameName(one: SqlIdentifier, other: SqlIdentifier): boolean {
  return one.text.length === other.text.length && (one.text === other.text || keyOf(one) === keyOf(other));
}

function stronger(one: SqlUse, other: SqlUse): SqlUse {
  const strongest = STRENGTH.indexOf(other.kind) > STRENGTH.indexOf(one.kind) ? other : one;
  const { source, kind } = strongest;
  // A way through a hash or a count must not stand for one on which the source arrives readable.
  const { via } = strongest.masking ? (one.masking ? other : one) : strongest;
  return { source, kind, ...(via && { via }), ...(one.masking && other.masking && { masking: true }) };
}
