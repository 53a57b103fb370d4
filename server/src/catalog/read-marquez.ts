import { PRODUCER_PREFIX } from '../model/facets';
import { showName } from '../naming/rules';
import { lineageUrl, shownUrl } from '../transport/address';
import { HttpClient, NoAnswer, type HttpOptions } from '../transport/http';
import { MarquezApi, NotAList, type Json } from '../transport/marquez-api';
import {
  columnsIn,
  fieldsOf,
  nameIn,
  objectsOf,
  type CatalogContents,
  type CatalogDataset,
  type StoredEdge,
} from './model';

/** Lists every namespace's datasets and jobs. Throws, with a message that is fit to show, if the server fails. */
export async function readMarquez(
  address: string,
  options: HttpOptions,
  onProgress?: (done: number, total: number) => void,
): Promise<CatalogContents> {
  const url = lineageUrl(address);
  const source = shownUrl(url).replace(/\/api\/v1\/lineage$/, '');
  const client = new HttpClient(url, options);
  const api = new MarquezApi(client, url);
  const [datasets, jobs, faults]: [Json[][], Json[][], string[]] = [[], [], []];
  try {
    const namespaces = (await api.all(['namespaces'])).filter(({ isHidden }) => isHidden !== true);
    for (const [at, { name }] of namespaces.entries()) {
      try {
        datasets.push(await api.all(['namespaces', String(name), 'datasets']));
        jobs.push(await api.all(['namespaces', String(name), 'jobs']));
      } catch (error) {
        if (!(error instanceof NotAList)) throw error;
        faults.push(`The namespace ${client.quote(String(name))} could not be read in full: ${error.message}.`);
      }
      onProgress?.(at + 1, namespaces.length);
    }
    return { source, datasets: toDatasets(datasets.flat(), jobs.flat()), faults };
  } catch (error) {
    if (!(error instanceof NoAnswer || error instanceof NotAList)) throw error;
    throw new Error(`The catalog at ${source} could not be read: ${error.message}.`);
  } finally {
    client.close();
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
