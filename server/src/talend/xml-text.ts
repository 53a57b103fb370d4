import { detached, type Place, type PlacedText } from './place';

const ESCAPE = /&(?:#x([\da-fA-F]{1,6})|#(\d{1,7})|(quot|amp|lt|gt|apos));|\r\n?|[\n\t]/g;
const NAMED: Record<string, string> = { quot: '"', amp: '&', lt: '<', gt: '>', apos: "'" };

/** An attribute's value, with the way back from its characters to the escaped text in the file. */
export class AttributeText implements PlacedText {
  readonly text: string;

  constructor(
    private readonly raw: string,
    readonly place: Place,
  ) {
    this.text = decodeAttribute(raw);
  }

  /** Pairs of a decoded offset and how far the raw text is ahead from there on. */
  private shifts?: [number, number][];

  placeOf(start: number, end: number): Place {
    if (start === 0 && end === this.text.length) return this.place;
    return { file: this.place.file, start: this.rawOffset(start), end: this.rawOffset(end) };
  }

  private rawOffset(offset: number): number {
    const shifts = (this.shifts ??= this.raw.length === this.text.length ? [] : findShifts(this.raw));
    let [low, high] = [0, shifts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((shifts[middle]?.[0] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return Math.min(this.place.end, this.place.start + Math.max(0, offset) + (shifts[low - 1]?.[1] ?? 0));
  }
}

export function decodeAttribute(raw: string): string {
  return /[&\r\n\t]/.test(raw) ? detached(raw.replace(ESCAPE, decodeEscape)) : detached(raw);
}

function decodeEscape(escape: string, hex?: string, decimal?: string, name?: string): string {
  if (name) return NAMED[name] ?? escape;
  // XML would turn raw white space into blanks. A hand-edited query means its line breaks, which end comments.
  if (!hex && !decimal) return escape === '\t' ? escape : '\n';
  const code = hex ? parseInt(hex, 16) : Number(decimal);
  return code <= 0x10ffff ? String.fromCodePoint(code) : escape;
}

function findShifts(raw: string): [number, number][] {
  const shifts: [number, number][] = [];
  let shift = 0;
  for (const match of raw.matchAll(ESCAPE)) {
    shift += match[0].length - decodeEscape(match[0], match[1], match[2], match[3]).length;
    shifts.push([match.index + match[0].length - shift, shift]);
  }
  return shifts;
}
