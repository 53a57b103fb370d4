import type { Details, Entry } from '../../../../server/src/model/picture';
import { button, classes, html } from './dom';
import type { GraphHost } from './host';
import { icon } from './icons';
import { Sheet } from './job-view/sheet';

/** Says what is selected: its expressions, its gaps, and where they stand. */
export class DetailsPane {
  readonly root = html('aside', { class: 'tl-details', 'aria-label': 'Details', hidden: '' });
  private sheet?: Sheet;

  constructor(
    private readonly host: GraphHost,
    private readonly onClose: () => void,
  ) {
    this.root.addEventListener('keydown', ({ key }) => key === 'Escape' && onClose());
  }

  show(details: Details | undefined, actions: Record<string, () => void> = {}): void {
    this.root.hidden = !details;
    if (this.sheet?.component !== details?.component) this.sheet = undefined;
    if (!details) return this.root.replaceChildren();
    const { title, subtitle, place, entries } = details;
    const all = { ...(place && this.host.open && { 'Open source': () => this.host.open?.(place) }), ...actions };
    const header = html(
      'header',
      {},
      html('h2', {}, breakable(title)),
      button({ title: 'Close' }, this.onClose, icon('close')),
      subtitle && html('p', {}, subtitle),
      html('div', { class: 'tl-actions' }, ...Object.entries(all).map(([label, act]) => button({}, act, label))),
    );
    const { sheets } = this.host;
    if (this.sheet) {
      // The sheet stays in its place, with its scrolling and its focus.
      this.root.firstElementChild?.replaceWith(header);
    } else if (sheets && details.component !== undefined) {
      this.sheet = new Sheet(details.component, sheets, (at) => this.host.open?.(at));
      this.root.replaceChildren(header, this.sheet.root);
    } else {
      this.root.replaceChildren(header, html('ul', {}, ...entries.map((entry) => this.entry(entry))));
    }
    void this.sheet?.refresh();
  }

  private entry({ title, note, code, doubt, place }: Entry): HTMLElement {
    const heading =
      place && this.host.open
        ? button({ class: 'tl-link' }, () => this.host.open?.(place), breakable(title))
        : html('b', {}, breakable(title));
    return html(
      'li',
      { class: classes(doubt && `is-${doubt}`) },
      heading,
      note && html('p', {}, note),
      code && html('pre', {}, code),
    );
  }
}

/** Long names wrap after their dots and underscores. */
function breakable(text: string): HTMLElement {
  return html('span', {}, ...text.split(/(?<=[._/])/).flatMap((part) => [part, html('wbr')]));
}
