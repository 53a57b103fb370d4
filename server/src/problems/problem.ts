import { placeKey, type Place } from '../talend/place';
import type { Fix } from './fix';

export type Severity = 'error' | 'warning' | 'information';

/** Codes are stable: users silence and baseline problems by them. Each is explained in docs/problems.md. */
export const DEFAULT_SEVERITY = {
  'unreadable-file': 'error',
  'merge-conflict': 'error',
  'not-a-talend-item': 'warning',
  'missing-item': 'warning',
  'not-a-current-job': 'information',
  'duplicate-job': 'warning',
  'invalid-configuration': 'error',
  'unused-override': 'warning',
  'context-not-found': 'information',
  'context-not-loaded': 'information',
  'empty-context-variable': 'error',
  'undefined-context-variable': 'error',
  'unresolved-name': 'warning',
  'missing-host': 'error',
  'missing-database': 'error',
  'missing-schema': 'warning',
  'missing-name': 'error',
  'missing-connection': 'error',
  'missing-joblet': 'warning',
  'missing-job': 'warning',
  'unconventional-name': 'warning',
  'unstorable-name': 'error',
  'credentials-in-url': 'warning',
  'conflicting-table-name': 'warning',
  'custom-component': 'information',
  'invalid-stated-name': 'error',
  'two-spellings': 'warning',
  'machine-local-name': 'information',
  'production-uses-development': 'warning',
  'merged-datasets': 'warning',
  'name-pattern': 'warning',
  'near-miss': 'warning',
  'stale-column-edge': 'information',
  'stale-sidecar': 'warning',
} as const satisfies Record<string, Severity>;

export type ProblemCode = keyof typeof DEFAULT_SEVERITY;

/** Problems with one code and one place are one problem, whichever jobs report them. */
export interface Problem {
  code: ProblemCode;
  /** What is wrong and what to do. Plain text. */
  message: string;
  /** The cause: the setting or context value to change. */
  place: Place;
  /** For a cause that has no place of its own, such as a missing joblet: equal wherever it shows. */
  cause?: string;
  /** What suffers from it. */
  related?: { message: string; place: Place }[];
  /** The likeliest first. */
  fixes?: Fix[];
}

export function mergeProblems(problems: Iterable<Problem>): Problem[] {
  const merged = new Map<string, { problem: Problem; related: Map<string, { message: string; place: Place }> }>();
  for (const problem of problems) {
    const key = `${problem.code} ${problem.cause ?? placeKey(problem.place)}`;
    const entry = merged.get(key) ?? { problem, related: new Map() };
    merged.set(key, entry);
    for (const each of problem.related ?? []) entry.related.set(placeKey(each.place), each);
  }
  const isSaidAlready = ({ code, place }: Problem): boolean =>
    code === 'missing-schema' && merged.has(`empty-context-variable ${placeKey(place)}`);
  return [...merged.values()]
    .filter(({ problem }) => !isSaidAlready(problem))
    .map(({ problem, related }) => ({ ...problem, related: [...related.values()] }));
}
