import { faultsOf } from '../openlineage/faults';
import type { RunEvent } from '../openlineage/model';
import { lineageUrl, shownUrl } from './address';

export interface SendOptions {
  /** As the user typed it; see `lineageUrl`. */
  url: string;
  /** Sent as a bearer token. */
  apiKey?: string;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
  /** For one event. 30 seconds by default. */
  timeoutMs?: number;
}

export type SendResult = { event: RunEvent } & Outcome;

type Outcome =
  | { status: 'sent'; reason?: undefined }
  | {
      /** `invalid`: held back by our own check. `skipped`: not tried, because the server had stopped answering. */
      status: 'invalid' | 'refused' | 'unanswered' | 'skipped' | 'cancelled';
      /** A sentence for users, free of the key. */
      reason: string;
    };

const DEFAULT_TIMEOUT_MS = 30_000;
/** Waiting out every event of a large project on a dead server would take hours. */
const UNANSWERED_LIMIT = 4;
const READ_LIMIT = 16_384;
const QUOTE_LIMIT = 300;
const CANCELLED: Outcome = { status: 'cancelled', reason: 'Cancelled.' };

const STATUS_ADVICE: Record<number, string> = {
  401: 'Check the API key.',
  403: 'Check the API key.',
  404: "Check that this is the address of Marquez's API.",
  405: "Check that this is the address of Marquez's API.",
};

/**
 * Posts the events one at a time, in order, since in Marquez the last to arrive wins. Gives a result for each.
 * Throws only if the address or the key is malformed, before anything is sent.
 */
export async function sendEvents(events: RunEvent[], options: SendOptions): Promise<SendResult[]> {
  const target = { ...options, url: lineageUrl(options.url), apiKey: checkedApiKey(options.apiKey) };
  const results: SendResult[] = [];
  let unansweredInARow = 0;
  for (const event of events) {
    const outcome = reasonToHoldBack(event, target, unansweredInARow) ?? (await post(event, target));
    if (outcome.status === 'unanswered') unansweredInARow++;
    if (outcome.status === 'sent' || outcome.status === 'refused') unansweredInARow = 0;
    results.push({ event, ...outcome });
    options.onProgress?.(results.length, events.length);
  }
  return results;
}

/** Trims the key. `fetch` would refuse one that no header can hold, but would quote it in the error. */
export function checkedApiKey(apiKey: string | undefined): string | undefined {
  const key = apiKey?.trim();
  if (key && !/^[ -~]+$/.test(key)) throw new Error('The API key holds a line break or a character outside ASCII.');
  return key || undefined;
}

function reasonToHoldBack(event: RunEvent, target: SendOptions, unansweredInARow: number): Outcome | undefined {
  if (target.signal?.aborted) return CANCELLED;
  const [fault] = faultsOf(event);
  if (fault) return { status: 'invalid', reason: `Not sent. ${fault}.` };
  if (unansweredInARow < UNANSWERED_LIMIT) return undefined;
  return { status: 'skipped', reason: `Not tried, after ${UNANSWERED_LIMIT} events in a row got no answer.` };
}

async function post(event: RunEvent, target: SendOptions): Promise<Outcome> {
  const { url, apiKey, signal, timeoutMs = DEFAULT_TIMEOUT_MS } = target;
  const request = new AbortController();
  const abort = (): void => request.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener('abort', abort);
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      body: JSON.stringify(event),
      // The key is for this address only, and a redirected POST can turn into a GET that stores nothing.
      redirect: 'manual',
      signal: request.signal,
    });
    const reason = refusalIn(response, await startOfBody(response), target);
    return reason ? { status: 'refused', reason } : { status: 'sent' };
  } catch (error) {
    if (signal?.aborted) return CANCELLED;
    const cause = request.signal.aborted ? `timed out after ${timeoutMs / 1000} s` : quote(causeOf(error), target);
    return { status: 'unanswered', reason: `No answer from ${shownUrl(url)}: ${cause}.` };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

function refusalIn({ ok, status, headers }: Response, body: string, target: SendOptions): string | undefined {
  const isWebPage = /^\s*<(?:!doctype html|html)/i.test(body);
  if (ok) return isWebPage ? 'The answer was a web page, so this is not the address of a lineage API.' : undefined;
  const location = headers.get('location');
  if (location && status < 400 && URL.canParse(location, target.url)) {
    const destination = quote(shownUrl(new URL(location, target.url).href), target);
    return `HTTP ${status}: redirected to ${destination}. Redirects are not followed; give that address if you trust it.`;
  }
  const detail = isWebPage ? '' : quote(body, target);
  return `HTTP ${status}${detail && `: ${detail}`}. ${STATUS_ADVICE[status] ?? ''}`.trim();
}

/** The status has already said whether the event was taken, so a body that breaks off is no failure. */
async function startOfBody(response: Response): Promise<string> {
  let text = '';
  try {
    for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      text += chunk;
      if (text.length > READ_LIMIT) break;
    }
    return text;
  } catch {
    return '';
  }
}

/** Someone else's words, on one line. Servers repeat the key and the query that they were sent, in any encoding. */
function quote(text: string, { apiKey = '', url }: SendOptions): string {
  const queryValues = [...new URL(url).searchParams.values()].filter((value) => value.length >= 8);
  const secrets = [apiKey, ...queryValues].filter(Boolean).flatMap((secret) => {
    const inJson = JSON.stringify(secret).slice(1, -1);
    return [secret, encodeURIComponent(secret), inJson, inJson.replaceAll('/', '\\/')];
  });
  const line = secrets
    .reduce((rest, secret) => rest.replaceAll(secret, '•••'), text)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/\.$/, '');
  return line.length > QUOTE_LIMIT ? `${line.slice(0, QUOTE_LIMIT)}…` : line;
}

/** `fetch` itself says only "fetch failed". */
function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return causeOf(error.errors[0]);
  if (!(error instanceof Error)) return String(error);
  if ('code' in error && error.code === 'ECONNREFUSED') return 'the connection was refused';
  return error.cause ? causeOf(error.cause) : error.message;
}
