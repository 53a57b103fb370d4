import { distinct } from '../../model/collections';
import { identityOf } from '../../model/dataset';
import { datasetsOf, subjectOf, type AnyEvent } from '../../model/event';
import type { SetTag, Tag } from '../../model/facets';
import { identityIn, objectsOf, textOf } from '../../model/json';
import { DEFAULT_TAG_KEY } from '../../openlineage/tags';
import { pathOf } from './api';
import type { StoredJob, StoredLineage } from './stored';

/** The tags that an event's facets ask for. Marquez ignores those facets, and has tags of its own. */
export function tagsOf(event: AnyEvent): SetTag[] {
  const named = ({ key, value }: Tag): string => (key === DEFAULT_TAG_KEY ? value : `${key}:${value}`);
  const { job } = event;
  // Marquez's API cannot address the tags of a nested job.
  const ofJob = job && !event.run?.facets?.parent ? (job.facets?.tags?.tags ?? []) : [];
  const all = [
    ...ofJob.map((tag): SetTag => ({ on: 'job', ...subjectOf(event), tag: named(tag) })),
    ...datasetsOf(event).flatMap((dataset) =>
      (dataset.facets?.tags?.tags ?? []).map((tag): SetTag => {
        return { on: 'dataset', ...identityOf(dataset), field: tag.field, tag: named(tag) };
      }),
    ),
  ];
  return distinct(all, tagKey);
}

/** The tags that an earlier emit of this job set. */
export function tagsSetBy(job: StoredJob | undefined): SetTag[] {
  return objectsOf(job?.sent?.tags).flatMap(({ on, field, tag, ...rest }) => {
    const [identity, name] = [identityIn(rest), textOf(tag)];
    return identity && name && (on === 'job' || on === 'dataset')
      ? { on, ...identity, field: textOf(field), tag: name }
      : [];
  });
}

export function isStored({ on, field, tag, ...identity }: SetTag, stored: StoredLineage): boolean {
  if (on === 'job') return stored.job(identity)?.tags.includes(tag) ?? false;
  const dataset = stored.dataset(identity);
  const holders = field === undefined ? [dataset] : (dataset?.fields.filter(({ name }) => name === field) ?? []);
  // Marquez puts a column's tags in capitals.
  return holders.some((holder) => holder?.tags.includes(field === undefined ? tag : tag.toUpperCase()));
}

export function tagPath({ on, field, tag, ...identity }: SetTag): string[] {
  return [...pathOf(on, identity), ...(field === undefined ? [] : ['fields', field]), 'tags', tag];
}

export function tagKey(tag: SetTag): string {
  return JSON.stringify(tagPath(tag));
}
