import type { VariableStore } from '../java/environment';
import type { Value } from '../java/value';
import type { Gap } from '../model/gap';
import type { JobIdentity, KnownColumns } from '../model/job-lineage';
import type { Place } from '../model/place';
import type { Problem } from '../model/problem';
import type { Influence, Step } from '../model/step';
import type { Connection } from '../naming/connection';
import type { JobItem } from '../talend/item';
import type { Read, Write } from './access';
import type { ContextVariables } from './contexts';
import type { Flow } from './flow';
import type { Edge, JobGraph, Node } from './graph';
import type { AnalysisHost } from './host';
import type { ChildCall, Invocation } from './invocation';
import type { Site } from './site';

/** One resolution of a job: what its components share while it is walked, and what they find. */
export interface JobRun {
  readonly job: JobIdentity;
  readonly item: JobItem;
  readonly host: AnalysisHost;
  readonly graph: JobGraph;
  readonly variables: ContextVariables;
  /** The walk swaps it for a fork while it follows a branch. */
  store: VariableStore;
  /** What decides the iterations that the current component runs in. */
  iterationInfluences: Influence[];
  isIterating: boolean;

  readonly memory: RunMemory;
  /** From a first walk, if that read something before it was written. */
  readonly foresight?: RunMemory;
  readonly sharedConnections: Map<string, Connection>;
  /** What was written to temporary tables, which lineage passes through, by dataset key. */
  readonly temporaryTables: Map<string, Write[]>;
  readonly findings: Findings;

  /** Follows the link's source first if it has not run yet. */
  flowOf(edge: Edge): Flow;
  /** Only if its source has run. */
  publishedFlow(edge: Edge): Flow | undefined;
  /** The component as it last ran, so that a connection keeps the values that it was opened with. */
  siteOf(node: Node): Site;
  /** The rows that a child puts into its buffer, or why they cannot be known. */
  rowsFromChild(child: JobIdentity, invocation: Invocation): Flow[] | string;
}

export interface RunMemory {
  /** Rows kept by tHashOutput and tBufferOutput, by store. */
  kept: Map<string, Flow[]>;
  globals: Map<string, Value>;
  /** The stores and globals that were read while still empty. */
  missed: Set<string>;
  /** The variables that each flow has assigned so far. See `carried-values.ts`. */
  assignedInFlow?: Set<string>;
  /** A global was read that no component accounts for. A second walk tells whether anything sets it. */
  hasUnsetGlobal?: boolean;
}

export interface Findings {
  reads: Read[];
  writes: Write[];
  /** Values that names and queries are built from. */
  dependencies: Set<Step>;
  calls: ChildCall[];
  gaps: Gap[];
  problems: Problem[];
  usedOverrides: Set<Place>;
  /** From `CREATE TABLE`, by dataset key. */
  declaredColumns: Map<string, KnownColumns>;
  /** The keys of the tables that a writer inserts whole rows into. */
  loadedTables: Set<string>;
}

/** The key of a job's one buffer in `RunMemory.kept`. */
export const BUFFER = 'buffer';
