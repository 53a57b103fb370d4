import type { Definition, ProcedureDescription } from '../definitions/model';
import type { Dataset } from '../model/dataset';
import type { JobIdentity, KnownColumns } from '../model/job-lineage';
import type { Place } from '../model/place';
import type { Problem } from '../model/problem';
import type { NamingRules } from '../naming/rules';
import type { ContextGroupItem, JobItem } from '../talend/item';

/**
 * Everything outside a job's own file that its analysis may ask for. The index records each question and its answer,
 * and so knows which jobs a change concerns. One host serves one job.
 */
export interface AnalysisHost {
  /** The context that the user chose, if any, for a job that has these. */
  chosenContext(available: string[]): string | undefined;
  /** From this project or one that it refers to. `version` is `Latest` or a number such as `0.2`. */
  joblet(label: string, version: string): JobItem | undefined;
  /** Finds a job without reading it. */
  findJob(reference: JobReference): JobIdentity | undefined;
  openJob(job: JobIdentity): { item: JobItem; host: AnalysisHost } | undefined;
  contextGroup(id: string): { name: string; group: ContextGroupItem } | undefined;
  /** A value of the project's implicit context settings, such as `IMPLICIT_TCONTEXTLOAD_FILE`. */
  projectSetting(name: string): string | undefined;
  /**
   * Looks up a file by its path in the workspace, else by its name in a context folder. The path has forward slashes. A
   * file that is there and cannot be read gives its problem.
   */
  contextFile(path: string): TextFile | { problem: Problem } | undefined;
  /** Values from `contextReplacement.txt`, then from the configuration. Later ones win. */
  manualValues(job: string, context: string): ManualValue[];
  overrides(job: string): ExpressionOverride[];
  /** The Java source of a class in `code/routines`. */
  routine(className: string): TextFile | undefined;
  /** A file of the project by its path from the project's root, ignoring case: `Maps/Jobs/Load/tHMap_1.xml`. */
  projectFile(path: string): TextFile | undefined;
  describedComponent(type: string): ComponentDescription | undefined;
  /** `method` is like `Keys.regionOf`. */
  describedRoutine(method: string): RoutineDescription | undefined;
  secrets(): SecretRules;
  /** What the configuration says of the datasets in a namespace. */
  namingRules(namespace: string): NamingRules | undefined;
  hasDefinitions(): boolean;
  /** The definitions whose name ends in this part, which is given in lower case. */
  definitions(name: string): Definition[];
  /** Likewise, the tables in the connections of Studio's metadata. */
  studioTables(name: string): Definition[];
  /** By any of a procedure's names. */
  describedProcedure(names: string[]): ProcedureDescription | undefined;
  /** What other jobs know of a dataset's columns. Asked only when the job alone leaves a question open. */
  columnsOf(dataset: Dataset): KnownColumns | undefined;
}

/** How a tRunJob names its child. The id decides; the label serves when there is no id or no job has it. */
export interface JobReference {
  id?: string;
  project?: string;
  label?: string;
  version: string;
}

/** A routine's method, as `talend-lineage.yaml` describes it. Without SQL, its result is made from its arguments. */
export interface RoutineDescription {
  sql?: string;
  /** A connection component's name. By default, the connection that the call is given. */
  connection?: string;
}

/** What the configuration adds to the secrets that we know by ourselves. */
export interface SecretRules {
  isSecretVariable(name: string): boolean;
  blankLiterals: boolean;
}

export interface TextFile {
  file: string;
  text: string;
}

export interface ManualValue {
  name: string;
  value: string;
  layer: 'replacement-file' | 'configuration';
  place: Place;
}

export interface ExpressionOverride {
  /** A component's unique name, or blank for every component of the job. */
  component: string;
  /** Java: a whole expression or a part of one. White space outside literals is ignored. */
  expression: string;
  /** Java. */
  replacement: string;
  place: Place;
}

/** A project's own component, as `talend-lineage.yaml` describes it. Fields name the component's settings. */
export interface ComponentDescription {
  /** The stock component that it is a renamed copy of, with the same settings. Then nothing else counts. */
  copyOf?: string;
  /** `none`: it touches no data, like a logger. */
  role?: 'reader' | 'writer' | 'pass-through' | 'none';
  /** The setting that holds a local file's path. */
  file?: string;
  /** The setting that holds a table's name, or a query, in the database that `connection` points at. */
  table?: string;
  query?: string;
  /** The setting that names a connection component. `CONNECTION` by default. */
  connection?: string;
  /** For any other store: the namespace itself, and the setting that holds the name. */
  namespace?: string;
  name?: string;
}
