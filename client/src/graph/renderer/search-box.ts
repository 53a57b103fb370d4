import type { Match } from '../../../../server/src/model/picture';
import { messageOf } from '../../../../server/src/model/text';
import { html } from './dom';
import { icon } from './icons';

export class SearchBox {
  readonly input = html('input', {
    type: 'text',
    role: 'combobox',
    placeholder: 'Search',
    spellcheck: false,
    'aria-label': 'Search',
    'aria-controls': 'tl-matches',
    'aria-expanded': false,
  });
  private readonly list = html('div', {
    id: 'tl-matches',
    class: 'tl-matches',
    role: 'listbox',
    tabindex: -1,
    hidden: '',
  });
  readonly root = html('div', { class: 'tl-search' }, icon('search'), this.input, this.list);
  private matches: Match[] = [];
  private active = 0;
  private searching: Promise<void> = Promise.resolve();

  constructor(
    private readonly search: (text: string) => Promise<Match[]>,
    private readonly onChoose: (match: Match) => void,
  ) {
    this.input.addEventListener('input', () => (this.searching = this.update()));
    this.input.addEventListener('blur', () => this.setOpen(false));
    this.input.addEventListener('keydown', (event) => this.press(event));
    // A press in the list must not take the focus, which would close it.
    this.list.addEventListener('mousedown', (event) => event.preventDefault());
  }

  private async update(): Promise<void> {
    const text = this.input.value;
    let none = 'Nothing has that name.';
    const matches = await this.search(text).catch((error: unknown) => {
      none = `The search failed. ${messageOf(error)}`;
      return [];
    });
    if (text !== this.input.value) return;
    this.matches = matches;
    const options = matches.map((match, index) => {
      const option = html(
        'div',
        { id: `tl-match-${index}`, role: 'option' },
        icon(match.icon),
        html('b', {}, match.label),
        html('span', {}, match.description),
      );
      option.addEventListener('click', () => this.choose(match));
      return option;
    });
    this.list.replaceChildren(...(options.length > 0 ? options : [html('p', { role: 'status' }, none)]));
    this.setOpen(text.trim() !== '');
    this.activate(0);
  }

  private press(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) this.activate((this.active + step + this.matches.length) % this.matches.length);
    else if (event.key === 'Enter') void this.searching.then(() => this.choose(this.matches[this.active]));
    else if (event.key === 'Escape') this.setOpen(false);
    else return;
    event.preventDefault();
  }

  private activate(index: number): void {
    this.active = index;
    [...this.list.children].forEach((option, at) => option.setAttribute('aria-selected', String(at === index)));
    this.list.children[index]?.scrollIntoView({ block: 'nearest' });
    this.input.setAttribute('aria-activedescendant', `tl-match-${index}`);
  }

  private choose(match: Match | undefined): void {
    if (!match) return;
    this.input.value = '';
    this.matches = [];
    this.setOpen(false);
    this.onChoose(match);
  }

  private setOpen(isOpen: boolean): void {
    this.list.hidden = !isOpen;
    this.input.setAttribute('aria-expanded', String(isOpen));
  }
}
