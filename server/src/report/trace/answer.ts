import { buildGraph } from '../../graph/build';
import { caveatKey, type Caveat } from '../../graph/caveats';
import { findDataset, findNode, NameNotFound } from '../../graph/find';
import { GraphIndex } from '../../graph/graph-index';
import type { GraphNode, Hop } from '../../graph/hops';
import { exposures, taggedColumns, type Exposure, type TaggedColumn } from '../../graph/tags';
import { jobsOf, traceGraph, type GraphTrace, type Stop } from '../../graph/trace';
import { distinct } from '../../model/collections';
import { identityOf, type Identity } from '../../model/dataset';
import { jobId, type Direction } from '../../model/graph';
import type { JobLineage } from '../../model/job-lineage';
import type { InfluenceKind, ValueKind } from '../../model/step';
import { statusOf } from '../../model/wording';
import type { Workspace } from '../../workspace/workspace';
import type { Locate, Location } from '../location';
import { unreadFiles } from '../unread-files';

/** Names are as a user types them. Without a tag, a dataset is needed. */
export interface TraceQuestion {
  dataset?: string;
  column?: string;
  /** Starts at the columns that have this tag, and always goes downstream. */
  tag?: string;
  direction: Direction;
  /** Whether to follow what decides rows. True by default. */
  rows?: boolean;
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
export interface TraceEdge {
  source: number;
  target: number;
  job: Identity;
  component?: string;
  kind?: ValueKind;
  conditional: boolean;
  masking: boolean;
  influences: InfluenceKind[];
  status: 'traced' | 'assumed' | 'unknown';
  expression?: string;
  location?: Location;
}

export interface TraceGap extends Omit<Caveat, 'job' | 'place'> {
  job?: Identity;
  location?: Location;
}

/** Throws `NameNotFound` for a dataset, column or tag that is unknown or ambiguous. */
export function answerTrace(
  workspace: Workspace,
  question: TraceQuestion,
  locate: Locate,
  jobs: JobLineage[] = workspace.jobs(),
): TraceAnswer {
  const index = new GraphIndex(buildGraph(jobs));
  const tagged = taggedColumns(index, ({ place }) => workspace.configuration(place?.file).columnTags ?? []);
  const { dataset = '', column, tag, rows = true } = question;
  const trace =
    tag === undefined
      ? traceGraph(index, [findNode(index, dataset, column)], { direction: question.direction, rows })
      : traceGraph(index, startsOfTag(index, tagged, tag, question), { direction: 'downstream', rows });
  const unread = unreadFiles(workspace).map(({ code, message, place }): Caveat => {
    return { status: 'unknown', reason: code, message, place };
  });
  return new AnswerWriter(index, trace, tagged, locate).write(tag, unread);
}

function startsOfTag(
  index: GraphIndex,
  tagged: Map<string, TaggedColumn>,
  tag: string,
  question: TraceQuestion,
): GraphNode[] {
  const all = [...tagged.values()].filter(({ tags }) => tags.some((each) => each.toLowerCase() === tag.toLowerCase()));
  if (all.length === 0) {
    const known = [...new Set([...tagged.values()].flatMap(({ tags }) => tags))].sort();
    const advice = known.length > 0 ? 'The tags are:' : 'Tag columns under columnTags in talend-lineage.yaml.';
    throw new NameNotFound(`No column has the tag "${tag}". ${advice}`, known);
  }
  if (question.dataset === undefined) return all;
  const within = findNode(index, question.dataset, question.column);
  const starts = all.filter(({ id, dataset }) => within.id === id || within.id === dataset);
  if (starts.length > 0) return starts;
  const { name } = findDataset(index, question.dataset);
  throw new NameNotFound(`${within.column ? `${name}:${within.column}` : name} has no tag "${tag}".`, []);
}

class AnswerWriter {
  private readonly nodeAt: Map<string, number>;
  private readonly gapAt: Map<string, number>;

  constructor(
    private readonly index: GraphIndex,
    private readonly trace: GraphTrace,
    private readonly tagged: Map<string, TaggedColumn>,
    private readonly locate: Locate,
  ) {
    this.nodeAt = new Map([...trace.stops.keys()].map((id, at) => [id, at]));
    this.gapAt = new Map(trace.caveats.map((caveat, at) => [caveatKey(caveat), at]));
  }

  write(tag: string | undefined, unread: Caveat[]): TraceAnswer {
    const { direction, starts, stops, caveats } = this.trace;
    const exposed = tag === undefined ? undefined : exposures(this.trace);
    const nodes = [...stops.values()].map((stop) => this.node(stop, exposed?.get(stop.id)));
    const setters = nodes.flatMap((node) => node.setBy ?? []).map(identityOf);
    const jobs = [...jobsOf(this.trace).map((id) => this.job(id)), ...setters];
    const gaps = [...caveats, ...unread].map((caveat) => this.gap(caveat));
    return {
      formatVersion: 1,
      direction,
      tag,
      complete: gaps.length === 0,
      starts: starts.map((spot) => this.position(spot)),
      nodes,
      edges: [...stops.values()].flatMap((stop) => stop.hops.map((hop) => this.edge(hop))),
      jobs: distinct(jobs, jobId),
      gaps,
    };
  }

  private node({ id, dataset, column, hops, readers, caveats }: Stop, exposure: Exposure | undefined): TraceNode {
    const writers = this.trace.direction === 'upstream' ? this.index.writersOfColumn(id) : [];
    const setBy = writers
      .filter(({ job }) => !hops.some((hop) => hop.job === job.id))
      .map(({ job, write }) => ({ ...identityOf(job), status: write.status, expression: write.expression }));
    return {
      ...identityOf(this.index.dataset(dataset)),
      column,
      tags: this.tagged.get(id)?.tags,
      exposure,
      setBy: setBy.length > 0 ? setBy : undefined,
      readBy: readers.length > 0 ? readers.map((reader) => this.job(reader)) : undefined,
      gaps: caveats.flatMap((caveat) => this.gapAt.get(caveatKey(caveat)) ?? []),
    };
  }

  private edge(hop: Hop): TraceEdge {
    const { component, kind, conditional, masking, influences, expression, place } = hop;
    const ends = { source: this.position(hop.source), target: this.position(hop.target), job: this.job(hop.job) };
    const evidence = { status: statusOf(hop.gaps), expression, location: place && this.locate(place) };
    return { ...ends, component, kind, conditional, masking, influences, ...evidence };
  }

  private gap({ status, reason, message, job, component, place }: Caveat): TraceGap {
    const where = { job: job === undefined ? undefined : this.job(job), component: component || undefined };
    return { status, reason, message, ...where, location: place && this.locate(place) };
  }

  private position({ id }: GraphNode): number {
    return this.nodeAt.get(id) as number;
  }

  private job(id: string): Identity {
    return identityOf(this.index.job(id));
  }
}
