import type { Comparison } from '../../checks/catalog/compare';
import { comparisonJson, comparisonLines } from '../../checks/catalog/findings';
import { describeLocation } from '../../model/place';
import { describeFinding, type Finding } from '../../model/problem';
import { asJson, asLines } from '../../model/text';
import { showChanges } from '../../workspace/settings/edit-configuration';
import { sarifLog } from './sarif';

export type CheckFormat = 'text' | 'json' | 'sarif';

/** What `check` found. */
export interface CheckAnswer {
  /** With a baseline, the accepted ones are among them, and marked. */
  findings: Finding[];
  jobCount: number;
  /** How many of the baseline's problems no longer occur. Missing without a baseline. */
  goneCount?: number;
  comparison?: Comparison;
}

export function formatCheck({ findings, comparison }: CheckAnswer, format: CheckFormat): string {
  const problems = findings.filter(({ isNew }) => isNew !== false);
  if (format === 'sarif') return asJson(sarifLog(findings));
  if (format === 'json')
    return asJson({ formatVersion: 1, problems, catalog: comparison && comparisonJson(comparison) });
  return asLines([...(comparison ? comparisonLines(comparison) : []), ...problems.flatMap(textLines)]);
}

function textLines(finding: Finding): string[] {
  const related = finding.related.map((each) => `  ${describeLocation(each)}: ${each.message}`);
  if (finding.moreRelated) related.push(`  and ${finding.moreRelated} more places; --verbose lists them`);
  const fix = finding.fixes?.slice(0, 1).map(({ changes }) => `  for talend-lineage.yaml: ${showChanges(changes)}`);
  return [describeFinding(finding), ...related, ...(fix ?? [])];
}
