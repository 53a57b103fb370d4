import { distinct } from '../../../../server/src/model/collections';
import type { Direction } from '../../../../server/src/model/graph';
import type { Card, Doubt, Picture, Row, Wire } from '../../../../server/src/model/picture';
import { portKey } from '../../../../server/src/model/view';
import type { Size } from './bands';
import { classes, svg } from './dom';
import { around, hasFoldLine, HEADER, ROW, rowTop, type Box, type Point } from './geometry';
import { iconPath } from './icons';
import { laneKey, layOut, type Layout } from './layout';
import { ARROW, routesOf, type Route } from './routes';
import { describeRun, type Ruler } from './text';

export type Subject =
  | { type: 'card'; card: Card }
  | { type: 'row'; card: Card; row: Row }
  | { type: 'fold'; card: Card }
  | { type: 'expand'; card: Card; direction: Direction }
  | { type: 'wire'; wire: Wire };

/** Something that can be clicked, or reached by keyboard. Its key stays the same from one picture to the next. */
export type Target = Subject & { key: string; box: Box; element: SVGElement };

const INSET = 12;
const TITLE_LEFT = 42;
const MARK = 18;

/** One picture, drawn. */
export class Scene {
  readonly root = svg('g');
  readonly targets = new Map<string, Target>();
  readonly layout: Layout;
  readonly bounds: Box;
  private readonly byElement = new Map<Element, Target>();

  constructor(
    readonly picture: Picture,
    private readonly ruler: Ruler,
    room?: Size,
  ) {
    this.layout = layOut(picture, (card) => this.widthOf(card), room);
    const { boxes, subjobs } = this.layout;
    const cards = new Map(picture.cards.map((card) => [card.id, card]));
    const lit = picture.wires.filter((wire) => wire.isLit);
    const litLanes = new Set(lit.map(({ from, to }) => laneKey(from.card, to.card)));
    // A wire between two cards gives way to the lit wires between their rows.
    const isCovered = ({ from, to, style }: Wire): boolean =>
      style !== 'order' && litLanes.has(laneKey(from.card, to.card));
    const plain = picture.wires.filter((wire) => !wire.isLit && !isCovered(wire));
    const wires = [...plain, ...lit];
    const routes = routesOf(wires, cards, this.layout);
    const trails = routes.map(({ trail }) => around(trail.map((point) => ({ ...point, width: 0, height: 0 }))));
    this.bounds = around([...boxes.values(), ...subjobs.map(({ box }) => box), ...trails], 20);
    this.root.setAttribute('class', classes('tl-scene', picture.selected && 'has-path'));
    this.root.append(
      ...subjobs.map(({ title, box }) => this.subjob(title, box)),
      ...wires.map((wire, at) => this.wire(wire, routes[at] as Route)),
      ...connectors(routes),
      ...picture.cards.map((card) => this.card(card, boxes.get(card.id) as Box)),
    );
  }

  targetAt(node: EventTarget | null): Target | undefined {
    const element = node instanceof Element ? node.closest('.tl-target') : null;
    return element ? this.byElement.get(element) : undefined;
  }

  private widthOf(card: Card): number {
    const { ruler } = this;
    const [least, most] = card.stage ? [260, 320] : card.position ? [132, 230] : [150, 290];
    const rowWidth = (row: Row): number =>
      INSET * 2 +
      ruler.width(row.label, row.details ? 'code' : 'row') +
      (row.note ? ruler.width(row.note, 'note') + 14 : 0) +
      (row.doubt ? MARK : 0);
    const needed = Math.max(
      TITLE_LEFT + ruler.width(card.title, 'title') + INSET + (card.doubt ? MARK : 0),
      Math.min(190, TITLE_LEFT + ruler.width(card.subtitle, 'note') + INSET),
      ...card.rows.map((row) => Math.min(row.details ? 250 : most, rowWidth(row))),
    );
    const run = card.run ? ruler.width(describeRun(card.run), 'note') + INSET * 2 + 14 : 0;
    return Math.ceil(Math.max(least, run, Math.min(most, needed)) / 2) * 2;
  }

  private subjob(title: string, { x, y, width, height }: Box): SVGElement {
    // On the right, as triggers arrive on the left.
    const caption = svg(
      'text',
      { x: x + width - 14, y: y + 21, 'text-anchor': 'end' },
      this.ruler.cut(title, 'note', width - 28),
    );
    return svg('g', { class: 'tl-subjob' }, svg('rect', { x, y, width, height, rx: 12 }), caption);
  }

  private card(card: Card, box: Box): SVGElement {
    const { width, height } = box;
    const state = classes(
      'tl-card',
      `is-${card.kind}`,
      `icon-${card.icon}`,
      card.isFocus && 'is-focus',
      card.isLit && 'is-lit',
    );
    const group = svg(
      'g',
      {
        class: state,
        transform: `translate(${box.x} ${box.y})`,
        role: 'group',
        'aria-label': card.title,
        'data-card': card.title,
      },
      svg('rect', { class: 'tl-shadow', y: 2, width, height, rx: 8 }),
      svg('rect', { class: 'tl-frame', width, height, rx: 8 }),
      height > HEADER && svg('path', { class: 'tl-rule', d: `M1 ${HEADER}H${width - 1}` }),
      this.header(card, box),
      this.run(card, box),
    );
    if (card.stage) this.markWiresNear(card, group);
    card.rows.forEach((row, index) => group.append(this.row(card, row, box, rowTop(card, index))));
    if (hasFoldLine(card)) group.append(this.foldLine(card, box));
    for (const side of ['upstream', 'downstream'] as const)
      if (card.hidden?.[side]) group.append(this.handle(card, side, box));
    return group;
  }

  /** Among the overview's many wires, those of the group under the pointer or the keyboard stand out. */
  private markWiresNear({ id }: Card, group: SVGElement): void {
    const own = this.picture.wires.filter(({ from, to }) => from.card === id || to.card === id);
    for (const [event, isNear] of Object.entries({
      pointerenter: true,
      focusin: true,
      pointerleave: false,
      focusout: false,
    }))
      group.addEventListener(event, () =>
        own.forEach((wire) => this.targets.get(wire.id)?.element.classList.toggle('is-near', isNear)),
      );
  }

  private header(card: Card, box: Box): SVGElement {
    const element = svg(
      'g',
      { class: 'tl-header' },
      svg('rect', { class: 'tl-hit', width: box.width, height: HEADER, rx: 8 }),
      svg('rect', { class: 'tl-tile', x: 9, y: 9, width: 26, height: 26, rx: 6 }),
      iconPath(card.icon, 14, 14),
      ...this.heading(card, box.width - TITLE_LEFT - INSET),
      card.doubt && mark(card.doubt, box.width - INSET - 4, 15.5),
    );
    const label = [card.details.title, card.subtitle, card.doubt].filter(Boolean).join(', ');
    return this.target({ type: 'card', card }, card.id, { ...box, height: HEADER }, element, label);
  }

  /** A long name takes the line of its folder or schema, unless that is what tells it from a namesake. */
  private heading({ title, subtitle, doubt, kind }: Card, room: number): SVGElement[] {
    const { ruler, picture } = this;
    const line = (style: string, y: number, text: string): SVGElement =>
      svg('text', { class: style, x: TITLE_LEFT, y }, text);
    const titles = picture.cards.map((card) => card.title);
    const places = picture.cards
      .filter((card) => card.title === title && card.kind === kind)
      .map((card) => card.subtitle);
    const firstRoom = room - (doubt ? MARK : 0);
    const cut = ruler.cutName(title, 'title', firstRoom, titles);
    if (cut === title || kind === 'component' || places.some((place) => place !== subtitle))
      return [line('tl-title', 20, cut), line('tl-note', 34, ruler.cutStart(subtitle, 'note', room, places))];
    return ruler.wrap(title, 'title', firstRoom, room, titles).map((text, at) => line('tl-title', 19 + at * 15, text));
  }

  private run({ run }: Card, { width }: Box): SVGElement | undefined {
    const y = HEADER + ROW / 2;
    return (
      run &&
      svg(
        'g',
        { class: 'tl-run', 'data-status': run.status.toLowerCase() },
        svg('circle', { cx: INSET + 4, cy: y, r: 4 }),
        svg(
          'text',
          { class: 'tl-note', x: INSET + 14, y: y + 3.5 },
          this.ruler.cut(describeRun(run), 'note', width - INSET * 2 - 14),
        ),
      )
    );
  }

  private row(card: Card, row: Row, box: Box, top: number): SVGElement {
    const { ruler, picture } = this;
    const key = portKey({ card: card.id, row: row.id });
    const isSelected = picture.selected !== undefined && portKey(picture.selected) === key;
    const font = row.details ? 'code' : 'row';
    const room = box.width - INSET * 2 - (row.doubt ? MARK : 0);
    const label =
      row.details && !row.label.includes(' → ')
        ? ruler.cut(row.label, font, room)
        : ruler.cutName(
            row.label,
            font,
            room,
            card.rows.map((each) => each.label),
          );
    const spare = room - ruler.width(label, font) - 12;
    const note = row.note && spare > 28 ? ruler.cut(row.note, 'note', spare) : undefined;
    const element = svg(
      'g',
      {
        class: classes('tl-row', row.isLit && 'is-lit', row.onlyDecides && 'is-deciding', isSelected && 'is-selected'),
        transform: `translate(0 ${top})`,
        'data-row': row.label,
        'aria-pressed': isSelected,
      },
      svg('rect', { class: 'tl-hit', x: 4, y: 1, width: box.width - 8, height: ROW - 2, rx: 4 }),
      svg('text', { class: row.details ? 'tl-code' : 'tl-label', x: INSET, y: 15 }, label),
      note && svg('text', { class: 'tl-note', x: INSET + room, y: 15, 'text-anchor': 'end' }, note),
      row.doubt && mark(row.doubt, box.width - INSET - 4, ROW / 2),
    );
    const spoken = [row.label, row.note, row.doubt, row.isLit && 'on the path'].filter(Boolean).join(', ');
    return this.target({ type: 'row', card, row }, key, { ...box, y: box.y + top, height: ROW }, element, spoken);
  }

  private foldLine(card: Card, box: Box): SVGElement {
    const top = rowTop(card, card.rows.length);
    const columns = `${card.folded}${card.rows.length > 0 ? ' more' : ''} column${card.folded === 1 ? '' : 's'}`;
    const label = card.isUnfolded
      ? `Fewer${card.stage ? '' : ' columns'}`
      : card.stage
        ? `${card.folded} more`
        : columns;
    const element = svg(
      'g',
      { class: 'tl-fold', transform: `translate(0 ${top})`, 'aria-expanded': card.isUnfolded },
      svg('rect', { class: 'tl-hit', x: 4, y: 1, width: box.width - 8, height: ROW - 2, rx: 4 }),
      svg('path', { class: 'tl-icon', d: card.isUnfolded ? 'M13 13l3.5-3.5L20 13' : 'M13 9.5l3.5 3.5L20 9.5' }),
      svg('text', { class: 'tl-note', x: INSET + 14, y: 15 }, label),
    );
    return this.target(
      { type: 'fold', card },
      `fold${card.id}`,
      { ...box, y: box.y + top, height: ROW },
      element,
      label,
    );
  }

  private handle(card: Card, direction: Direction, box: Box): SVGElement {
    const amount = card.hidden?.[direction] ?? 0;
    const width = 14 + String(amount).length * 7;
    const x = direction === 'upstream' ? 6 - width : box.width - 6;
    const element = svg(
      'g',
      { class: 'tl-handle', transform: `translate(${x} -6)` },
      svg('rect', { class: 'tl-hit', width, height: 18, rx: 9 }),
      svg('text', { x: width / 2, y: 12.5, 'text-anchor': 'middle' }, `+${amount}`),
    );
    const place = { x: box.x + x, y: box.y - 6, width, height: 18 };
    return this.target(
      { type: 'expand', card, direction },
      direction + card.id,
      place,
      element,
      `Show more ${direction}: ${amount} hidden`,
    );
  }

  private wire(wire: Wire, { path, trail, middle, end, angle }: Route): SVGElement {
    const span = angle % 180 === 0 && wire.style !== 'order' ? Math.abs(end.x - (trail[0]?.x ?? 0)) - 10 : 130;
    const label = wire.label && this.ruler.cut(wire.label, 'note', Math.max(62, span));
    const element = svg(
      'g',
      {
        class: classes('tl-wire', `is-${wire.style}`, wire.isLit && 'is-lit', wire.doubt && `is-${wire.doubt}`),
      },
      svg('path', { class: 'tl-reach', d: path }),
      svg('path', { class: 'tl-line', d: path }),
      wire.arrows !== 'back' && arrow(end, angle),
      wire.arrows && arrow(trail[0] as Point, 180),
      label &&
        svg(
          'text',
          { class: 'tl-note', x: middle.x - 2, y: middle.y + (angle % 180 === 0 ? -6 : 3), 'text-anchor': 'middle' },
          label,
        ),
      wire.doubt && mark(wire.doubt, middle.x, middle.y),
    );
    if (wire.weight !== undefined) element.style.setProperty('--tl-weight', String(wire.weight));
    const box = { x: middle.x - 4, y: middle.y - 4, width: 8, height: 8 };
    return this.target({ type: 'wire', wire }, wire.id, box, element, wire.details.title);
  }

  private target(subject: Subject, key: string, box: Box, element: SVGElement, label: string): SVGElement {
    element.classList.add('tl-target');
    element.setAttribute('role', 'button');
    element.setAttribute('tabindex', '-1');
    element.prepend(svg('title', {}, label));
    const target = { ...subject, key, box, element };
    this.targets.set(key, target);
    this.byElement.set(element, target);
    return element;
  }
}

/** One number marks both sides of a break. Wires that leave together share it. */
function connectors(routes: Route[]): SVGElement[] {
  const breaks = distinct(
    routes.flatMap((route) => route.breaks ?? []),
    ([exit]) => `${exit.x} ${exit.y}`,
  );
  return breaks
    .sort(([a], [b]) => a.y - b.y)
    .flatMap((sides, at) =>
      sides.map(({ x, y }) =>
        svg(
          'g',
          { class: 'tl-connector', transform: `translate(${x} ${y})` },
          svg('title', {}, 'The path goes on at the same number'),
          svg('circle', { r: 8 }),
          svg('text', { y: 3.6, 'text-anchor': 'middle' }, String(at + 1)),
        ),
      ),
    );
}

function arrow({ x, y }: Point, angle: number): SVGElement {
  return svg('path', {
    class: 'tl-arrow',
    d: `M0 0l-${ARROW + 1} -3.5v7z`,
    transform: `translate(${x} ${y}) rotate(${angle})`,
  });
}

/** A sign as well as a colour, for those who cannot tell the colours apart. */
export function mark(doubt: Doubt, x: number, y: number): SVGElement {
  return svg(
    'g',
    { class: `tl-mark is-${doubt}`, transform: `translate(${x} ${y})` },
    svg('circle', { r: 6.5 }),
    svg('text', { y: 3.6, 'text-anchor': 'middle' }, doubt === 'assumed' ? '≈' : '?'),
  );
}
