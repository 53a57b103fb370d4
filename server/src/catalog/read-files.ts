import { readdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { PRODUCER_PREFIX } from '../model/facets';
import { showName } from '../naming/rules';
import { decode } from '../workspace/files/decode';
import { columnsIn, fieldsOf, nameIn, objectsOf, type CatalogContents, type CatalogDataset } from './model';
import { isManifest, readManifest } from './read-manifest';

type Json = Record<string, unknown>;

/**
 * Reads a dbt manifest, a file of OpenLineage events or a folder of such files. `namespace` is the server that a
 * manifest's tables are on. Throws, with a message that is fit to show, if there is nothing to compare with.
 */
export async function readCatalogFiles(given: string, namespace?: string): Promise<CatalogContents> {
  const source = path.basename(path.resolve(given));
  const stats = await stat(given).catch(() => undefined);
  if (!stats) throw new Error(`"${given}" does not exist. An address must start with http:// or https://.`);
  const files = stats.isDirectory() ? await filesIn(given) : [given];
  const datasets = new Map<string, CatalogDataset>();
  const faults: string[] = [];
  let eventCount = 0;
  for (const file of files) {
    const { values, fault } = await readValues(file);
    const [first] = values;
    if (first && isManifest(first) && files.length === 1) return { source, ...readManifest(first, namespace) };
    if (fault) faults.push(`${file} ${fault}.`);
    const events = values.filter(({ eventTime, job, dataset }) => eventTime && (job ?? dataset));
    for (const event of events) addEvent(datasets, event);
    eventCount += events.length;
  }
  if (eventCount > 0) return { source, datasets: [...datasets.values()], faults };
  throw new Error(faults[0] ?? `"${given}" holds neither OpenLineage events nor a dbt manifest.json.`);
}

/** A dbt project, or its `target` folder, stands for its manifest. */
async function filesIn(folder: string): Promise<string[]> {
  for (const manifest of ['manifest.json', 'target/manifest.json'].map((name) => path.join(folder, name))) {
    if (await stat(manifest).catch(() => undefined)) return [manifest];
  }
  const names = await readdir(folder, { recursive: true });
  return names
    .filter((name) => /\.(?:json|jsonl|ndjson)$/i.test(name) && !path.basename(name).startsWith('.'))
    .sort()
    .map((name) => path.join(folder, name));
}

/** One value, a list of them, or one on each line. The parser's own messages would quote the file. */
export async function readValues(file: string): Promise<{ values: Json[]; fault?: string }> {
  let text: string;
  try {
    text = decode(await readFile(file));
  } catch (error) {
    return { values: [], fault: `cannot be read (${(error as NodeJS.ErrnoException).code})` };
  }
  const whole = parse(text);
  if (whole) return { values: whole };
  const lines = text.split(/\r\n?|\n/).map((line) => (line.trim() ? parse(line) : []));
  const values = lines.flatMap((each) => each ?? []);
  const broken = lines.indexOf(undefined);
  if (broken < 0) return { values };
  const isLines = values.some(({ eventTime }) => eventTime);
  return { values, fault: isLines ? `is not valid JSON at line ${broken + 1}` : 'is not valid JSON, or is cut short' };
}

function parse(text: string): Json[] | undefined {
  try {
    return [JSON.parse(text) as unknown].flat().map(fieldsOf);
  } catch {
    return undefined;
  }
}

function addEvent(datasets: Map<string, CatalogDataset>, event: Json): void {
  const isOurs = String(event.producer).startsWith(PRODUCER_PREFIX);
  for (const each of [event.inputs, event.outputs, [event.dataset]].flatMap(objectsOf)) {
    const facets = fieldsOf(each.facets);
    // A Spark table is named by its location, and by its name in the metastore only in a symlink.
    const names = [each, ...objectsOf(fieldsOf(facets.symlinks).identifiers)].flatMap((one) => nameIn(one) ?? []);
    for (const name of names) {
      const known = datasets.get(showName(name));
      const columns = [...(known?.columns ?? []), ...(isOurs ? [] : columnsIn(fieldsOf(facets.schema).fields))];
      datasets.set(showName(name), {
        ...name,
        columns: [...new Set(columns)],
        isOurs: isOurs && known?.isOurs !== false,
      });
    }
  }
}
