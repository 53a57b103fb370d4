import { emptyPicture, type Card, type Details, type Match, type Picture } from '../../../../server/src/model/picture';
import {
  DEFAULT_VIEW,
  focusedOn,
  originalOf,
  portKey,
  withExpansion,
  type View,
} from '../../../../server/src/model/view';
import { DetailsPane } from './details-pane';
import { button, html, svg } from './dom';
import { around } from './geometry';
import type { GraphHost, HostState, SavedImage } from './host';
import { icon } from './icons';
import { toPng, toSvg } from './image';
import { ARROWS, nearest } from './keyboard';
import { Scene, type Target } from './scene';
import { SearchBox } from './search-box';
import { Ruler } from './text';
import { legend, Toolbar } from './toolbar';
import { Viewport } from './viewport';

/** Below this scale names cannot be read, so only "Fit" goes there. */
const READABLE = 0.65;
/** What cannot be shown whole needs panning anyway. */
const COMFORTABLE = 0.85;
/** Studio's canvas cannot be shaped to the room, and its lit path is better small than cut off. */
const READABLE_CANVAS = 0.6;
const ZOOM_STEP = 1.25;
const SECOND_CLICK_MS = 180;

/** How the viewport meets a new picture: start afresh, bring the lit path into sight, or stay. */
type Framing = 'fit' | 'path' | 'stay';

/** The graph with its controls. It holds a view, and asks its host for the picture of it. */
export class GraphView {
  view = DEFAULT_VIEW;
  private readonly root: HTMLElement;
  private readonly layer = svg('g');
  private readonly frame = svg(
    'svg',
    {
      class: 'tl-canvas',
      tabindex: 0,
      role: 'application',
      'aria-label': 'Lineage graph. Arrow keys move, Space selects, Enter opens the source.',
    },
    this.layer,
  );
  private readonly notice = html('p', { class: 'tl-notice', role: 'status' }, 'Reading the jobs…');
  private readonly viewport = new Viewport(this.frame, this.layer);
  private readonly search: SearchBox;
  private readonly toolbar: Toolbar;
  private readonly details: DetailsPane;
  private readonly history: View[] = [];
  private scene?: Scene;
  /** The keys of the target that the details are about, and of the one that the keyboard is on. */
  private inspected?: string;
  private cursor?: string;
  private clicked?: Target;
  private pendingClick?: number;
  private framing: Framing = 'fit';
  private turn = 0;

  constructor(
    parent: HTMLElement,
    private readonly host: GraphHost,
  ) {
    this.search = new SearchBox(
      async (text) => host.search(text, this.view),
      (match) => void this.goTo(match),
    );
    this.details = new DetailsPane(host, () => this.clear());
    this.toolbar = new Toolbar(host, this.search.root, {
      change: (change) => void this.draw({ ...this.view, ...change }, 'fit'),
      setInside: (inside) =>
        void (inside !== this.view.inside && this.setInside(inside ? this.jobToOpen() : undefined)),
      overview: () => void this.show(focusedOn(this.view, undefined)),
      back: () => this.back(),
      save: (format) => void this.save(format),
    });
    const zoom = html(
      'div',
      { class: 'tl-zoom' },
      button({ title: 'Zoom in (+)' }, () => this.viewport.zoom(ZOOM_STEP), icon('plus')),
      button({ title: 'Zoom out (-)' }, () => this.viewport.zoom(1 / ZOOM_STEP), icon('minus')),
      button({ title: 'Fit (0)' }, () => this.fitAll(), icon('fit')),
    );
    const stage = html('div', { class: 'tl-stage' }, this.notice, this.frame, html('footer', {}, legend(), zoom));
    this.root = html(
      'div',
      { class: 'tl-graph' },
      this.toolbar.root,
      html('div', { class: 'tl-body' }, stage, this.details.root),
    );
    parent.replaceChildren(this.root);
    this.frame.addEventListener('click', (event) => this.click(event));
    this.frame.addEventListener('dblclick', () => this.open(this.clicked));
    this.frame.addEventListener('keydown', (event) => this.press(event));
    new ResizeObserver(() => this.viewport.isMoved || this.refit()).observe(this.root);
  }

  /** Goes to another view. "Back" returns from it. */
  show(view: View, inspected?: string): Promise<void> {
    if (this.scene && JSON.stringify(view) !== JSON.stringify(this.view)) this.history.push(this.view);
    this.inspected = this.cursor = inspected;
    return this.draw(view, 'fit');
  }

  /** Draws the same view again, after its data has changed. */
  refresh(): Promise<void> {
    return this.draw(this.view, this.scene?.picture.cards.length ? 'stay' : 'fit');
  }

  showHostState(state: HostState): void {
    this.toolbar.showHost(state);
  }

  private async draw(view: View, framing: Framing): Promise<void> {
    const turn = ++this.turn;
    this.view = view;
    // A refresh may overtake the request that asked for a new framing.
    if (framing !== 'stay' && this.framing !== 'fit') this.framing = framing;
    this.root.ariaBusy = 'true';
    let picture: Picture;
    try {
      picture = await this.host.picture(view);
    } catch (error) {
      picture = emptyPicture(error instanceof Error ? error.message : String(error));
    }
    if (turn !== this.turn) return;
    this.present(picture);
    this.root.ariaBusy = 'false';
    this.host.shown?.(view, picture.title);
  }

  private present(picture: Picture): void {
    const before = this.scene;
    const isOtherShape = before && isPath(before.picture) !== isPath(picture);
    const framing = isOtherShape || (this.framing === 'path' && isPath(picture)) ? 'fit' : this.framing;
    this.framing = 'stay';
    if (framing === 'stay' && JSON.stringify(before?.picture) === JSON.stringify(picture)) return this.showDetails();
    const hadFocus = this.frame.contains(document.activeElement) && document.hasFocus();
    this.notice.textContent = picture.notice ?? '';
    this.notice.classList.toggle('is-alone', picture.cards.length === 0);
    // The details take their share of the room first.
    this.root.classList.toggle('is-path', isPath(picture));
    if (this.inspected === undefined) this.details.show(picture.details);
    const scene = new Scene(picture, new Ruler(this.root), this.viewport.size());
    this.scene = scene;
    this.layer.replaceChildren(scene.root);
    this.showDetails();
    const cursor = before?.targets.get(this.cursor ?? '');
    const anchors = [
      cursor?.type === 'row' ? cursor.key : '',
      cursor && 'card' in cursor ? cursor.card.id : '',
      ...scene.layout.boxes.keys(),
    ];
    const anchor = anchors.find((key) => before?.targets.has(key) && scene.targets.has(key)) ?? '';
    const [from, to] = [before?.targets.get(anchor), scene.targets.get(anchor)];
    if (framing === 'fit' || !from || !to) this.fit();
    else this.viewport.hold(from.box, to.box);
    if (framing === 'path' && to && picture.selected) this.viewport.include(litBounds(scene), READABLE_CANVAS, to.box);
    if (hadFocus) ((scene.targets.get(this.cursor ?? '') ?? to)?.element ?? this.frame).focus({ preventScroll: true });
  }

  /** A path is shaped to the room, so it is laid out again. */
  private refit(): void {
    const { scene, framing } = this;
    if (!scene || !isPath(scene.picture)) return this.fit();
    this.framing = 'fit';
    this.present(scene.picture);
    this.framing = framing;
  }

  private fit(): void {
    const { scene } = this;
    if (!scene) return;
    const isLitCanvas = scene.picture.selected && scene.layout.isCanvas;
    const [box, least] = isLitCanvas ? [litBounds(scene), READABLE_CANVAS] : [scene.bounds, READABLE];
    const { width, height } = this.viewport.size();
    const isWhole = Math.min(width / box.width, height / box.height) >= least;
    this.viewport.fit(
      box,
      isWhole ? undefined : COMFORTABLE,
      (scene.targets.get(this.inspected ?? '') ?? this.heart())?.box,
    );
  }

  private fitAll(): void {
    if (this.scene) this.viewport.fit(this.scene.bounds);
    this.viewport.isMoved = true;
  }

  private heart(): Target | undefined {
    const { selected, cards = [], wires = [] } = this.scene?.picture ?? {};
    // On a canvas, that is the component with the most flows, such as the tMap of a fact table.
    const flows = ({ id }: Card): number =>
      wires.filter(({ from, to, style }) => style === 'value' && (from.card === id || to.card === id)).length;
    const busiest = this.scene?.layout.isCanvas ? cards.toSorted((a, b) => flows(b) - flows(a)) : cards;
    return this.scene?.targets.get(
      selected ? portKey(selected) : ((cards.find((card) => card.isFocus) ?? busiest[0])?.id ?? ''),
    );
  }

  private showDetails(): void {
    const target = this.scene?.targets.get(this.inspected ?? '');
    for (const each of this.layer.querySelectorAll('.is-inspected')) each.classList.remove('is-inspected');
    target?.element.classList.add('is-inspected');
    const actions = target?.type === 'card' ? this.actionsOn(target.card) : this.actionsOnRow(target);
    this.details.show((target && detailsOf(target)) ?? this.scene?.picture.details, actions);
    this.toolbar.show(this.view, { goBack: this.history.length > 0, goInside: this.jobToOpen() !== undefined });
  }

  private actionsOn({ id, kind, isFocus, opens }: Card): Record<string, () => void> {
    return {
      ...(kind !== 'component' &&
        (!isFocus || this.view.selected) && {
          'Centre here': () => void this.show(focusedOn(this.view, originalOf(id))),
        }),
      ...(opens && this.host.showsInside && { 'Look inside': () => this.setInside(opens) }),
    };
  }

  private actionsOnRow(target: Target | undefined): Record<string, () => void> {
    const standsForClauses = target?.type === 'row' && target.row.onlyDecides && !this.view.influences;
    return standsForClauses ? { 'Draw them': () => void this.show({ ...this.view, influences: true }) } : {};
  }

  /** The job that was clicked, else the focus, else the first one on the lit path. */
  private jobToOpen(): string | undefined {
    const target = this.scene?.targets.get(this.inspected ?? '');
    const jobs = this.scene?.picture.cards.filter((card) => card.opens) ?? [];
    const clicked = target && 'card' in target ? target.card.opens : undefined;
    return clicked ?? (jobs.find((card) => card.isFocus) ?? jobs.find((card) => card.isLit))?.opens;
  }

  private setInside(job: string | undefined): void {
    const { view } = this;
    const selected = view.inside && job ? undefined : this.scene?.picture.selected;
    void this.show({ ...focusedOn(view, job ?? view.focus, selected), inside: job !== undefined });
  }

  private back(): void {
    const view = this.history.pop();
    if (view) void this.draw(view, 'fit');
  }

  private async goTo({ card, row }: Match): Promise<void> {
    const selected = row === undefined ? undefined : { card, row };
    await (this.view.inside
      ? this.draw({ ...this.view, selected }, 'fit')
      : this.show(focusedOn(this.view, card, selected)));
    this.moveTo(this.scene?.targets.get(portKey({ card, row })));
  }

  private click(event: MouseEvent): void {
    clearTimeout(this.pendingClick);
    if (event.detail > 1) return;
    const target = (this.clicked = this.scene?.targetAt(event.target));
    // Selecting moves things, so it waits for a second click where that would open the source.
    const mayOpen = this.host.open && target && placeOf(target);
    this.pendingClick = window.setTimeout(
      () => (target ? this.activate(target) : (this.inspected ?? this.scene?.layout.isCanvas) && this.clear()),
      mayOpen ? SECOND_CLICK_MS : 0,
    );
  }

  private activate(target: Target): void {
    const { view } = this;
    this.cursor = target.key;
    const id = target.type === 'wire' ? '' : originalOf(target.card.id);
    if (target.type === 'expand') return void this.draw(withExpansion(view, id, target.direction), 'stay');
    if (target.type === 'fold' || (target.type === 'card' && target.card.stage)) {
      const others = view.unfolded.filter((each) => each !== id);
      return void this.draw({ ...view, unfolded: target.card.isUnfolded ? others : [...others, id] }, 'stay');
    }
    if (target.type === 'row' && target.row.leadsTo) return void this.show(focusedOn(view, target.row.leadsTo));
    if (target.type === 'row' && !target.row.details) {
      const selected = { card: id, row: target.row.id };
      this.inspected = undefined;
      if (view.inside) return void this.draw({ ...view, selected }, 'path');
      // The path takes the place of what was shown, which "Back" returns to.
      void this.show({ ...view, selected, unfolded: [] });
      return void (this.cursor = portKey(selected));
    }
    this.inspected = target.key;
    const { height } = this.viewport.size();
    this.showDetails();
    // A component's sheet takes half of the room.
    if (this.scene && this.viewport.size().height < height * 0.6)
      this.viewport.fit(this.scene.bounds, COMFORTABLE, target.box);
    else this.viewport.reveal(target.box);
  }

  private open(target: Target | undefined): void {
    const place = target && placeOf(target);
    if (place) this.host.open?.(place);
  }

  /** Lets go of what was inspected, and the next time of the lit path. */
  private clear(): void {
    const wasInspecting = this.inspected !== undefined;
    this.inspected = undefined;
    if (wasInspecting) this.showDetails();
    else if (this.view.selected) void this.draw({ ...this.view, selected: undefined }, 'stay');
  }

  private press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const target = this.scene?.targetAt(document.activeElement);
    const arrow = ARROWS[event.key];
    const keys: Record<string, (() => unknown) | undefined> = {
      ' ': () => target && this.activate(target),
      Enter: () => target && (placeOf(target) && this.host.open ? this.open(target) : this.activate(target)),
      Escape: () => this.clear(),
      Backspace: () => this.back(),
      '+': () => this.viewport.zoom(ZOOM_STEP),
      '=': () => this.viewport.zoom(ZOOM_STEP),
      '-': () => this.viewport.zoom(1 / ZOOM_STEP),
      '0': () => this.fitAll(),
      '/': () => this.search.input.focus(),
    };
    if (arrow && event.shiftKey) this.viewport.pan(arrow[0] * -80, arrow[1] * -80);
    else if (arrow) this.moveTo(target ? nearest(target, this.scene?.targets.values() ?? [], arrow) : this.heart());
    else if (keys[event.key]) keys[event.key]?.();
    else return;
    event.preventDefault();
  }

  private moveTo(target: Target | undefined): void {
    if (!target) return;
    this.cursor = target.key;
    target.element.focus({ preventScroll: true });
    this.viewport.reveal(target.box);
  }

  private async save(format: 'svg' | 'png' | 'view'): Promise<void> {
    const { scene, host } = this;
    if (!scene) return;
    const { title } = scene.picture;
    if (format === 'view') return host.saveView?.(this.view, title);
    const background = getComputedStyle(this.root).backgroundColor;
    const content = format === 'svg' ? toSvg(scene, background) : await toPng(scene, background);
    (host.saveImage ?? download)({ format, title, content });
  }
}

/** Whether it is one column's path alone, which is shaped to the room. */
function isPath({ selected, cards }: Picture): boolean {
  return selected !== undefined && !cards.some(({ position }) => position);
}

function detailsOf(target: Target): Details | undefined {
  if (target.type === 'wire') return target.wire.details;
  return target.type === 'row' ? target.row.details : target.type === 'card' ? target.card.details : undefined;
}

function placeOf(target: Target): Details['place'] {
  return target.type === 'row' ? target.row.place : detailsOf(target)?.place;
}

function litBounds({ picture, layout }: Scene): Scene['bounds'] {
  return around(
    picture.cards.flatMap((card) => (card.isLit && layout.boxes.get(card.id)) || []),
    32,
  );
}

function download({ format, title, content }: SavedImage): void {
  const href =
    format === 'png' ? `data:image/png;base64,${content}` : `data:image/svg+xml,${encodeURIComponent(content)}`;
  html('a', { href, download: `${title}.${format}` }).click();
}
