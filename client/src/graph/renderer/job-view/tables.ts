import type { SheetColumn, SheetTable } from '../../../../../server/src/model/component-sheet';
import type { Place } from '../../../../../server/src/model/place';
import { dotted } from '../../../../../server/src/model/text';
import { button, classes, html, svg } from '../dom';
import { linkTo } from './link';

export interface TableActions {
  open: (place: Place) => void;
  /** Shows a column's lineage, or without one hides it. */
  explain(column: string | undefined): void;
}

/** So that a pointer that only crosses the rows asks for nothing. */
const HOVER_MS = 150;
const SIDES: SheetTable['role'][][] = [['input'], ['variables'], ['output', 'written']];

/** A component's tables side by side, as in Studio's tMap editor. Pointing at a column lights what it is made from. */
export class Tables {
  readonly root = html('div', { class: 'tl-tables' });
  private readonly wires = svg('svg', { class: 'tl-map-wires', 'aria-hidden': true });
  private readonly rows = new Map<string, { column: SheetColumn; element: HTMLElement }>();
  /** The column that stays explained when the pointer leaves. */
  private chosen?: string;
  private lit = new Set<string>();
  private timer?: number;

  constructor(private readonly actions: TableActions) {
    this.root.addEventListener('scroll', () => this.drawWires(), true);
    this.root.addEventListener('keydown', (event) => this.press(event));
    new ResizeObserver(() => this.drawWires()).observe(this.root);
  }

  /** After an edit, the user's place in the tables stays. */
  show(tables: SheetTable[]): void {
    const scrolled = this.sides().map(({ scrollTop }) => scrollTop);
    const focused = this.idOf(document.activeElement);
    this.rows.clear();
    const sides = SIDES.map((roles) => tables.filter(({ role }) => roles.includes(role))).flatMap((some) =>
      some.length > 0 ? this.side(some) : [],
    );
    this.root.replaceChildren(this.wires, ...sides);
    this.root.hidden = sides.length === 0;
    this.sides().forEach((side, at) => {
      side.scrollTop = scrolled[at] ?? 0;
      side.querySelector('.tl-column')?.setAttribute('tabindex', '0');
    });
    if (document.hasFocus()) this.rows.get(focused ?? '')?.element.focus({ preventScroll: true });
    this.choose(this.rows.has(this.chosen ?? '') ? this.chosen : undefined);
  }

  /** Tells whether a column was chosen. */
  letGo(): boolean {
    const wasChosen = this.chosen !== undefined;
    this.choose(undefined);
    return wasChosen;
  }

  /** Its first table may fill it, so a line of names shows that there are more, and leads to them. */
  private side(tables: SheetTable[]): HTMLElement {
    const elements = tables.map((table) => this.table(table));
    const jumps = tables.map(({ name, notes }, at) =>
      button({ class: 'tl-link', title: dotted(name, ...notes) }, () => elements[at]?.scrollIntoView(), name),
    );
    return html(
      'div',
      { class: `tl-side is-${tables[0]?.role}` },
      tables.length > 1 && html('nav', { 'aria-label': 'Tables' }, ...jumps),
      html('div', { class: 'tl-scroller' }, ...elements),
    );
  }

  private table({ name, notes, peer, place, filter, columns }: SheetTable): HTMLElement {
    const { open } = this.actions;
    return html(
      'section',
      { class: 'tl-table', 'data-table': name },
      html(
        'div',
        { class: 'tl-table-head' },
        html('h3', {}, linkTo(place, name, open), html('span', { title: peer }, peer), html('p', {}, notes.join('. '))),
        filter && html('p', {}, linkTo(filter.place, 'Filter', open), ' ', html('code', {}, filter.code)),
      ),
      html('div', { role: 'listbox', 'aria-label': name }, ...columns.map((column) => this.row(column))),
    );
  }

  private row(column: SheetColumn): HTMLElement {
    const { id, name, type, expression, marks, depth = 0, doubt, place } = column;
    const element = html(
      'div',
      { class: classes('tl-column', doubt && `is-${doubt}`), role: 'option', tabindex: -1, 'data-column': id },
      html(
        'span',
        { class: 'tl-name' },
        name,
        ...marks.map((mark) => html('small', {}, mark)),
        doubt && html('small', { class: 'tl-doubt' }, doubt),
      ),
      html('span', { class: 'tl-type' }, type),
      expression && html('code', {}, ...expression.split(/(?<=\w\()/).flatMap((part) => [part, html('wbr')])),
    );
    element.style.setProperty('--tl-depth', String(depth));
    element.addEventListener('click', () => this.choose(id));
    element.addEventListener('dblclick', () => place && this.actions.open(place));
    element.addEventListener('mouseenter', () => this.point(id));
    element.addEventListener('mouseleave', () => this.point(undefined));
    this.rows.set(id, { column, element });
    return element;
  }

  /** A chosen column stays, so that the pointer can reach the links of its lineage. */
  private point(id: string | undefined): void {
    clearTimeout(this.timer);
    if (this.chosen === undefined) this.timer = window.setTimeout(() => this.light(id), HOVER_MS);
  }

  private choose(id: string | undefined): void {
    clearTimeout(this.timer);
    this.chosen = id;
    this.light(id);
  }

  private light(id: string | undefined): void {
    const sources = new Set(id === undefined ? [] : [id]);
    for (const each of sources) for (const used of this.rows.get(each)?.column.uses ?? []) sources.add(used);
    const targets = new Set(id === undefined ? [] : [id]);
    for (const each of targets)
      for (const { column } of this.rows.values()) if (column.uses.includes(each)) targets.add(column.id);
    this.lit = new Set([...sources, ...targets]);
    for (const [each, { element }] of this.rows) {
      element.classList.toggle('is-lit', this.lit.has(each));
      element.ariaSelected = String(each === this.chosen);
    }
    const own = this.rows.get(id ?? '')?.element;
    for (const side of this.sides().filter((each) => own && !each.contains(own))) {
      const lit = [...side.querySelectorAll('.is-lit')];
      for (const element of [lit.at(-1), lit[0]]) element?.scrollIntoView({ block: 'nearest' });
    }
    this.drawWires();
    this.actions.explain(id);
  }

  /** An end that is scrolled out of sight leaves only a lit wire, which then points to the edge. */
  private drawWires(): void {
    const frame = this.root.getBoundingClientRect();
    const paths = [...this.rows.values()].flatMap(({ column, element }) =>
      column.uses.flatMap((used) => {
        const source = this.rows.get(used)?.element;
        if (!source) return [];
        const [from, to] = [source.getBoundingClientRect(), element.getBoundingClientRect()];
        const heights = [from, to].map(({ top }) => top + 11 - frame.top);
        const [y1, y2] = [source, element].map((each, at) => {
          const top = (each.closest('.tl-scroller')?.getBoundingClientRect().top ?? 0) - frame.top;
          return Math.min(Math.max(heights[at] ?? 0, top), frame.height);
        });
        const isLit = this.lit.has(used) && this.lit.has(column.id);
        if (!isLit && (this.lit.size > 0 || y1 !== heights[0] || y2 !== heights[1])) return [];
        // A join key's wire runs within one side, so it loops out to the left.
        const isLoop = from.right > to.left;
        const [x1, x2] = [(isLoop ? from.left : from.right) - frame.left, to.left - frame.left];
        const [c1, c2] = isLoop ? [x1 - 20, x2 - 20] : [(x1 + x2) / 2, (x1 + x2) / 2];
        const d = `M${x1} ${y1}C${c1} ${y1} ${c2} ${y2} ${x2} ${y2}`;
        return svg('path', { d, class: classes(isLit && 'is-lit', isLoop && 'is-loop') });
      }),
    );
    this.wires.replaceChildren(...paths);
  }

  private press(event: KeyboardEvent): void {
    const row = this.rows.get(this.idOf(event.target) ?? '');
    if (!row) return;
    const sides = this.sides();
    const side = sides.findIndex((each) => each.contains(row.element));
    const columnsOf = (at: number): Element[] => [...(sides[at]?.querySelectorAll('.tl-column') ?? [])];
    const along = (step: number): Element | undefined => columnsOf(side)[columnsOf(side).indexOf(row.element) + step];
    const across = (step: number): Element | undefined =>
      columnsOf(side + step).find((each) => each.classList.contains('is-lit')) ?? columnsOf(side + step)[0];
    const keys: Record<string, (() => unknown) | undefined> = {
      ArrowUp: () => this.moveTo(along(-1)),
      ArrowDown: () => this.moveTo(along(1)),
      ArrowLeft: () => this.moveTo(across(-1)),
      ArrowRight: () => this.moveTo(across(1)),
      ' ': () => this.choose(row.column.id),
      Enter: () => row.column.place && this.actions.open(row.column.place),
    };
    if (!keys[event.key]) return;
    keys[event.key]?.();
    event.preventDefault();
  }

  private moveTo(element: Element | undefined): void {
    const id = this.idOf(element);
    if (id === undefined) return;
    this.rows.get(id)?.element.focus();
    this.choose(id);
  }

  private sides(): Element[] {
    return [...this.root.querySelectorAll('.tl-scroller')];
  }

  private idOf(target: EventTarget | null | undefined): string | undefined {
    return target instanceof HTMLElement && this.root.contains(target) ? target.dataset.column : undefined;
  }
}
