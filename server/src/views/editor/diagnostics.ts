import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { helpOf } from '../../checks/problem-help';
import type { ReportedProblem, Severity } from '../../model/problem';
import { escapeDirectionMarks } from '../../model/text';
import { uriOf } from '../../protocol/uris';
import type { Links } from './links';

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
};

/** One empty variable can spoil a thousand components, and the Problems panel shows each one unfolded. */
const MAX_RELATED = 5;

export function diagnosticOf(
  { code, severity, message, place, related = [] }: ReportedProblem,
  links: Links,
): Diagnostic {
  const omitted = related.length - MAX_RELATED;
  const listed = related.slice(0, MAX_RELATED);
  if (omitted > 0) listed.push({ place, message: `And ${omitted} more.` });
  const explanation = helpOf(code);
  return {
    source: 'talend-lineage',
    code,
    codeDescription: explanation && { href: `${uriOf(explanation.file)}#L${explanation.line}` },
    severity: SEVERITIES[severity],
    message: escapeDirectionMarks(message),
    range: links.location(place).range,
    relatedInformation: listed.map((each) => ({
      message: escapeDirectionMarks(each.message),
      location: links.location(each.place),
    })),
  };
}
