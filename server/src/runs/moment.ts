export type DateOrder = 'dmy' | 'mdy';

/** A time as a log writes it. */
export interface Moment {
  /** The digits on the clock, as if they were UTC. */
  wall: number;
  /** Milliseconds ahead of UTC, if the text says. */
  offset?: number;
}

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Matches anything like a date, so that a row is told from the rest of a message even if its date cannot be read. */
export const DATE = /\d{1,4}[-/.](?:\d{1,2}|[a-z]{3})[-/.]\d{1,4}/i;
const MOMENT =
  /^(\d{1,4})([-/.])(\d{1,2}|[a-z]{3})\2(\d{1,4})(?:T|,?\s+)(\d{1,2})[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)?\s*([AP]M)?\s*(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/i;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** The moment, or why the text is none. */
export function parseMoment(text: string, order?: DateOrder): Moment | string {
  const notATime = (): string => `"${text.slice(0, 40)}" is not a time such as 2024-01-31 23:59:00`;
  const match = MOMENT.exec(text);
  if (!match) return notATime();
  const [, first = '', separator, middle = '', last = '', hours, minutes, seconds, fraction, half, zone] = match;
  const namedMonth = MONTHS.indexOf(middle.toLowerCase()) + 1;
  let [year, month, day] = [Number(first), namedMonth || Number(middle), Number(last)];
  if (first.length < 4) {
    const known = namedMonth ? 'dmy' : (order ?? (separator === '.' ? 'dmy' : undefined));
    if (!known) return `"${text}" does not say whether the day or the month is first. Give the date order, dmy or mdy`;
    [year, day] = [last.length < 4 ? 2000 + day : day, year];
    if (known === 'mdy') [month, day] = [day, month];
  }
  const hour = half ? (Number(hours) % 12) + (half.toUpperCase() === 'PM' ? 12 : 0) : Number(hours);
  const milliseconds = Math.floor(Number(`0.${fraction ?? 0}`) * 1000);
  const wall = Date.UTC(year, month - 1, day, hour, Number(minutes), Number(seconds ?? 0), milliseconds);
  const isReal = month >= 1 && month <= 12 && new Date(wall).getUTCDate() === day && Number(minutes) < 60;
  return isReal ? { wall, offset: zone === undefined ? undefined : offsetOf(zone) } : notATime();
}

/** Turns the clock of the machine that ran the jobs into instants. */
export class TimeZone {
  private readonly format?: Intl.DateTimeFormat;
  private readonly fixedOffset: number = 0;
  private cached = { day: NaN, before: 0, after: 0 };

  /** An IANA name or an offset; this machine's zone by default. Throws an error that is fit to show. */
  constructor(name?: string) {
    if (name && /^[+-]\d\d(?::?\d\d)?$/.test(name)) {
      this.fixedOffset = offsetOf(name);
      return;
    }
    try {
      this.format = new Intl.DateTimeFormat('en-US', { timeZone: name || undefined, timeZoneName: 'longOffset' });
    } catch {
      throw new Error(`"${name}" is not a time zone. Give a name such as Europe/Paris or UTC, or an offset: +05:30.`);
    }
  }

  /** There are two instants, the earlier first, if the clocks went back and showed this time twice. */
  instantsOf({ wall, offset }: Moment): [number, number?] {
    if (offset !== undefined) return [wall - offset];
    const day = Math.floor(wall / DAY);
    if (this.cached.day !== day) {
      this.cached = { day, before: this.offsetAt((day - 1) * DAY), after: this.offsetAt((day + 2) * DAY) };
    }
    const { before, after } = this.cached;
    if (before === after) return [wall - before];
    const [first = before, second] = [before, after].filter((each) => this.offsetAt(wall - each) === each);
    return second === undefined ? [wall - first] : [wall - first, wall - second];
  }

  private offsetAt(instant: number): number {
    return this.format ? offsetOf(this.format.format(instant).split('GMT')[1] ?? '') : this.fixedOffset;
  }
}

function offsetOf(text: string): number {
  const [, sign, hours = 0, minutes = 0] = /^([+-])(\d\d):?(\d\d)?/.exec(text) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}
