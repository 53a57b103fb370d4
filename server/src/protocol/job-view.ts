/** What the job view asks besides its picture. Both sides import this file. */
import { RequestType, type TextDocumentPositionParams } from 'vscode-languageserver-protocol';
import type { ComponentSheet } from '../model/component-sheet';
import type { ViewParams } from './graph';

/** A client command. It takes a job's `Uri`, or a `GraphSubject` with one. */
export const SHOW_JOB_VIEW = 'talendLineage.showJobGraph';

export interface ComponentParams extends ViewParams {
  component: string;
}

export interface ColumnParams extends ComponentParams {
  /** A `SheetColumn`'s id. */
  column: string;
}

/** Sent by the client when a component is chosen, and after each edit. Null if the job has no such component. */
export const SheetRequest = new RequestType<ComponentParams, ComponentSheet | null, void>('talendLineage/job/sheet');

/** Sent by the client for the Markdown of a column's hover. */
export const ColumnLineageRequest = new RequestType<ColumnParams, string | null, void>('talendLineage/job/lineage');

/** Sent by the client for the id of the card whose component holds a position. */
export const CardAtRequest = new RequestType<TextDocumentPositionParams, string | null, void>(
  'talendLineage/job/cardAt',
);
