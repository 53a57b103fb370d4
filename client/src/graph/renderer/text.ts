import type { RunBadge } from '../../../../server/src/model/picture';
import { startOfDifference } from '../../../../server/src/model/short-names';

/** These match the style sheet. */
const FONTS = { title: '600 13px', row: '12px', note: '10.5px', code: '11px' };

export type Font = keyof typeof FONTS;

/** A whole text, or what stands before and after its cut. */
type Cut = [string, string?];

/** SVG neither wraps nor cuts text, so it is measured and cut here. */
export class Ruler {
  private readonly context = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
  private readonly family: string;
  private readonly codeFamily: string;

  constructor(root: Element) {
    const style = getComputedStyle(root);
    this.family = style.fontFamily || 'sans-serif';
    this.codeFamily = style.getPropertyValue('--tl-code-font') || 'monospace';
  }

  width(text: string, font: Font): number {
    this.context.font = `${FONTS[font]} ${font === 'code' ? this.codeFamily : this.family}`;
    return this.context.measureText(text.slice(0, 120)).width;
  }

  cut(text: string, font: Font, room: number): string {
    return this.shorten(text, font, room, () => 0).join('…');
  }

  /** Cuts out the middle, and rather of a table or a folder than of the column or file after it. */
  cutName(text: string, font: Font, room: number, neighbours: string[]): string {
    const own = /[^./\s]*(?:\.\w{1,4})?$/u.exec(text.slice(-120))?.[0].length ?? 0;
    const tailOf = (kept: number): number => Math.max(own < kept - 2 ? own : 0, Math.floor(kept / 2));
    return this.toldApart(this.shorten(text, font, room, tailOf), text, font, room, neighbours);
  }

  /** A name in two lines, broken between its words if it can be. */
  wrap(text: string, font: Font, firstRoom: number, room: number, neighbours: string[]): [string, string] {
    const [head] = this.shorten(text, font, firstRoom, () => 0);
    const words = /^.+(?:[_. -]|\p{Ll}(?=\p{Lu}))/u.exec(head)?.[0] ?? head;
    const leavesRoom = (first: string): boolean => this.width(text.slice(first.length), font) <= room;
    const first = leavesRoom(words) || !leavesRoom(head) ? words : head;
    const rests = neighbours.filter((other) => other.startsWith(first)).map((other) => other.slice(first.length));
    return [first, this.cutName(text.slice(first.length), font, room, rests)];
  }

  /** Of the place where something lies, the innermost part says most. */
  cutStart(text: string, font: Font, room: number, neighbours: string[]): string {
    const [head, tail] = this.shorten(text, font, room, (kept) => kept);
    // The stump of an outer part, as in `…ASA_DW · Staging`, says nothing.
    return this.toldApart([head, tail?.replace(/^[^·]*· /, ' ')], text, font, room, neighbours);
  }

  /** If a neighbour could be cut to read the same, the part in which they differ is kept instead. */
  private toldApart([head, tail]: Cut, text: string, font: Font, room: number, neighbours: string[]): string {
    if (tail === undefined) return head;
    const alike = neighbours.filter((other) => other !== text && other.startsWith(head) && other.endsWith(tail));
    if (alike.length === 0) return `${head}…${tail}`;
    const start = startOfDifference(text, alike);
    return this.cut(`${start > 0 ? '…' : ''}${text.slice(start)}`, font, room);
  }

  private shorten(text: string, font: Font, room: number, tailOf: (kept: number) => number): Cut {
    const whole = this.width(text, font);
    if (whole <= room + 0.5) return [text];
    const letters = [...text];
    for (let kept = Math.floor((Math.min(letters.length, 120) * room) / whole); kept > 0; kept--) {
      const [head, tail] = [letters.slice(0, kept - tailOf(kept)), letters.slice(letters.length - tailOf(kept))];
      if (this.width([...head, '…', ...tail].join(''), font) <= room) return [head.join(''), tail.join('')];
    }
    return ['', ''];
  }
}

export function describeRun({ status, startTime, durationMs, rowCount }: RunBadge): string {
  const time = new Date(startTime).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
  const seconds = durationMs === undefined ? undefined : Math.round(durationMs / 1000);
  const duration = seconds === undefined ? '' : seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  const rows = rowCount === undefined ? '' : `${rowCount.toLocaleString('en')} rows`;
  return [status.toLowerCase(), time, duration, rows].filter(Boolean).join(' · ');
}
