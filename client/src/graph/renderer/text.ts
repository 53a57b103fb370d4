import type { RunBadge } from '../../../../server/src/model/picture';

/** These match the style sheet. */
const FONTS = { title: '600 13px', row: '12px', note: '10.5px', code: '11px' };

export type Font = keyof typeof FONTS;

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

  /** Names that differ often do so at their ends, so `keepsEnd` cuts out the middle. */
  cut(text: string, font: Font, room: number, keepsEnd = false): string {
    const whole = this.width(text, font);
    if (whole <= room + 0.5) return text;
    const letters = [...text];
    for (let kept = Math.ceil((Math.min(letters.length, 120) * room) / whole); kept > 0; kept--) {
      const tail = keepsEnd ? Math.floor(kept * 0.4) : 0;
      const shown = `${letters.slice(0, kept - tail).join('')}…${letters.slice(letters.length - tail).join('')}`;
      if (this.width(shown, font) <= room) return shown;
    }
    return '…';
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
