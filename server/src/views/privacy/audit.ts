/** Follows each tagged column to every place that its value reaches. */
import { distinct } from '../../model/collections';
import { identityKey, identityOf, type Identity } from '../../model/dataset';
import { gapKey, statusOf, type Gap } from '../../model/gap';
import type { Edge, GraphNode } from '../../model/graph';
import { fullName, shortName } from '../../model/names';
import { compareText } from '../../model/text';
import type { Exposure } from '../../model/trace';
import { columnName } from '../../model/wording';
import { buildGraph } from '../graph/build';
import { GraphIndex } from '../graph/graph-index';
import { taggedColumns, waysFrom, type TaggedColumn } from '../graph/tags';
import { traceGraph } from '../graph/trace';
import type { ReportScope } from '../report/scope';
import { unreadGaps } from '../trace/gaps';
import { MESSAGE_SYSTEM, withMessages } from './messages';
import { personalCategory } from './personal-names';

export interface Audit {
  tagged: (NamedColumn & { tags: string[] })[];
  places: ReachedPlace[];
  /** Where the trail is lost, or rests on an assumption. */
  gaps: (Pick<Gap, 'status' | 'reason' | 'message' | 'component'> & {
    from: string[];
    job?: Identity;
    location: string;
  })[];
  /** Untagged columns that no tagged value reaches, and whose names look personal. */
  suggestions: (NamedColumn & { category: string })[];
  /** The places of the entries in the configuration that tag nothing. */
  unusedEntries: string[];
}

interface NamedColumn extends Identity {
  column: string;
}

export interface ReachedPlace extends NamedColumn {
  /** For a log, the console or an e-mail, `namespace` says which, and `name` gives the job and the component. */
  kind: 'dataset' | 'message';
  tags: string[];
  from: NamedColumn;
  exposure: Exposure;
  /** The columns on the shortest of the least masked ways, with both ends. */
  path: string[];
  jobs: Identity[];
  status: 'traced' | Gap['status'];
  location: string;
}

export async function auditOf(scope: ReportScope): Promise<Audit> {
  const { workspace } = scope;
  // A value may come to the chosen jobs through any other.
  const index = new GraphIndex(buildGraph(workspace.jobs().map(withMessages)));
  const isMessage = (key: string): boolean => index.dataset(key).system === MESSAGE_SYSTEM;
  const tagged = [...taggedColumns(index, workspace).values()].filter(({ dataset }) => !isMessage(dataset));
  const named = ({ dataset, column = '' }: GraphNode): NamedColumn => ({
    ...identityOf(index.dataset(dataset)),
    column,
  });
  const shown = (node: GraphNode): string =>
    columnName(isMessage(node.dataset) ? named(node).namespace : scope.nameOf(named(node)), node.column);

  const reached = new Set<string>();
  const lost = new Map<string, { gap: Gap; from: string[] }>();
  const follow = (start: TaggedColumn): ReachedPlace[] => {
    const trace = traceGraph(index, [start], { direction: 'downstream', rows: false });
    for (const gap of trace.gaps)
      lost.set(gapKey(gap), { gap, from: [...(lost.get(gapKey(gap))?.from ?? []), shown(start)] });
    return [...waysFrom(trace)].flatMap(([id, { exposure, edges }]) => {
      if (exposure !== 'influence') reached.add(id);
      const way = edges();
      const last = way.at(-1);
      if (!last || !scope.index.jobs.has(last.job)) return [];
      return {
        ...named(last.target),
        kind: isMessage(last.target.dataset) ? 'message' : 'dataset',
        tags: start.tags,
        from: named(start),
        exposure,
        path: [start, ...way.map(({ target }) => target)].map(shown),
        jobs: distinct(
          way.map(({ job }) => identityOf(index.job(job))),
          identityKey,
        ),
        status: statusOf(way.flatMap(({ gaps }: Edge) => gaps)),
        location: scope.where(
          (isMessage(last.target.dataset) && index.writersOf(last.target.dataset)[0]?.write.place) || last.place,
        ),
      };
    });
  };
  const places = (await scope.each(tagged, follow)).flat();
  const gaps = [...lost.values(), ...unreadGaps(workspace).map((gap) => ({ gap, from: [] }))];
  const suggestions = scope.index.graph.datasets.flatMap((dataset) =>
    dataset.columns.flatMap(({ id, name }) => {
      const category = reached.has(id) ? undefined : personalCategory(name, shortName(dataset));
      return category ? { ...identityOf(dataset), column: name, category } : [];
    }),
  );
  return {
    tagged: tagged.map((node) => ({ ...named(node), tags: node.tags })),
    places: places.sort((a, b) => compareText(fullName(a), fullName(b))),
    gaps: gaps.map(({ gap: { status, reason, message, component, job, place }, from }) => {
      return {
        status,
        reason,
        message,
        component,
        from,
        job: job === undefined ? undefined : identityOf(index.job(job)),
        location: scope.where(place),
      };
    }),
    suggestions,
    unusedEntries: workspace.problems().flatMap(({ code, place }) => (code === 'unused-tag' ? scope.where(place) : [])),
  };
}
