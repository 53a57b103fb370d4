import type { Place } from '../../model/place';
import { PAGE_DATA_ID, type PageData, type PageTable } from '../../model/report-page';
import { withoutOverrides } from '../../model/text';
import { assets, pageOf } from '../document/page';
import type { MappingRow } from './mapping';
import type { Report } from './report';
import type { ReportScope } from './scope';
import { factsOf } from './stamp';

/** Side by side, the mapping's columns would push its expressions off the screen. */
const MAPPING_STACKS = [
  ['Target column', 'Target dataset', 'Target type'],
  ['Source column', 'Source dataset', 'Source type'],
  ['Expression', 'Kind'],
  ['Status', 'Tags'],
  ['Job', 'Component', 'Project'],
  ['Notes'],
  ['Joins and filters', 'Load action'],
  ['Target system', 'Source system'],
  ['Location'],
];

export async function toHtml(report: Report, scope: ReportScope): Promise<string> {
  const [script, style] = await Promise.all([assets('pictures.js', 'report.js'), assets('report.css')]);
  const body = `<noscript><p>This report needs JavaScript. Open the file in a browser, or ask for it as .xlsx.</p></noscript>
<script type="application/json" id="${PAGE_DATA_ID}">${pageJson(pageData(report, scope), scope)}</script>`;
  return pageOf({ title: report.title, facts: factsOf(report.stamp), style, body, script });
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
