import { groupsOf } from '../../model/collections';
import type { Cell, Table, TableColumn } from '../../model/report-page';
import { escapeDirectionMarks } from '../../model/text';
import { code, fenceFor, text } from '../hover/markdown';
import { chartAsTable, withoutEmptyColumns, type Block, type Document } from './document';

export function toMarkdown({ title, facts, sections }: Document): string {
  const body = sections.flatMap(({ heading, blocks }) => {
    const tables = blocks.filter((block) => 'table' in block);
    return [`## ${plain(heading)}`, ...blocks.flatMap((block) => blockOf(block, { isTitled: tables.length > 1 }))];
  });
  return `${[`# ${plain(title)}`, plain(facts.join(' · ')), ...body].join('\n\n')}\n`;
}

function blockOf(block: Block, { isTitled }: { isTitled: boolean }): string[] {
  if ('text' in block) return [plain(block.text)];
  if ('chart' in block) return [tableOf(chartAsTable(block.chart))];
  const { name, description, rows } = block.table;
  const body =
    rows.length === 0 ? 'None.' : block.asList ? listOf(block.table) : tableOf(withoutEmptyColumns(block.table));
  return [isTitled ? `### ${plain(name)}` : '', plain(description), body].filter(Boolean);
}

function tableOf({ columns, rows }: Table): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const cells = rows.map((row) => line(columns.map((column, at) => cellOf(row[at] ?? '', column))));
  return [line(columns.map(({ title }) => plain(title))), line(columns.map(() => '-')), ...cells].join('\n');
}

function cellOf(value: Cell, { style }: TableColumn): string {
  const lines = String(value)
    .split('\n')
    .filter((line) => line.trim());
  const shown = lines.map((line) => (style === 'code' ? code(line, Infinity) : plain(line)));
  return shown.join('<br>').replace(/(?<!\\)\|/g, '\\|');
}

function listOf({ rows }: Table): string {
  const item = ([, name = '', value = '']: Cell[]): string => {
    const source = escapeDirectionMarks(String(value));
    if (!/[\r\n]/.test(source)) return `  - ${plain(String(name))}: ${code(source, Infinity)}`;
    const fence = fenceFor(source);
    const lines = [fence, ...source.split(/\r\n?|\n/).filter((line) => line.trim()), fence];
    return [`  - ${plain(String(name))}:`, ...lines.map((line) => `    ${line.trimEnd()}`)].join('\n');
  };
  return groupsOf(rows, ([subject]) => String(subject))
    .flatMap((own) => [`- **${plain(String(own[0][0]))}**`, ...own.map(item)])
    .join('\n');
}

/** An underscore inside a word is no emphasis, and `postgres://` starts no link. They read better as they are. */
function plain(value: string): string {
  return text(value, Infinity)
    .replace(/(?<!https?|ftp)\\:/gi, ':')
    .replace(/(?<=[\p{L}\d])\\_(?=[\p{L}\d])/gu, '_')
    .replace(/^[-+]|(?<=^\d+)[.)](?= )/, '\\$&');
}
