import {
  datasetsOf,
  mapDatasets,
  type AnyDataset,
  type AnyEvent,
  type DatasetFacets,
  type TargetName,
} from '../model/event';
import { facet, PRODUCER_PREFIX } from '../model/facets';
import { faultsOf } from '../openlineage/faults';
import type { EventSettings } from '../openlineage/settings';
import { withDataHubNames } from './datahub-names';
import { objectIn } from './http';

/** A kind of server, and its traps. */
export interface CatalogKind {
  label: string;
  path: string;
  takesOnlyRuns?: boolean;
  /** It links every input of an event to every output, so each target dataset needs an event of its own. */
  linksAll?: boolean;
  /** It answers 500 to an event that it will never take, so asking again is no use. */
  refusesWith500?: boolean;
  /** The event without what would do harm there. Doing it twice changes nothing. */
  adapt?: (event: AnyEvent) => AnyEvent;
  /** Why the event must not be sent. */
  faultOf?: (event: AnyEvent) => string | undefined;
  /** Why the server has no use for the event. */
  omits?: (event: AnyEvent) => string | undefined;
  /** What a success leaves unsaid: that nothing was stored, or only a part. */
  verify?: (event: AnyEvent, answer: string) => { refusal?: string; warning?: string };
}

export const TARGETS: Record<TargetName, CatalogKind> = {
  marquez: {
    label: 'Marquez',
    path: '/api/v1/lineage',
    refusesWith500: true,
    // Once a symlink is stored, an event under its name breaks that namespace for good.
    adapt: (event) =>
      event.producer.startsWith(PRODUCER_PREFIX) ? mapDatasets(event, (each) => without(each, 'symlinks')) : event,
    faultOf: (event) => faultsOf(event)[0],
  },
  datahub: {
    label: 'DataHub',
    path: '/openapi/openlineage/api/v1/lineage',
    takesOnlyRuns: true,
    refusesWith500: true,
    // A schema would overwrite the catalog's, and a symlink would move the table to the Hive platform.
    adapt: (event) =>
      withEngine(withoutParent(mapDatasets(withDataHubNames(event), (each) => without(each, 'schema', 'symlinks')))),
    verify: (event) => ({ warning: droppedByDataHub(event) }),
  },
  openmetadata: {
    label: 'OpenMetadata',
    path: '/api/v1/openlineage/lineage',
    takesOnlyRuns: true,
    linksAll: true,
    refusesWith500: true,
    // A parent would replace the job as the pipeline, and a symlink's name is looked up before the table's own.
    adapt: (event) => withoutParent(mapDatasets(event, (each) => withLineageTwice(without(each, 'symlinks')))),
    omits: ignoredByOpenMetadata,
    verify: storedByOpenMetadata,
  },
  generic: { label: 'The collector', path: '/api/v1/lineage' },
};

export function adapted(event: AnyEvent, target: TargetName | undefined): AnyEvent {
  return (target && TARGETS[target].adapt?.(event)) ?? event;
}

/** Of the events that the user chose, those that the target can use. */
export function settingsFor(
  target: TargetName | undefined,
  { kinds, per, nest }: EventSettings,
  warn: (message: string) => void,
): Pick<EventSettings, 'kinds' | 'per' | 'nest'> {
  const { label, takesOnlyRuns, linksAll } = TARGETS[target ?? 'generic'];
  if (target === 'marquez' && kinds && !kinds.includes('run'))
    warn('Marquez keeps column lineage only from RunEvents.');
  if (!takesOnlyRuns) return { kinds, per, nest };
  if (kinds?.some((kind) => kind !== 'run')) warn(`${label} takes only RunEvents, so only those are made.`);
  if (nest) warn(`${label} cannot take a parent, so jobs are not nested.`);
  if (linksAll && per === 'job') warn(`With one event for each job, ${label} links every input to every output.`);
  return { kinds: ['run'], per: per ?? (linksAll ? 'output' : 'job'), nest: false };
}

function without(dataset: AnyDataset, ...names: (keyof DatasetFacets)[]): AnyDataset {
  const kept = Object.entries(dataset.facets ?? {}).filter(([name]) => !(names as string[]).includes(name));
  return { ...dataset, facets: Object.fromEntries(kept) };
}

function withoutParent(event: AnyEvent): AnyEvent {
  const { run } = event;
  const { parent, ...facets } = run?.facets ?? {};
  return run && parent ? { ...event, run: { ...run, facets } } : event;
}

/** DataHub fails on a producer that it does not know, unless the engine has a name. */
function withEngine(event: AnyEvent): AnyEvent {
  const { run } = event;
  if (!run || run.facets?.processing_engine?.name) return event;
  const engine = facet('ProcessingEngineRunFacet', { name: 'Talend', version: 'unknown' });
  return { ...event, run: { ...run, facets: { ...run.facets, processing_engine: engine } } };
}

function droppedByDataHub(event: AnyEvent): string | undefined {
  const dropped = datasetsOf(event).filter(
    ({ namespace, name }) => namespace.includes('://') && /[\s\\"<>^`{|}[\]]|%(?![\da-f]{2})/i.test(name),
  );
  if (dropped.length === 0) return undefined;
  return `DataHub drops a dataset whose name cannot stand in a URI: ${dropped.map(({ name }) => name).join(', ')}.`;
}

/** Early versions of OpenMetadata look for it in `outputFacets` only. */
function withLineageTwice(dataset: AnyDataset): AnyDataset {
  const columnLineage = dataset.facets?.columnLineage;
  return columnLineage ? { ...dataset, outputFacets: { ...dataset.outputFacets, columnLineage } } : dataset;
}

function ignoredByOpenMetadata({ eventType, inputs, outputs }: AnyEvent): string | undefined {
  if (eventType !== 'COMPLETE') return 'OpenMetadata reads only COMPLETE events.';
  const canResolve = ({ namespace }: AnyDataset): boolean => !/^file(?::|$)/.test(namespace);
  if (inputs?.some(canResolve) && outputs?.some(canResolve)) return undefined;
  return 'OpenMetadata needs an input and an output that are not plain files.';
}

function storedByOpenMetadata(_: AnyEvent, answer: string): { refusal?: string; warning?: string } {
  const { lineageEdgesCreated, unresolvedDatasets } = objectIn(answer);
  if (typeof lineageEdgesCreated !== 'number') {
    return { refusal: "The answer has no lineageEdgesCreated, so this is not OpenMetadata's OpenLineage API." };
  }
  const names = (Array.isArray(unresolvedDatasets) ? unresolvedDatasets : []).map(
    (each: string | { name?: string } | null) => (typeof each === 'string' ? each : (each?.name ?? 'unnamed')),
  );
  const unknown = names.length > 0 ? ` It does not know ${names.join(', ')}.` : '';
  const advice = 'Ingest the tables first, and map their namespaces to services in its OpenLineage settings.';
  if (lineageEdgesCreated === 0) return { refusal: `OpenMetadata stored no lineage. ${advice}${unknown}` };
  return unknown ? { warning: `OpenMetadata stored only a part.${unknown}` } : {};
}
