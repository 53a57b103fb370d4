import { distinct } from '../../model/collections';
import { identityKey, identityOf, type Identity } from '../../model/dataset';
import { gapKey, statusOf, type Gap } from '../../model/gap';
import type { Edge, GraphNode } from '../../model/graph';
import type { JobLineage } from '../../model/job-lineage';
import type { Locate } from '../../model/place';
import { Refusal } from '../../model/refusal';
import type { Exposure, TraceAnswer, TraceEdge, TraceNode, TraceQuestion } from '../../model/trace';
import type { Workspace } from '../../workspace/workspace';
import { buildOutline } from '../graph/build';
import { findDataset, findNode, findNodes } from '../graph/find';
import { GraphIndex } from '../graph/graph-index';
import { graphOnTheWay } from '../graph/on-the-way';
import { taggedColumns, waysFrom, type TaggedColumn } from '../graph/tags';
import { jobsOf, traceGraph, type GraphTrace, type TraceStop } from '../graph/trace';
import { showGap, unreadGaps } from './gaps';

/** Throws `Refusal` for a dataset, column or tag that is unknown or ambiguous. */
export function answerTrace(
  workspace: Workspace,
  question: TraceQuestion,
  locate: Locate,
  jobs: JobLineage[] = workspace.jobs(),
): TraceAnswer {
  const outline = new GraphIndex(buildOutline(jobs));
  const tagged = taggedColumns(outline, workspace);
  const { dataset = '', column, tag, rows = true, depth } = question;
  const starts = tag === undefined ? findNodes(outline, dataset, column) : startsOfTag(outline, tagged, tag, question);
  const direction = tag === undefined ? question.direction : 'downstream';
  const index = graphOnTheWay(jobs, outline, starts, direction);
  const trace = traceGraph(index, starts, { direction, rows, depth });
  return new AnswerWriter(index, trace, tagged, locate).write(tag, unreadGaps(workspace));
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
    throw new Refusal(`No column has the tag "${tag}". ${advice}`, known);
  }
  if (question.dataset === undefined) return all;
  const within = findNode(index, question.dataset, question.column);
  const starts = all.filter(({ id, dataset }) => within.id === id || within.id === dataset);
  if (starts.length > 0) return starts;
  const { name } = findDataset(index, question.dataset);
  throw new Refusal(`${within.column ? `${name}:${within.column}` : name} has no tag "${tag}".`, []);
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
    this.gapAt = new Map(trace.gaps.map((gap, at) => [gapKey(gap), at]));
  }

  write(tag: string | undefined, unread: Gap[]): TraceAnswer {
    const { direction, starts, stops } = this.trace;
    const exposed = tag === undefined ? undefined : waysFrom(this.trace);
    const nodes = [...stops.values()].map((stop) => this.node(stop, exposed?.get(stop.id)?.exposure));
    const setters = nodes.flatMap((node) => node.setBy ?? []).map(identityOf);
    const jobs = [...jobsOf(this.trace).map((id) => this.job(id)), ...setters];
    const gaps = [...this.trace.gaps, ...unread].map((gap) => showGap(gap, this.index, this.locate));
    return {
      formatVersion: 1,
      direction,
      tag,
      complete: gaps.length === 0,
      starts: starts.map((node) => this.position(node)),
      nodes,
      edges: [...stops.values()].flatMap((stop) => stop.edges.map((edge) => this.edge(edge))),
      jobs: distinct(jobs, identityKey),
      gaps,
    };
  }

  private node({ id, dataset, column, edges, readers, gaps }: TraceStop, exposure: Exposure | undefined): TraceNode {
    const writers = this.trace.direction === 'upstream' ? this.index.writersOfColumn(id) : [];
    const setBy = writers
      .filter(({ job }) => !edges.some((edge) => edge.job === job.id))
      .map(({ job, write }) => ({ ...identityOf(job), status: write.status, expression: write.expression }));
    return {
      ...identityOf(this.index.dataset(dataset)),
      column,
      tags: this.tagged.get(id)?.tags,
      exposure,
      setBy: setBy.length > 0 ? setBy : undefined,
      readBy: readers.length > 0 ? readers.map((reader) => this.job(reader)) : undefined,
      gaps: gaps.flatMap((gap) => this.gapAt.get(gapKey(gap)) ?? []),
    };
  }

  private edge(edge: Edge): TraceEdge {
    const { component, kind, conditional, masking, influences, expression, place } = edge;
    const ends = { source: this.position(edge.source), target: this.position(edge.target), job: this.job(edge.job) };
    const evidence = { status: statusOf(edge.gaps), expression, location: place && this.locate(place) };
    return { ...ends, component, kind, conditional, masking, influences, ...evidence };
  }

  private position({ id }: GraphNode): number {
    return this.nodeAt.get(id) as number;
  }

  private job(id: string): Identity {
    return identityOf(this.index.job(id));
  }
}
