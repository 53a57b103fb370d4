import path, { type PlatformPath } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../../package.json';
import { helpOf } from '../../checks/problem-help';
import type { SourceRange } from '../../model/place';
import { DEFAULT_SEVERITY, type Finding, type Severity } from '../../model/problem';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', information: 'note' };

export function sarifLog(findings: Finding[]): object {
  const rules = [...new Set(findings.map((finding) => finding.code))].sort().map((code) => {
    const markdown = helpOf(code)?.markdown;
    const help = markdown && { text: markdown, markdown };
    // GitHub shows the first as the alert's title, and takes up to 1,024 characters of each.
    const text = (markdown ?? code).replace(/^\w+\. /, '');
    const [shortDescription, fullDescription] = [text.split(/(?<=\.) /)[0], text].map((each) => ({
      text: each?.slice(0, 1024),
    }));
    return {
      id: code,
      shortDescription,
      fullDescription,
      help,
      defaultConfiguration: { level: LEVELS[DEFAULT_SEVERITY[code]] },
    };
  });
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'talend-lineage', version, rules } },
        columnKind: 'utf16CodeUnits',
        results: findings.map(result),
      },
    ],
  };
}

function result(finding: Finding): object {
  return {
    ruleId: finding.code,
    level: LEVELS[finding.severity],
    message: plainMessage(finding.message),
    // GitHub follows an alert by the second key alone.
    partialFingerprints: finding.fingerprint && {
      'talendLineage/v1': finding.fingerprint,
      primaryLocationLineHash: finding.fingerprint,
    },
    baselineState: finding.isNew === undefined ? undefined : finding.isNew ? 'new' : 'unchanged',
    locations: [{ physicalLocation: physicalLocation(finding) }],
    relatedLocations: finding.related.map((each, id) => {
      return { id, message: plainMessage(each.message), physicalLocation: physicalLocation(each) };
    }),
  };
}

/** SARIF reads `[text](target)` in a message as a link, and messages quote job files. */
function plainMessage(text: string): object {
  return { text: text.replace(/\\*[[\]]/g, (run) => run.replace(/./g, '\\$&')) };
}

function physicalLocation({ file, line, column, endLine, endColumn }: SourceRange): object {
  const uri = shownUri(file);
  return { artifactLocation: { uri }, region: { startLine: line, startColumn: column, endLine, endColumn } };
}

/** A shown path as a URI, which is relative if the path is. */
export function shownUri(file: string, platform: PlatformPath = path): string {
  if (!platform.isAbsolute(file)) return file.split('/').map(encodeURIComponent).join('/');
  return pathToFileURL(platform.normalize(file), { windows: platform.sep !== '/' }).href;
}
