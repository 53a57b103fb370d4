import type { Identity } from './dataset';

/** For JSON that others wrote, of which nothing can be taken for granted. */
export type Json = Record<string, unknown>;

/** The value, if it is an object; else one with no keys. */
export function objectOf(value: unknown): Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Json) : {};
}

export function objectsOf(value: unknown): Json[] {
  return Array.isArray(value) ? value.map(objectOf) : [];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function identityIn(value: unknown): Identity | undefined {
  const { namespace, name } = objectOf(value);
  return typeof namespace === 'string' && typeof name === 'string' ? { namespace, name } : undefined;
}

/** The `name` of each entry of a list. */
export function namesIn(list: unknown): string[] {
  return objectsOf(list).flatMap(({ name }) => textOf(name) ?? []);
}
