import { edgeKey, type EmitPlan } from '../../model/catalog';
import { identityKey, identityOf, type Identity } from '../../model/dataset';
import { datasetsOf, isDesignEvent, originOf, type AnyEvent } from '../../model/event';
import { facet, type SetTag } from '../../model/facets';
import { messageOf } from '../../model/text';
import { marquezName } from '../address';
import { isDelivered, type Outcome, type Sender } from '../send';
import { fingerprintOf } from '../state';
import { MarquezApi, pathOf } from './api';
import { damageBy, projectKey, withStoredColumns, withStoredTypes } from './fit';
import { findLeftovers, type SentJob } from './leftovers';
import { findStaleEdges } from './stale-edges';
import { StoredLineage, type StoredJob } from './stored';
import { isStored, tagKey, tagPath, tagsOf, tagsSetBy } from './tags';

/** One emit to a Marquez, in the knowledge of what it holds. */
export class MarquezSync {
  private readonly stored: StoredLineage;
  private readonly jobs = new Map<string, SentJob>();
  private readonly outputs = new Map<string, Identity>();
  private readonly edges = new Set<string>();
  private readonly wantedTags = new Set<string>();
  private readonly projects = new Set<string>();
  /** Those that earlier emits of these jobs, or of their leftovers, set. */
  private readonly ownTags = new Map<string, SetTag>();
  private readonly settledTags = new Set<string>();

  constructor(
    private readonly sender: Sender,
    private readonly warn: (message: string) => void,
  ) {
    this.stored = new StoredLineage(new MarquezApi(sender.client, sender.url), warn);
  }

  /** Reads what the server has of these events' jobs and datasets. Throws if it does not answer as Marquez does. */
  async read(events: Iterable<AnyEvent>): Promise<void> {
    const datasets: Identity[] = [];
    const namespaces = new Set<string>();
    for (const event of events) {
      if (event.job) namespaces.add(event.job.namespace);
      for (const dataset of datasetsOf(event)) datasets.push(identityOf(dataset));
      if (isDesignEvent(event)) this.note(event);
    }
    for (const namespace of namespaces) await this.stored.jobsIn(namespace);
    this.noteTags(await this.stored.readJobs([...this.jobs.values()].filter((each) => this.stored.hasJob(each))));
    await this.stored.readDatasets(datasets);
  }

  /** `partial` says why the events may not be all that their projects have. */
  async plan(events: Iterable<AnyEvent>, partial: string | undefined): Promise<EmitPlan> {
    const { stored } = this;
    const jobs = [...this.jobs.values()];
    const plan: EmitPlan = {
      added: [],
      changed: [],
      unchanged: [],
      hidden: [],
      doubled: [],
      leftovers: [],
      staleEdges: [],
      partial,
    };
    for (const event of events) {
      if (!event.job) continue;
      const name = storedName(event);
      const held = stored.job(name);
      const isSame = held?.sent?.fingerprint === fingerprintOf(this.typed(event));
      plan[!stored.hasJob(name) ? 'added' : isSame ? 'unchanged' : 'changed'].push(name);
      if (this.hidesRun(event)) plan.hidden.push(name);
      const twin = await this.twinOf(event);
      if (twin) plan.doubled.push([name.name, twin]);
    }
    const leftovers = partial === undefined ? await findLeftovers(jobs, stored) : [];
    this.noteTags(leftovers);
    const replaced = [...jobs.flatMap((job) => stored.job(job) ?? []), ...leftovers];
    const staleEdges = await findStaleEdges([...this.outputs.values()], this.edges, replaced, stored);
    return { ...plan, leftovers: leftovers.map(identityOf), staleEdges };
  }

  /** The event as far as it counts for "has it changed?". */
  typed(event: AnyEvent): AnyEvent {
    return withStoredTypes(event, this.stored);
  }

  lacks(event: AnyEvent): boolean {
    return !!event.job && !this.stored.hasJob(storedName(event));
  }

  hidesRun(event: AnyEvent): boolean {
    return !!event.run && isDesignEvent(event) && !!this.stored.job(storedName(event))?.isLatestRunReal;
  }

  /** Whether a later export of the job has arrived, whose lineage this one would undo. */
  isOutdated(event: AnyEvent): boolean {
    const [latest] = (isDesignEvent(event) && this.stored.job(storedName(event))?.designs) || [];
    return Date.parse(latest?.time ?? '') > Date.parse(event.eventTime);
  }

  /** The name under which Marquez has the job, if this event would give it a second: nested or not. */
  async twinOf(event: AnyEvent): Promise<string | undefined> {
    if (!event.job || !this.lacks(event)) return undefined;
    const { namespace, name } = event.job;
    const isTwin = (other: string): boolean =>
      event.run?.facets?.parent ? other === name : other.endsWith(`.${name}`);
    return (await this.stored.jobsIn(namespace)).find((other) => isTwin(other.name))?.name;
  }

  async send(event: AnyEvent): Promise<Outcome> {
    const { stored, sender } = this;
    const damage = damageBy(event, stored);
    if (damage) return { status: 'invalid', reason: `Not sent. ${damage}.` };
    const typed = this.typed(event);
    const fitted = withStoredColumns(typed, stored, this.projects);
    const origin = isDesignEvent(event) && originOf(event);
    if (!origin || !fitted.job) return sender.send(fitted);

    // A tag that someone else set first stays theirs, even if we want it too.
    const tags = tagsOf(event).filter((tag) => this.ownTags.has(tagKey(tag)) || !isStored(tag, stored));
    const talend_sent = facet('TalendSentJobFacet', { origin, fingerprint: fingerprintOf(typed), tags });
    const outcome = await sender.send({
      ...fitted,
      job: { ...fitted.job, facets: { ...fitted.job.facets, talend_sent } },
    });
    if (isDelivered(outcome) && event.eventType !== 'START') await this.settleTags(event, tags);
    return outcome;
  }

  /** Hides the job, with its runs. A later emit of that name brings it back. Throws if the server refuses. */
  async remove(job: Identity): Promise<void> {
    // Its tags would come back with it, and our note of them would not.
    for (const tag of tagsSetBy(this.stored.job(job))) if (tag.on === 'job') await this.changeTag('DELETE', tag);
    await this.stored.api.change('DELETE', pathOf('job', job));
  }

  private noteTags(jobs: StoredJob[]): void {
    for (const tag of jobs.flatMap(tagsSetBy)) this.ownTags.set(tagKey(tag), tag);
  }

  private note(event: AnyEvent): void {
    const origin = originOf(event);
    if (!event.job || !origin) return;
    const name = storedName(event);
    this.projects.add(projectKey(origin));
    const [label = ''] = event.job.name.split('.');
    this.jobs.set(identityKey(name), { ...name, label, origin, location: event.job.facets?.sourceCodeLocation });
    for (const tag of tagsOf(event)) this.wantedTags.add(tagKey(tag));
    for (const output of event.outputs ?? []) {
      const target = identityOf(output);
      this.outputs.set(identityKey(target), target);
      for (const [column, { inputFields }] of Object.entries(output.facets?.columnLineage?.fields ?? {}))
        for (const { field, ...source } of inputFields)
          this.edges.add(edgeKey({ target, column, source: { ...source, column: field } }));
    }
  }

  private async settleTags(event: AnyEvent, tags: SetTag[]): Promise<void> {
    // Of a dataset that the job no longer uses, or whose tags are omitted, we cannot say which tags it should have.
    const tagged = new Set(
      [event.job, ...datasetsOf(event)].flatMap((each) => (each?.facets?.tags ? identityKey(each) : [])),
    );
    const unwanted = [...this.ownTags].flatMap(([key, tag]) =>
      this.wantedTags.has(key) || !tagged.has(identityKey(tag)) ? [] : tag,
    );
    for (const tag of unwanted) await this.changeTag('DELETE', tag);
    for (const tag of tags.filter((each) => !isStored(each, this.stored))) await this.changeTag('POST', tag);
  }

  private async changeTag(method: 'POST' | 'DELETE', tag: SetTag): Promise<void> {
    if (this.settledTags.has(tagKey(tag))) return;
    this.settledTags.add(tagKey(tag));
    await this.stored.api.change(method, tagPath(tag)).catch((error: unknown) => {
      const verb = method === 'POST' ? 'set on' : 'removed from';
      this.warn(`The tag ${tag.tag} could not be ${verb} ${tag.name}: ${messageOf(error)}.`);
    });
  }
}

function storedName(event: AnyEvent): Identity {
  return { namespace: event.job?.namespace ?? '', name: marquezName(event) };
}
