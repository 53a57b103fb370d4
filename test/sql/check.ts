import { expect } from 'vitest';
import { describeSql } from './describe';
import type { Dialect } from '../../server/src/sql/model';

/** See `describeSql` for the lines. `known` lists tables' columns; a last `…` means that there are more. */
export function check(dialect: Dialect, sql: string, expected: string, known: Record<string, string> = {}) {
  const lines = expected.split('\n').map((line) => line.trim());
  expect(describeSql(dialect, sql, known).join('\n')).toBe(lines.filter(Boolean).join('\n'));
}
