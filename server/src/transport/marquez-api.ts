import type { MarquezLists } from '../model/catalog';
import type { Json } from '../model/json';
import { lineageUrl, shownUrl } from './address';
import { HttpClient, NoAnswer, objectIn, type HttpOptions } from './http';

/** The server answered, but not with a list. */
export class NotAList extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

const PAGE_SIZE = 100;
const WHOLE_LIST = 1_000_000;
const MAX_ANSWER_BYTES = 256 * 2 ** 20;

/** Reads the lists below Marquez's `/api/v1`. Each method throws `NotAList` or `NoAnswer`. */
export class MarquezApi {
  private readonly base: string;

  constructor(
    private readonly client: HttpClient,
    lineageUrl: string,
  ) {
    this.base = new URL(lineageUrl).pathname.replace(/[^/]*$/, '');
  }

  /** Every entry of a list of named things, such as `['namespaces', name, 'jobs']`. */
  async all(segments: string[]): Promise<Json[]> {
    const byName = new Map<unknown, Json>();
    let count = 0;
    for (let hasMore = true; hasMore;) {
      const page = await this.page(segments, PAGE_SIZE, count);
      const known = byName.size;
      for (const each of page) byName.set(each.name, each);
      count += page.length;
      // A gateway that drops the query would give the first page for ever.
      hasMore = page.length === PAGE_SIZE && byName.size > known;
    }
    if (byName.size === count) return [...byName.values()];
    // Jobs are sorted by their last event's time alone, which an export gives to all of them. Pages of such a list
    // overlap, and each repeated entry stands for one that was missed. A single answer misses none.
    return this.page(segments, WHOLE_LIST, 0);
  }

  /** The answer holds the list under the last of the segments. */
  async page(segments: string[], limit: number, offset: number): Promise<Json[]> {
    const pathname = this.base + segments.map(encodeURIComponent).join('/');
    const query = { limit: String(limit), offset: String(offset) };
    const { status, body } = await this.client.get(pathname, query, MAX_ANSWER_BYTES);
    if (status !== 200) throw new NotAList(`HTTP ${status}${adviceOn(status)}`, status);
    const key = segments.at(-1) ?? '';
    const list = objectIn(body)[key];
    if (Array.isArray(list)) return list.map((each) => Object(each) as Json);
    throw new NotAList(`the answer is no list of ${key}, so this is not Marquez's API`, status);
  }
}

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return '. Check the API key';
  if (status === 404) return ". Check that this is the address of Marquez's API";
  return status >= 300 && status < 400 ? '. Redirects are not followed; give the final address if you trust it' : '';
}

/** Lists every namespace's datasets and jobs. Throws, with a message that is fit to show, if the server fails. */
export async function readMarquez(
  address: string,
  options: HttpOptions,
  onProgress?: (done: number, total: number) => void,
): Promise<MarquezLists> {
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
    return { source, datasets: datasets.flat().filter(({ deleted }) => deleted !== true), jobs: jobs.flat(), faults };
  } catch (error) {
    if (!(error instanceof NoAnswer || error instanceof NotAList)) throw error;
    throw new Error(`The catalog at ${source} could not be read: ${error.message}.`);
  } finally {
    client.close();
  }
}
