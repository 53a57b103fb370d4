import { hash } from 'node:crypto';

export function digestOf(content: string | Uint8Array): string {
  return hash('sha256', content, 'hex').slice(0, 32);
}

/** For small data. It may hold maps and sets, but no steps, whose paths JSON would spell out one by one. */
export function digestOfData(data: unknown): string {
  // Most answers are nothing.
  return data === undefined ? '' : digestOf(JSON.stringify([data], listed));
}

function listed(_: string, value: unknown): unknown {
  return value instanceof Map || value instanceof Set ? [...value] : value;
}
