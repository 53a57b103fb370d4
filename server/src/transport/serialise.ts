import type { AnyEvent } from '../model/event';

/** Turns events into JSON. A START and its COMPLETE share all but their first two keys, and that part is done once. */
export class Serialiser {
  private last?: { values: unknown[]; text: Buffer };

  constructor(private readonly indent?: number) {}

  /** The parts of the event's text, which ends in a line break. */
  parts({ eventType, eventTime, ...body }: AnyEvent): [string, Buffer] {
    const values = Object.values(body);
    const { last } = this;
    const isSame = last?.values.length === values.length && values.every((value, at) => value === last.values[at]);
    const text = isSame ? last.text : Buffer.from(`${JSON.stringify(body, undefined, this.indent)}\n`).subarray(1);
    this.last = { values, text };
    return [JSON.stringify({ eventType, eventTime }, undefined, this.indent).replace(/\n?\}$/, ','), text];
  }
}
