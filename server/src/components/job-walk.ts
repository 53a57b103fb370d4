import type { VariableStore } from '../java/environment';
import type { Value } from '../java/value';
import type { Dataset } from '../model/dataset';
import type { Gap } from '../model/gap';
import type { JobIdentity, KnownColumns } from '../model/job-lineage';
import type { Place } from '../model/place';
import type { Problem } from '../model/problem';
import type { Influence, Step } from '../model/step';
import type { Connection } from '../naming/connection';
import type { NamePart } from '../naming/name-part';
import type { JobItem } from '../talend/item';
import type { ContextVariables } from './context-variables';
import type { DatasetRead, DatasetWrite } from './context/datasets';
import type { ComponentContext } from './context/index';
import type { Flow } from './flow';
import type { JobGraph, JobLink, JobNode } from './graph';
import type { AnalysisHost } from './host';
import type { ChildCall, Invocation } from './invocation';

/** One pass through a job, for one way of calling it: what its components share, and what they find. */
export interface JobWalk {
  readonly job: JobIdentity;
  readonly item: JobItem;
  readonly host: AnalysisHost;
  readonly graph: JobGraph;
  readonly variables: ContextVariables;
  /** The variables' present values. The walk swaps in a fork while it follows a branch. */
  store: VariableStore;
  /** The clauses that pick the rounds of the iterations that the present component runs in. */
  iterationInfluences: Influence[];
  isIterating: boolean;

  readonly memory: WalkMemory;
  /** Set in a second pass, which is made when the first read something before it was written. */
  readonly firstPass?: WalkMemory;
  readonly sharedConnections: Map<string, Connection>;
  /** What was written to temporary tables, which lineage passes through, by dataset key. */
  readonly temporaryTables: Map<string, DatasetWrite[]>;
  readonly findings: Findings;
  /** See `NamingContext.scopedNames`. */
  readonly scopedNames: Map<string, string[]>;
  /**
   * The values, row by row, of the columns that the job itself lists, as a tFixedFlowInput does. They can name tables
   * or fill context variables. They may be secrets, so they are kept apart from the steps.
   */
  readonly literalRows: Map<Step, Value[]>;
  /** How each text file was split, in case its rows end up in a tContextLoad, here or in a caller. */
  readonly fileLayouts: Map<Dataset, TextFileLayout>;

  /** Follows the link's source first if it has not run yet. */
  flowOf(edge: JobLink): Flow;
  /** Undefined if the link's source has not run yet. */
  sentFlow(edge: JobLink): Flow | undefined;
  /** The component as it last ran, so that a connection keeps the values that it was opened with. */
  contextOf(node: JobNode): ComponentContext;
  /** The rows that a child puts into its buffer, or why they cannot be known. */
  rowsFromChild(child: JobIdentity, invocation: Invocation): Flow[] | string;
}

export interface WalkMemory {
  /** The rows that tHashOutput and tBufferOutput keep, by buffer. */
  bufferedRows: Map<string, Flow[]>;
  globals: Map<string, Value>;
  /** The buffers and globals that were read while still empty. */
  readTooEarly: Set<string>;
  /** The variables that each flow has assigned so far. See `ComponentJava.withPreviousRow`. */
  assignedInFlow: Set<string>;
  /** A global was read that no component accounts for. A second pass tells whether anything sets it. */
  hasUnsetGlobal?: boolean;
}

export interface Findings {
  reads: DatasetRead[];
  writes: DatasetWrite[];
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
  /** The gaps of statements that could not be read, by the lower-case names of the tables that they seem to write. */
  unreadWrites: Map<string, Step>;
}

export interface TextFileLayout {
  path: NamePart;
  /** Absent for a properties file. */
  separator?: string;
  headerLines: number;
  columns: string[];
}

/** The key of tBufferOutput's rows in `WalkMemory.bufferedRows`. */
export const BUFFER = 'buffer';
