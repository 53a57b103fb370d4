/** The requests behind the trace, review and document commands. A refusal is a `RequestFailed` error with advice. */
import {
  RequestType,
  type Location,
  type TextDocumentPositionParams,
  type WorkDoneProgressParams,
} from 'vscode-languageserver-protocol';
import type { ChangesFormat, LineageChanges } from '../model/changes';
import type { CatalogQuery, DefinitionsAnswer } from '../model/database-object';
import type { Direction } from '../model/graph';
import type { ReportKind, ReportResult } from '../model/requests';
import type { TraceAnswer, TraceFormat, TraceQuestion } from '../model/trace';
import type { FindAnswer, UsagesAnswer, UsagesQuestion } from '../model/usages';
import type { DatasetRef, TreeNodeKind } from './workspace';

/** Sent by the client for what could be traced: the things at a position, or those that fit a partial name. */
export const TraceStartsRequest = new RequestType<TraceStartsParams, TraceStart[], void>('talendLineage/traceStarts');

export type TraceStartsParams = { at: TextDocumentPositionParams; direction: Direction } | { query: string };

export interface TraceStart {
  kind: TreeNodeKind;
  label: string;
  description: string;
  ref: DatasetRef;
}

/** Sent by the client for the tags that the configuration gives to columns. */
export const TagsRequest = new RequestType<object, string[], void>('talendLineage/tags');

/** Sent by the client to trace. It is answered once the index is current. */
export const TraceRequest = new RequestType<TraceQuestion, Results & { answer: TraceAnswer }, void>(
  'talendLineage/trace',
);

/** Sent by the client for the jobs, datasets and columns with a piece of a name. */
export const FindRequest = new RequestType<{ text: string }, Results & { answer: FindAnswer }, void>(
  'talendLineage/find',
);

/** Sent by the client for every place that names a dataset or a column. */
export const UsagesRequest = new RequestType<UsagesQuestion, Results & { answer: UsagesAnswer }, void>(
  'talendLineage/usages',
);

/** Sent by the client to compare the workspace, unsaved text included, with a revision. It runs git. */
export const ChangesRequest = new RequestType<{ revision: string }, Results & { changes: LineageChanges }, void>(
  'talendLineage/changes',
);

/** Sent by the client to write a report. It runs git, for the stamp. If it is cancelled, no file is written. */
export const ReportRequest = new RequestType<ReportParams, ReportResult, void>('talendLineage/report');

export interface ReportParams extends WorkDoneProgressParams {
  /** The mapping by default. */
  kind?: ReportKind;
  /** A path, whose extension gives the format. */
  file: string;
  /** Jobs, or folders and archives that hold them. Missing: the whole workspace. */
  uris?: string[];
}

/** Sent by the client for the objects of databases that the jobs use. */
export const DefinitionsRequest = new RequestType<object, DefinitionsAnswer, void>('talendLineage/definitions');

/** Sent by the client for the query that fetches a server's missing definitions. */
export const CatalogQueryRequest = new RequestType<{ server: string }, CatalogQuery, void>(
  'talendLineage/catalogQuery',
);

/** An answer laid out as a tree. All of its text is plain. */
export interface Results {
  title: string;
  summary: string;
  /** Flat, since a path can be longer than JSON can nest. A parent comes before its children. */
  entries: ResultEntry[];
}

export interface ResultEntry {
  /** A position in `entries`. Missing at the top. */
  parent?: number;
  kind: TreeNodeKind | 'added' | 'removed' | 'changed' | 'breaking' | 'group';
  label: string;
  description?: string;
  detail?: string;
  location?: Location;
  ref?: DatasetRef;
}

/** Sent by the client for an answer as text, to copy it. */
export const FormatRequest = new RequestType<FormatParams, string, void>('talendLineage/format');

export type FormatParams =
  | { answer: TraceAnswer; format: TraceFormat }
  | { changes: LineageChanges; format: ChangesFormat }
  | { found: FindAnswer; format: 'text' | 'json' }
  | { usages: UsagesAnswer; format: 'text' | 'json' };
