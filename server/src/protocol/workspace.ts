/** What the server and its own client say to each other beyond standard LSP. Both sides import this file. */
import {
  NotificationType,
  NotificationType0,
  RequestType,
  type Location,
  type WorkspaceEdit,
} from 'vscode-languageserver-protocol';
import type { CatalogContents, OtherSource } from '../model/catalog';
import type { Identity } from '../model/dataset';
import type { AnyEvent, TargetName } from '../model/event';
import type { LastRun } from '../model/facets';
import type { Fix } from '../model/fix';
import type { EmitOutline, KitResult } from '../model/requests';

/** The scheme of files inside an export archive. The client reads them with `workspace/textDocumentContent`. */
export const ARCHIVE_SCHEME = 'talend-archive';

/** Sent as `initializationOptions`, and under `talendLineage` in `workspace/didChangeConfiguration`. */
export interface ServerSettings {
  /** Blank: the configuration's choice, else each job's default. */
  context?: string;
  contextFolders?: string[];
  /** Paths of files and folders of SQL definitions. */
  definitions?: string[];
  /** Paths of export archives to read besides the workspace's folders. */
  archives?: string[];
  runs?: RunSettings;
}

/** Where jobs' last runs come from. Paths are absolute, and a file's name may hold `*`. */
export interface RunSettings {
  statsFiles?: string[];
  meterFiles?: string[];
  timeZone?: string;
  /** The client answers `StoredRunRequest`. */
  fromMarquez?: boolean;
}

export interface InitializationOptions extends ServerSettings {
  /** The client implements `ClientCommand`. Without it, links are plain URIs and lenses only inform. */
  clientCommands?: boolean;
}

/** Commands that hovers and lenses ask the client to run. */
export const ClientCommand = {
  /** Takes a `Location`. */
  open: 'talendLineage.openLocation',
  /** Takes a `Location`, and shows the hover there. */
  explain: 'talendLineage.explainLocation',
  /** Takes a title and a node's id, and offers that node's children. */
  pick: 'talendLineage.pickNode',
  /** Takes a job's URI. */
  emit: 'talendLineage.emit',
  /** Takes `FixParams`, asks the fix's question if it has one, and applies it. */
  fix: 'talendLineage.applyFix',
  /** Takes a server's name, or asks for one. */
  copyQuery: 'talendLineage.copyCatalogQuery',
  addDefinitions: 'talendLineage.addDefinitions',
} as const;

/** Sent by the server whenever indexing starts, advances or ends. */
export const StatusNotification = new NotificationType<Status>('talendLineage/status');

export interface Status {
  /** Missing once the index is current. `total` is 0 until the jobs are counted. */
  indexing?: { done: number; total: number };
  /** Why the index could not be built. */
  failure?: string;
  jobCount: number;
  /** Missing when each job uses its default. */
  context?: string;
  contextNames: string[];
}

/** Sent by the client to fill the side view and its lists. Without a parent, it asks for the projects. */
export const ChildrenRequest = new RequestType<{ parent?: string }, TreeNode[], void>('talendLineage/children');

/** The parent whose children are the systems that hold datasets. */
export const DATASETS_ROOT = '{"kind":"systems"}';

/** All of its text is plain. */
export interface TreeNode {
  /** Stable and unique. Its content is the server's business. */
  id: string;
  kind: TreeNodeKind;
  label: string;
  description?: string;
  detail?: string;
  location?: Location;
  children: 'none' | 'collapsed' | 'expanded';
  /** For a project, a folder or a job: what to give `EventsRequest`. */
  uri?: string;
  /** For a dataset or a column: what to trace. */
  ref?: DatasetRef;
}

/** A dataset by its full name, or one of its columns. */
export interface DatasetRef {
  dataset: string;
  column?: string;
}

export type TreeNodeKind =
  | 'system'
  | 'folder-of-datasets'
  | 'columns'
  | 'access'
  | 'project'
  | 'folder'
  | 'job'
  | 'inputs'
  | 'outputs'
  | 'calls'
  | 'table'
  | 'file'
  | 'topic'
  | 'endpoint'
  | 'column'
  | 'traced'
  | 'constant'
  | 'assumed'
  | 'unknown'
  | 'source';

/** Sent by the client to emit or preview. It is answered once the index is current. */
export const EventsRequest = new RequestType<EventsParams, EventsResult, void>('talendLineage/events');

export interface EventsParams {
  /** Set in an untrusted workspace. The events then lack `sourceCodeLocation`. */
  withoutGit?: boolean;
  /** Jobs, or folders and archives that hold them. Missing: the whole workspace. */
  uris?: string[];
  /** False leaves it to the configuration. */
  nest: boolean;
  /** The kind of server to shape the events for. */
  target?: TargetName;
}

export interface EventsResult {
  /** In the order in which to send them. */
  events: AnyEvent[];
  /** How many jobs they tell of. */
  jobCount: number;
  /** Settings that the target cannot follow, each as a sentence. */
  warnings: string[];
  /** Files in the scope that gave no events, each as a sentence. */
  skipped: string[];
  outline: EmitOutline;
}

/** Sent by the client to write a folder as `talend-lineage export` does. It is answered once the index is current. */
export const ExportRequest = new RequestType<EventsParams & { folder: string }, ExportResult, void>(
  'talendLineage/export',
);

/** Without a job, the folder is left as it is, and the lists below are empty. */
export interface ExportResult extends Pick<EventsResult, 'jobCount' | 'skipped'> {
  /** What became of the folder, in sentences. */
  summary: string[];
  /** The files that could not be written or removed, each as a sentence. */
  failures: string[];
  /** All that the command line would say, for a log. */
  lines: string[];
}

/** Sent by the client to turn a quick fix into an edit of the configuration as it is now. */
export const FixRequest = new RequestType<FixParams, WorkspaceEdit, void>('talendLineage/fix');

export interface FixParams {
  /** Of the `talend-lineage.yaml`, which may not exist yet. */
  uri: string;
  fix: Fix;
}

/** Sent by the client to compare names with a catalog. Near misses are problems until another is sent, or none. */
export const CatalogRequest = new RequestType<CatalogParams, CatalogResult, void>('talendLineage/catalog');

export interface CatalogParams {
  source?: OtherSource;
  /** In place of `source`: a catalog that the client has worked out by itself. */
  catalog?: CatalogContents;
}

export interface CatalogResult {
  summary: string;
  /** Every dataset with its status, as plain text. */
  lines: string[];
  problemCount: number;
  /** How many parts of the catalog could not be read. */
  faultCount: number;
}

/** Sent by the client before it reads a large catalog, for the names of the workspace's datasets. */
export const DatasetNamesRequest = new RequestType<object, string[], void>('talendLineage/datasetNames');

/** Sent by the client while a user types a namespace, for what is wrong with it. */
export const NamespaceFaultRequest = new RequestType<{ namespace: string }, string | null, void>(
  'talendLineage/namespaceFault',
);

/** Sent by the client before it adds an archive, for why that would be of no use. The answer follows the file's name. */
export const ArchiveFaultRequest = new RequestType<{ path: string }, string | null, void>('talendLineage/archiveFault');

/** Sent by the server, for the latest real run that Marquez holds under any of a job's names. */
export const StoredRunRequest = new RequestType<{ names: Identity[] }, LastRun | null, void>('talendLineage/storedRun');

/** Sent by the server when a job's last run has changed. */
export const RunsChangedNotification = new NotificationType0('talendLineage/runsChanged');

/** Sent by the client to write the kit for the whole workspace into a folder, given by its path. */
export const KitRequest = new RequestType<{ folder: string }, KitResult, void>('talendLineage/kit');
