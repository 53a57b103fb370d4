import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { readValues } from '../../../../server/src/catalog/read-files';
import type { LineageGraph } from '../../../../server/src/model/graph';
import { graphOfEvents } from './events';

export interface ReadGraph {
  graph: LineageGraph;
  /** What could not be read, each as a sentence. */
  faults: string[];
}

/** Throws, with a message that is fit to show, if the folder holds no event. */
export async function readExportFolder(folder: string): Promise<ReadGraph> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(
    (error: NodeJS.ErrnoException) => {
      throw new Error(`The folder ${folder} cannot be read (${error.code}).`);
    },
  );
  // A link is not followed, and a hidden folder holds events that were kept back or replaced.
  const files = entries
    .filter((entry) => entry.isFile() && /\.(?:json|jsonl|ndjson)$/i.test(entry.name))
    .map((entry) => path.relative(folder, path.join(entry.parentPath ?? entry.path, entry.name)))
    .filter((file) => !/(?:^|[\\/])\./.test(file));
  const events: Record<string, unknown>[] = [];
  const faults: string[] = [];
  for (const file of files.sort()) {
    const { values, fault } = await readValues(path.join(folder, file));
    if (fault) faults.push(`${file} ${fault}.`);
    for (const value of values) if (value.eventTime && (value.job ?? value.dataset)) events.push(value);
  }
  if (events.length === 0) throw new Error(faults[0] ?? `The folder ${folder} holds no OpenLineage event.`);
  return { graph: graphOfEvents(events), faults };
}
