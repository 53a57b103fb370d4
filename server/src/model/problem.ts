import { groupBy, type Filled } from './collections';
import type { Fix } from './fix';
import { describeLocation, placeKey, type Locate, type Place, type SourceRange } from './place';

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
  'unused-tag': 'warning',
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
  'missing-routine': 'warning',
  'unconventional-name': 'warning',
  'unstorable-name': 'error',
  'undrawable-name': 'warning',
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
  'missing-definition': 'information',
  'conflicting-definitions': 'warning',
  'undefined-column': 'warning',
  'unread-definition': 'warning',
} as const satisfies Record<string, Severity>;

export type ProblemCode = keyof typeof DEFAULT_SEVERITY;

/** `rules` are the configuration's. */
export function severityOf(
  code: ProblemCode,
  rules?: Partial<Record<ProblemCode, Severity | 'off'>>,
): Severity | 'off' {
  return rules?.[code] ?? DEFAULT_SEVERITY[code];
}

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
  /** Set if definitions would mend it: the server whose catalog query fetches them. */
  server?: string;
}

export function mergeProblems(problems: Iterable<Problem>): Problem[] {
  const byCause = groupBy(problems, causeOf);
  return [...byCause.values()].map(mergeCause).filter((problem) => !isSaidAlready(problem, byCause));
}

export function causeOf({ code, cause, place }: Problem): string {
  return `${code} ${cause ?? placeKey(place)}`;
}

/** The first gives the message, and all give what suffers from it. */
export function mergeCause(problems: Filled<Problem>): Problem {
  const related = problems.flatMap((problem) => problem.related ?? []);
  return {
    ...problems[0],
    related: [...new Map(related.map((each) => [placeKey(each.place), each])).values()],
  };
}

export function isSaidAlready({ code, place }: Problem, byCause: Map<string, unknown>): boolean {
  return code === 'missing-schema' && byCause.has(`empty-context-variable ${placeKey(place)}`);
}

export interface ReportedProblem extends Problem {
  severity: Severity;
}

/** A problem with lines and columns, as `check --format json` prints it. */
export interface Finding extends SourceRange {
  code: ProblemCode;
  severity: Severity;
  message: string;
  related: (SourceRange & { message: string })[];
  /** How many more there are, in a brief answer. */
  moreRelated?: number;
  /** Changes to `talend-lineage.yaml` that would mend it. */
  fixes?: Fix[];
  /** What a baseline knows it by. */
  fingerprint?: string;
  /** Set only when there is a baseline. */
  isNew?: boolean;
}

const FILE_PROBLEMS: ProblemCode[] = [
  'unreadable-file',
  'merge-conflict',
  'not-a-talend-item',
  'invalid-configuration',
];

/** Whether a file was left out of the analysis, in whole or in part. Every command reports these. */
export function isFileProblem({ code }: Problem): boolean {
  return FILE_PROBLEMS.includes(code);
}

/** Also a file of definitions, but only if it is left out whole: a script may have hundreds of odd statements. */
export function leavesFileOut(problem: Problem): boolean {
  return isFileProblem(problem) || (problem.code === 'unread-definition' && problem.place.end === 0);
}

export function describeFinding(finding: Finding): string {
  return `${describeLocation(finding)}: ${finding.severity}: ${finding.message} [${finding.code}]`;
}

export function hasErrors(findings: Finding[]): boolean {
  return findings.some((finding) => finding.severity === 'error');
}

export function findingOf(problem: ReportedProblem, locate: Locate): Finding {
  const { code, severity, message, place, related = [], fixes } = problem;
  const others = related.map((each) => ({ message: each.message, ...locate(each.place) }));
  return { code, severity, message, ...locate(place), related: others, fixes };
}
