import type { JobIdentity, JobLineage, ValueLayer } from '../model/job-lineage';
import type { Place, TextRange } from '../model/place';
import type { Problem, ReportedProblem } from '../model/problem';
import type { ContextGroupItem } from '../talend/item';
import type { RunConditions } from './index/run-conditions';
import type { Configuration } from './settings/schema';

/**
 * The files and their index, as the service and its views see them. It names a file as a `Place` does, and takes that
 * name or the file's absolute path.
 */
export interface Workspace {
  fileOf(path: string): string;
  /** Absolute, with forward slashes. */
  pathOf(file: string): string;

  /** Reads what `projects` needs, yielding to the event loop. Before the first index, `projects` alone would block. */
  prepareProjects(): Promise<void>;
  /** Brings every job up to date, yielding to the event loop between jobs. Calls may overlap. */
  index(onProgress?: (done: number, total: number) => void): Promise<void>;
  /** Whether `index` has nothing left to do. */
  readonly isCurrent: boolean;

  projects(): ProjectSummary[];
  /** The lineage of the current jobs that are indexed, sorted by namespace and name. */
  jobs(): JobLineage[];
  /** Answers at once, for any `.item`, indexed or not. Undefined if it is no readable job, joblet or context group. */
  view(file: string): FileView | undefined;
  /** A job as one run would resolve it. It leaves the index as it is. */
  resolve(file: string, conditions: RunConditions): JobLineage | undefined;
  /** The file of the context group with this id, as the project of another file finds it. */
  contextGroupFile(from: string, id: string): string | undefined;
  /** Merged by cause, sorted by file and offset. */
  problems(): ReportedProblem[];
  /** Those of them that leave a file out, in whole or in part. They cost far less. */
  fileProblems(): ReportedProblem[];
  /** Every context name that a job has. */
  contextNames(): string[];
  /** The user's choice, else the configuration's. Undefined: each job's default. */
  readonly context: string | undefined;
  /** The valid part of the `talend-lineage.yaml` that applies to a file or folder. By default, of the outermost one. */
  configuration(file?: string): Configuration;
  /** What the user's own files give a context variable there, in any context. Without a job's name, for any job. */
  suppliedValues(file: string, variable: string, job?: string): SuppliedValue[];
  /**
   * Where a change that concerns a file belongs: the `talend-lineage.yaml` that applies to it, or the one to create.
   * Undefined where none would be read, as in a window without a folder.
   */
  configurationFile(file: string): string | undefined;

  /** Zero-based, in UTF-16 units, as LSP counts. */
  rangeOf(place: Place): TextRange;
  /** The decoded text, from the editor if it is open there. Reads archive entries too. */
  textOf(file: string): string | undefined;

  /** Files or folders that were created, changed or deleted on disk. */
  filesChanged(paths: string[]): void;
  /** The editor's text stands in for the file until it is set to undefined. */
  setOpenText(file: string, text: string | undefined): void;
  readonly options: WorkspaceOptions;
  setOptions(options: WorkspaceOptions): void;
  /** Turns the jobs that have another context to it, and indexes those that this changes. */
  switchContext(context: string, onProgress?: (done: number, total: number) => void): Promise<void>;
  /**
   * Starts watching the disk. `onChange` is called after changes were taken in, and should call `index`.
   * After `onFailure` (the system is out of watch handles), changes come in only through `filesChanged`.
   */
  watch(onChange: () => void, onFailure?: (error: Error) => void): Promise<void>;
  close(): Promise<void>;

  /** How many job analyses have run on this thread, for logs and tests. */
  readonly analysisCount: number;
  /** How many items have been parsed, likewise. */
  readonly parseCount: number;
}

export interface WorkspaceOptions {
  /** Folders, export archives or single `.item` files. */
  roots: string[];
  /** Those roots that the user opened beside the folders. Outside them, the first folder's configuration applies. */
  archives?: string[];
  context?: string;
  /** Jobs that lack that context stay as they are, and get no problem for it. */
  isContextOptional?: boolean;
  /** In place of the `talend-lineage.yaml` at each root. */
  configFile?: string;
  /** Where analyses are kept between runs. Nowhere by default. Only the user names it, never a repository. */
  cacheFolder?: string;
  /** How many threads share a cold index. By default that follows from the cores and the number of jobs. */
  workerCount?: number;
  /** Folders of context files that are kept outside the workspace. Only the user names these, never a repository. */
  contextFolders?: string[];
  /** Files and folders of SQL definitions outside the workspace. Likewise, only the user names these. */
  definitions?: string[];
}

export interface SuppliedValue {
  value: string;
  layer: ValueLayer;
  place: Place;
  /** Patterns of names. Missing: all. */
  context?: string;
  job?: string;
}

export interface ProjectSummary {
  name: string;
  root: string;
  jobs: JobIdentity[];
}

export type FileView =
  | {
      kind: 'job';
      /** For a joblet: a job that uses it, or the joblet on its own when none does. */
      lineage: JobLineage;
      standing: 'current' | 'joblet' | 'older-version' | 'recycled' | 'copy' | 'gone';
      /** Resolved on its own values, because its callers are not indexed yet. */
      isProvisional: boolean;
      /** Provisional, and without what lies outside its project, which is not listed yet. */
      isProjectAlone: boolean;
    }
  | { kind: 'context-group'; name: string; group: ContextGroupItem };

/** Checks all jobs together. The index tells it of each job that comes, changes or goes. */
export interface CrossJobChecks {
  replace(old: JobLineage | undefined, current: JobLineage | undefined): void;
  /** May be abandoned at any `yield`; the next call goes on from there. */
  update(): Generator<void, Problem[]>;
}
