import type { PageTable } from '../../../server/src/model/report-page';
import { wordsOf } from '../../../server/src/model/search';
import { button, html } from '../graph/renderer/dom';

/** A browser lays out this many rows at once without a pause. */
const FIRST_ROWS = 200;
const MORE_ROWS = 1000;
const LINE_LENGTH = 60;
const FOLDED_LENGTH = 400;

/** One table of the report, narrowed by the search. */
export class TableView {
  readonly root = html('section', { class: 'report-table', role: 'tabpanel', hidden: '' });
  private readonly texts: string[];
  private matching: number[] = [];

  constructor(
    readonly table: PageTable,
    private readonly onReveal: (id: string) => void,
  ) {
    this.texts = table.rows.map((row) => `${row.join('\n')}\n`.toLowerCase());
  }

  /** Keeps the rows that hold every word, and gives their number. */
  search(text: string): number {
    // Line 19 of a file is not line 193.
    const words = text
      .toLowerCase()
      .split(/\s+/)
      .flatMap((word) => (/\.item:\d+$/.test(word) ? `${word}\n` : word.endsWith('.item') ? word : wordsOf(word)));
    this.matching = this.texts.flatMap((row, at) => (words.every((word) => row.includes(word)) ? at : []));
    return this.matching.length;
  }

  draw(limit = FIRST_ROWS): void {
    const { description, columns, rows, stacks } = this.table;
    // A column that is empty throughout takes room and says nothing.
    const isUsed = (at: number): boolean => rows.some((row) => row[at] !== '');
    const used = stacks.map((stack) => stack.filter(isUsed)).filter((stack) => stack.length > 0);
    const head = used.map((stack) =>
      stacked(
        'th',
        stack.map((at) => html('span', {}, columns[at]?.title)),
      ),
    );
    const body = html('tbody');
    for (const row of this.matching.slice(0, limit)) {
      body.append(
        html(
          'tr',
          {},
          ...used.map((stack) =>
            stacked(
              'td',
              stack.map((at) => this.content(row, at)),
            ),
          ),
        ),
      );
    }
    const scroller = html(
      'div',
      { class: 'report-scroller', tabindex: 0 },
      html('table', {}, html('thead', {}, html('tr', {}, ...head)), body),
    );
    const none = html('p', {}, rows.length > 0 ? 'No row matches the search.' : 'None.');
    this.root.replaceChildren(html('p', {}, description), this.matching.length > 0 ? scroller : none);
    if (limit >= this.matching.length) return;
    const showMore = (): void => {
      const { scrollLeft, scrollTop } = scroller;
      this.draw(limit + MORE_ROWS);
      this.root.querySelector('.report-scroller')?.scrollTo(scrollLeft, scrollTop);
    };
    const shown = `${limit.toLocaleString('en')} of ${this.matching.length.toLocaleString('en')} rows are shown. `;
    this.root.append(html('p', {}, shown, button({ class: 'report-link' }, showMore, 'Show more')));
  }

  private content(row: number, at: number): HTMLElement | undefined {
    const value = (this.table.rows[row]?.[at] ?? '').toLocaleString('en');
    const [id, style] = [this.table.links[at]?.[row], this.table.columns[at]?.style];
    if (value === '') return undefined;
    if (id) return button({ class: 'report-link' }, () => this.onReveal(id), ...breakable(value));
    if (style === 'status') return html('span', { class: `report-status ${value}` }, value);
    if (!style) return html('span', {}, ...breakable(value));
    const isShort = value.length <= (style === 'folded' ? LINE_LENGTH : FOLDED_LENGTH);
    const summary = html('summary', {}, html('span', {}, `${value.slice(0, LINE_LENGTH)}…`));
    return html('div', { class: style }, isShort ? value : html('details', {}, summary, value));
  }
}

/** Long names wrap after their separators, so that the table fits the window. */
function breakable(text: string): (string | HTMLElement)[] {
  return text.split(/(?<=[._/:])(?=\p{L})/u).flatMap((part, at) => (at > 0 ? [html('wbr'), part] : part));
}

function stacked(tag: 'th' | 'td', [first, ...others]: (HTMLElement | undefined)[]): HTMLElement {
  return html(tag, {}, first, others.some(Boolean) && html('div', { class: 'report-under' }, ...others));
}
