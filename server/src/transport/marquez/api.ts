import pMap from 'p-map';
import type { Identity } from '../../model/dataset';
import { identityIn, objectOf, objectsOf, type Json } from '../../model/json';
import { objectIn, type HttpClient } from '../http';

/** The server answered, but not as asked. */
export class WrongAnswer extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

const ALL_NAMES = 1_000_000;
const MAX_ANSWER_BYTES = 256 * 2 ** 20;
/** Enough to hide the network's delay, and too few to crowd out the server's other users. */
const REQUESTS_AT_ONCE = 4;

/**
 * Marquez's `/api/v1`. Its list of a namespace's jobs takes minutes on a large server, so names come from the search
 * and each entry is read by itself. Each method throws `WrongAnswer` or `NoAnswer`.
 */
export class MarquezApi {
  private readonly base: string;

  constructor(
    readonly client: HttpClient,
    lineageUrl: string,
  ) {
    this.base = new URL(lineageUrl).pathname.replace(/[^/]*$/, '');
  }

  async names(kind: 'job' | 'dataset', namespace?: string): Promise<Identity[]> {
    const query = { q: '%', filter: kind, limit: String(ALL_NAMES), ...(namespace && { namespace }) };
    return (await this.list(['search'], query, 'results')).flatMap((each) => identityIn(each) ?? []);
  }

  /** Undefined if the server does not have it. */
  async entry(kind: 'job' | 'dataset', identity: Identity): Promise<Json | undefined> {
    const found = await this.get(pathOf(kind, identity)).catch(noneIfUnknown);
    if (!found || !identityIn(found) || found.deleted === true) return undefined;
    return kind === 'job' ? this.withLatestFacets(found) : found;
  }

  /** The jobs that read or write a dataset, and perhaps their neighbours, each with its `inputs` and `outputs`. */
  async jobsAround({ namespace, name }: Identity): Promise<Json[]> {
    const nodes = await this.list(['lineage'], { nodeId: `dataset:${namespace}:${name}`, depth: '1' }, 'graph');
    return nodes.flatMap(({ type, data }) => (type === 'JOB' ? [objectOf(data)] : []));
  }

  async list(segments: string[], query: Record<string, string>, key: string): Promise<Json[]> {
    const list = (await this.get(segments, query))[key];
    if (Array.isArray(list)) return objectsOf(list);
    throw new WrongAnswer(`the answer has no ${key}, so this is not Marquez's API`, 200);
  }

  async change(method: 'POST' | 'DELETE', segments: string[]): Promise<void> {
    const { status } = await this.client.ask(method, this.pathnameOf(segments), {}, MAX_ANSWER_BYTES);
    if (status >= 300 && !(method === 'DELETE' && status === 404)) throw refusal(status);
  }

  /** A job's own answer merges the facets of several runs, in no order. */
  private async withLatestFacets(job: Json): Promise<Json> {
    const runs = objectsOf(job.latestRuns);
    const design = runs.find(({ facets }) => objectOf(facets).talend_export);
    if (!design || runs.length < 2) return job;
    const facetsOf = async (run?: Json): Promise<Json> =>
      objectOf((await this.get(['jobs', 'runs', String(run?.id), 'facets'], { type: 'job' })).facets);
    const ofDesign = await facetsOf(design);
    const latest = runs[0] === design ? ofDesign : await facetsOf(runs[0]);
    return { ...job, facets: { ...latest, talend_sent: ofDesign.talend_sent } };
  }

  private async get(segments: string[], query: Record<string, string> = {}): Promise<Json> {
    const { status, body } = await this.client.ask('GET', this.pathnameOf(segments), query, MAX_ANSWER_BYTES);
    if (status !== 200) throw refusal(status);
    return objectIn(body);
  }

  private pathnameOf(segments: string[]): string {
    // A URL drops such a segment, so removing the tag `..` would remove its dataset.
    if (segments.some((each) => /^\.{0,2}$/.test(each))) throw new WrongAnswer('no address leads to that name', 400);
    return this.base + segments.map(encodeURIComponent).join('/');
  }
}

export function pathOf(kind: 'job' | 'dataset', { namespace, name }: Identity): string[] {
  return ['namespaces', namespace, `${kind}s`, name];
}

export function fewAtATime<Item, Result>(items: Item[], ask: (item: Item) => Promise<Result>): Promise<Result[]> {
  return pMap(items, ask, { concurrency: REQUESTS_AT_ONCE });
}

export function noneIfUnknown(error: unknown): undefined {
  if (error instanceof WrongAnswer && error.status === 404) return undefined;
  throw error;
}

function refusal(status: number): WrongAnswer {
  return new WrongAnswer(`HTTP ${status}${adviceOn(status)}`, status);
}

function adviceOn(status: number): string {
  if (status === 401 || status === 403) return '. Check the API key';
  if (status === 404) return ". Check that this is the address of Marquez's API";
  return status >= 300 && status < 400 ? '. Redirects are not followed; give the final address if you trust it' : '';
}
