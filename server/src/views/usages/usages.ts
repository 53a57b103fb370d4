import { append, distinct, groupsOf, oncePerObject } from '../../model/collections';
import { identityKey, identityOf, type Dataset } from '../../model/dataset';
import { gapKey, type Gap, type GapReason } from '../../model/gap';
import { withViews, type ComponentLineage, type FlowColumn, type JobLineage } from '../../model/job-lineage';
import { startOfRange, type Locate, type Place } from '../../model/place';
import type { Usage, UsagesAnswer, UsagesQuestion } from '../../model/usages';
import type { Workspace } from '../../workspace/workspace';
import { buildOutline } from '../graph/build';
import { findNodes } from '../graph/find';
import { GraphIndex } from '../graph/graph-index';
import { graphOnTheWay } from '../graph/on-the-way';
import { traceGraph, type GraphTrace } from '../graph/trace';
import { showGap, unreadGaps } from '../trace/gaps';
import { droppedIn } from './dropped';
import { usesIn } from './in-component';

const UNREAD_SQL: GapReason[] = ['unparsed-sql', 'unsupported-sql', 'limit'];

/** Throws `Refusal` for a name that is unknown or ambiguous. */
export function answerUsages(
  workspace: Workspace,
  jobs: JobLineage[],
  question: UsagesQuestion,
  locate: Locate,
): UsagesAnswer {
  const outline = new GraphIndex(buildOutline(jobs));
  const nodes = findNodes(outline, question.dataset, question.column, { allNamesakes: true });
  const index = graphOnTheWay(jobs, outline, nodes, 'downstream');
  const subjects = nodes.map(({ dataset, column }) => ({ dataset: index.dataset(dataset), column }));
  // Finding what is dropped reads the job's file, so it waits until a column is selected there.
  const droppedTest = oncePerObject((lineage: JobLineage) => droppedIn(workspace, lineage));

  const jobsThatMayName = searchAmong(withViews(jobs));
  const doubts: Gap[] = [];
  const usages = subjects.flatMap((subject, position) =>
    jobsThatMayName(subject.dataset).flatMap((lineage) =>
      lineage.components.flatMap((component): Usage[] => {
        const isDropped = (column: FlowColumn): boolean => droppedTest(lineage)(column);
        const uses = usesIn(lineage, component, subject, isDropped);
        if (uses[0]?.kind === 'mentioned')
          doubts.push(...component.gaps.map((gap) => ({ ...gap, job: identityKey(lineage.job) })));
        return groupsOf(uses, ({ place }) => place.file).map((inFile) => ({
          subject: position,
          job: identityOf(lineage.job),
          component: component.name,
          componentType: component.type,
          uses: [...new Set(inFile.map(({ kind }) => kind))],
          through: throughOf(lineage, component, inFile[0].place),
          location: startOfRange(locate(inFile[0].place)),
        }));
      }),
    ),
  );
  const writes = ({ uses }: Usage): number =>
    Number(uses.some((use) => /written|key|created|emptied|deleted/.test(use)));
  const trace = traceGraph(index, nodes, { direction: 'downstream', rows: true });
  const gaps = distinct([...doubts, ...trace.gaps, ...unreadGaps(workspace)], gapKey);
  return {
    formatVersion: 1,
    subjects: subjects.map(({ dataset, column }) => ({ ...identityOf(dataset), column })),
    usages: usages.sort((a, b) => a.subject - b.subject || writes(b) - writes(a)),
    affected: affectedIn(index, trace),
    complete: gaps.length === 0,
    gaps: gaps.map((gap) => showGap(gap, index, locate)),
  };
}

/** Gives the jobs that may name a dataset, in their order. A statement that was not understood may name any table. */
function searchAmong(jobs: JobLineage[]): (dataset: Dataset) => JobLineage[] {
  const [users, unread] = [new Map<string, number[]>(), [] as number[]];
  jobs.forEach(({ inputs, outputs, gaps }, at) => {
    for (const { dataset } of [...inputs, ...outputs]) append(users, dataset.key, at);
    if (gaps.some(({ status, reason }) => status === 'unknown' && UNREAD_SQL.includes(reason))) unread.push(at);
  });
  return ({ key, kind }) =>
    [...new Set([...(users.get(key) ?? []), ...(kind === 'table' ? unread : [])])]
      .sort((a, b) => a - b)
      .map((at) => jobs[at] as JobLineage);
}

function throughOf({ job }: JobLineage, component: ComponentLineage, { file }: Place): Usage['through'] {
  if (job.kind === 'view') return 'view';
  if (file === component.place.file || file === job.file) return undefined;
  return file.endsWith('.item') ? 'routine' : 'procedure';
}

function affectedIn(index: GraphIndex, { starts, stops }: GraphTrace): UsagesAnswer['affected'] {
  const isStart = new Set(starts.map(({ id }) => id));
  const arriving = [...stops.values()].flatMap(({ edges }) => edges).filter(({ target }) => !isStart.has(target.id));
  const named = (ids: string[]): UsagesAnswer['affected'][number]['readBy'] =>
    [...new Set(ids)].map((id) => identityOf(index.job(id)));
  return groupsOf(arriving, ({ target }) => target.dataset).map((edges) => {
    const reached = edges.flatMap(({ target }) => stops.get(target.id) ?? []);
    return {
      ...identityOf(index.dataset(edges[0].target.dataset)),
      columns: [...new Set(edges.flatMap(({ target }) => target.column ?? []))],
      writtenBy: named(edges.map(({ job }) => job)),
      readBy: named(reached.flatMap((stop) => [...stop.edges.map(({ job }) => job), ...stop.readers])),
    };
  });
}
