import { stringify } from 'devalue';
import type { Place } from '../../model/place';
import { PAGE_IDS, type PageTable } from '../../model/report-page';
import { escapeDirectionMarks } from '../../model/text';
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
<script type="application/json" id="${PAGE_IDS.tables}">${inScript(JSON.stringify(pageTables(report)))}</script>
<script type="application/json" id="${PAGE_IDS.graph}" data-jobs="${scope.jobs.length}">${inScript(graphJson(scope))}</script>`;
  return pageOf({ title: report.title, facts: factsOf(report.stamp), style, body, script });
}

function pageTables({ tables, mapping, rows }: Report): PageTable[] {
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
  return tables.map((table): PageTable => {
    if (table !== mapping) return { ...table, links: {}, stacks: table.columns.map((_, at) => [at]) };
    return { ...table, links, stacks: MAPPING_STACKS.map((titles) => titles.map(positionOf)) };
  });
}

/** Each text stands once, however many edges have it. A place is as the tables show it, with a line for `start` and `end`. */
function graphJson(scope: ReportScope): string {
  const isPlace = (value: Partial<Place> | undefined): value is Place =>
    value?.file !== undefined && value.start !== undefined;
  const shown = (place: Place): unknown[] => [
    scope.fileName(place.file),
    scope.workspace.rangeOf(place).start.line + 1,
  ];
  const { datasets, jobs } = scope.index.graph;
  const graph = { datasets: datasets.map((dataset) => ({ ...dataset, spelling: undefined })), jobs };
  return stringify(graph, { Place: (value?: Partial<Place>) => isPlace(value) && shown(value) });
}

/** With `<` escaped, no text can end the element. */
function inScript(json: string): string {
  return escapeDirectionMarks(json).replaceAll('<', '\\u003c');
}
