import { oneLine, escapeDirectionMarks } from '../../model/text';

/** Text from a job reaches Markdown only through these functions, and never at the start of a line. */

const MAX_TEXT = 240;
const MAX_BLOCK = { lines: 40, characters: 2500 };

/** One line of text that stays text: no emphasis, HTML, link, bare address or icon. */
export function text(value: string, limit = MAX_TEXT): string {
  // Inside a link's label, VS Code's parser unescapes brackets and parses again, so the parenthesis counts too.
  return oneLine(value, limit).replace(/[\\`*_[\]<>|~&$#@]|(?<=])\(|:(?=\/\/)|(?<=www)\./gi, '\\$&');
}

export function code(value: string, limit = MAX_TEXT): string {
  const line = oneLine(value, limit);
  if (line === '') return '*empty*';
  // Parsers disagree on where a span ends if it holds a backtick, an escaped cell border or half a link.
  return /`|\\\||]\(/.test(line) ? text(line, limit) : `\`${line}\``;
}

export function codeBlock(language: 'java' | 'sql', source: string): string {
  const whole = escapeDirectionMarks(source)
    .trim()
    .replace(/\s*[\r\n](?:[ \t]*[\r\n])*/g, '\n');
  const shown = whole.slice(0, MAX_BLOCK.characters).split('\n').slice(0, MAX_BLOCK.lines).join('\n');
  const fence = fenceFor(shown);
  return `${fence}${language}\n${shown}${shown.length < whole.length ? '\n…' : ''}\n${fence}`;
}

export function fenceFor(source: string): string {
  return '`'.repeat(Math.max(3, ...(source.match(/`+/g) ?? []).map((run) => run.length + 1)));
}

/** Renders no more than `limit` items, and counts the rest. */
export function inline<T>(items: T[], limit: number, render: (item: T) => string): string {
  const rest = items.length - limit;
  return items.slice(0, limit).map(render).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** A heading and its lines of Markdown. */
export interface Section {
  heading: string;
  lines: string[];
}

/** Renders no more than `limit` items, a line each, and counts the rest. */
export function section<T>(heading: string, items: T[], limit: number, render: (item: T) => string): Section {
  const lines = items.slice(0, limit).map(render);
  if (items.length > limit) lines.push(`*and ${items.length - limit} more*`);
  return { heading, lines };
}

/** Headings beside their lines, not above them: an editor shows only a dozen lines of a hover before it scrolls. */
export function table(...sections: Section[]): string {
  const rows = sections.flatMap(({ heading, lines }) =>
    lines.map((line, index) => `| ${index === 0 ? `**${heading}**` : ''} | ${line.replace(/(?<!\\)\|/g, '\\|')} |`),
  );
  return rows.length === 0 ? '' : ['| | |', '|:-|:-|', ...rows].join('\n');
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
