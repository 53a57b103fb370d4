import { createHash } from 'node:crypto';

/** What Marquez can store of a name or a label, and look up again. */
export const MAX_LENGTH = 255;

/** A name that fits. A changed one carries a digest of the original, so that two names never become one. */
export function storableName(name: string): string {
  const text = storableText(name);
  if (text === name && name.length <= MAX_LENGTH && name.trim() !== '') return name;
  const characters = [...text];
  const mark = `~${digest(name)}~`;
  if (name.length + mark.length <= MAX_LENGTH) return characters.join('') + mark;
  // Both ends are kept: the last part of a name is its table or file.
  const half = Math.floor((MAX_LENGTH - mark.length) / 2);
  const ending = [...cut(characters.toReversed().join(''), half)].reverse().join('');
  return cut(characters.join(''), half) + mark + ending;
}

export function storableLabel(text: string, limit = MAX_LENGTH): string {
  const label = storableText(text);
  return label.length <= limit ? label : `${cut(label, limit - 1)}…`;
}

/** PostgreSQL, which holds Marquez's data, refuses NUL and half a surrogate pair. */
export function storableText(text: string): string {
  return text.replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
}

export function digest(text: string): string {
  return createHash('sha256').update(text, 'utf16le').digest('hex').slice(0, 8);
}

function cut(text: string, length: number): string {
  return text.slice(0, length).replace(/\p{Surrogate}$/u, '');
}
