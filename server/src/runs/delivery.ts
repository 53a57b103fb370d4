import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { RunEvent } from '../model/event';
import { messageOf } from '../model/text';
import { marquezName } from '../transport/address';
import { NoAnswer } from '../transport/http';
import { MarquezSync } from '../transport/marquez/sync';
import { describeDoubled, describeUnread } from '../transport/plan-wording';
import { isDelivered, Sender, type SendOptions } from '../transport/send';
import { writeWhole } from '../workspace/files/write-whole';
import type { Run } from './model';

export interface RunDeliveryOptions {
  server?: SendOptions;
  /** Gets every event. */
  folder?: string;
  /** Gets the events that the server will not take. Without it, they are only reported. */
  refusedFolder?: string;
  /** Wait out an outage, in place of giving up. */
  isPatient: boolean;
  signal: AbortSignal;
  tell(message: string): void;
}

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
/** Marquez answers 500 both when its database is down and to an event that it will never take. About five minutes. */
const TRIES_AFTER_500 = 15;
const REFUSALS_IN_A_ROW = 20;
const MAX_SET_ASIDE = 1000;
/** Other tools change the server's columns while we follow a log. */
const READ_AGAIN_MS = 600_000;

/** Hands events over one at a time, and never lets one overtake another of its run. */
export class RunDelivery {
  refusedCount = 0;
  private refusedInARow = 0;
  private sender?: Sender;
  private marquez?: { sync?: MarquezSync; readAt: number };
  private readonly warnings = new Set<string>();
  private readonly setAside: Set<string>;

  constructor(
    private readonly options: RunDeliveryOptions,
    setAside: string[] = [],
  ) {
    this.setAside = new Set(setAside);
    // A malformed address or key is better found now than at the first run.
    this.sender = options.server && this.connect(options.server);
  }

  get runsSetAside(): string[] {
    return [...this.setAside].slice(-MAX_SET_ASIDE);
  }

  /** False if the event must be offered again, because the server is away or we were told to stop. */
  async deliver(event: RunEvent, run: Run): Promise<boolean> {
    const { server, folder, isPatient, signal, tell } = this.options;
    if (folder !== undefined) writeEvent(folder, event, run);
    if (!server) return true;
    if (this.setAside.has(run.id)) return this.refuse(event, run);

    for (let tries = 1; !signal.aborted; tries++) {
      if (this.sender?.hasStopped) this.close();
      this.sender ??= this.connect(server);
      const outcome = await (await this.fitTo(this.sender, event)).send(event);
      if (isDelivered(outcome)) {
        if (tries > 1) tell('The server takes events again.');
        if (outcome.warning) tell(`warning: ${event.job.name}: ${outcome.warning}`);
        this.refusedInARow = 0;
        return true;
      }
      const { status, reason = '' } = outcome;
      const mayPass = isPatient && outcome.status === 'refused' && outcome.isServerError && tries < TRIES_AFTER_500;
      const isRefused = status === 'invalid' || (status === 'refused' && !mayPass);
      if (isRefused && (isPatient || status === 'invalid' || ++this.refusedInARow <= REFUSALS_IN_A_ROW)) {
        tell(`error: ${event.eventType} of ${event.job.name} at ${event.eventTime}: ${reason}`);
        return this.refuse(event, run);
      }
      if (tries === 1) tell(isPatient ? `warning: ${reason} Trying again until it works.` : `error: ${reason}`);
      if (!isPatient) break;
      await pause(Math.min(FIRST_PAUSE_MS * 2 ** (tries - 1), LONGEST_PAUSE_MS), signal);
    }
    return false;
  }

  close(): void {
    this.sender?.client.close();
    this.sender = this.marquez = undefined;
  }

  /** A Marquez is sent its own types and columns, as by `emit`. One that cannot be read gets the event as it is. */
  private async fitTo(sender: Sender, event: RunEvent): Promise<Pick<Sender, 'send'>> {
    if (sender.target !== 'marquez') return sender;
    const warn = (message: string): void => {
      if (!this.warnings.has(message)) this.options.tell(`warning: ${message}`);
      this.warnings.add(message);
    };
    if (!this.marquez || Date.now() - this.marquez.readAt > READ_AGAIN_MS)
      this.marquez = { sync: new MarquezSync(sender, warn), readAt: Date.now() };
    try {
      await this.marquez.sync?.read([event]);
      const twin = await this.marquez.sync?.twinOf(event);
      if (twin) warn(describeDoubled([[marquezName(event), twin]]));
    } catch (error) {
      // Sending says more about a server that is away.
      if (!(error instanceof NoAnswer)) warn(describeUnread(messageOf(error)));
      this.marquez.sync = undefined;
    }
    return this.marquez.sync ?? sender;
  }

  /** Without the signal: an event under way is finished, or we could not know whether it arrived. */
  private connect(server: SendOptions): Sender {
    return new Sender(this.options.isPatient ? { ...server, retries: 0 } : server);
  }

  private refuse(event: RunEvent, run: Run): true {
    const { refusedFolder, tell } = this.options;
    if (refusedFolder !== undefined) {
      writeEvent(refusedFolder, event, run);
      if (this.refusedCount === 0) tell(`Refused events are kept in ${refusedFolder}, which "emit" can send later.`);
    }
    this.refusedCount++;
    if (run.status === 'running') this.setAside.add(run.id);
    else this.setAside.delete(run.id);
    return true;
  }
}

export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await setTimeout(milliseconds, undefined, { signal }).catch(() => undefined);
}

/** The names sort in the order of sending: by time, then parents start first and end last. */
function writeEvent(folder: string, event: RunEvent, run: Run): void {
  const depth = run.ancestors.length;
  const rank = String(run.status === 'running' ? depth : 999 - depth).padStart(3, '0');
  const name = `${event.eventTime.replace(/[-:.]/g, '')}-${rank}-${run.id}.${event.eventType.toLowerCase()}.json`;
  const file = path.join(folder, name);
  try {
    mkdirSync(folder, { recursive: true });
    writeWhole(file, `${JSON.stringify(event, undefined, 2)}\n`);
  } catch (error) {
    throw new Error(`Could not write to the folder "${folder}": ${messageOf(error)}`, { cause: error });
  }
}
