import type { Identity } from './dataset';
import type { Gap } from './gap';
import type { Direction, Edge } from './graph';
import type { Derivation } from './origins';
import type { SourceRange } from './place';

/** Names are as a user types them. Without a tag, a dataset is needed. */
export interface TraceQuestion {
  /** Without `column`, it may also be `table.column` or a column alone. */
  dataset?: string;
  column?: string;
  /** Starts at the columns that have this tag, and always goes downstream. */
  tag?: string;
  direction: Direction;
  /** Whether to follow what decides rows. True by default. */
  rows?: boolean;
  /** How many jobs far to go. Where more lies beyond, the answer has a gap. */
  depth?: number;
}

/** What `trace --format json` prints. Adding a key keeps the format's version; changing or removing one raises it. */
export interface TraceAnswer {
  formatVersion: 1;
  direction: Direction;
  tag?: string;
  /** False when the path meets a gap. */
  complete: boolean;
  /** Positions in `nodes`. */
  starts: number[];
  nodes: TraceNode[];
  edges: TraceEdge[];
  jobs: Identity[];
  gaps: TraceGap[];
}

/** A column, or a dataset as a whole. */
export interface TraceNode {
  namespace: string;
  name: string;
  column?: string;
  tags?: string[];
  exposure?: Exposure;
  /** Upstream: the jobs that write the column from no source column. */
  setBy?: (Identity & { status: string; expression?: string })[];
  /** Downstream: the jobs that read it and hand it to no dataset. */
  readBy?: Identity[];
  /** Positions in the answer's `gaps`. */
  gaps: number[];
}

/** Always in the direction in which data flows. */
export interface TraceEdge extends Derivation, Pick<Edge, 'component' | 'expression' | 'influences'> {
  source: number;
  target: number;
  job: Identity;
  status: 'traced' | Gap['status'];
  location?: SourceRange;
}

export interface TraceGap extends Pick<Gap, 'status' | 'reason' | 'message'> {
  component?: string;
  job?: Identity;
  location?: SourceRange;
}

export type TraceFormat = 'tree' | 'json' | 'mermaid';

/** What arrives of a value: itself or something computed from it, only a hash or count, or only its effect. */
export type Exposure = 'clear' | 'masked' | 'influence';
