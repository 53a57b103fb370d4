import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { EmitPlan } from '../model/catalog';
import type { Identity } from '../model/dataset';
import { isDesignEvent, type AnyEvent } from '../model/event';
import { messageOf } from '../model/text';
import { marquezName } from './address';
import { readEventFile } from './event-files';
import { KEPT_FOLDER, KeptFolder, lockFolders, type EventFolder } from './kept';
import { MarquezSync } from './marquez/sync';
import { describeHiddenRuns, describeUnread } from './plan-wording';
import { isDelivered, Sender, type Outcome, type SendOptions, type SendResult } from './send';
import { SentState, stateFolderOf } from './state';

export interface DeliveryOptions extends SendOptions {
  /** For the events that could not be sent. By default it lies in the user's own state folder, as `stateFile` does. */
  keepFolder?: string;
  /** The record of what was sent. */
  stateFile?: string;
  changedOnly?: boolean;
  onResult?: (result: SendResult<AnyEvent>, file?: string) => void;
  onWarning?: (message: string) => void;
}

/** The events that stand or fall together: a START and its COMPLETE, or one JobEvent or DatasetEvent. */
export type EventUnit = AnyEvent[];

/** Is called several times, and must give the same order each time. */
type Units = () => Iterable<EventUnit>;

const OUTDATED: Outcome = { status: 'omitted', reason: 'The server has a later export of the same job.' };

/** One emit to one server. It skips what the server has, keeps what it does not take, and records the rest. */
export class Delivery {
  readonly sender: Sender;
  readonly kept: KeptFolder;
  readonly counts = { sent: 0, kept: 0, lost: 0, unchanged: 0 };
  /** Why a Marquez could not be compared with. Events then go as they are. */
  unreadBecause?: string;
  private readonly state: SentState;
  private marquez?: MarquezSync;

  /** Throws if an option is malformed. */
  constructor(private readonly options: DeliveryOptions) {
    this.sender = new Sender(options);
    const home = stateFolderOf(this.sender.url);
    this.kept = new KeptFolder(options.keepFolder ?? path.join(home, KEPT_FOLDER));
    this.state = new SentState(options.stateFile ?? path.join(home, 'sent.json'), this.sender.url);
    if (this.state.fault && options.changedOnly) {
      this.warn(`Every job is sent, and ${this.state.file} is left as it is: ${this.state.fault}.`);
    }
  }

  get isCancelled(): boolean {
    return this.options.signal?.aborted ?? false;
  }

  /** What sending would change. It changes nothing, and only a Marquez that can be read gives a plan. */
  async compare(units: Units, partial: string | undefined): Promise<EmitPlan | undefined> {
    await this.readServer(lastEvents(units()));
    const plan = await this.marquez?.plan(lastEvents(units()), partial).catch((error: unknown) => {
      this.unreadBecause = messageOf(error);
    });
    if (!plan) return undefined;
    // A job that is skipped hides no run.
    const skipped = [...lastEvents(this.options.changedOnly ? units() : [])].filter((event) => this.isUnchanged(event));
    const names = new Set(skipped.map(marquezName));
    return { ...plan, hidden: plan.hidden.filter(({ name }) => !names.has(name)) };
  }

  /** Call `compare` first, or the events are not fitted to what a Marquez holds. */
  async sendDesign(units: Units, onUnit?: (unit: EventUnit) => void): Promise<void> {
    const wanted = this.options.changedOnly ? this.changedAmong(units()) : undefined;
    let position = 0;
    for (const unit of units()) {
      onUnit?.(unit);
      if (wanted?.has(position++) ?? true) await this.sendUnit(unit);
      else this.counts.unchanged += unit.length;
    }
  }

  /** An event that is not accepted stays where it is. */
  async sendFiles(given: EventFolder['files']): Promise<void> {
    const folders = given.flatMap(({ file, isRemovable }) => (isRemovable ? path.dirname(file) : []));
    const unlock = await lockFolders(folders, this.options.signal);
    try {
      // Those that are gone were sent by the emit that held the lock.
      const files = given.filter(({ file, isRemovable }) => !isRemovable || existsSync(file));
      await this.readServer(eventsIn(files));
      const hidden = new Set<string>();
      for (const { file, isRemovable } of files) {
        const event = await this.sendFile(file, isRemovable);
        if (event && this.marquez?.hidesRun(event)) hidden.add(marquezName(event));
      }
      if (hidden.size > 0) this.warn(describeHiddenRuns([...hidden]));
    } finally {
      await unlock();
    }
  }

  /** Removes a plan's leftovers from Marquez, and gives those that are gone. */
  async prune(leftovers: Identity[]): Promise<Identity[]> {
    const removed: Identity[] = [];
    for (const job of leftovers) {
      await this.marquez?.remove(job).then(
        () => removed.push(job),
        (error: unknown) => this.warn(`${job.name} could not be removed: ${messageOf(error)}.`),
      );
    }
    return removed;
  }

  finish(): void {
    this.sender.client.close();
    if (this.unreadBecause && this.counts.sent > 0) this.warn(describeUnread(this.unreadBecause));
    try {
      this.state.save();
    } catch (error) {
      // A read-only home folder is common in CI, and matters only to those who use the record.
      const isUsed = this.options.changedOnly || this.options.stateFile !== undefined;
      if (isUsed) this.warn(`Could not record what was sent: ${messageOf(error)}`);
    }
  }

  private async readServer(events: Iterable<AnyEvent>): Promise<void> {
    if (this.sender.target !== 'marquez') return;
    const marquez = new MarquezSync(this.sender, (message) => this.warn(message));
    try {
      await marquez.read(events);
      this.marquez = marquez;
    } catch (error) {
      this.unreadBecause = messageOf(error);
    }
  }

  private async send(event: AnyEvent): Promise<Outcome> {
    const outcome = await (this.marquez ?? this.sender).send(event);
    if (outcome.status === 'sent') this.counts.sent++;
    return outcome;
  }

  /** Gives the event if it was sent. */
  private async sendFile(file: string, isRemovable: boolean): Promise<AnyEvent | undefined> {
    const { event, fault } = readEventFile(file);
    if (!event) {
      this.warn(`${file} changed while the folder was being sent: ${fault}.`);
      return undefined;
    }
    const outcome = isRemovable && this.marquez?.isOutdated(event) ? OUTDATED : await this.send(event);
    this.options.onResult?.({ event, ...outcome }, file);
    if (isDelivered(outcome) && isRemovable)
      this.attempt(`remove ${file}, which was sent`, () => rmSync(file, { force: true }));
    if (outcome.status !== 'sent') return undefined;
    // The file may be older than what was last sent.
    if (isDesignEvent(event)) this.state.forget(event);
    return event;
  }

  private async sendUnit(unit: EventUnit): Promise<void> {
    const last = unit.at(-1) as AnyEvent;
    let isWhole = true;
    for (const event of unit) {
      const outcome = await this.send(event);
      this.options.onResult?.({ event, ...outcome });
      isWhole &&= isDelivered(outcome);
      const isKept = !isDelivered(outcome) && outcome.status !== 'cancelled' && this.keep(event);
      if (isKept || isDelivered(outcome)) this.attempt('remove an older kept event', () => this.kept.supersede(event));
    }
    if (isWhole) this.state.remember(this.marquez?.typed(last) ?? last);
    else this.state.forget(last);
  }

  private keep(event: AnyEvent): boolean {
    try {
      this.kept.keep(event);
      this.counts.kept++;
      return true;
    } catch (error) {
      if (this.counts.lost++ === 0) this.warn(`Could not keep an event: ${messageOf(error)}`);
      return false;
    }
  }

  private isUnchanged(event: AnyEvent): boolean {
    return !this.marquez?.lacks(event) && this.state.hasSeen(this.marquez?.typed(event) ?? event);
  }

  /** A changed child needs the runs above it too, or Marquez would make them up with no datasets. */
  private changedAmong(units: Iterable<EventUnit>): Set<number> {
    const changed = new Set<number>();
    const lineOf = new Map<string | undefined, number[]>();
    let position = 0;
    for (const last of lastEvents(units)) {
      const line = [...(lineOf.get(last.run?.facets?.parent?.run.runId) ?? []), position++];
      if (last.run) lineOf.set(last.run.runId, line);
      if (!this.isUnchanged(last)) for (const each of line) changed.add(each);
    }
    return changed;
  }

  private attempt(what: string, action: () => void): void {
    try {
      action();
    } catch (error) {
      this.warn(`Could not ${what}: ${messageOf(error)}`);
    }
  }

  private warn(message: string): void {
    this.options.onWarning?.(message);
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

function* lastEvents(units: Iterable<EventUnit>): Generator<AnyEvent> {
  for (const unit of units) yield* unit.slice(-1);
}

function* eventsIn(files: EventFolder['files']): Generator<AnyEvent> {
  for (const { file } of files) {
    const { event } = readEventFile(file);
    if (event) yield event;
  }
}
