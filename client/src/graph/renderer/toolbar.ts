import { MAX_DEPTH, type View } from '../../../../server/src/model/view';
import { button, html, svg } from './dom';
import type { GraphHost, HostState } from './host';
import { icon } from './icons';
import { mark } from './scene';

export interface ToolbarActions {
  change(change: Partial<View>): void;
  setInside(inside: boolean): void;
  overview(): void;
  back(): void;
  save(format: 'svg' | 'png' | 'view'): void;
}

export class Toolbar {
  readonly root = html('div', { class: 'tl-toolbar', role: 'toolbar', 'aria-label': 'Graph' });
  private readonly back: HTMLButtonElement;
  private readonly across: HTMLButtonElement;
  private readonly inside: HTMLButtonElement;
  private readonly influences: HTMLButtonElement;
  private readonly follow: HTMLButtonElement;
  private readonly source: HTMLButtonElement;
  private readonly direction: HTMLSelectElement;
  private readonly depth: HTMLSelectElement;

  constructor(host: GraphHost, search: HTMLElement, actions: ToolbarActions) {
    this.back = button({ title: 'Back' }, () => actions.back(), icon('back'));
    this.across = button({}, () => actions.setInside(false), 'Across jobs');
    this.inside = button({}, () => actions.setInside(true), 'Inside job');
    const toggleInfluences = (): void => actions.change({ influences: this.influences.ariaPressed !== 'true' });
    this.influences = button({}, toggleInfluences, 'Joins and filters');
    this.follow = button({ title: 'Follow the open file' }, () => host.toggleFollowing?.(), icon('follow'));
    this.source = button({ class: 'tl-source', title: 'Choose the source' }, () => host.chooseSource?.());
    const directions = { both: 'Both ways', upstream: 'Upstream', downstream: 'Downstream' };
    this.direction = select('Direction', directions, (value) =>
      actions.change({ direction: value as View['direction'] }),
    );
    const depths = Object.fromEntries(Array.from({ length: MAX_DEPTH }, (_, at) => [at + 1, `Depth ${at + 1}`]));
    this.depth = select('Depth', depths, (value) => actions.change({ depth: Number(value) }));
    const formats = { '': 'Save…', svg: 'SVG image', png: 'PNG image', ...(host.saveView && { view: 'View file' }) };
    const save = select('Save', formats, (value) => {
      save.value = '';
      if (value) actions.save(value as 'svg' | 'png' | 'view');
    });
    this.root.append(
      this.back,
      button({ title: 'Overview' }, () => actions.overview(), icon('overview')),
      search,
      host.showsInside ? html('div', { class: 'tl-segments' }, this.across, this.inside) : '',
      this.direction,
      this.depth,
      this.influences,
      html('span', { class: 'tl-spacer' }),
      host.toggleFollowing ? this.follow : '',
      host.chooseSource ? this.source : '',
      save,
    );
  }

  show(view: View, can: { goBack: boolean; goInside: boolean }): void {
    this.back.disabled = !can.goBack;
    this.across.ariaPressed = String(!view.inside);
    this.inside.ariaPressed = String(view.inside);
    this.inside.disabled = !view.inside && !can.goInside;
    this.inside.title = this.inside.disabled ? 'Select a job first' : '';
    this.influences.ariaPressed = String(view.influences);
    this.direction.value = view.direction;
    this.depth.value = String(view.depth);
    this.depth.disabled = view.inside || view.focus === undefined || view.selected !== undefined;
    this.influences.hidden = view.selected === undefined;
  }

  showHost({ source, isFollowing }: HostState): void {
    this.source.textContent = source;
    this.follow.ariaPressed = String(isFollowing);
  }
}

function select(label: string, options: Record<string, string>, onChange: (value: string) => void): HTMLSelectElement {
  const made = html(
    'select',
    { 'aria-label': label, title: label },
    ...Object.entries(options).map(([value, text]) => html('option', { value }, text)),
  );
  made.addEventListener('change', () => onChange(made.value));
  return made;
}

export function legend(): HTMLElement {
  const line = (style: string): SVGElement =>
    svg(
      'svg',
      { width: 22, height: 14, class: `tl-wire is-${style}` },
      svg('path', { class: 'tl-line', d: 'M1 7H21' }),
    );
  const sign = (doubt: 'assumed' | 'unknown'): SVGElement => svg('svg', { width: 14, height: 14 }, mark(doubt, 7, 7));
  const items = {
    value: line('value'),
    influence: line('influence'),
    'run order': line('order'),
    assumed: sign('assumed'),
    unknown: sign('unknown'),
  };
  return html(
    'div',
    { class: 'tl-legend', 'aria-hidden': true },
    ...Object.entries(items).map(([text, sample]) => html('span', {}, sample, text)),
  );
}
