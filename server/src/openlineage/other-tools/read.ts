import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { CatalogContents, OtherSource } from '../../model/catalog';
import type { LineageGraph } from '../../model/graph';
import type { Json } from '../../model/json';
import { Refusal } from '../../model/refusal';
import { readJsonValues } from '../../workspace/files/json-file';
import { isManifest, readManifest } from './dbt-manifest';
import { datasetsOfEvents, graphOfEvents } from './events';
import { catalogOfMarquez, graphOfMarquez } from './marquez';

/** A source that has been read. Each of its two forms is worked out when it is asked for. */
export interface OtherLineage {
  /** What could not be read, each as a sentence. The rest applies. */
  faults: string[];
  graph(): LineageGraph;
  catalog(): CatalogContents;
}

/** Throws, with a message that is fit to show, if the source holds no lineage. */
export async function readOtherLineage(source: OtherSource): Promise<OtherLineage> {
  if ('marquez' in source) {
    const { marquez } = source;
    return { faults: marquez.faults, graph: () => graphOfMarquez(marquez), catalog: () => catalogOfMarquez(marquez) };
  }
  const { path: given, namespace } = source;
  const files = await filesAt(given);
  const name = path.basename(path.resolve(given));
  const events: Json[] = [];
  const faults: string[] = [];
  for (const file of files) {
    const { values, fault } = readJsonValues(file);
    const [first] = values;
    if (first && isManifest(first) && files.length === 1) {
      const catalog = { source: name, ...readManifest(first, namespace) };
      return { faults, graph: () => ({ datasets: [], jobs: [] }), catalog: () => catalog };
    }
    if (fault) faults.push(`${file} ${fault}.`);
    for (const value of values) if (value.eventTime && (value.job ?? value.dataset)) events.push(value);
    await setImmediate();
  }
  if (events.length === 0)
    throw new Refusal(faults[0] ?? `"${given}" holds neither OpenLineage events nor a dbt manifest.json.`);
  const catalog = (): CatalogContents => ({ source: name, datasets: datasetsOfEvents(events), faults });
  return { faults, graph: () => graphOfEvents(events), catalog };
}

async function filesAt(given: string): Promise<string[]> {
  const stats = await stat(given).catch(() => undefined);
  if (!stats) throw new Refusal(`"${given}" does not exist. An address must start with http:// or https://.`);
  if (!stats.isDirectory()) return [given];
  // A dbt project, or its `target` folder, stands for its manifest.
  const manifest = ['manifest.json', 'target/manifest.json'].map((name) => path.join(given, name)).find(existsSync);
  if (manifest) return [manifest];
  // A link is not followed, and a hidden folder holds events that were kept back or replaced.
  return (await readdir(given, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile() && /\.(?:json|jsonl|ndjson)$/i.test(entry.name))
    .map((entry) => path.join(entry.parentPath ?? entry.path, entry.name))
    .filter((file) => !/(?:^|[\\/])\./.test(path.relative(given, file)))
    .sort();
}
