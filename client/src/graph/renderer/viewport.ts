import { centreOf, type Box, type Point } from './geometry';

const [MIN_SCALE, MAX_SCALE] = [0.05, 2.5];
/** A press that moves less than this is a click. */
const DRAG_START = 4;

/** Pans and zooms a layer inside an SVG element. */
export class Viewport {
  /** Whether the user has moved it since it was last fitted. */
  isMoved = false;
  private x = 0;
  private y = 0;
  private scale = 1;

  constructor(
    private readonly frame: SVGSVGElement,
    private readonly layer: SVGGElement,
  ) {
    frame.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
    frame.addEventListener('pointerdown', (event) => this.drag(event));
  }

  /** Shows all of a box. If that would be smaller than `least`, shows the part of it around `heart`. */
  fit(box: Box, least = MIN_SCALE, heart = box): void {
    const { width, height } = this.size();
    this.scale = Math.max(least, Math.min(1.1, width / box.width, height / box.height));
    const offset = (room: number, start: number, length: number, middle: number): number => {
      const [from, size] = [start * this.scale, length * this.scale];
      if (size <= room) return (room - size) / 2 - from;
      return Math.min(-from, Math.max(room - size - from, room / 2 - middle * this.scale));
    };
    this.x = offset(width, box.x, box.width, centreOf(heart).x);
    this.y = offset(height, box.y, box.height, centreOf(heart).y);
    this.isMoved = false;
    this.apply();
  }

  /** Moves, and zooms out as far as `least`, only if a box is not wholly in sight. */
  include(box: Box, least: number, heart: Box): void {
    const { width, height } = this.size();
    const needed = Math.min(width / box.width, height / box.height);
    if (needed < this.scale) this.fit(box, Math.min(least, this.scale), heart);
    else this.reveal(box, 0);
  }

  reveal(box: Box, margin = 24): void {
    const { width, height } = this.size();
    const shift = (start: number, length: number, room: number): number =>
      Math.max(margin - start, Math.min(0, room - margin - start - length * this.scale));
    this.x += shift(this.x + box.x * this.scale, box.width, width);
    this.y += shift(this.y + box.y * this.scale, box.height, height);
    this.apply();
  }

  /** Keeps something where it is on the screen, though a new layout has moved it. */
  hold(before: Point, after: Point): void {
    this.x += (before.x - after.x) * this.scale;
    this.y += (before.y - after.y) * this.scale;
    this.apply();
  }

  zoom(factor: number, at: Point = centreOf({ x: 0, y: 0, ...this.size() })): void {
    const ratio = Math.min(MAX_SCALE, Math.max(MIN_SCALE, this.scale * factor)) / this.scale;
    this.scale *= ratio;
    this.pan((at.x - this.x) * (1 - ratio), (at.y - this.y) * (1 - ratio));
  }

  pan(dx: number, dy: number): void {
    this.x += dx;
    this.y += dy;
    this.isMoved = true;
    this.apply();
  }

  size(): { width: number; height: number } {
    return { width: this.frame.clientWidth || 800, height: this.frame.clientHeight || 600 };
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
    // A pinch on a touchpad arrives as a wheel with Ctrl.
    if (!event.ctrlKey && !event.metaKey) return this.pan(-event.deltaX * unit, -event.deltaY * unit);
    const { left, top } = this.frame.getBoundingClientRect();
    const amount = Math.max(-25, Math.min(25, event.deltaY * unit));
    this.zoom(Math.exp(-amount / 120), { x: event.clientX - left, y: event.clientY - top });
  }

  private drag(down: PointerEvent): void {
    if (down.button > 1) return;
    const dragging = new AbortController();
    let last: PointerEvent | undefined;
    const move = (event: PointerEvent): void => {
      if (event.buttons === 0) return dragging.abort();
      const [dx, dy] = [event.clientX - (last ?? down).clientX, event.clientY - (last ?? down).clientY];
      if (!last && Math.hypot(dx, dy) < DRAG_START) return;
      this.frame.setPointerCapture(event.pointerId);
      last = event;
      this.pan(dx, dy);
    };
    const { signal } = dragging;
    this.frame.addEventListener('pointermove', move, { signal });
    // The click that ends a drag selects nothing.
    this.frame.addEventListener('click', (event) => last && event.stopImmediatePropagation(), {
      signal,
      capture: true,
    });
    window.addEventListener('pointerup', () => setTimeout(() => dragging.abort()), { signal });
  }

  private apply(): void {
    this.layer.setAttribute('transform', `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }
}
