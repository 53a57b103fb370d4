import { version } from '../../../package.json';

export const PRODUCER_PREFIX = 'urn:talend-lineage:';
export const PRODUCER = PRODUCER_PREFIX + version;
export const RUN_EVENT_SCHEMA = 'https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent';

/** The parts of OpenLineage 2-0-2 that we emit. Plain data, so it crosses from the server to the extension host. */
export interface RunEvent {
  eventType: 'START' | 'COMPLETE' | 'FAIL' | 'ABORT';
  eventTime: string;
  producer: string;
  schemaURL: string;
  run: {
    runId: string;
    facets: { parent?: Facet<ParentRun>; extractionError?: Facet<ExtractionError>; errorMessage?: Facet<ErrorMessage> };
  };
  job: Identity & { facets: { jobType: Facet<JobType> } };
  inputs: EventDataset[];
  outputs: EventDataset[];
}

export interface Identity {
  namespace: string;
  name: string;
}

export interface EventDataset extends Identity {
  facets: { dataSource: Facet<DataSource>; schema?: Facet<Schema>; columnLineage?: Facet<ColumnLineage> };
  /** These two only in the last event of a real run. */
  inputFacets?: { inputStatistics: Facet<Statistics> };
  outputFacets?: { outputStatistics: Facet<Statistics> };
}

export type Facet<Body> = { _producer: string; _schemaURL: string } & Body;

export interface RunReference {
  run: { runId: string };
  job: Identity;
}

export interface ParentRun extends RunReference {
  root: RunReference;
}

export interface ExtractionError {
  totalTasks: number;
  failedTasks: number;
  errors: { errorMessage: string; task: string }[];
}

export interface ErrorMessage {
  message: string;
  programmingLanguage: string;
}

export interface Statistics {
  rowCount?: number;
  size?: number;
}

export interface JobType {
  processingType: string;
  integration: string;
  jobType: string;
}

export interface DataSource {
  name: string;
  uri: string;
}

export interface Schema {
  fields: SchemaField[];
}

export interface SchemaField {
  name: string;
  type: string;
}

export interface ColumnLineage {
  fields: Record<string, FieldLineage>;
  dataset: InputField[];
}

export interface FieldLineage {
  inputFields: InputField[];
  /** These two are deprecated, but they are all that Marquez shows of an edge. */
  transformationType?: string;
  transformationDescription: string;
}

export interface InputField extends Identity {
  field: string;
  transformations: Transformation[];
}

export interface Transformation {
  type: 'DIRECT' | 'INDIRECT';
  subtype: string;
  description?: string;
  masking: boolean;
}

interface FacetBodies {
  ColumnLineageDatasetFacet: ColumnLineage;
  DatasourceDatasetFacet: DataSource;
  ErrorMessageRunFacet: ErrorMessage;
  ExtractionErrorRunFacet: ExtractionError;
  InputStatisticsInputDatasetFacet: Statistics;
  JobTypeJobFacet: JobType;
  OutputStatisticsOutputDatasetFacet: Statistics;
  ParentRunFacet: ParentRun;
  SchemaDatasetFacet: Schema;
}

const FACET_VERSIONS: Record<keyof FacetBodies, string> = {
  ColumnLineageDatasetFacet: '1-2-0',
  DatasourceDatasetFacet: '1-0-1',
  ErrorMessageRunFacet: '1-0-1',
  ExtractionErrorRunFacet: '1-1-2',
  InputStatisticsInputDatasetFacet: '1-0-0',
  JobTypeJobFacet: '2-0-4',
  OutputStatisticsOutputDatasetFacet: '1-0-2',
  ParentRunFacet: '1-2-0',
  SchemaDatasetFacet: '1-2-0',
};

export function facet<Name extends keyof FacetBodies>(name: Name, body: FacetBodies[Name]): Facet<FacetBodies[Name]> {
  const schemaUrl = `https://openlineage.io/spec/facets/${FACET_VERSIONS[name]}/${name}.json#/$defs/${name}`;
  return { _producer: PRODUCER, _schemaURL: schemaUrl, ...body };
}

export function identityKey({ namespace, name }: Identity): string {
  return `${namespace}\n${name}`;
}

/** Orders by code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function compareIdentities(a: Identity, b: Identity): number {
  return compareText(identityKey(a), identityKey(b));
}
