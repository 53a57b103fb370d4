import { groupsOf } from '../../model/collections';
import type { Place } from '../../model/place';
import { mergeProblems, type Problem } from '../../model/problem';
import { showName } from '../../naming/rules';
import { showChanges } from '../../workspace/settings/edit-configuration';
import type { ComparedDataset, Comparison, StaleEdge } from './compare';

const EDGES_IN_MESSAGE = 5;

/** Near misses that one rule would mend are one problem, and so are the stale edges of one dataset. */
export function catalogProblems({ source, datasets, staleEdges }: Comparison): Problem[] {
  return mergeProblems([
    ...datasets.flatMap((each) => nearMissProblem(each, source) ?? []),
    ...groupsOf(staleEdges, ({ target }) => showName(target)).map(staleProblem),
  ]);
}

export function summaryOf({ source, datasets, staleEdges, isByNameOnly }: Comparison): string {
  const count = (status: ComparedDataset['status']): number => datasets.filter((each) => each.status === status).length;
  const near = count('near-miss');
  const stale = staleEdges.length > 0 ? ` Stale column edges: ${staleEdges.length}.` : '';
  const caveat = isByNameOnly ? ' The manifest names no server, so hosts were not compared.' : '';
  return `Compared with ${source}: ${count('matched')} matched, ${near} near ${near === 1 ? 'miss' : 'misses'}, ${count('absent')} absent.${stale}${caveat}`;
}

/** One line for each dataset and stale edge, those that need attention first. */
export function comparisonLines({ datasets, staleEdges }: Comparison): string[] {
  const withStatus = (status: ComparedDataset['status']): ComparedDataset[] =>
    datasets.filter((each) => each.status === status);
  return [
    ...withStatus('near-miss').flatMap(({ nearMiss, ...ours }) => [
      `near miss  ${showName(ours)}`,
      ...(nearMiss ? [`  catalog  ${showName(nearMiss.theirs)}`, `  differs  in ${nearMiss.reason}`] : []),
      ...(nearMiss?.fixes.slice(0, 1).map(({ changes }) => `  to join  ${showChanges(changes)}`) ?? []),
    ]),
    ...staleEdges.map((edge) => `stale edge ${showName(edge.target)} ${showEdge(edge)}`),
    ...withStatus('matched').map((ours) => `matched    ${showName(ours)}`),
    ...withStatus('absent').map(
      (ours) => `absent     ${showName(ours)}${ours.isOnlyOurs ? ' (there from Talend only)' : ''}`,
    ),
  ];
}

function nearMissProblem({ nearMiss, uses, ...ours }: ComparedDataset, source: string): Problem | undefined {
  const use = uses.find(({ dataset }) => dataset.spelling);
  if (!nearMiss || !use?.dataset.spelling) return undefined;
  const { theirs, reason, isInNamespace, fixes } = nearMiss;
  const { place, root = place } = use.dataset.spelling;
  const message =
    showName(theirs) === showName(ours)
      ? `${ours.name} is in ${source}, but no column edge will join. They differ in ${reason}.`
      : `${ours.name} is not in ${source}: the nearest dataset differs in ${reason}. Here it is in ${ours.namespace}; the other is ${showName(theirs)}.`;
  return {
    code: 'near-miss',
    message,
    place: isInNamespace ? root : place,
    cause: JSON.stringify(fixes[0]?.changes ?? showName(ours)),
    related: [{ message: `${use.lineage.job.name} uses ${ours.name}`, place }],
    fixes,
  };
}

function staleProblem(edges: [StaleEdge, ...StaleEdge[]]): Problem {
  const [{ target, writer }] = edges;
  const more = edges.length > EDGES_IN_MESSAGE ? `; and ${edges.length - EDGES_IN_MESSAGE} more` : '';
  const listed = edges.slice(0, EDGES_IN_MESSAGE).map(showEdge).join('; ');
  const place: Place = writer.dataset.spelling?.place ?? writer.lineage.place;
  const message = `Marquez still holds column edges to ${target.name} that no job has: ${listed}${more}.`;
  return { code: 'stale-column-edge', message, place, cause: showName(target) };
}

function showEdge({ column, source }: StaleEdge): string {
  return `${column} <- ${showName(source)} ${source.column}`;
}

/** The comparison as `--format json` prints it. */
export function comparisonJson({ source, isByNameOnly, datasets, staleEdges, faults }: Comparison): object {
  return {
    source,
    isByNameOnly,
    datasets: datasets.map(({ namespace, name, status, isOnlyOurs, nearMiss, uses }) => ({
      ...{ namespace, name, status, isOnlyOurs },
      ...(nearMiss && { nearest: nearMiss.theirs, reason: nearMiss.reason, fixes: nearMiss.fixes }),
      jobs: [...new Set(uses.map(({ lineage }) => lineage.job.name))],
    })),
    staleEdges: staleEdges.map(({ source: from, target, column }) => ({ from, to: { ...target, column } })),
    faults,
  };
}
