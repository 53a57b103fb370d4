import type { Problem } from '../../model/problem';
import type { ScopedValues } from './read-configuration';

/** Reads `contextReplacement.txt`: `[jobName/contextName]` sections of `key=value` lines. */
export function readReplacements(file: string, text: string): { values: ScopedValues[]; problems: Problem[] } {
  const sections: ScopedValues[] = [];
  const problems: Problem[] = [];
  let section: ScopedValues | undefined;
  for (const match of text.matchAll(/[^\s\p{Cc}\u200b][^\r\n]*/gu)) {
    const line = match[0].trimEnd();
    const place = { file, start: match.index, end: match.index + line.length };
    const report = (message: string): number => problems.push({ code: 'invalid-configuration', message, place });
    if (/^(?:[#;!]|\/\/)/.test(line)) continue;

    if (line.startsWith('[')) {
      const [job, context, ...rest] = /^\[([^\]]*)\]\s*(?:[#;].*)?$/.exec(line)?.[1]?.split(/[\\/]/) ?? [];
      section = { job: job?.trim(), context: context?.trim(), values: [] };
      if (section.job && section.context && rest.length === 0) sections.push(section);
      else report('This section is left out. Its heading must read [jobName/contextName].');
      continue;
    }
    const equals = line.indexOf('=');
    if (equals < 1) {
      report('This line is left out. It must read key=value, or start with # as a comment.');
    } else if (section) {
      const name = line.slice(0, equals).trim();
      const value = line.slice(equals + 1);
      section.values.push({
        name: name.replace(/^context\./, ''),
        value: plainValue(value),
        layer: 'replacement-file',
        place,
      });
    } else {
      report('The values from here on are left out. A heading such as [jobName/contextName] must come first.');
      section = { values: [] };
    }
  }
  return { values: sections, problems };
}

/** A `#` with a space on each side starts a comment, unless it is in quotes. */
function plainValue(written: string): string {
  const quoted = /^\s*(["'])(.*?)\1(?:\s+#\s.*)?$/s.exec(written);
  return quoted?.[2] ?? written.replace(/\s#\s.*$/s, '').trim();
}
