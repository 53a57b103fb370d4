import type { Location } from 'vscode-languageserver';
import { groupBy } from '../../model/collections';
import type { Dataset, Identity } from '../../model/dataset';
import { fullName, jobNamer, shortColumn, shortName, withNamespace } from '../../model/names';
import { nameOf } from '../../model/paths';
import { shortNamer } from '../../model/short-names';
import { count, dotted, oneLine } from '../../model/text';
import type { TraceAnswer, TraceEdge, TraceGap, TraceNode } from '../../model/trace';
import type { ResultEntry, Results } from '../../protocol/answers';
import type { Workspace } from '../../workspace/workspace';
import { lspLocation, type Links } from '../editor/links';
import { accessesIn, datasetsByName, mainPlace, type DatasetUse, type UsedDataset } from '../navigation/dataset-uses';
import { describeDeadEnd, describeExposures, describeReach, edgeLabel, EXPOSURES } from './labels';

/** Lays a trace out as a tree. Each node is unfolded once, where it is nearest to a start. */
export function traceResults(workspace: Workspace, links: Links, answer: TraceAnswer): Results {
  return new TraceLayout(workspace, links, answer).results();
}

class TraceLayout {
  private readonly entries: ResultEntry[] = [];
  private readonly datasets: Map<string, UsedDataset>;
  private readonly jobName: (job: Identity) => string;
  private readonly datasetName: (dataset: Dataset) => string;
  private readonly isUpstream: boolean;
  private readonly isOfColumns: boolean;
  private readonly edgesAt: Map<number, TraceEdge[]>;

  constructor(
    workspace: Workspace,
    private readonly links: Links,
    private readonly answer: TraceAnswer,
  ) {
    this.datasets = datasetsByName(workspace);
    this.jobName = jobNamer(answer.jobs);
    this.datasetName = shortNamer(answer.nodes.map((node) => this.datasetOf(node)));
    this.isUpstream = answer.direction === 'upstream';
    this.isOfColumns = answer.nodes.some(({ column }) => column !== undefined);
    this.edgesAt = groupBy(answer.edges, (edge) => (this.isUpstream ? edge.target : edge.source));
  }

  results(): Results {
    const { starts, tag, gaps } = this.answer;
    const unfolded = new Map(starts.map((start) => [start, this.add(this.start(this.node(start)))]));
    for (const [at, parent] of unfolded) {
      for (const leaf of this.leaves(this.node(at))) this.add({ ...leaf, parent });
      for (const edge of this.edgesAt.get(at) ?? []) {
        const far = this.isUpstream ? edge.source : edge.target;
        const isRepeat = unfolded.has(far) && this.leadsOn(far);
        const position = this.add({ ...this.hop(this.node(far), edge, isRepeat), parent });
        if (!unfolded.has(far)) unfolded.set(far, position);
      }
    }
    if (gaps.length > 0) {
      const parent = this.add({
        kind: 'assumed',
        label: 'This may be incomplete',
        description: count(gaps.length, 'gap'),
      });
      gaps.forEach((gap, at) => this.add({ ...this.gap(gap, at), parent }));
    }
    const subject = tag === undefined ? this.subject() : `#${tag}`;
    const title = `${this.isUpstream ? 'Upstream' : 'Downstream'} of ${subject}`;
    return { title, summary: this.summary(), entries: this.entries };
  }

  private start(node: TraceNode): ResultEntry {
    const used = this.datasets.get(fullName(node));
    const place = used && mainPlace(used, node.column);
    return {
      ...this.named(node),
      description: dotted(tagsOf(node), node.name, node.namespace !== 'file' && node.namespace),
      location: place && this.links.location(place),
    };
  }

  private hop(node: TraceNode, edge: TraceEdge, isRepeat: boolean): ResultEntry {
    const named = this.named(node);
    const exposure = node.exposure && node.column !== undefined && EXPOSURES[node.exposure];
    const job = this.jobName(edge.job);
    const doubts = node.gaps.flatMap((at) => this.answer.gaps[at]?.message ?? []);
    return {
      ...named,
      kind: edge.status === 'traced' ? named.kind : edge.status,
      description: dotted(exposure, edgeLabel(edge), job, tagsOf(node), isRepeat && 'continues at its first mention'),
      detail: [withNamespace(node.name, node.namespace), dotted(job, edge.component), edge.expression, ...doubts]
        .filter(Boolean)
        .join('\n'),
      location: lspLocation(edge.location) ?? this.accessIn(edge.job, this.node(edge.target), 'writers'),
    };
  }

  private named(node: TraceNode): ResultEntry {
    const { column } = node;
    const ref = { dataset: fullName(node), column };
    const dataset = this.datasetOf(node);
    const name = this.datasetName(dataset);
    // The view cuts a row at its end, so the column comes first.
    if (column !== undefined) return { kind: 'column', label: `${column} in ${name}`, ref };
    return { kind: dataset.kind, label: `${this.isOfColumns ? 'rows of ' : ''}${name}`, ref };
  }

  private subject(): string {
    const node = this.node(this.answer.starts[0] as number);
    const dataset = this.datasetOf(node);
    return node.column === undefined ? shortName(dataset) : shortColumn(dataset, node.column);
  }

  private datasetOf(node: TraceNode): Dataset {
    return (this.datasets.get(fullName(node)) as UsedDataset).dataset;
  }

  private leaves(node: TraceNode): ResultEntry[] {
    const setters = (node.setBy ?? []).map(({ status, expression, ...job }): ResultEntry => ({
      kind: status === 'assumed' || status === 'unknown' ? status : 'constant',
      label: this.jobName(job),
      description: dotted(status, expression && oneLine(expression, 160)),
      location: this.accessIn(job, node, 'writers'),
    }));
    const readers = (node.readBy ?? []).map((job): ResultEntry => ({
      kind: 'job',
      label: this.jobName(job),
      description: 'reads it, and hands it to no dataset',
      location: this.accessIn(job, node, 'readers'),
    }));
    return [...setters, ...readers];
  }

  /** A doubt about a dataset's name has no job or place, and is shown as that dataset. */
  private gap({ status, message, job, component, location }: TraceGap, at: number): ResultEntry {
    const node = location ? undefined : this.answer.nodes.find(({ gaps }) => gaps.includes(at));
    const dataset = node && this.start({ ...node, column: undefined });
    const label = dotted(job && this.jobName(job), component) || (node?.name ?? nameOf(location?.file ?? status));
    return { kind: status, label, description: oneLine(message), location: lspLocation(location) ?? dataset?.location };
  }

  private summary(): string {
    const { answer } = this;
    const reach = describeReach(answer)?.replace(/^no/, 'No');
    const sentences = [
      reach ? `${reach}.` : describeDeadEnd(answer),
      answer.tag !== undefined && reach && describeExposures(answer),
      !answer.complete && 'This may be incomplete.',
    ];
    return sentences.filter(Boolean).join(' ');
  }

  private accessIn(job: Identity, node: TraceNode, side: 'readers' | 'writers'): Location | undefined {
    const used = this.datasets.get(fullName(node)) as UsedDataset;
    const uses: DatasetUse[] = used[side];
    const use = uses.find(({ lineage }) => lineage.job.name === job.name && lineage.job.namespace === job.namespace);
    const place = use && (accessesIn(use, node.column)[0]?.place ?? use.lineage.place);
    return place && this.links.location(place);
  }

  private leadsOn(at: number): boolean {
    const { setBy, readBy } = this.node(at);
    return this.edgesAt.has(at) || setBy !== undefined || readBy !== undefined;
  }

  private add(entry: ResultEntry): number {
    return this.entries.push(entry) - 1;
  }

  private node(at: number): TraceNode {
    return this.answer.nodes[at] as TraceNode;
  }
}

function tagsOf({ tags = [] }: TraceNode): string {
  return tags.map((tag) => `#${tag}`).join(' ');
}
