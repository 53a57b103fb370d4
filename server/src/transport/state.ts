import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { datasetsOf, subjectOf, type AnyEvent } from '../model/event';
import { digest } from '../openlineage/limits';
import { decode } from '../workspace/files/decode';
import { shownUrl } from './address';
import { writeWhole } from '../workspace/files/write-whole';

const FORMAT_VERSION = 1;
const stateShape = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  servers: z.record(z.string(), z.record(z.string(), z.string())),
});

/** Where what belongs to one server is kept by default. It is the user's own, and outside any repository. */
export function stateFolderOf(url: string): string {
  return path.join(stateHome(), `${new URL(url).host.replace(/[^\w.-]+/g, '_')}-${digest(url)}`);
}

export function stateHome(): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  return path.join(XDG_STATE_HOME || LOCALAPPDATA || path.join(homedir(), '.local', 'state'), 'talend-lineage');
}

/** What each job last looked like to a server, as a fingerprint. */
export class SentState {
  /** Why the file could not be used. It is then left as it is, and every job counts as changed. */
  readonly fault?: string;
  private readonly server: string;
  private readonly known: Map<string, string>;
  private readonly changes = new Map<string, string | undefined>();

  constructor(
    readonly file: string,
    url: string,
  ) {
    // The query may name a tenant, and may hold a key.
    const { search } = new URL(url);
    this.server = shownUrl(url) + (search && `?${digest(search)}`);
    const { servers, fault } = readState(file);
    this.fault = fault;
    this.known = new Map(Object.entries(servers[this.server] ?? {}));
  }

  hasSeen(event: AnyEvent): boolean {
    const known = this.known.get(keyOf(event));
    // The first release recorded events that had no `talend_lineage` facet.
    const older = event.job && { ...event.job, facets: { ...event.job.facets, talend_lineage: undefined } };
    return known === fingerprintOf(event) || known === fingerprintOf({ ...event, job: older });
  }

  remember(event: AnyEvent): void {
    this.changes.set(keyOf(event), fingerprintOf(event));
  }

  forget(event: AnyEvent): void {
    if (this.known.has(keyOf(event))) this.changes.set(keyOf(event), undefined);
  }

  /** Reads the file again first, since another emit may have written it. Throws if it cannot be written. */
  save(): void {
    const { servers, fault } = readState(this.file);
    if (fault || this.changes.size === 0) return;
    const entries = [...new Map([...Object.entries(servers[this.server] ?? {}), ...this.changes])].sort();
    const content = {
      formatVersion: FORMAT_VERSION,
      servers: { ...servers, [this.server]: Object.fromEntries(entries) },
    };
    mkdirSync(path.dirname(this.file), { recursive: true });
    writeWhole(this.file, `${JSON.stringify(content, undefined, 2)}\n`);
  }
}

function readState(file: string): { servers: Record<string, Record<string, string>>; fault?: string } {
  try {
    const text = existsSync(file) ? decode(readFileSync(file)) : '';
    if (text.trim() === '') return { servers: {} };
    const content = JSON.parse(text) as { formatVersion?: number };
    if (Number(content.formatVersion) > FORMAT_VERSION) return { servers: {}, fault: 'a newer version wrote it' };
    return stateShape.parse(content);
  } catch {
    return { servers: {}, fault: 'it cannot be read as the record of an emit' };
  }
}

function keyOf(event: AnyEvent): string {
  const { namespace, name } = subjectOf(event);
  return `${event.run ? 'run' : event.job ? 'job' : 'dataset'} ${namespace} ${name}`;
}

/** Leaves out what changes while the job does not: times, ids, and the commit. */
export function fingerprintOf(event: AnyEvent): string {
  const { parent, talend_export: ofRun, ...runFacets } = event.run?.facets ?? {};
  const { talend_export: ofJob, sourceCodeLocation, ...jobFacets } = event.job?.facets ?? {};
  const origin = [
    { ...ofRun, ...ofJob, exportId: undefined, projectId: undefined },
    sourceCodeLocation?.repoUrl,
    sourceCodeLocation?.path,
  ];
  const content = [parent?.job, origin, runFacets, jobFacets, event.inputs?.length, datasetsOf(event)];
  return createHash('sha256').update(JSON.stringify(content)).digest('hex').slice(0, 32);
}
