import { expect } from 'vitest';
import type { EventDataset } from '../../server/src/model/event';

export const MARQUEZ = process.env.MARQUEZ_URL!;

export interface StoredDataset {
  fields: { name: string; type: string; tags: string[] }[];
  tags: string[];
  columnLineage: { name: string; inputFields: { namespace: string; dataset: string; field: string }[] }[] | null;
}

export async function read<Body>(...segments: string[]): Promise<Body> {
  const response = await fetch(`${MARQUEZ}/api/v1/${segments.map(encodeURIComponent).join('/')}`);
  expect(response.status, response.url).toBe(200);
  return (await response.json()) as Body;
}

export function sentEdges({ facets }: EventDataset): string[] {
  return Object.entries(facets.columnLineage?.fields ?? {})
    .flatMap(([column, { inputFields }]) => inputFields.map((f) => `${column} <- ${f.namespace} ${f.name} ${f.field}`))
    .sort();
}

/** Marquez keeps an edge for each version of its source, so the same one may be listed again. */
export function storedEdges({ columnLineage }: StoredDataset): string[] {
  const edges = (columnLineage ?? []).flatMap(({ name, inputFields }) =>
    inputFields.map((f) => `${name} <- ${f.namespace} ${f.dataset} ${f.field}`),
  );
  return [...new Set(edges)].sort();
}
