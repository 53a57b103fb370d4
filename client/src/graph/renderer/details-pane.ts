import type { Details, Entry } from '../../../../server/src/model/picture';
import { button, classes, html } from './dom';
import type { GraphHost } from './host';
import { icon } from './icons';

/** Says what is selected: its expressions, its gaps, and where they stand. */
export class DetailsPane {
  readonly root = html('aside', { class: 'tl-details', 'aria-label': 'Details', hidden: '' });

  constructor(
    private readonly host: GraphHost,
    private readonly onClose: () => void,
  ) {}

  show(details: Details | undefined, actions: Record<string, () => void> = {}): void {
    this.root.hidden = !details;
    if (!details) return;
    const { title, subtitle, place, entries } = details;
    const all = { ...(place && this.host.open && { 'Open source': () => this.host.open?.(place) }), ...actions };
    this.root.replaceChildren(
      html(
        'header',
        {},
        html('h2', {}, breakable(title)),
        button({ title: 'Close' }, this.onClose, icon('close')),
        subtitle && html('p', {}, subtitle),
        html('div', { class: 'tl-actions' }, ...Object.entries(all).map(([label, act]) => button({}, act, label))),
      ),
      html('ul', {}, ...entries.map((entry) => this.entry(entry))),
    );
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
