import { groupBy } from '../../model/collections';
import type { Identity } from '../../model/dataset';
import { datasetNamer, jobNamer } from '../../model/names';
import { describeLocation } from '../../model/place';
import { count, listed, oneLine } from '../../model/text';
import type { TraceAnswer, TraceEdge, TraceNode } from '../../model/trace';
import { columnName } from '../../model/wording';
import { describeGap } from './gaps';
import { describeDeadEnd, describeExposures, describeReach, edgeLabel, EXPOSURES } from './labels';

const MAX_EXPRESSION = 160;
const MAX_NAMES = 6;

/** A trace for people: a tree for each start, then the totals and the gaps. */
export function traceTree(answer: TraceAnswer, { withLocations = false } = {}): string[] {
  return new Tree(answer, withLocations).lines();
}

interface Branch {
  node: number;
  edges: TraceEdge[];
  prefix: string;
  isLast: boolean;
  above: number[];
}

class Tree {
  private readonly datasetName: (node: TraceNode) => string;
  private readonly jobName: (job: Identity) => string;
  private readonly edgesAt: Map<number, TraceEdge[]>;
  private readonly isOfColumns: boolean;
  private readonly shown = new Set<number>();

  constructor(
    private readonly answer: TraceAnswer,
    private readonly withLocations: boolean,
  ) {
    this.datasetName = datasetNamer(answer.nodes);
    this.jobName = jobNamer(answer.jobs);
    this.edgesAt = groupBy(answer.edges, (edge) => (answer.direction === 'upstream' ? edge.target : edge.source));
    this.isOfColumns = answer.nodes.some((node) => node.column !== undefined);
  }

  lines(): string[] {
    const { starts, gaps } = this.answer;
    const trees = starts.flatMap((start) => [...this.tree(start), '']);
    const warning =
      gaps.length > 0
        ? ['', 'This may be incomplete:', ...gaps.map((gap, at) => `  [${at + 1}] ${describeGap(gap, this.jobName)}`)]
        : [];
    return [...trees, ...this.totals(), ...warning];
  }

  private tree(start: number): string[] {
    const lines: string[] = [];
    // A loop, not recursion: a path can be longer than the stack is deep.
    const pending: Branch[] = [{ node: start, edges: [], prefix: '', isLast: true, above: [] }];
    for (let branch = pending.pop(); branch; branch = pending.pop()) {
      const { node, edges, prefix, isLast, above } = branch;
      const isRoot = above.length === 0;
      const [children, leaves] = [this.children(node), this.leaves(this.node(node))];
      const isRepeat = this.shown.has(node) && children.length + leaves.length > 0;
      const repeat = above.includes(node) ? '(cycle)' : isRepeat && '(see above)';
      const head = isRoot ? '' : `${prefix}${isLast ? '└─' : '├─'} `;
      lines.push(head + [this.title(this.node(node), isRoot), this.way(edges), repeat].filter(Boolean).join('  '));
      if (repeat) continue;

      this.shown.add(node);
      const inner = isRoot ? '' : `${prefix}${isLast ? '   ' : '│  '}`;
      leaves.forEach((leaf, at) => {
        lines.push(`${inner}${children.length === 0 && at === leaves.length - 1 ? '└─' : '├─'} ${leaf}`);
      });
      const path = [...above, node];
      children.toReversed().forEach(([child, ways], at) => {
        pending.push({ node: child, edges: ways, prefix: inner, isLast: at === 0, above: path });
      });
    }
    return lines;
  }

  private children(node: number): [number, TraceEdge[]][] {
    const isUpstream = this.answer.direction === 'upstream';
    const all = this.edgesAt.get(node) ?? [];
    return [...groupBy(all, (edge) => (isUpstream ? edge.source : edge.target))];
  }

  private leaves({ setBy = [], readBy = [] }: TraceNode): string[] {
    const set = [...groupBy(setBy, ({ status, expression }) => `${status} ${expression}`).values()].map((jobs) => {
      const [{ status, expression }] = jobs as [(typeof setBy)[number]];
      return withExpression(`${status} in ${this.jobs(jobs)}`, expression);
    });
    return readBy.length > 0 ? [...set, `read by ${this.jobs(readBy)}, and handed to no dataset`] : set;
  }

  private title(node: TraceNode, isRoot: boolean): string {
    const { namespace, name, column, tags = [], exposure, gaps } = node;
    const shown = this.datasetName(node);
    return [
      column === undefined && this.isOfColumns ? `rows of ${shown}` : columnName(shown, column),
      isRoot && shown === name && namespace !== 'file' && `(${namespace})`,
      ...tags.map((tag) => `#${tag}`),
      !isRoot && exposure && column !== undefined && `<${EXPOSURES[exposure]}>`,
      gaps.length > 0 &&
        `[${listed(
          gaps.map((at) => String(at + 1)),
          MAX_NAMES,
        )}]`,
    ]
      .filter(Boolean)
      .join(' ');
  }

  private way(edges: TraceEdge[]): string {
    const ways = [...groupBy(edges, edgeLabel)].map(([label, alike]) => {
      const jobs = this.jobs(alike.map(({ job }) => job));
      return label ? `${label} in ${jobs}` : `by ${jobs}`;
    });
    const expressions = new Set(edges.map((edge) => edge.expression));
    const way = withExpression(ways.join('; '), expressions.size === 1 ? edges[0]?.expression : undefined);
    const places = edges.flatMap(({ location }) => (this.withLocations && location ? describeLocation(location) : []));
    return places.length > 0 ? `${way}  (${listed([...new Set(places)], MAX_NAMES)})` : way;
  }

  private jobs(jobs: Identity[]): string {
    return listed([...new Set(jobs.map(this.jobName))], MAX_NAMES);
  }

  private totals(): string[] {
    const { answer } = this;
    const { direction, tag, starts } = answer;
    const reach = describeReach(answer);
    const total = reach
      ? `${direction === 'upstream' ? 'Upstream' : 'Downstream'}: ${reach}.`
      : describeDeadEnd(answer);
    if (tag === undefined) return [total];
    return [`${count(starts.length, 'column')} with the tag ${tag}. ${describeExposures(answer)}`, total];
  }

  private node(at: number): TraceNode {
    return this.answer.nodes[at] as TraceNode;
  }
}

function withExpression(text: string, expression: string | undefined): string {
  return expression ? `${text}: ${oneLine(expression.replaceAll('\n', '; '), MAX_EXPRESSION)}` : text;
}
