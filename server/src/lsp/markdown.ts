/** Text from a job reaches Markdown only through these functions, and never at the start of a line. */

const MAX_TEXT = 240;
const MAX_BLOCK = { lines: 40, characters: 2500 };

/** One line of text that stays text: no emphasis, HTML, link, bare address or icon. */
export function text(value: string, limit = MAX_TEXT): string {
  return oneLine(value, limit).replace(/[\\`*_[\]<>|~&$#@]|:(?=\/\/)|(?<=www)\./gi, '\\$&');
}

export function code(value: string, limit = MAX_TEXT): string {
  const line = oneLine(value, limit);
  if (line === '') return '*empty*';
  const fence = fenceFor(line, 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

export function codeBlock(language: 'java' | 'sql', source: string): string {
  const whole = source.trim().replace(/\s*[\r\n](?:[ \t]*[\r\n])*/g, '\n');
  const shown = whole.slice(0, MAX_BLOCK.characters).split('\n').slice(0, MAX_BLOCK.lines).join('\n');
  const fence = fenceFor(shown, 3);
  return `${fence}${language}\n${shown}${shown.length < whole.length ? '\n…' : ''}\n${fence}`;
}

/** Renders no more than `limit` items, and counts the rest. */
export function inline<T>(items: T[], limit: number, render: (item: T) => string): string {
  const rest = items.length - limit;
  return items.slice(0, limit).map(render).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** A heading with its items: on the heading's line if there is only one, else as a list of at most `limit`. */
export function section<T>(heading: string, items: T[], limit: number, render: (item: T) => string): string {
  const lines = items.slice(0, limit).map(render);
  if (items.length > limit) lines.push(`*and ${items.length - limit} more*`);
  if (lines.length <= 1) return lines.map((line) => `**${heading}** ${line}`).join('');
  return [`**${heading}**`, ...lines.map((line) => `- ${line}`)].join('\n');
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function oneLine(value: string, limit: number): string {
  const line = value.replace(/\s+/g, ' ').trim();
  return line.length > limit ? `${line.slice(0, limit - 1).replace(/\p{Surrogate}$/u, '')}…` : line;
}

function fenceFor(content: string, shortest: number): string {
  const runs = content.match(/`+/g) ?? [];
  return '`'.repeat(Math.max(shortest, ...runs.map((run) => run.length + 1)));
}
