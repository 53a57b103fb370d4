import type { ChangesFormat, LineageChanges } from '../../model/changes';
import { describeLocation } from '../../model/place';
import { asJson, asLines, oneLine } from '../../model/text';
import { outlineOf, plainText, type OutlineEntry, type OutlineLine } from './outline';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_MARKDOWN = 60_000;
const MAX_MARKDOWN_LINES = 100;
const MAX_MARKDOWN_LINE = 400;
const SIGNS = { added: '+', removed: '-', changed: '~' };

export function formatChanges(changes: LineageChanges, format: ChangesFormat): string {
  if (format === 'json') return asJson(changes);
  return asLines(format === 'text' ? asText(changes) : asMarkdown(changes));
}

function asText(changes: LineageChanges): string[] {
  const { summary, sections } = outlineOf(changes);
  const entryLines = ({ title, location, differences }: OutlineEntry): string[] => [
    `  ${plainText(title)}${location ? ` (${describeLocation(location)})` : ''}`,
    ...signedLines(differences).map((line) => `    ${line}`),
  ];
  return [
    ...sections.flatMap(({ heading, entries }) => [heading, ...entries.flatMap(entryLines), '']),
    `From ${changes.old} to ${changes.new}: ${summary.replace(/^The/, 'the')}`,
  ];
}

function asMarkdown(changes: LineageChanges): string[] {
  const { summary, sections } = outlineOf(changes);
  const lines = ['## Lineage changes', '', `From ${code(changes.old)} to ${code(changes.new)}. ${summary}`];
  // Each section gets its share, so that a long list of jobs does not crowd out those after it.
  let room = MAX_MARKDOWN;
  sections.forEach(({ heading, entries }, at) => {
    const reserved = (sections.length - at - 1) * (MAX_MARKDOWN / 10);
    lines.push('', `### ${heading}`, '');
    for (const [shown, entry] of entries.entries()) {
      const block = markdownEntry(entry);
      const size = block.join('\n').length + 1;
      if (size > room - reserved) {
        lines.push(`- and ${entries.length - shown} more; the text and JSON formats list them all`);
        break;
      }
      room -= size;
      lines.push(...block);
    }
  });
  return lines;
}

function signedLines(differences: OutlineEntry['differences'] = []): string[] {
  const signed = ({ change, lead, text }: OutlineLine, indent: string): string => SIGNS[change] + indent + lead + text;
  return differences.flatMap((each) => [signed(each, ' '), ...each.details.map((detail) => signed(detail, '     '))]);
}

function markdownEntry({ title, differences }: OutlineEntry): string[] {
  const lines = signedLines(differences);
  const item = `- ${title.map((part) => (typeof part === 'string' ? part : code(part.quoted))).join('')}`;
  if (lines.length === 0) return [item];
  const rest = lines.length - MAX_MARKDOWN_LINES;
  const shown = lines
    .slice(0, MAX_MARKDOWN_LINES)
    .map((line) => (line.length > MAX_MARKDOWN_LINE ? `${line.slice(0, MAX_MARKDOWN_LINE)}…` : line));
  // Every line starts with a sign, so none can close the fence.
  const block = ['```diff', ...shown, ...(rest > 0 ? [`… and ${rest} more lines`] : []), '```'];
  return [item, ...block.map((line) => `  ${line}`)];
}

/** Inside a code span nothing is Markdown, HTML, a link or a mention. */
function code(text: string): string {
  const line = oneLine(text, MAX_MARKDOWN_LINE);
  const ticks = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line || ' '}\``;
}
