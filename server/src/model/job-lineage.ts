import { distinct } from './collections';
import type { DatabaseObject } from './database-object';
import { identityKey, type Dataset, type DatasetColumn, type FileLayout, type Lifecycle } from './dataset';
import type { Gap } from './gap';
import type { ColumnOrigins, RowOrigin } from './origins';
import type { Place } from './place';
import type { Problem } from './problem';
import type { Influence, Step } from './step';

/**
 * What the index keeps of a job, united over all the ways in which the job is called. It is plain data that survives
 * `structuredClone`, and holds no XML and no secret. The index keeps its steps packed until they are read, so a loop
 * over all jobs should keep to the fields that `workspace/cache/packing.ts` does not list.
 */
export interface JobLineage {
  /** See `cloneOrderOf`. It must stay the first field. */
  cloneOrder?: Step[];
  job: JobIdentity;
  /** The start tag of the item's root. */
  place: Place;
  /** The contexts that the job has, and those that it was resolved in (several if its callers name several). */
  contexts: { available: string[]; used: string[] };
  /** Sorted by namespace and name. Every source column of an output is among an input's columns. */
  inputs: InputDataset[];
  outputs: OutputDataset[];
  components: ComponentLineage[];
  links: LinkSummary[];
  variables: VariableSummary[];
  /** Those of them that name its datasets' servers. */
  serverVariables: VariableSummary[];
  jobletFiles: string[];
  calls: JobCall[];
  /** Every gap, whether or not it reaches an output column. */
  gaps: Gap[];
  problems: Problem[];
  /** The places of the expression overrides that matched. */
  usedOverrides: Place[];
  /** What this job shows of datasets' columns, by dataset key, for other jobs to draw on. */
  knownColumns: Map<string, KnownColumns>;
  /** The tables, views and routines that it uses. */
  objects?: DatabaseObject[];
  /** The views that it reads, directly or through others, each as a job of its own. */
  views?: JobLineage[];
}

export interface JobCall {
  child: JobIdentity;
  /** The tRunJob. */
  component: string;
  place: Place;
  /** The context that the tRunJob names. */
  context: string;
}

export interface InputDataset {
  dataset: Dataset;
  columns: DatasetColumn[];
  /** Empty when its values come from a caller or a child. */
  components: string[];
  layouts?: FileLayout[];
  /** For each column of a file with a layout: what the file's writers call the column at that position. */
  writtenAs?: Map<string, string[]>;
  /** For a file that the job does not name, but that one of its masks takes: why that is only assumed, if it is. */
  assumption?: Gap;
}

export interface OutputDataset {
  dataset: Dataset;
  columns: OutputColumn[];
  components: string[];
  influences: Influence[];
  /** The source columns of `influences`. */
  rows: RowOrigin[];
  /** The inputs that feed it, those without column edges (a copied file, an unparsed statement) included. */
  sources: Dataset[];
  lifecycle?: Lifecycle;
  layouts?: FileLayout[];
}

export interface OutputColumn extends DatasetColumn, ColumnOrigins {
  /** One for each component that writes it. */
  steps: Step[];
}

export interface ComponentLineage {
  /** Inside a joblet, prefixed with the joblet's use: `Audit_1_tMap_1`. Its places then lie in the joblet's file. */
  name: string;
  type: string;
  /** What Studio shows in place of the name, if the designer set it. */
  label?: string;
  /** The name of the joblet use that it belongs to. */
  joblet?: string;
  /** The start tag. */
  place: Place;
  /** The whole element. */
  extent: Place;
  position: { x: number; y: number };
  /** For a connection component: the namespace and database that it opens. */
  connection?: { namespace: string; database?: string };
  /** The connection component whose settings it uses. */
  usesConnection?: string;
  /** For a joblet use: the joblet's file. */
  jobletFile?: string;
  reads: Dataset[];
  writes: Dataset[];
  /** Its SQL with context values filled in, holes shown by name and secrets removed. */
  queries: { text: string; dialect: string; place: Place }[];
  flows: FlowLineage[];
  instructions: Instruction[];
  messages: Message[];
  gaps: Gap[];
}

/** Something that a component is told to do, and that the steps of its columns may not show. */
export interface Instruction {
  kind: 'action' | 'key' | 'join' | 'reject' | 'option' | 'code';
  /** In Studio's words: `action on data`. */
  name: string;
  /** Free of secrets. */
  value: string;
  place: Place;
  /** The one input or output that it concerns. */
  flow?: string;
  /** For an action: the statement that it stands for, with the columns that it sets and finds its rows by. */
  branches?: LoadBranch[];
  /** For a mapper's lookup: `inner join, first match`, and by column such a key as `= row1.currency`. */
  lookup?: { manner: string; keys: [column: string, condition: string][] };
  /** For code: a checksum of its literals, which shows a change in those that are blanked. */
  checksum?: number;
}

export interface LoadBranch {
  statement: 'insert' | 'update' | 'delete';
  columns: string[];
  keys: string[];
}

/** Data that a component shows to people. That is no dataset, but an auditor must know of it. */
export interface Message {
  medium: 'console' | 'log' | 'e-mail';
  place: Place;
  steps: Step[];
  attachments?: Dataset[];
}

/** A set of columns at a component. A tMap has one for each of its input, Var and output tables. */
export interface FlowLineage {
  /** The link's label, a mapper table's name, or the name of the dataset written. */
  name: string;
  role: 'input' | 'variables' | 'output' | 'written';
  /** The start tag of a mapper's table. */
  place?: Place;
  columns: FlowColumn[];
  influences: Influence[];
}

export interface FlowColumn {
  name: string;
  type: string;
  /** The elements that stand for it: its schema column, and a mapper's entry. */
  places: Place[];
  /** More than one when callers make the job resolve in different ways. */
  steps: Step[];
}

export interface LinkSummary {
  kind: LinkKind;
  source: string;
  target: string;
  label: string;
  place: Place;
}

export interface VariableSummary {
  name: string;
  type: string;
  isSecret: boolean;
  /** The job's stored value in each of its contexts, fit to show. */
  stored: { context: string; value: string; place: Place }[];
  /** The distinct values that it has when the job reads it (or at the job's end), and what gave each. */
  effective: { value: string; layer: ValueLayer; place: Place; /** Such as the caller's name. */ from?: string }[];
}

export interface JobIdentity {
  /** Set for a view, which is named like its dataset. Its file is that of its definition. */
  kind?: 'view';
  /** The item's file, which is what identifies a job inside the index. */
  file: string;
  /** Its label. */
  name: string;
  namespace: string;
  /** The project's technical label, else its folder's name. */
  project: string;
  projectRoot: string;
  /** From the project's root, with forward slashes: `process/staging`. */
  folder: string;
  id?: string;
  version: string;
  purpose?: string;
  description?: string;
  author?: string;
  /** Of the Studio that saved the project. */
  studioVersion?: string;
}

export interface KnownColumns {
  names: string[];
  /** All of the dataset's columns, in order, as a `CREATE TABLE` declares them. */
  complete: boolean;
  /** A job inserts whole rows into it, so it probably has no other columns. */
  isLoaded?: boolean;
  /** And it probably has them in this order. */
  isOrdered?: boolean;
  /** Those to which an `INSERT` without a column list gives no value. */
  skipped?: string[];
  /** For `CREATE TABLE … AS SELECT a, t.*`: names, and the keys of the datasets whose columns it takes. */
  madeOf?: (string | { allOf: string })[];
  /** For a routine that a job creates, in place of columns: its `CREATE` statement, free of secrets. */
  statement?: { text: string; place: Place };
}

export type ValueLayer = 'job' | 'caller' | 'context-file' | 'database' | 'java' | 'replacement-file' | 'configuration';

export type LinkKind = 'main' | 'lookup' | 'table' | 'iterate' | 'ok' | 'subjob-ok' | 'error' | 'if';

/** The jobs, and after them each view that they reach. */
export function withViews(jobs: JobLineage[]): JobLineage[] {
  const views = jobs.flatMap((job) => job.views ?? []);
  if (views.length === 0) return jobs;
  const known = new Set(jobs.map(({ job }) => identityKey(job)));
  return [...jobs, ...distinct(views, ({ job }) => identityKey(job)).filter(({ job }) => !known.has(identityKey(job)))];
}

export function movesRows({ kind }: LinkSummary): boolean {
  return kind === 'main' || kind === 'lookup' || kind === 'table';
}

/** A dataset that several components read or write is shown at the first. */
export function placeOfFirst({ components }: JobLineage, [first]: string[]): Place | undefined {
  return components.find(({ name }) => name === first)?.place;
}

/** A writer's schema stands for what it receives and for what it writes; the latter says more. */
export function writtenFirst({ flows }: ComponentLineage): FlowLineage[] {
  return flows.toSorted((a, b) => Number(b.role === 'written') - Number(a.role === 'written'));
}

/** Whether an output is a file that is made from another without a look at its columns. */
export function isCopyOf({ dataset, columns }: OutputDataset, source: Dataset): boolean {
  return columns.length === 0 && dataset.key !== source.key && dataset.kind === 'file' && source.kind === 'file';
}

/** Whether a copy puts its sources into an archive, or takes its files out of one. */
export function archivingOf({ components }: JobLineage, output: OutputDataset): 'packs' | 'unpacks' | undefined {
  const types = components.flatMap(({ name, type }) => (output.components.includes(name) ? type : []));
  return types.includes('tFileArchive') ? 'packs' : types.includes('tFileUnarchive') ? 'unpacks' : undefined;
}

export function datasetNames(jobs: JobLineage[]): string[] {
  return [
    ...new Set(jobs.flatMap(({ inputs, outputs }) => [...inputs, ...outputs].map(({ dataset }) => dataset.name))),
  ];
}
