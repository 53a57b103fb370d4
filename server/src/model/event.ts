import type { Identity } from './dataset';
import {
  PRODUCER_PREFIX,
  type ColumnLineage,
  type DatasetType,
  type DataSource,
  type Documentation,
  type ErrorMessage,
  type ExtractionError,
  type Facet,
  type JobType,
  type LastRun,
  type LifecycleStateChange,
  type Ownership,
  type ParentRun,
  type ProcessingEngine,
  type Schema,
  type SourceCode,
  type SourceCodeLocation,
  type Sql,
  type Statistics,
  type Symlinks,
  type Tags,
  type TalendColumns,
  type TalendExecution,
  type TalendExport,
  type TalendLineage,
  type TalendLocation,
  type TalendSent,
} from './facets';

const EVENT_SCHEMAS = 'https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/';
export const RUN_EVENT_SCHEMA = `${EVENT_SCHEMAS}RunEvent`;
export const JOB_EVENT_SCHEMA = `${EVENT_SCHEMAS}JobEvent`;
export const DATASET_EVENT_SCHEMA = `${EVENT_SCHEMAS}DatasetEvent`;

/** The parts of OpenLineage 2-0-2 that we emit. Plain data, so it crosses from the server to the extension host. */
export interface RunEvent extends JobEvent {
  eventType: 'START' | 'COMPLETE' | 'FAIL' | 'ABORT';
  run: { runId: string; facets: RunFacets };
}

export interface JobEvent extends BaseEvent {
  job: Identity & { facets: JobFacets };
  inputs: EventDataset[];
  outputs: EventDataset[];
}

export interface DatasetEvent extends BaseEvent {
  dataset: EventDataset;
}

interface BaseEvent {
  eventTime: string;
  producer: string;
  schemaURL: string;
}

/** An event of any kind and from any producer, as it may lie in a folder. */
export interface AnyEvent extends BaseEvent {
  eventType?: string;
  run?: { runId: string; facets?: RunFacets };
  job?: Identity & { facets?: Partial<JobFacets> };
  inputs?: AnyDataset[];
  outputs?: AnyDataset[];
  dataset?: AnyDataset;
}

export interface EventDataset extends Identity {
  facets: DatasetFacets;
  /** These two only in the last event of a real run. */
  inputFacets?: { inputStatistics: Facet<Statistics> };
  outputFacets?: { outputStatistics: Facet<Statistics> };
}

export interface AnyDataset extends Identity {
  facets?: Partial<DatasetFacets>;
  outputFacets?: object;
}

export interface RunFacets {
  parent?: Facet<ParentRun>;
  processing_engine?: Facet<ProcessingEngine>;
  extractionError?: Facet<ExtractionError>;
  errorMessage?: Facet<ErrorMessage>;
  talend_execution?: Facet<TalendExecution>;
  talend_export?: Facet<TalendExport>;
}

export interface JobFacets {
  jobType: Facet<JobType>;
  documentation?: Facet<Documentation>;
  ownership?: Facet<Ownership>;
  tags?: Facet<Tags>;
  sql?: Facet<Sql>;
  sourceCode?: Facet<SourceCode>;
  sourceCodeLocation?: Facet<SourceCodeLocation>;
  talend_lastRun?: Facet<LastRun>;
  talend_lineage?: Facet<TalendLineage>;
  /** Only on the way to Marquez. */
  talend_sent?: Facet<TalendSent>;
  /** Only in a JobEvent, which has no run to hold it. */
  talend_export?: Facet<TalendExport>;
}

export interface DatasetFacets {
  dataSource: Facet<DataSource>;
  datasetType?: Facet<DatasetType>;
  documentation?: Facet<Documentation>;
  schema?: Facet<Schema>;
  symlinks?: Facet<Symlinks>;
  tags?: Facet<Tags>;
  /** Only on the way to Marquez. */
  talend_columns?: Facet<TalendColumns>;
  talend_location?: Facet<TalendLocation>;
  lifecycleStateChange?: Facet<LifecycleStateChange>;
  columnLineage?: Facet<ColumnLineage>;
}

/** The job that an event is about, or else its dataset. */
export function subjectOf({ job, dataset }: AnyEvent): Identity {
  const { namespace = '', name = '' } = job ?? dataset ?? {};
  return { namespace, name };
}

export function datasetsOf({ inputs, outputs, dataset }: AnyEvent): AnyDataset[] {
  return [...(inputs ?? []), ...(outputs ?? []), ...(dataset ? [dataset] : [])];
}

export function mapDatasets(event: AnyEvent, change: (dataset: AnyDataset) => AnyDataset): AnyEvent {
  if (event.dataset) return { ...event, dataset: change(event.dataset) };
  return { ...event, inputs: event.inputs?.map(change), outputs: event.outputs?.map(change) };
}

/** The item that a design event was exported from. */
export function originOf({ run, job }: AnyEvent): TalendExport | undefined {
  return (run?.facets ?? job?.facets)?.talend_export;
}

/** `START`, `COMPLETE` and so on for a RunEvent, else `JOB` or `DATASET`. */
export function typeOf({ run, job, eventType }: AnyEvent): string {
  return run ? (eventType ?? 'OTHER') : job ? 'JOB' : 'DATASET';
}

/** Whether it describes a design, so that a later export replaces it. Nothing replaces a real run. */
export function isDesignEvent({ run, producer }: AnyEvent): boolean {
  return run ? run.facets?.talend_export !== undefined : producer.startsWith(PRODUCER_PREFIX);
}

export type TargetName = 'marquez' | 'datahub' | 'openmetadata' | 'generic';
