import { hash } from 'node:crypto';

export function digestOf(content: string | Buffer): string {
  return hash('sha256', content, 'hex').slice(0, 32);
}

/** For small data. It may hold maps and sets, but no steps, whose paths JSON would spell out one by one. */
export function digestOfData(data: unknown): string {
  const listed = (_: string, value: unknown): unknown =>
    value instanceof Map || value instanceof Set ? [...value] : value;
  return digestOf(JSON.stringify([data], listed));
}
