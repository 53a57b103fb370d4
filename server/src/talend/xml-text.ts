import { detached, type Place, type PlacedText } from '../model/place';

const ESCAPE = /&(?:#x[\da-fA-F]{1,6}|#\d{1,7}|quot|amp|lt|gt|apos);|\r\n?/g;
const NAMED = new Map(Object.entries({ quot: '"', amp: '&', lt: '<', gt: '>', apos: "'" }));

/** An attribute's decoded value. It can tell where each character stands in the file, in spite of `&quot;`. */
export class AttributeText implements PlacedText {
  readonly text: string;

  constructor(
    private readonly raw: string,
    readonly place: Place,
  ) {
    this.text = decodeAttribute(raw);
  }

  /** For each escape: the decoded offset after it, and how many characters longer the raw text is up to there. */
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
  if (!raw.includes('&') && !raw.includes('\r')) return detached(raw);
  let [text, copied] = ['', 0];
  forEachEscape(raw, (start, end, decoded) => {
    text += raw.slice(copied, start) + decoded;
    copied = end;
  });
  return detached(text + raw.slice(copied));
}

function findShifts(raw: string): [number, number][] {
  const shifts: [number, number][] = [];
  let shift = 0;
  forEachEscape(raw, (start, end, decoded) => {
    shift += end - start - decoded.length;
    shifts.push([end - shift, shift]);
  });
  return shifts;
}

/** Uses `test`, which makes no match object, because one query can have thousands of escapes. */
function forEachEscape(raw: string, visit: (start: number, end: number, decoded: string) => void): void {
  for (ESCAPE.lastIndex = 0; ESCAPE.test(raw);) {
    const end = ESCAPE.lastIndex;
    const isReference = raw[end - 1] === ';';
    const start = raw.lastIndexOf(isReference ? '&' : '\r', end - 1);
    // XML would turn a raw line break into a blank. We keep it, because in a hand-edited query it ends a `--` comment.
    visit(start, end, isReference ? decodeReference(raw.slice(start + 1, end - 1)) : '\n');
  }
}

function decodeReference(name: string): string {
  if (!name.startsWith('#')) return NAMED.get(name) ?? '';
  const code = name[1] === 'x' ? parseInt(name.slice(2), 16) : Number(name.slice(1));
  return code <= 0x10ffff ? String.fromCodePoint(code) : `&${name};`;
}
