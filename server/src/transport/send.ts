import { setTimeout } from 'node:timers/promises';
import type { AnyEvent, RunEvent, TargetName } from '../model/event';
import { endpointOf, shownUrl, type Address } from './address';
import { HttpClient, NoAnswer, type Answer, type HttpOptions } from './http';
import { adapted, TARGETS } from './targets';

export { checkedApiKey } from './http';

export interface SendOptions extends Address, HttpOptions {
  /** How often an event is tried again after a passing fault. 3 by default. */
  retries?: number;
  /** The wait before the first retry, which then doubles. Half a second by default. */
  backoffMs?: number;
}

export type SendResult<Event extends AnyEvent = RunEvent> = { event: Event } & Outcome;

/** Each reason is a sentence for users, free of secrets. */
export type Outcome =
  | { status: 'sent'; reason?: undefined; warning?: string }
  | {
      /**
       * - `omitted`: the target has no use for it. This is no failure.
       * - `invalid`: held back by our own check. `refused`: the server will not take this event.
       * - `unanswered`: the server is down or busy. `denied`: it takes nothing at this address or with this key.
       * - `skipped`: not tried after one of those two, so that the order holds when the rest are sent later.
       */
      status: 'omitted' | 'invalid' | 'refused' | 'unanswered' | 'denied' | 'skipped' | 'cancelled';
      reason: string;
      /** For a refusal: the answer was a 5xx, so the fault may lie with the server. */
      isServerError?: boolean;
      warning?: undefined;
    };

const DEFAULT_RETRIES = 3;
const DEFAULT_BACKOFF_MS = 500;
const LONGEST_WAIT_MS = 60_000;
const PASSING_STATUSES = [408, 425, 429, 502, 503, 504];
const CANCELLED: Outcome = { status: 'cancelled', reason: 'Cancelled.' };
const SKIPPED: Outcome = { status: 'skipped', reason: 'Not tried, so that the events stay in order.' };

/** What every event would meet. */
const DENIALS: Record<number, string> = {
  401: 'Check the API key.',
  403: 'Check the API key.',
  404: 'Check that this is the address of the lineage API.',
  405: 'Check that this is the address of the lineage API.',
  407: "Check the proxy's user name and password.",
};

/** Whether nothing is left to do for an event. */
export function isDelivered({ status }: Outcome): boolean {
  return status === 'sent' || status === 'omitted';
}

/** Posts events one at a time, since the last to arrive wins. Once the server is out of reach, it tries no more. */
export class Sender {
  readonly url: string;
  readonly target: TargetName;
  readonly client: HttpClient;
  hasStopped = false;

  /** Throws if an option is malformed. */
  constructor(private readonly options: SendOptions) {
    ({ url: this.url, target: this.target } = endpointOf(options));
    this.client = new HttpClient(this.url, options);
  }

  async send(given: AnyEvent): Promise<Outcome> {
    const event = adapted(given, this.target);
    const outcome = this.reasonToHoldBack(event) ?? (await this.postWithRetries(event));
    if (outcome.status === 'unanswered' || outcome.status === 'denied') this.hasStopped = true;
    return outcome;
  }

  private reasonToHoldBack(event: AnyEvent): Outcome | undefined {
    const { label, takesOnlyRuns, faultOf, omits } = TARGETS[this.target];
    const fault = takesOnlyRuns && !event.run ? `${label} takes only RunEvents` : faultOf?.(event);
    if (fault) return { status: 'invalid', reason: `Not sent. ${fault}.` };
    const omission = omits?.(event);
    if (omission) return { status: 'omitted', reason: omission };
    if (this.options.signal?.aborted) return CANCELLED;
    return this.hasStopped ? SKIPPED : undefined;
  }

  private async postWithRetries(event: AnyEvent): Promise<Outcome> {
    const { retries = DEFAULT_RETRIES, backoffMs = DEFAULT_BACKOFF_MS, signal } = this.options;
    const json = JSON.stringify(event);
    for (let attempt = 0; ; attempt++) {
      const { outcome, retryAfterMs = 0 } = await this.post(event, json);
      if (outcome.status !== 'unanswered' || attempt >= retries) return outcome;
      // The jitter keeps the pipelines that one outage stopped from all coming back at once.
      const backoff = backoffMs * 2 ** attempt * (0.8 + 0.4 * Math.random());
      const wait = Math.min(Math.max(backoff, retryAfterMs), LONGEST_WAIT_MS);
      await setTimeout(wait, undefined, { signal }).catch(() => undefined);
      if (signal?.aborted) return CANCELLED;
    }
  }

  private async post(event: AnyEvent, json: string): Promise<{ outcome: Outcome; retryAfterMs?: number }> {
    try {
      const answer = await this.client.post(json);
      return { outcome: this.judge(event, answer), retryAfterMs: retryAfterMs(answer) };
    } catch (error) {
      if (this.options.signal?.aborted) return { outcome: CANCELLED };
      const status = error instanceof NoAnswer && error.isPassing ? 'unanswered' : 'denied';
      const cause = error instanceof NoAnswer ? error.message : this.client.quote(String(error));
      return { outcome: { status, reason: `No answer from ${shownUrl(this.url)}: ${cause}.` } };
    }
  }

  private judge(event: AnyEvent, { status, headers, body }: Answer): Outcome {
    const { refusesWith500, verify } = TARGETS[this.target];
    const isWebPage = /^\s*<(?:!doctype html|html|\?xml[^]*<html)/i.test(body);
    if (status < 300) {
      if (isWebPage) {
        return { status: 'denied', reason: 'The answer was a web page, so this is not the address of a lineage API.' };
      }
      const { refusal, warning } = verify?.(event, body) ?? {};
      if (refusal) return { status: 'refused', reason: `${this.client.quote(refusal)}.` };
      return warning ? { status: 'sent', warning: `${this.client.quote(warning)}.` } : { status: 'sent' };
    }
    if (status < 400) return { status: 'denied', reason: this.describeRedirect(status, headers.location) };

    const detail = isWebPage ? '' : this.client.quote(body);
    const reason = `HTTP ${status}${this.client.via}${detail && `: ${detail}`}. ${DENIALS[status] ?? ''}`.trim();
    if (status in DENIALS) return { status: 'denied', reason };
    // The catalogs refuse in JSON. A page comes from a proxy or a gateway that could not reach them.
    const isPassing = PASSING_STATUSES.includes(status) || (status === 500 && (isWebPage || !refusesWith500));
    if (isPassing) return { status: 'unanswered', reason };
    return { status: 'refused', reason, ...(status >= 500 && { isServerError: true }) };
  }

  /** The key is for this address only, and a redirected POST can turn into a GET that stores nothing. */
  private describeRedirect(status: number, location: string | undefined): string {
    const url = location && URL.canParse(location, this.url) ? new URL(location, this.url).href : undefined;
    const destination = url ? ` to ${this.client.quote(shownUrl(url))}` : '';
    return `HTTP ${status}: redirected${destination}. Redirects are not followed; give that address if you trust it.`;
  }
}

function retryAfterMs({ headers }: Answer): number {
  const value = headers['retry-after'] ?? '';
  return (/^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now()) || 0;
}
