import type { ComponentSheet, Fact, Fault } from '../../../../../server/src/model/component-sheet';
import type { Entry } from '../../../../../server/src/model/picture';
import type { Place } from '../../../../../server/src/model/place';
import { messageOf } from '../../../../../server/src/model/text';
import { button, classes, html } from '../dom';
import type { SheetHost } from './host';
import { linkTo } from './link';
import { fromMarkdown } from './markdown';
import { Tables } from './tables';

/** What one component does: its problems, settings, code and tables. */
export class Sheet {
  readonly root = html('div', { class: 'tl-sheet' });
  private readonly about = html('div', { class: 'tl-about' });
  private readonly lineage = html('div', { class: 'tl-lineage', role: 'status', hidden: '' });
  private readonly tables: Tables;
  private shown?: string;
  private turns = { sheet: 0, lineage: 0 };

  constructor(
    readonly component: string,
    private readonly host: SheetHost,
    private readonly open: (place: Place) => void,
  ) {
    this.tables = new Tables({ open, explain: (column) => void this.explain(column) });
    this.root.append(this.about, this.tables.root, this.lineage);
    this.root.addEventListener('keydown', (event) => {
      if (event.key === 'Escape' && this.tables.letGo()) event.stopPropagation();
    });
  }

  /** Asks again, since the job may have been edited. */
  async refresh(): Promise<void> {
    const turn = ++this.turns.sheet;
    const sheet = await this.host.sheet(this.component).catch(messageOf);
    if (turn !== this.turns.sheet || JSON.stringify(sheet) === this.shown) return;
    this.shown = JSON.stringify(sheet);
    if (sheet && typeof sheet !== 'string') return this.show(sheet);
    this.about.replaceChildren(html('p', {}, sheet ?? 'The job no longer has this component.'));
    this.tables.show([]);
  }

  private show({ faults, facts, code, tables, isMapper }: ComponentSheet): void {
    const isBlank = [faults, facts, code, tables].every((each) => each.length === 0);
    this.root.classList.toggle('is-mapper', isMapper);
    this.about.replaceChildren(
      ...faults.map((fault) => this.fault(fault)),
      ...(facts.length > 0 ? [html('dl', {}, ...facts.map((fact, at) => this.fact(fact, facts[at - 1])))] : []),
      ...code.map((entry) => this.code(entry)),
      ...(isBlank ? [html('p', {}, 'No dataset, column or setting of this component bears on lineage.')] : []),
    );
    this.tables.show(tables);
  }

  private fault({ title, note, doubt, place, fixes }: Fault): HTMLElement {
    const buttons = fixes.map((fix) => button({}, () => this.host.run(fix.command, fix.arguments ?? []), fix.title));
    return html(
      'div',
      { class: classes('tl-fault', doubt && `is-${doubt}`) },
      linkTo(place, title, this.open),
      ' ',
      note,
      ' ',
      ...buttons,
    );
  }

  private fact({ name, value, note, place }: Fact, before: Fact | undefined): HTMLElement {
    return html(
      'div',
      {},
      html('dt', {}, name !== before?.name && name),
      html('dd', {}, linkTo(place, value, this.open), ' ', note && html('span', {}, note)),
    );
  }

  private code({ title, code, place }: Entry): HTMLElement {
    return html('div', { class: 'tl-listing' }, linkTo(place, title, this.open), html('pre', {}, code));
  }

  private async explain(column: string | undefined): Promise<void> {
    const turn = ++this.turns.lineage;
    const markdown = column && (await this.host.lineage(this.component, column).catch(() => undefined));
    if (turn !== this.turns.lineage) return;
    this.lineage.hidden = !markdown;
    this.lineage.replaceChildren(...fromMarkdown(markdown ?? '', this.host));
  }
}
