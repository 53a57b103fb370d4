import type { TargetName } from './event';

/** Which jobs a question is about. A job must match each kind of filter, in any one of its values. */
export interface JobSelection {
  /** Patterns for a job's name, or its folder and name. */
  job?: string[];
  /** Patterns for a folder as Studio shows it. */
  folder?: string[];
  tag?: string[];
  /** Job files, or folders and archives that hold them. */
  paths?: string[];
}

/** What is given here outranks `events` in talend-lineage.yaml. */
export interface EventRequest extends JobSelection {
  kind?: ('run' | 'job' | 'dataset')[];
  per?: 'job' | 'output';
  nest?: boolean;
  columnLineage?: boolean;
  ownership?: boolean;
  /** The kind of server to shape the events for. */
  target?: TargetName;
  /** Runs no git, so the events lack `sourceCodeLocation`. */
  withoutGit?: boolean;
}

/** What to tell a user before events are sent. */
export interface EmitOutline {
  /** The contexts that the names come from. */
  context: string;
  /** Names that join nothing or cannot be drawn, each with the way to mend it. */
  brokenNames: string[];
  /** Why the events may not be all that their projects have. */
  partial?: string;
}

export interface CheckRequest extends Pick<JobSelection, 'job'> {
  /** A file of accepted problems. */
  baseline?: string;
  /** Writes the present problems to that file. */
  updateBaseline?: boolean;
  /** More folders in which to look for the kit's sidecars. */
  sidecars?: string[];
  /** Marquez's address, a dbt manifest, or a folder of events. */
  catalog?: string;
  /** The server of a manifest's tables. */
  catalogNamespace?: string;
  /** For a person to read: only the first places that suffer from a problem, since each costs the reading of a file. */
  isBrief?: boolean;
}

/** Where Talend's Stats & Logs files are, and how they are written. */
export interface LogFiles {
  stats?: string[];
  logs?: string[];
  meter?: string[];
  timeZone?: string;
  encoding?: string;
  dateOrder?: 'dmy' | 'mdy';
  abortAfter?: string;
}

/** How to reach a server. What is missing comes from OpenLineage's own settings. */
export interface ServerRequest {
  url?: string;
  target?: TargetName;
  endpoint?: string;
  apiKeyHeader?: string;
  /** Each as `Name: value`. */
  header?: string[];
  /** In seconds. */
  timeout?: number;
  retries?: number;
  proxy?: string;
  caFile?: string;
}

export const REPORT_KINDS = ['mapping', 'spec', 'privacy', 'migration'] as const;

export type ReportKind = (typeof REPORT_KINDS)[number];

export const REPORT_NAMES: Record<ReportKind, string> = {
  mapping: 'mapping',
  spec: 'load specifications',
  privacy: 'privacy audit',
  migration: 'migration plan',
};

export interface ReportResult {
  jobCount: number;
  /** A few words on its size: `12 loads`. */
  summary: string;
  /** 0 for the other kinds. */
  mappingRows: number;
  /** How many files could not be read, and are therefore missing from it. */
  unreadCount: number;
}

export interface KitResult {
  /** The archive's path. */
  archive: string;
  sidecarCount: number;
  /** Each a sentence. */
  warnings: string[];
}
