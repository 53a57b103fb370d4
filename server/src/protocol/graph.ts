/** The graph's part of the protocol. Both sides import this file. */
import { RequestType, type Location, type Position } from 'vscode-languageserver-protocol';
import type { OtherSource } from '../model/catalog';
import type { Match, Picture } from '../model/picture';
import type { Place } from '../model/place';
import type { View } from '../model/view';

/** A client command. It takes a `GraphSubject`, a file's `Uri` or a node of the side view. */
export const SHOW_GRAPH = 'talendLineage.showGraph';

/** A place in a job's file, or a dataset by its full name. */
export interface GraphSubject {
  uri?: string;
  position?: Position;
  dataset?: string;
  column?: string;
}

export type GraphStart = Pick<View, 'focus' | 'selected' | 'inside'>;

export interface ViewParams {
  view: View;
  /** The file that the view began at. It stands for its job even if it is a joblet, an older version or not yet indexed. */
  uri?: string;
  /** The name of a source that `GraphSourceRequest` has read. The inside of a job always comes from the workspace. */
  source?: string;
  /** Inside a job: whether a selected column's path is shown alone, in place of Studio's canvas. */
  isPathAlone?: boolean;
}

export interface GraphSourceParams {
  name: string;
  /** Missing once the name is no longer needed. */
  source?: OtherSource;
}

/** Sent by the client to have another tool's lineage read, under a name of the client's choice. */
export const GraphSourceRequest = new RequestType<GraphSourceParams, void, void>('talendLineage/graph/source');

/** Sent by the client to learn where the graph begins. Null if the subject is no job or dataset. */
export const GraphStartRequest = new RequestType<GraphSubject, GraphStart | null, void>('talendLineage/graph/start');

/** Sent by the client for each view. It is answered at once, from the jobs that are indexed. */
export const PictureRequest = new RequestType<ViewParams, Picture, void>('talendLineage/graph/picture');

export const GraphSearchRequest = new RequestType<ViewParams & { text: string }, Match[], void>(
  'talendLineage/graph/search',
);

/** Sent by the client to open a place in a picture. */
export const LocateRequest = new RequestType<Place, Location, void>('talendLineage/graph/locate');

/** For clients that draw by themselves: the graph of some jobs, by their ids, with a list for each level of edge. */
export const OwnJobsRequest = new RequestType<{ jobs: string[] }, object, void>('talendLineage/graph/ownJobs');
