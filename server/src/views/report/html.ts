import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { Place } from '../../model/place';
import { PAGE_DATA_ID, type PageData, type PageTable } from '../../model/report-page';
import { withoutOverrides } from '../../model/text';
import type { MappingRow } from './mapping';
import type { Report } from './report';
import type { ReportScope } from './scope';

/** Side by side, the mapping's columns would push its expressions off the screen. */
const MAPPING_STACKS = [
  ['Target column', 'Target dataset', 'Target type'],
  ['Source column', 'Source dataset', 'Source type'],
  ['Expression', 'Kind'],
  ['Status', 'Tags'],
  ['Job', 'Component', 'Project'],
  ['Notes'],
  ['Joins and filters'],
  ['Target system', 'Source system'],
  ['Location'],
];

/** One file that loads nothing. Its policy lets only its own script run. */
export async function toHtml(report: Report, scope: ReportScope): Promise<string> {
  const [script, style] = await Promise.all([assets('pictures.js', 'report.js'), assets('report.css')]);
  const { title, stamp } = report;
  const policy = `default-src 'none'; script-src '${hashOf(script)}'; style-src '${hashOf(style)}'; img-src data: blob:; base-uri 'none'; form-action 'none'`;
  const facts = [`Commit: ${stamp.commit}`, `Context: ${stamp.context}`, stamp.program, stamp.time];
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
<noscript><p>This report needs JavaScript. Open the file in a browser, or ask for it as .xlsx.</p></noscript>
<script type="application/json" id="${PAGE_DATA_ID}">${pageJson(pageData(report, scope), scope)}</script>
<script>${script}</script>
</body>
</html>
`;
}

function pageData({ tables, mapping, rows }: Report, { index }: ReportScope): PageData {
  const linked: Record<string, (row: MappingRow) => string | undefined> = {
    'Target dataset': ({ target }) => target.dataset.key,
    'Target column': ({ target }) => target.id,
    'Source dataset': ({ source }) => source?.dataset.key,
    'Source column': ({ source }) => source?.id,
  };
  const links: PageTable['links'] = {};
  mapping.columns.forEach(({ title }, at) => {
    const idOf = linked[title];
    if (idOf) links[at] = rows.map((row) => idOf(row) ?? '');
  });
  const positionOf = (title: string): number => mapping.columns.findIndex((column) => column.title === title);
  const shown = tables.map((table): PageTable => {
    if (table !== mapping) return { ...table, links: {}, stacks: table.columns.map((_, at) => [at]) };
    return { ...table, links, stacks: MAPPING_STACKS.map((titles) => titles.map(positionOf)) };
  });
  return { tables: shown, graph: index.graph };
}

/** A place would hold a path of this machine. With `<` escaped, no text can end the element. */
function pageJson(data: PageData, scope: ReportScope): string {
  const shown = (place: Place): Place => {
    const line = scope.workspace.rangeOf(place).start.line + 1;
    return { file: scope.fileName(place.file), start: line, end: line };
  };
  const replace = (key: string, value: unknown): unknown =>
    key === 'spelling' ? undefined : key === 'place' && value ? shown(value as Place) : value;
  return withoutOverrides(JSON.stringify(data, replace)).replaceAll('<', '\\u003c');
}

/** The build puts these beside the bundle. A browser hashes them with their line ends made plain. */
async function assets(...names: string[]): Promise<string> {
  const files = names.map((name) => path.join(__dirname, name));
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8')));
  return texts.join('\n').replace(/\r\n?/g, '\n');
}

function hashOf(text: string): string {
  return `sha256-${createHash('sha256').update(text).digest('base64')}`;
}

function escaped(text: string): string {
  return withoutOverrides(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
