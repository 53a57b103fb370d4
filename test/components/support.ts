import { expect } from 'vitest';
import { job, type Columns, type JobBuilder, type SettingValues } from '../support/job-builder';
import { analyse, datasets, edges, lines } from '../support/lineage';

/**
 * Compares all that is said of a job: its datasets, its edges and a `gap REASON` line for each kind of gap. The files
 * `/in` and `/out`, which only feed or take a test's rows, are left out.
 */
export async function says(builder: JobBuilder, expected: string): Promise<void> {
  const lineage = await analyse(builder);
  const gaps = new Set(lineage.gaps.map(({ reason }) => `gap ${reason}`));
  const named = datasets(lineage).filter((line) => !/^. file \/(?:in|out)$/.test(line));
  expect([...named, ...edges(lineage), ...gaps]).toEqual(lines(expected.replaceAll(';', '\n')));
}

/** One component without any link. */
export function alone(type: string, settings: SettingValues, columns: Columns = ''): JobBuilder {
  return job().node(`${type}_1`, settings, columns);
}

/** Java literals, from their texts. */
export function quoted(values: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, text]) => [name, JSON.stringify(text)]));
}
