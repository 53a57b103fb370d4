import { append } from '../model/collections';
import { columnKey, type ColumnRef } from '../model/dataset';
import { evidenceOf, isFormula, upstreamSteps, withoutAlias } from '../model/explanation';
import type { OutputColumn } from '../model/job-lineage';
import { originsOf } from '../model/origins';
import type { Influence, InfluenceKind, Step } from '../model/step';
import { storableLabel } from './limits';

/** An edge's description is `<code> at <component>: <expression>`. */
export interface ColumnDescriber {
  /** The last formula on the way to the column. */
  formula?: string;
  describe: (source: ColumnRef, code: string) => string;
}

const MAX_DESCRIPTION = 1000;
const MAX_CLAUSES = 3;

/** Visits each step behind the column once, however many paths lead through it. */
export function columnDescriber({ steps, origins }: OutputColumn, doubt: string, withCode: boolean): ColumnDescriber {
  const ways = new Map<string, Step[]>();
  const all = upstreamSteps(steps).filter((step) => originsOf(step).origins.length > 0);
  if (origins.length > 1) {
    for (const step of all) for (const origin of originsOf(step).origins) append(ways, columnKey(origin), step);
  }
  const last = withCode ? all.findLast(isFormula) : undefined;
  return {
    formula: last && withoutAlias(last).replace(/\s+/g, ' ').trim(),
    describe: (source, code) => {
      const way = origins.length > 1 ? (ways.get(columnKey(source)) ?? []) : all;
      const { component, expression } = way.some(isFormula) ? evidenceOf(way) : (lastNamed(way) ?? {});
      const text = describe(code, component, withCode ? expression : undefined);
      return doubt ? `${text}\n${doubt}` : text;
    },
  };
}

/** For the columns that decide an output's rows. The code is the kind of influence. */
export function rowDescriber(
  influences: Influence[],
  withCode: boolean,
): (source: ColumnRef, kind: InfluenceKind) => string {
  const clauses = new Map<string, Step[]>();
  for (const { kind, step } of influences) {
    for (const origin of originsOf(step).origins) append(clauses, `${kind} ${columnKey(origin)}`, step);
  }
  return (source, kind) => {
    const steps = clauses.get(`${kind} ${columnKey(source)}`) ?? [];
    const lines = new Set(steps.map((step) => describe(kind, step.component, withCode ? step.expression : undefined)));
    const rest = lines.size > MAX_CLAUSES ? [`… and ${lines.size - MAX_CLAUSES} more`] : [];
    return [...[...lines].slice(0, MAX_CLAUSES), ...rest].join('\n') || kind;
  };
}

/** Of a way with no formula: the step that changes the value, else the last that names it. */
function lastNamed(way: Step[]): Step | undefined {
  return (
    way.findLast((step) => step.uses.some((use) => use.kind !== 'identity')) ??
    way.findLast((step) => step.expression !== undefined) ??
    way.at(-1)
  );
}

function describe(code: string, component: string | undefined, expression: string | undefined): string {
  const text = expression?.trim();
  return storableLabel(`${code}${component ? ` at ${component}` : ''}${text ? `: ${text}` : ''}`, MAX_DESCRIPTION);
}
