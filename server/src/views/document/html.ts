import { groupsOf } from '../../model/collections';
import type { Cell, Table, TableColumn } from '../../model/report-page';
import { assets, escaped, pageOf } from './page';
import { withoutEmptyColumns, type Block, type Chart, type Document, type Section } from './document';

/** One file without a script, which a browser can search and print. */
export async function toPage({ title, facts, sections }: Document): Promise<string> {
  const links = sections.map(({ heading }, at) => `<a href="#part-${at + 1}">${breakable(heading)}</a>`);
  const body = `<nav aria-label="Contents">${links.join('')}</nav>\n<main>\n${sections.map(sectionOf).join('\n')}\n</main>`;
  return pageOf({ title, facts, style: await assets('document.css'), body });
}

function sectionOf({ heading, blocks }: Section, position: number): string {
  const isTitled = blocks.filter((block) => 'table' in block).length > 1;
  const parts = blocks.map((block) => blockOf(block, { isTitled }));
  return `<section id="part-${position + 1}"><h2>${breakable(heading)}</h2>\n${parts.join('\n')}</section>`;
}

function blockOf(block: Block, { isTitled }: { isTitled: boolean }): string {
  if ('text' in block) return `<p>${escaped(block.text)}</p>`;
  if ('chart' in block) return chartOf(block.chart);
  const { name, description, rows } = block.table;
  const head =
    (isTitled ? `<h3>${escaped(name)}</h3>` : '') + (description && `<p class="note">${escaped(description)}</p>`);
  if (rows.length === 0) return `${head}<p>None.</p>`;
  return head + (block.asList ? listOf(block.table) : tableOf(withoutEmptyColumns(block.table)));
}

function tableOf({ columns, rows }: Table): string {
  const head = columns.map(({ title }) => `<th>${escaped(title)}</th>`).join('');
  const body = rows.map((row) => `<tr>${columns.map((column, at) => cellOf(row[at] ?? '', column)).join('')}</tr>`);
  return `<table><thead><tr>${head}</tr></thead><tbody>\n${body.join('\n')}\n</tbody></table>`;
}

function cellOf(value: Cell, { style }: TableColumn): string {
  if (typeof value === 'number') return `<td class="number">${value.toLocaleString('en')}</td>`;
  if (style === 'status')
    return `<td><span class="report-status ${escaped(value.replaceAll(' ', '-'))}">${escaped(value)}</span></td>`;
  return `<td${style ? ` class="${style}"` : ''}>${breakable(value)}</td>`;
}

function listOf({ rows }: Table): string {
  const fact = ([, name = '', value = '']: Cell[]): string =>
    `<dt>${escaped(String(name))}</dt><dd>${escaped(String(value))}</dd>`;
  const items = groupsOf(rows, ([subject]) => String(subject)).map(
    (own) => `<li><b>${escaped(String(own[0][0]))}</b><dl>${own.map(fact).join('')}</dl></li>`,
  );
  return `<ol>\n${items.join('\n')}\n</ol>`;
}

function chartOf({ title, unit, bars }: Chart): string {
  const most = Math.max(1, ...bars.map(([, value]) => value));
  const rows = bars.map(([label, value]) => {
    const bar = `<svg aria-hidden="true"><rect width="${((value / most) * 100).toFixed(1)}%" height="100%" rx="2"/></svg>`;
    return `<span>${breakable(label)}</span><b>${value.toLocaleString('en')}</b>${bar}`;
  });
  return `<figure><figcaption>${escaped(title)} <small>${escaped(unit.toLowerCase())}</small></figcaption>${rows.join('')}</figure>`;
}

/** A long name or path breaks between its parts, so that a table fits the window. */
function breakable(text: string): string {
  return escaped(text).replace(/(?<=\w)[/._:](?=[a-z_])/gi, '$&<wbr>');
}
