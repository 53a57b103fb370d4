import { rmSync } from 'node:fs';
import path from 'node:path';
import { isDesignEvent, type AnyEvent } from '../model/event';
import { marquezName } from './address';
import { readEventFile } from './event-files';
import { KeptFolder, type EventFolder } from './kept';
import { jobsWithRealRuns } from './marquez-runs';
import { isDelivered, Sender, type SendOptions, type SendResult } from './send';
import { SentState, stateFolderOf } from './state';

export interface DeliveryOptions extends SendOptions {
  /** For the events that could not be sent. By default, and like the next, in the user's own state folder. */
  keepFolder?: string;
  /** The record of what was sent. */
  stateFile?: string;
  changedOnly?: boolean;
  onResult?: (result: SendResult<AnyEvent>, file?: string) => void;
  onWarning?: (message: string) => void;
}

/** The events that stand or fall together: a START and its COMPLETE, or one JobEvent or DatasetEvent. */
export type EventUnit = AnyEvent[];

/** One emit to one server. It skips what the server has, keeps what it does not take, and records the rest. */
export class Delivery {
  readonly sender: Sender;
  readonly kept: KeptFolder;
  readonly counts = { kept: 0, lost: 0, unchanged: 0 };
  /** The jobs whose latest run in Marquez was a real one until now. */
  readonly hiddenRuns: string[] = [];
  private readonly state: SentState;
  private readonly realRuns = new Map<string, Set<string>>();

  /** Throws if an option is malformed. */
  constructor(private readonly options: DeliveryOptions) {
    this.sender = new Sender(options);
    const home = stateFolderOf(this.sender.url);
    this.kept = new KeptFolder(options.keepFolder ?? path.join(home, 'unsent'));
    this.state = new SentState(options.stateFile ?? path.join(home, 'sent.json'), this.sender.url);
    if (this.state.fault && options.changedOnly) {
      options.onWarning?.(`Every job is sent, and ${this.state.file} is left as it is: ${this.state.fault}.`);
    }
  }

  /** `units` is called twice when only changes are wanted, and must give the same order both times. */
  async sendDesign(units: () => Iterable<EventUnit>, onUnit?: (unit: EventUnit) => void): Promise<void> {
    const wanted = this.options.changedOnly ? this.changedAmong(units()) : undefined;
    let position = 0;
    for (const unit of units()) {
      onUnit?.(unit);
      if (wanted?.has(position++) ?? true) await this.sendUnit(unit);
      else this.counts.unchanged += unit.length;
    }
  }

  /** An event that is not accepted stays where it is. */
  async sendFiles(files: EventFolder['files']): Promise<void> {
    for (const { file, isRemovable } of files) {
      const { event, fault } = readEventFile(file);
      if (!event) {
        this.options.onWarning?.(`${file} changed while the folder was being sent: ${fault}.`);
        continue;
      }
      const hidesRun = await this.wouldHideRun(event);
      const outcome = await this.sender.send(event);
      this.options.onResult?.({ event, ...outcome }, file);
      if (!isDelivered(outcome)) continue;
      if (hidesRun && event.eventType === 'COMPLETE') this.hiddenRuns.push(marquezName(event));
      // The file may be older than what was last sent.
      if (isDesignEvent(event)) this.state.forget(event);
      if (isRemovable) this.attempt(`remove ${file}, which was sent`, () => rmSync(file, { force: true }));
    }
  }

  finish(): void {
    this.sender.client.close();
    try {
      this.state.save();
    } catch (error) {
      // A read-only home folder is common in CI, and matters only to those who use the record.
      const isUsed = this.options.changedOnly || this.options.stateFile !== undefined;
      if (isUsed) this.options.onWarning?.(`Could not record what was sent: ${(error as Error).message}`);
    }
  }

  private async sendUnit(unit: EventUnit): Promise<void> {
    const last = unit.at(-1) as AnyEvent;
    const hidesRun = await this.wouldHideRun(last);
    let isWhole = true;
    for (const event of unit) {
      const outcome = await this.sender.send(event);
      this.options.onResult?.({ event, ...outcome });
      isWhole &&= isDelivered(outcome);
      const isKept = !isDelivered(outcome) && outcome.status !== 'cancelled' && this.keep(event);
      if (isKept || isDelivered(outcome)) this.attempt('remove an older kept event', () => this.kept.supersede(event));
    }
    if (isWhole && hidesRun) this.hiddenRuns.push(marquezName(last));
    if (isWhole) this.state.remember(last);
    else this.state.forget(last);
  }

  private keep(event: AnyEvent): boolean {
    try {
      this.kept.keep(event);
      this.counts.kept++;
      return true;
    } catch (error) {
      if (this.counts.lost++ === 0) this.options.onWarning?.(`Could not keep an event: ${(error as Error).message}`);
      return false;
    }
  }

  /** A changed child needs the runs above it too, or Marquez would make them up with no datasets. */
  private changedAmong(units: Iterable<EventUnit>): Set<number> {
    const changed = new Set<number>();
    const lineOf = new Map<string | undefined, number[]>();
    let position = 0;
    for (const unit of units) {
      const last = unit.at(-1) as AnyEvent;
      const line = [...(lineOf.get(last.run?.facets?.parent?.run.runId) ?? []), position++];
      if (last.run) lineOf.set(last.run.runId, line);
      if (!this.state.hasSeen(last)) for (const each of line) changed.add(each);
    }
    return changed;
  }

  private async wouldHideRun(event: AnyEvent): Promise<boolean> {
    const { sender, realRuns } = this;
    if (sender.target !== 'marquez' || !event.run || !event.job || !isDesignEvent(event)) return false;
    if (sender.hasStopped || this.options.signal?.aborted) return false;
    const { namespace } = event.job;
    if (!realRuns.has(namespace)) realRuns.set(namespace, await jobsWithRealRuns(sender, namespace));
    return realRuns.get(namespace)?.has(marquezName(event)) ?? false;
  }

  private attempt(what: string, action: () => void): void {
    try {
      action();
    } catch (error) {
      this.options.onWarning?.(`Could not ${what}: ${(error as Error).message}`);
    }
  }
}

/** For events that come as one list. */
export function unitsOf(events: AnyEvent[]): EventUnit[] {
  const units: EventUnit[] = [];
  for (const event of events) {
    const last = units.at(-1);
    if (event.run && event.run.runId === last?.[0]?.run?.runId) last.push(event);
    else units.push([event]);
  }
  return units;
}

export function describeHiddenRuns(jobs: string[]): string {
  const names = jobs.slice(0, 5).join(', ') + (jobs.length > 5 ? ` and ${jobs.length - 5} more` : '');
  return `Marquez's latest run of ${names} was a real one, and this design export hides it until the next.`;
}
