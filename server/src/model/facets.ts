import { version } from '../../../package.json';
import type { Identity } from './dataset';
import type { Gap } from './gap';

export const PRODUCER_PREFIX = 'urn:talend-lineage:';
export const PRODUCER = PRODUCER_PREFIX + version;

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
  description?: string;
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

export interface DatasetType {
  datasetType: string;
}

export interface Documentation {
  description: string;
}

export interface LifecycleStateChange {
  lifecycleStateChange: string;
}

export interface Ownership {
  owners: { name: string; type: string }[];
}

export interface ProcessingEngine {
  name: string;
  version: string;
  openlineageAdapterVersion?: string;
}

export interface SourceCode {
  language: string;
  sourceCode: string;
}

export interface SourceCodeLocation {
  type: 'git';
  url: string;
  repoUrl: string;
  path: string;
  version: string;
  branch?: string;
}

export interface Sql {
  query: string;
  dialect?: string;
}

export interface Symlinks {
  identifiers: (Identity & { type: string })[];
}

export interface Tags {
  tags: Tag[];
}

export interface Tag {
  key: string;
  value: string;
  source: string;
  field?: string;
}

/** Our own facets. Their schemas are in `schemas/facets`. */
export interface TalendExport {
  exportId: string;
  lineage: 'design';
  project: string;
  /** Tells apart projects that have one label. */
  projectId?: string;
  item: string;
  itemId?: string;
  itemVersion: string;
  contexts: string[];
}

export interface TalendLineage {
  inputs: (Identity & { columns: string[] })[];
  outputs: (Identity & {
    columns: string[];
    /** `feeds` gives, for each column of the output, the source's columns that it comes from. */
    sources: (Identity & { isCopy?: boolean; feeds?: Record<string, string[]> })[];
    /** For each column that has gaps, their positions in the facet's list. */
    gaps?: Record<string, number[]>;
  })[];
  gaps: Pick<Gap, 'status' | 'reason' | 'message' | 'component'>[];
}

/** What an emit leaves on a job in Marquez, for the next emit to read. */
export interface TalendSent {
  origin: TalendExport;
  fingerprint: string;
  /** Those of Marquez's own tags that we set, and so may remove. */
  tags: SetTag[];
}

/** For each Talend project, the columns that it gave a dataset in Marquez. The others came from other tools. */
export interface TalendColumns {
  givenBy: Record<string, string[]>;
}

export interface SetTag extends Identity {
  on: 'job' | 'dataset';
  field?: string;
  tag: string;
}

export interface TalendLocation extends Identity {
  system: string;
  host?: string;
  port?: number;
  notes?: string[];
}

/** Only a real run has it. */
export interface TalendExecution {
  source: 'log' | 'routine';
  pid: string;
  context: string;
  jobVersion?: string;
  durationMs?: number;
  /** The sum over the outputs that have a count. */
  rowCount?: number;
  meters?: { origin: string; label: string; count: number }[];
}

/** What is shown of a job's latest real run. */
export interface LastRun extends Partial<Pick<TalendExecution, 'context' | 'durationMs' | 'rowCount'>> {
  runId: string;
  status: 'running' | 'completed' | 'failed' | 'aborted';
  /** ISO 8601. */
  startTime: string;
}

interface FacetBodies {
  ColumnLineageDatasetFacet: ColumnLineage;
  DatasetTypeDatasetFacet: DatasetType;
  DatasourceDatasetFacet: DataSource;
  DocumentationDatasetFacet: Documentation;
  DocumentationJobFacet: Documentation;
  ErrorMessageRunFacet: ErrorMessage;
  ExtractionErrorRunFacet: ExtractionError;
  InputStatisticsInputDatasetFacet: Statistics;
  JobTypeJobFacet: JobType;
  LifecycleStateChangeDatasetFacet: LifecycleStateChange;
  OutputStatisticsOutputDatasetFacet: Statistics;
  OwnershipJobFacet: Ownership;
  ParentRunFacet: ParentRun;
  ProcessingEngineRunFacet: ProcessingEngine;
  SchemaDatasetFacet: Schema;
  SourceCodeJobFacet: SourceCode;
  SourceCodeLocationJobFacet: SourceCodeLocation;
  SQLJobFacet: Sql;
  SymlinksDatasetFacet: Symlinks;
  TagsDatasetFacet: Tags;
  TagsJobFacet: Tags;
  TalendColumnsDatasetFacet: TalendColumns;
  TalendExecutionRunFacet: TalendExecution;
  TalendExportJobFacet: TalendExport;
  TalendExportRunFacet: TalendExport;
  TalendLastRunJobFacet: LastRun;
  TalendLineageJobFacet: TalendLineage;
  TalendLocationDatasetFacet: TalendLocation;
  TalendSentJobFacet: TalendSent;
}

const FACET_VERSIONS: Record<keyof FacetBodies, string> = {
  ColumnLineageDatasetFacet: '1-2-0',
  DatasetTypeDatasetFacet: '1-0-1',
  DatasourceDatasetFacet: '1-0-1',
  DocumentationDatasetFacet: '1-1-0',
  DocumentationJobFacet: '1-1-0',
  ErrorMessageRunFacet: '1-0-1',
  ExtractionErrorRunFacet: '1-1-2',
  InputStatisticsInputDatasetFacet: '1-0-0',
  JobTypeJobFacet: '2-0-4',
  LifecycleStateChangeDatasetFacet: '1-0-1',
  OutputStatisticsOutputDatasetFacet: '1-0-2',
  OwnershipJobFacet: '1-0-1',
  ParentRunFacet: '1-2-0',
  ProcessingEngineRunFacet: '1-1-1',
  SchemaDatasetFacet: '1-2-0',
  SourceCodeJobFacet: '1-0-1',
  SourceCodeLocationJobFacet: '1-1-0',
  SQLJobFacet: '1-1-0',
  SymlinksDatasetFacet: '1-0-1',
  TagsDatasetFacet: '1-0-0',
  TagsJobFacet: '1-0-0',
  TalendColumnsDatasetFacet: '1-0-0',
  TalendExecutionRunFacet: '1-0-0',
  TalendExportJobFacet: '1-0-0',
  TalendExportRunFacet: '1-0-0',
  TalendLastRunJobFacet: '1-0-0',
  TalendLineageJobFacet: '1-0-0',
  TalendLocationDatasetFacet: '1-0-0',
  TalendSentJobFacet: '1-0-0',
};

/** Our own schemas are named by URN: they ship with the package, and have no web address. */
const SCHEMA_URLS = new Map(
  Object.entries(FACET_VERSIONS).map(([name, facetVersion]) => {
    const schema = name.startsWith('Talend')
      ? `${PRODUCER_PREFIX}facets:${facetVersion}:${name}`
      : `https://openlineage.io/spec/facets/${facetVersion}/${name}.json`;
    return [name, `${schema}#/$defs/${name}`];
  }),
);

export function facet<Name extends keyof FacetBodies>(name: Name, body: FacetBodies[Name]): Facet<FacetBodies[Name]> {
  return { _producer: PRODUCER, _schemaURL: SCHEMA_URLS.get(name) as string, ...body };
}
