import { append, groupBy } from '../../model/collections';
import type { JobLineage } from '../../model/job-lineage';
import { shortName } from '../../model/names';
import { compareText } from '../../model/text';
import { tokensOf } from '../../model/tokens';
import { stepsBehindOutputs } from '../navigation/steps';

export interface Copy {
  lineage: JobLineage;
  of: JobLineage;
  /** The share of their traits that both have. 1 for a copy that differs at most in servers, folders and layout. */
  likeness: number;
}

export const NEAR_COPY = 0.8;
/** Two jobs that only call a child are alike, and that tells nobody anything. */
const FEWEST_TRAITS = 8;

/** Each job is compared with the earlier ones that are no copies themselves. */
export function copiesAmong(jobs: JobLineage[]): Copy[] {
  const all = jobs
    .map((lineage) => ({ lineage, traits: traitsOf(lineage) }))
    .filter(({ traits }) => traits.size >= FEWEST_TRAITS);
  const holders = groupBy(
    all.flatMap(({ traits }) => [...traits]),
    (trait) => trait,
  );
  const rarity = (trait: string): number => holders.get(trait)?.length ?? 0;
  const originals = new Map<string, typeof all>();
  return all.flatMap((job) => {
    // Two sets that are alike enough share one of their rarest members, so no other pair needs comparing.
    const rarest = [...job.traits]
      .sort((a, b) => rarity(a) - rarity(b) || compareText(a, b))
      .slice(0, Math.floor(job.traits.size * (1 - NEAR_COPY) + 1e-9) + 1);
    const [best] = [...new Set(rarest.flatMap((trait) => originals.get(trait) ?? []))]
      .map((other) => {
        const shared = [...job.traits].filter((trait) => other.traits.has(trait)).length;
        return {
          lineage: job.lineage,
          of: other.lineage,
          likeness: shared / (job.traits.size + other.traits.size - shared),
        };
      })
      .sort((a, b) => b.likeness - a.likeness);
    if (best && best.likeness >= NEAR_COPY) return best;
    for (const trait of rarest) append(originals, trait, job);
    return [];
  });
}

/** Its components, what they are told, the lines of its code, its expressions, columns, datasets and children. */
function traitsOf(lineage: JobLineage): Set<string> {
  const { components, inputs, outputs, calls } = lineage;
  const code = [
    ...components.flatMap(({ queries }) => queries.map(({ text }) => text.toLowerCase())),
    ...components.flatMap(({ instructions }) => instructions.map(({ name, value }) => `${name} ${value}`)),
    ...stepsBehindOutputs(lineage).flatMap(({ expression }) => expression ?? []),
  ];
  const lines = code
    .flatMap((text) => text.split('\n'))
    .map((line) => tokensOf(line.replace(/\b(row|out)\d+\b/g, '$1'), 'java').join(' '));
  return new Set([
    ...[...groupBy(components, ({ type }) => type)].flatMap(([type, uses]) => uses.map((_, at) => `${type} ${at}`)),
    ...lines.filter(Boolean),
    ...[...inputs, ...outputs].flatMap(({ dataset, columns }) => [
      `dataset ${shortName(dataset)}`,
      ...columns.map(({ name }) => `column ${name}`),
    ]),
    ...calls.map(({ child }) => `calls ${child.name}`),
  ]);
}
