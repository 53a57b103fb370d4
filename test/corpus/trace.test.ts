import { readdirSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openWorkspace } from '../../server/src/api/open-workspace';
import { append, distinct } from '../../server/src/model/collections';
import { farEnd, nodeOf, type Direction, type Edge, type GraphNode, type JobRead } from '../../server/src/model/graph';
import { fullName } from '../../server/src/model/names';
import { buildEvents } from '../../server/src/openlineage/events';
import { storableName } from '../../server/src/openlineage/limits';
import { diffLineage } from '../../server/src/views/diff/diff';
import { buildGraph } from '../../server/src/views/graph/build';
import { EdgeFinder } from '../../server/src/views/graph/edge-finder';
import { findNode } from '../../server/src/views/graph/find';
import { GraphIndex } from '../../server/src/views/graph/graph-index';
import { isReadersOwn } from '../../server/src/views/graph/positions';
import { isReadersOwn } from '../../server/src/views/graph/positions';
import { traceGraph, type GraphTrace } from '../../server/src/views/graph/trace';
import type { Workspace } from '../../server/src/workspace/workspace';

const CORPUS = path.resolve(__dirname, '../../../shared/corpus');
const DIRECTIONS: Direction[] = ['upstream', 'downstream'];
const projects = readdirSync(CORPUS, { withFileTypes: true }).filter((entry) => entry.isDirectory());

describe.each(projects.map(({ name }) => name))('%s', (project) => {
  let workspace: Workspace;
  let index: GraphIndex;
  let datasets: GraphNode[];
  let columns: GraphNode[];

  beforeAll(async () => {
    workspace = await openWorkspace({ roots: [path.join(CORPUS, project)] });
    await workspace.index();
    index = new GraphIndex(buildGraph(workspace.jobs()));
    datasets = index.graph.datasets.map((dataset) => nodeOf(dataset));
    columns = index.graph.datasets.flatMap((dataset) => dataset.columns.map(({ name }) => nodeOf(dataset, name)));
    // A trace calls a file's column by its writer's name, whatever a reader calls it.
    columns = columns.filter((node) => !isReadersOwn(index, node));
  }, 300_000);
  afterAll(async () => {
    await workspace.close();
    // The suite's closures outlive it, and would keep every project in memory.
    [workspace, index] = [undefined as never, undefined as never];
  });

  const traceAll = (nodes: GraphNode[], direction: Direction, rows = false) =>
    new Map(nodes.map((node) => [node.id, traceGraph(index, [node], { direction, rows })]));
  /** A `*` on the way stands for each column of its dataset. */
  const holds = ({ stops }: GraphTrace, { id, dataset, column }: GraphNode) =>
    stops.has(id) || (column !== undefined && stops.has(nodeOf(index.dataset(dataset), '*').id));

  test('what lies downstream of something has it upstream, and the other way round', () => {
    const all = [...datasets, ...columns.filter(({ column }) => column !== '*')];
    const [up, down] = [traceAll(all, 'upstream'), traceAll(all, 'downstream')];
    const unanswered = (asked: typeof up, back: typeof up) =>
      all.flatMap((start) =>
        [...asked.get(start.id)!.stops.keys()]
          .filter((id) => back.has(id) && !holds(back.get(id)!, start))
          .map((id) => [start.id, id]),
      );
    expect([...unanswered(up, down), ...unanswered(down, up)]).toEqual([]);
  });

  test('a column that decides rows downstream is upstream of those rows', () => {
    const firstColumns = distinct(columns, ({ dataset }) => dataset);
    const [up, down] = [traceAll(firstColumns, 'upstream', true), traceAll(columns, 'downstream', true)];
    const disagreements = firstColumns.flatMap((target) =>
      columns.flatMap((source) => {
        const [fromSource, fromTarget] = [down.get(source.id)!, up.get(target.id)!];
        const isMissedUpstream = fromSource.stops.has(target.dataset) && !holds(fromTarget, source);
        const isMissedDownstream =
          fromTarget.stops.has(source.id) && !fromSource.stops.has(target.dataset) && !holds(fromSource, target);
        return source.column !== '*' && target.column !== '*' && (isMissedUpstream || isMissedDownstream)
          ? [[source.id, target.id]]
          : [];
      }),
    );
    expect(disagreements).toEqual([]);
  });

  test.each(DIRECTIONS)(
    '%s, a trace reaches what the exported events do, and more only by a stated assumption',
    (direction) => {
      const links = new Map<string, string[]>();
      const link = (source: string, target: string) =>
        direction === 'upstream' ? append(links, target, source) : append(links, source, target);
      const rowEdges = new Set<string>();
      for (const { outputs, eventType } of buildEvents(workspace.jobs())) {
        for (const { namespace, name, facets } of eventType === 'COMPLETE' ? outputs : []) {
          for (const [field, { inputFields }] of Object.entries(facets.columnLineage?.fields ?? {})) {
            for (const from of inputFields)
              link(`${from.namespace} ${from.name} ${from.field}`, `${namespace} ${name} ${field}`);
          }
          for (const from of facets.columnLineage?.dataset ?? [])
            rowEdges.add(`${from.namespace} ${from.name} ${from.field} ${namespace} ${name}`);
        }
      }
      const exported = ({ dataset, column }: GraphNode) => {
        const { namespace, name } = index.dataset(dataset);
        return [namespace, storableName(name), ...(column === undefined ? [] : [storableName(column)])].join(' ');
      };

      const keyOf = ({ job, source, target }: Edge) => [job, source.id, target.id].join('\n');
      // Both start an edge from a file at the writer's name for the column. Only a trace can start at a reader's.
      const asWritten = (edge: Edge, reads: JobRead[]) =>
        reads
          .find(({ dataset }) => dataset === edge.source.dataset)
          ?.writtenAs?.[edge.source.id]?.map((name) => ({
            ...edge,
            source: nodeOf(index.dataset(edge.source.dataset), name),
          })) ?? [edge];
      const ofJobs = new Set(
        index.graph.jobs.flatMap(({ edges, reads }) => edges.flatMap((edge) => asWritten(edge, reads)).map(keyOf)),
      );
      const starts = columns.filter((node) => !isReadersOwn(index, node));
      for (const [id, { stops }] of traceAll(starts, direction)) {
        const inEvents = new Set([exported(stops.get(id)!)]);
        for (const each of inEvents) for (const next of links.get(each) ?? []) inEvents.add(next);
        const certain = new Set([id]);
        for (const each of certain) {
          for (const edge of stops.get(each)!.edges) {
            if (ofJobs.has(keyOf(edge))) certain.add(farEnd(edge, direction).id);
            else expect(edge.gaps).not.toEqual([]);
          }
        }
        expect([...certain].map((each) => exported(stops.get(each)!)).sort()).toEqual([...inEvents].sort());
      }

      const finder = new EdgeFinder(index, direction);
      const decided = [...datasets, ...columns]
        .flatMap((node) => finder.influences(node))
        .filter((edge) => ofJobs.has(keyOf(edge)));
      const found = new Set(decided.map((edge) => `${exported(edge.source)} ${exported(edge.target)}`));
      expect([...found].sort()).toEqual([...rowEdges].sort());
    },
  );

  test('every candidate that a refusal can list is found by that name', () => {
    const found = index.graph.datasets.map((dataset) => findNode(index, fullName(dataset)).id);
    expect(found).toEqual(datasets.map(({ id }) => id));
  });

  test('moving every component and renaming every numbered flow is no change', async () => {
    const before = workspace.jobs();
    for (const { job } of before) {
      const text = workspace.textOf(job.file)!;
      const flows = new Set([...text.matchAll(/<connection [^>]*label="(row\d+)"/g)].map(([, label]) => label));
      const renamed = text.replace(/(?<=^|\W|&#x[9AD];)row\d+\b/g, (name) =>
        flows.has(name) ? `renamed_${name}` : name,
      );
      workspace.setOpenText(
        job.file,
        renamed.replace(/posY="(-?\d+)"/g, (_, y) => `posY="${Number(y) + 32}"`),
      );
    }
    await workspace.index();
    // An identical copy of a job was hidden, and now differs from it.
    const after = workspace.jobs().filter(({ job }) => before.some((each) => each.job.file === job.file));
    expect(after).toHaveLength(before.length);
    const { jobs } = diffLineage(before, after);
    expect(
      jobs.flatMap(({ job, differences }) => differences.map(({ column, aspects }) => [job.name, column, aspects])),
    ).toEqual([]);
  }, 300_000);
});
