import type { LastRun, SourceCodeLocation } from '../model/facets';
import type { JobIdentity } from '../model/job-lineage';
import { childOf } from '../model/paths';
import { detached } from '../model/place';
import type { Configuration } from '../workspace/settings/schema';
import type { Workspace } from '../workspace/workspace';
import { GitLocations } from './git';
import { Tagger } from './tags';

/** The `events` key of the configuration. */
export type EventSettings = NonNullable<Configuration['events']>;

/** What events say beyond the jobs themselves. */
export interface EventSources {
  configurationOf?: (job: JobIdentity) => Configuration;
  locationOf?: (job: JobIdentity) => SourceCodeLocation | undefined;
  projectIdOf?: (job: JobIdentity) => string | undefined;
  lastRunOf?: (job: JobIdentity) => LastRun | undefined;
}

/** What applies to one job's events. */
export interface JobSettings {
  columnLineage: boolean;
  ownership: boolean;
  omitFacets: string[];
  /** Missing when there is no configuration to ask. The events then leave a consumer's tags alone. */
  tagger?: Tagger;
}

/** The workspace's settings for events, and where to find each job's. */
export function eventOptionsOf(workspace: Workspace): Pick<EventSettings, 'kinds' | 'per' | 'nest'> & EventSources {
  const { kinds, per, nest } = workspace.configuration().events ?? {};
  const git = new GitLocations();
  const projectIds = new Map(
    workspace.projects().map(({ root }) => {
      const text = workspace.textOf(childOf(root, 'talend.project')) ?? '';
      const id = /<\w+:Project\b[^>]*?\sxmi:id\s*=\s*["']([\w-]+)/.exec(text)?.[1];
      return [root, id && detached(id)];
    }),
  );
  return {
    kinds,
    per,
    nest,
    configurationOf: (job) => workspace.configuration(job.file),
    projectIdOf: (job) => projectIds.get(job.projectRoot),
    locationOf: (job) => git.locate(workspace.pathOf(job.file)),
  };
}

/** What is given, by a flag for example, outranks the configuration nearest to the job. */
export function settingsOf(job: JobIdentity, given: EventSettings & EventSources): JobSettings {
  const configuration = given.configurationOf?.(job);
  const { columnLineage = true, ownership = false, omitFacets = [] } = configuration?.events ?? {};
  return {
    columnLineage: given.columnLineage ?? columnLineage,
    ownership: given.ownership ?? ownership,
    omitFacets: given.omitFacets ?? omitFacets,
    tagger: configuration && Tagger.of(configuration),
  };
}

/** Also drops the keys that have no facet. */
export function withoutOmitted<Facets extends object>(facets: Facets, omitted: string[]): Facets {
  const kept: Partial<Facets> = {};
  for (const key in facets) if (facets[key] !== undefined && !omitted.includes(key)) kept[key] = facets[key];
  return kept as Facets;
}
