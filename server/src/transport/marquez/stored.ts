import type { StoredEdge } from '../../model/catalog';
import { distinct } from '../../model/collections';
import { identityKey, identityOf, type Identity } from '../../model/dataset';
import {
  PRODUCER_PREFIX,
  type SourceCodeLocation,
  type TalendExport,
  type TalendLineage,
  type TalendSent,
} from '../../model/facets';
import { identityIn, objectOf, objectsOf, textOf, type Json } from '../../model/json';
import { edgesInto } from '../../openlineage/other-tools/marquez';
import { ownFacetIn } from '../../openlineage/other-tools/stated-jobs';
import { fewAtATime, WrongAnswer, type MarquezApi } from './api';

export interface StoredJob extends Identity {
  /** The dotted name of the job that it is nested under. */
  parent?: string;
  inputs: Identity[];
  outputs: Identity[];
  tags: string[];
  isLatestRunReal: boolean;
  /** Our exports among its last ten runs, the latest first. */
  designs: (Partial<TalendExport> & { runId?: string; time?: string })[];
  location?: Partial<SourceCodeLocation>;
  lineage?: TalendLineage;
  sent?: Partial<TalendSent>;
}

export interface StoredDataset extends Identity {
  /** A column is there once for each type that it was given. */
  fields: { name: string; type?: string; description?: string; tags: string[] }[];
  description?: string;
  /** The columns that each Talend project gave it. Missing if we did not note that. */
  givenBy?: Map<string, string[]>;
  isLastDescribedByUs: boolean;
  tags: string[];
  edges: StoredEdge[];
  /** The dataset that Marquez takes this name to mean, because of a `symlinks` facet. */
  aliasOf?: Identity;
}

/** What Marquez holds of some jobs and datasets. Each is read once, and one that fails costs a warning. */
export class StoredLineage {
  private readonly namespaces = new Map<string, Identity[]>();
  private readonly jobKeys = new Set<string>();
  private readonly jobs = new Map<string, StoredJob | undefined>();
  private readonly datasets = new Map<string, StoredDataset | undefined>();

  constructor(
    readonly api: MarquezApi,
    private readonly warn: (message: string) => void,
  ) {}

  job(identity: Identity): StoredJob | undefined {
    return this.jobs.get(identityKey(identity));
  }

  dataset(identity: Identity): StoredDataset | undefined {
    return this.datasets.get(identityKey(identity));
  }

  /** Its namespace must have been listed. */
  hasJob(identity: Identity): boolean {
    return this.jobKeys.has(identityKey(identity));
  }

  async jobsIn(namespace: string): Promise<Identity[]> {
    const names = this.namespaces.get(namespace) ?? (await this.api.names('job', namespace));
    if (!this.namespaces.has(namespace)) for (const name of names) this.jobKeys.add(identityKey(name));
    this.namespaces.set(namespace, names);
    return names;
  }

  async readJobs(identities: Identity[]): Promise<StoredJob[]> {
    await this.read('job', identities, this.jobs, async (entry) => jobOf(entry));
    return identities.flatMap((each) => this.job(each) ?? []);
  }

  async readDatasets(identities: Identity[]): Promise<void> {
    await this.read('dataset', identities, this.datasets, async (entry) => ({
      ...identityOf(entry),
      fields: objectsOf(entry.fields).flatMap(({ name, type, description, tags }) =>
        typeof name === 'string'
          ? { name, type: textOf(type), description: textOf(description), tags: textsOf(tags) }
          : [],
      ),
      description: textOf(entry.description),
      givenBy: givenBy(objectOf(entry.facets)),
      isLastDescribedByUs: String(objectOf(objectOf(entry.facets).schema)._producer).startsWith(PRODUCER_PREFIX),
      tags: textsOf(entry.tags),
      edges: edgesInto(entry),
      aliasOf: await this.primaryOf(entry),
    }));
  }

  /** Under a symlink's name, Marquez shows the other dataset's source, physical name and version. */
  private async primaryOf(entry: Json & Identity): Promise<Identity | undefined> {
    const other = identityIn({ namespace: entry.sourceName, name: entry.physicalName });
    if (!other || !entry.currentVersion || identityKey(other) === identityKey(entry)) return undefined;
    const found = await this.api.entry('dataset', other).catch(() => undefined);
    return found?.currentVersion === entry.currentVersion ? other : undefined;
  }

  private async read<Stored>(
    kind: 'job' | 'dataset',
    identities: Identity[],
    known: Map<string, Stored | undefined>,
    convert: (entry: Json & Identity) => Promise<Stored>,
  ): Promise<void> {
    const wanted = distinct(identities, identityKey).filter((each) => !known.has(identityKey(each)));
    await fewAtATime(wanted, async (identity) => {
      const entry = await this.api.entry(kind, identity).catch((error: unknown) => {
        if (!(error instanceof WrongAnswer)) throw error;
        this.warn(`Marquez cannot show the ${kind} ${identity.namespace} ${identity.name}: ${error.message}.`);
      });
      known.set(identityKey(identity), entry ? await convert(entry as Json & Identity) : undefined);
    });
  }
}

function jobOf(entry: Json & Identity): StoredJob {
  const facets = objectOf(entry.facets);
  const runs = objectsOf(entry.latestRuns ?? (entry.latestRun ? [entry.latestRun] : []));
  const ofRuns = runs.map((run) => ({
    ...objectOf(objectOf(run.facets).talend_export),
    runId: textOf(run.id),
    time: textOf(run.startedAt),
  }));
  const isDesign = (each: Json): boolean => each.lineage === 'design';
  return {
    ...identityOf(entry),
    parent: textOf(entry.parentJobName),
    inputs: objectsOf(entry.inputs).flatMap((each) => identityIn(each) ?? []),
    outputs: objectsOf(entry.outputs).flatMap((each) => identityIn(each) ?? []),
    tags: textsOf(entry.tags),
    isLatestRunReal: ofRuns.slice(0, 1).some((run) => !isDesign(run)),
    designs: [...ofRuns, objectOf(facets.talend_export)].filter(isDesign),
    location: objectOf(facets.sourceCodeLocation),
    lineage: ownFacetIn(facets),
    sent: objectOf(facets.talend_sent),
  };
}

function givenBy({ talend_columns: facet }: Json): StoredDataset['givenBy'] {
  const entries = Object.entries(objectOf(objectOf(facet).givenBy));
  return facet ? new Map(entries.map(([project, columns]) => [project, textsOf(columns)])) : undefined;
}

function textsOf(list: unknown): string[] {
  return Array.isArray(list) ? list.flatMap((each) => textOf(each) ?? []) : [];
}
