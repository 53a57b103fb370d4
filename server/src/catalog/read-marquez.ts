import { showName } from '../naming/rules';
import { PRODUCER_PREFIX } from '../openlineage/facets';
import { lineageUrl, shownUrl } from '../transport/address';
import { HttpClient, NoAnswer, type HttpOptions } from '../transport/http';
import {
  columnsIn,
  fieldsOf,
  nameIn,
  objectsOf,
  type CatalogContents,
  type CatalogDataset,
  type StoredEdge,
} from './model';

type Json = Record<string, unknown>;

const PAGE_SIZE = 100;
const MAX_PAGE_BYTES = 256 * 2 ** 20;

/** The server answered, but not with a list. */
class Unreadable extends Error {}

/** Lists every namespace's datasets and jobs. Throws, with a message that is fit to show, if the server fails. */
export async function readMarquez(
  address: string,
  options: HttpOptions,
  onProgress?: (done: number, total: number) => void,
): Promise<CatalogContents> {
  const url = lineageUrl(address);
  const source = shownUrl(url).replace(/\/api\/v1\/lineage$/, '');
  const client = new HttpClient(url, options);
  const base = new URL(url).pathname.replace(/lineage$/, 'namespaces');
  const [datasets, jobs, faults]: [Json[][], Json[][], string[]] = [[], [], []];
  try {
    const namespaces = (await list(client, base, 'namespaces')).filter(({ isHidden }) => isHidden !== true);
    for (const [at, { name }] of namespaces.entries()) {
      const path = `${base}/${encodeURIComponent(String(name))}`;
      try {
        datasets.push(await list(client, `${path}/datasets`, 'datasets'));
        jobs.push(await list(client, `${path}/jobs`, 'jobs'));
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        faults.push(`The namespace ${client.quote(String(name))} could not be read in full: ${error.message}.`);
      }
      onProgress?.(at + 1, namespaces.length);
    }
    return { source, datasets: toDatasets(datasets.flat(), jobs.flat()), faults };
  } catch (error) {
    if (!(error instanceof NoAnswer || error instanceof Unreadable)) throw error;
    throw new Error(`The catalog at ${source} could not be read: ${error.message}.`);
  } finally {
    client.close();
  }
}

async function list(client: HttpClient, path: string, key: string): Promise<Json[]> {
  const byName = new Map<unknown, Json>();
  for (let offset = 0; ;) {
    const query = { limit: String(PAGE_SIZE), offset: String(offset) };
    const { status, body } = await client.get(path, query, MAX_PAGE_BYTES);
    if (status !== 200) throw new Unreadable(`HTTP ${status}${adviceOn(status)}`);
    const page = parsed(body)[key];
    if (!Array.isArray(page)) throw new Unreadable(`the answer is no list of ${key}, so this is not Marquez's API`);
    const known = byName.size;
    for (const each of objectsOf(page)) byName.set(each.name, each);
    // A gateway that drops the query would give the first page for ever.
    if (page.length < PAGE_SIZE || byName.size === known) return [...byName.values()];
    offset += page.length;
  }
}

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return '. Check the API key';
  if (status === 404) return ". Check that this is the address of Marquez's API";
  return status >= 300 && status < 400 ? '. Redirects are not followed; give the final address if you trust it' : '';
}

function parsed(body: string): Json {
  try {
    return fieldsOf(JSON.parse(body));
  } catch {
    return {};
  }
}

function toDatasets(stored: Json[], jobs: Json[]): CatalogDataset[] {
  const datasets = new Map<string, CatalogDataset>();
  for (const each of stored.filter(({ deleted }) => deleted !== true)) {
    const name = nameIn(each);
    const producers = Object.values(fieldsOf(each.facets)).map((facet) => String(fieldsOf(facet)._producer));
    const isOurs = producers.length > 0 && producers.every((producer) => producer.startsWith(PRODUCER_PREFIX));
    if (name)
      datasets.set(showName(name), {
        ...name,
        columns: columnsIn(each.fields),
        isOurs,
        jobs: [],
        edges: edgesOf(each),
      });
  }
  for (const job of jobs) {
    const name = nameIn(job);
    for (const side of ['inputs', 'outputs']) {
      for (const used of objectsOf(job[side]).flatMap((each) => nameIn(each) ?? [])) {
        if (name) datasets.get(showName(used))?.jobs?.push({ ...name, writes: side === 'outputs' });
      }
    }
  }
  return [...datasets.values()];
}

/** An edge from a deleted dataset has nulls for its source. */
function edgesOf({ columnLineage }: Json): StoredEdge[] {
  return objectsOf(columnLineage).flatMap(({ name: column, inputFields }) =>
    objectsOf(inputFields).flatMap(({ namespace, dataset, field, transformationType, transformationDescription }) => {
      const [type, description] = [transformationType, transformationDescription].map((text) =>
        typeof text === 'string' ? text : undefined,
      );
      const source = nameIn({ namespace, name: dataset });
      return source && typeof column === 'string' && typeof field === 'string'
        ? [{ column, source: { ...source, column: field }, type, description }]
        : [];
    }),
  );
}
