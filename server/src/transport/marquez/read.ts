import type { MarquezLists } from '../../model/catalog';
import { identityKey, type Identity } from '../../model/dataset';
import { identityIn, type Json } from '../../model/json';
import { lastPart } from '../../model/names';
import { lineageUrl, shownUrl } from '../address';
import { HttpClient, NoAnswer, type HttpOptions } from '../http';
import { fewAtATime, MarquezApi, WrongAnswer } from './api';

export interface MarquezReading {
  /** Reads only the datasets whose names end like one of these, and the other tools' jobs that use them. */
  like?: string[];
  onProgress?: (done: number, total: number) => void;
}

/** Marquez's datasets and jobs. Throws, with a message that is fit to show, if the server fails. */
export async function readMarquez(
  address: string,
  options: HttpOptions,
  { like, onProgress }: MarquezReading = {},
): Promise<MarquezLists> {
  const url = lineageUrl(address);
  const source = shownUrl(url).replace(/\/api\/v1\/lineage$/, '');
  const client = new HttpClient(url, options);
  const api = new MarquezApi(client, url);
  const faults: string[] = [];
  let [done, total] = [0, 0];
  const entries = async (kind: 'job' | 'dataset', names: Identity[]): Promise<Json[]> => {
    const found = await fewAtATime(names, async (each) => {
      try {
        return (await api.entry(kind, each)) ?? [];
      } catch (error) {
        if (!(error instanceof WrongAnswer)) throw error;
        faults.push(
          `The ${kind} ${client.quote(`${each.namespace} ${each.name}`)} could not be read: ${error.message}.`,
        );
        return [];
      } finally {
        onProgress?.(++done, total);
      }
    });
    return found.flat();
  };
  try {
    const endings = like && new Set(like.map(lastPart));
    const datasetNames = (await api.names('dataset')).filter(({ name }) => endings?.has(lastPart(name)) ?? true);
    // A comparison of names asks which other tools use a dataset. It goes by their jobs or by the datasets, if fewer.
    const jobNames = (await api.names('job')).filter(({ namespace }) => !like || !namespace.startsWith('talend://'));
    const isByDataset = like && datasetNames.length < jobNames.length;
    total = datasetNames.length + (isByDataset ? 0 : jobNames.length);
    const datasets = await entries('dataset', datasetNames);
    const jobs = isByDataset ? await jobsUsing(api, datasetNames) : await entries('job', jobNames);
    return { source, datasets, jobs, faults: faults.sort() };
  } catch (error) {
    if (!(error instanceof NoAnswer || error instanceof WrongAnswer)) throw error;
    throw new Error(`The catalog at ${source} could not be read: ${error.message}.`);
  } finally {
    client.close();
  }
}

/** Marquez cannot say this for a name that it cannot draw. Such a dataset's facets still tell who described it. */
export async function jobsUsing(api: MarquezApi, datasets: Identity[]): Promise<Json[]> {
  const around = await fewAtATime(datasets, (dataset) =>
    api.jobsAround(dataset).catch((error: unknown) => {
      if (error instanceof WrongAnswer) return [];
      throw error;
    }),
  );
  const named = around.flat().filter(identityIn) as (Json & Identity)[];
  return [...new Map(named.map((job) => [identityKey(job), job])).values()];
}
