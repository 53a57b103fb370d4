import { builtInHandler } from '../../components/registry';
import { sum } from '../../model/collections';
import { isFormula } from '../../model/explanation';
import type { ComponentLineage, JobLineage } from '../../model/job-lineage';
import { tokensOf, type Language } from '../../model/tokens';
import { stepsBehindOutputs } from '../navigation/steps';

export interface Difficulty {
  points: number;
  level: string;
  /** What the points are made of, the most first. */
  reasons: { what: string; amount: number; points: number }[];
}

/** The points are a judgement of ours, for comparing jobs. They are not hours. */
const MEASURES: [what: string, points: number, amountIn: (lineage: JobLineage) => number][] = [
  ['components', 1, counting(() => 1)],
  ['lookups', 2, ({ links }) => links.filter(({ kind }) => kind === 'lookup').length],
  [
    'computed values',
    0.2,
    (lineage) => stepsBehindOutputs(lineage).filter((step) => isFormula(step) && step.uses.length > 0).length,
  ],
  ['lines of SQL', 0.05, counting(({ queries }) => linesOf(queries[0]?.text ?? '', 'sql'))],
  [
    'lines of Java',
    0.3,
    counting(({ instructions }) =>
      sum(instructions.map(({ name, value }) => (name.endsWith('code') ? linesOf(value, 'java') : 0))),
    ),
  ],
  [
    'custom or unknown components',
    10,
    counting(({ type, jobletFile, joblet }) =>
      Number(isCustom(type) && !jobletFile && !(joblet && /^(?:TRIGGER_)?(?:IN|OUT)PUT$/.test(type))),
    ),
  ],
  ['procedure calls', 8, counting((component) => Number(callsProcedure(component)))],
  [
    'dynamic schemas',
    5,
    counting(({ reads, flows }) =>
      Number(reads.length > 0 && flows.some(({ columns }) => columns.some(({ type }) => type === 'Dynamic'))),
    ),
  ],
];

const LEVELS: [level: string, below: number][] = [
  ['simple', 15],
  ['medium', 40],
  ['hard', 100],
  ['very hard', Infinity],
];

export const LEVEL_NAMES = LEVELS.map(([level]) => level);

export const FORMULA =
  `A job's points are ${MEASURES.map(([what, points]) => `${points} × ${what}`).join(' + ')}. ` +
  `It is ${LEVELS.map(([level, below]) => (below < Infinity ? `${level} below ${below}` : `and else ${level}`)).join(', ')}. ` +
  'The weights are a judgement, made to compare jobs; they are not hours.';

export function difficultyOf(lineage: JobLineage): Difficulty {
  const reasons = MEASURES.map(([what, points, amountIn]) => {
    const amount = amountIn(lineage);
    return { what, amount, points: Math.round(amount * points * 10) / 10 };
  });
  const points = Math.round(sum(reasons.map((reason) => reason.points)));
  const [level = ''] = LEVELS.find(([, below]) => points < below) ?? [];
  return { points, level, reasons: reasons.filter(({ amount }) => amount > 0).sort((a, b) => b.points - a.points) };
}

function counting(amountIn: (component: ComponentLineage) => number): (lineage: JobLineage) => number {
  return ({ components }) => sum(components.map(amountIn));
}

function isCustom(type: string): boolean {
  return builtInHandler(type) === undefined;
}

function callsProcedure({ type, queries, gaps }: ComponentLineage): boolean {
  const calls = queries.some(({ text }) =>
    tokensOf(text, 'sql').some((token) => /^(?:call|exec|execute)$/i.test(token)),
  );
  return type.endsWith('SP') || calls || gaps.some(({ reason }) => reason === 'procedure');
}

/** Without blank lines and comments. */
function linesOf(code: string, language: Language): number {
  const lines = code.replace(/\/\*[^]*?\*\//g, '').split('\n');
  return lines.filter((line) => tokensOf(line, language).length > 0).length;
}
