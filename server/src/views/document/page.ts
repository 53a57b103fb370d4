import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { escapeDirectionMarks } from '../../model/text';

interface Page {
  title: string;
  facts: string[];
  style: string;
  /** HTML. */
  body: string;
  script?: string;
}

/** One file that loads nothing. Its policy lets only its own script run. */
export function pageOf({ title, facts, style, body, script }: Page): string {
  const scripts = script === undefined ? '' : ` script-src '${hashOf(script)}';`;
  const policy = `default-src 'none';${scripts} style-src '${hashOf(style)}'; img-src data: blob:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<style>${style}</style>
</head>
<body>
<header class="report-head"><h1>${escaped(title)}</h1><p>${escaped(facts.join(' · '))}</p></header>
${body}
${script === undefined ? '' : `<script>${script}</script>\n`}</body>
</html>
`;
}

/** The build puts these beside the bundle. A browser hashes them with their line ends made plain. */
export async function assets(...names: string[]): Promise<string> {
  const files = names.map((name) => path.join(__dirname, name));
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8')));
  return texts.join('\n').replace(/\r\n?/g, '\n');
}

export function escaped(text: string): string {
  return escapeDirectionMarks(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function hashOf(text: string): string {
  return `sha256-${createHash('sha256').update(text).digest('base64')}`;
}
