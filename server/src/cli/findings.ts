import type { Fix } from '../model/fix';
import type { ProblemCode, ReportedProblem, Severity } from '../model/problem';
import type { Workspace } from '../workspace/workspace';
import { describeLocation, locate, type Location } from './location';
import { tell } from './output';

/** A problem as the command line reports it. */
export interface Finding extends Location {
  code: ProblemCode;
  severity: Severity;
  message: string;
  related: (Location & { message: string })[];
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

export function toFinding(
  { code, severity, message, place, related = [], fixes }: ReportedProblem,
  workspace: Workspace,
): Finding {
  return {
    code,
    severity,
    message,
    ...locate(place, workspace),
    related: related.map((each) => ({ message: each.message, ...locate(each.place, workspace) })),
    fixes,
  };
}

/** Whether a file was left out of the analysis, in whole or in part. Every command reports these. */
export function isFileProblem({ code }: ReportedProblem): boolean {
  return FILE_PROBLEMS.includes(code);
}

export function fileFindings(workspace: Workspace): Finding[] {
  return workspace
    .problems()
    .filter(isFileProblem)
    .map((problem) => toFinding(problem, workspace));
}

/** Whether any of them is an error. */
export function tellFileProblems(workspace: Workspace): boolean {
  const findings = fileFindings(workspace);
  findings.map(describeFinding).forEach(tell);
  return hasErrors(findings);
}

export function describeFinding(finding: Finding): string {
  return `${describeLocation(finding)}: ${finding.severity}: ${finding.message} [${finding.code}]`;
}

export function hasErrors(findings: Finding[]): boolean {
  return findings.some((finding) => finding.severity === 'error');
}
