import * as z from 'zod';
import { identityKey } from '../model/dataset';
import { subjectOf, typeOf, type AnyEvent } from '../model/event';
import { digest } from '../openlineage/limits';
import { readJsonValues } from '../workspace/files/json-file';

export type EventFile =
  | { event: AnyEvent; fault?: undefined; isOther?: undefined }
  /** `isOther`: it is JSON that does not try to be an event. */
  | { event?: undefined; fault: string; isOther?: boolean };

export const DRAFT_FILE = /\.json\.\d+\.talend-lineage-draft$/;

/**
 * The same in every export, so that exports can be compared. The digest tells apart jobs that differ only in case or
 * namespace, and it keeps a job called `CON` or `NUL` from naming a device on Windows.
 */
export function eventFileName(event: AnyEvent): string {
  const subject = subjectOf(event);
  const readable = subject.name.replace(/[^\w-]+/g, '_').slice(0, 80);
  return `${readable}-${digest(identityKey(subject))}.${typeOf(event).toLowerCase()}.json`;
}

/** Reads a file however it was saved. A fault never quotes it. */
export function readEventFile(file: string): EventFile {
  const { values, isSingle, fault } = readJsonValues(file);
  if (fault) return { fault: `it ${fault}` };
  if (!values.some(looksLikeEvent)) return { fault: 'it is no event', isOther: true };
  if (!isSingle) return { fault: 'it holds a list; give each event a file' };
  const content: unknown = values[0];
  const [issue] = (eventShape ??= makeEventShape()).safeParse(content).error?.issues ?? [];
  if (issue) return { fault: `its ${issue.path.join('.') || 'job or dataset'} is missing or has the wrong type` };
  return { event: content as AnyEvent };
}

function looksLikeEvent(content: unknown): boolean {
  const keys = Object.keys(Object(content) as object);
  return keys.includes('eventTime') || keys.includes('eventType') || (keys.includes('run') && keys.includes('job'));
}

let eventShape: z.ZodType | undefined;

/** As much as we read of an event ourselves. The rest is for the server to judge. */
function makeEventShape(): z.ZodType {
  const identity = z.object({ namespace: z.string(), name: z.string() });
  const inputFields = z.array(identity);
  const facets = z.object({
    schema: z.object({ fields: z.array(z.object({ name: z.string() })).nullish() }).nullish(),
    symlinks: z.object({ identifiers: z.array(identity).nullish() }).nullish(),
    columnLineage: z.object({ fields: z.record(z.string(), z.object({ inputFields })).nullish() }).nullish(),
  });
  const dataset = identity.extend({ facets: facets.nullish() });
  const runFacets = z.object({ parent: z.object({ job: identity }).nullish() });
  return z
    .object({
      eventTime: z.string(),
      producer: z.string(),
      eventType: z.string().nullish(),
      run: z.object({ runId: z.string(), facets: runFacets.nullish() }).nullish(),
      job: identity.nullish(),
      dataset: dataset.nullish(),
      inputs: z.array(dataset).nullish(),
      outputs: z.array(dataset).nullish(),
    })
    .refine((event) => event.job ?? event.dataset);
}
