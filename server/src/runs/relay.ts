import type { RunEvent } from '../model/event';
import type { RunDelivery } from './delivery';
import type { Run, RunStatus } from './model';
import type { RunReader } from './reader';
import { writeState } from './state';

export interface RelayOptions {
  reader: RunReader;
  delivery: RunDelivery;
  /** Gives no event for a run that is not wanted. */
  eventOf(run: Run): Promise<RunEvent | undefined>;
  /** What an earlier command read and did not deliver. */
  pending?: Run[];
  stateFile?: string;
  signal: AbortSignal;
  onDelivered(run: Run, event: RunEvent): void;
  /** Awaited between batches. It must yield to the event loop, or no signal could stop a long log. */
  breathe(): Promise<void>;
}

const SAVE_EVERY_MS = 2000;

/** Takes runs from the logs to their delivery, and saves its place so that a restart loses and repeats none. */
export class Relay {
  /** Events, by the status of their run. */
  readonly totals: Record<RunStatus, number> = { running: 0, completed: 0, failed: 0, aborted: 0 };
  private readonly pending: Run[];
  private saved = { at: 0, outline: '' };

  constructor(private readonly options: RelayOptions) {
    this.pending = options.pending ?? [];
  }

  /** Whether it came to the present end of the logs. */
  async catchUp(): Promise<boolean> {
    try {
      return (await this.deliverPending()) && (await this.deliverNew());
    } finally {
      this.save();
    }
  }

  private async deliverNew(): Promise<boolean> {
    for (const batch of this.options.reader.read()) {
      this.pending.push(...batch);
      if (!(await this.deliverPending())) return false;
    }
    return true;
  }

  private async deliverPending(): Promise<boolean> {
    const { delivery, eventOf, signal, onDelivered, breathe } = this.options;
    for (let run = this.pending[0]; run && !signal.aborted; run = this.pending[0]) {
      const event = await eventOf(run);
      if (event) {
        if (!(await delivery.deliver(event, run))) return false;
        onDelivered(run, event);
        this.totals[run.status]++;
      }
      this.pending.shift();
      if (Date.now() - this.saved.at > SAVE_EVERY_MS) this.save();
    }
    await breathe();
    return !signal.aborted;
  }

  private save(): void {
    const { reader, delivery, stateFile } = this.options;
    if (stateFile === undefined) return;
    const state = { reader: reader.state(), pending: this.pending, setAside: delivery.runsSetAside };
    // An idle follower leaves the disk alone.
    const places = Object.values(state.reader.cursors).map(({ fingerprint }) => fingerprint);
    const outline = JSON.stringify([places, this.totals, this.pending.length]);
    if (outline !== this.saved.outline) writeState(stateFile, state);
    this.saved = { at: Date.now(), outline };
  }
}
