import path from 'node:path';
import { LineageService } from '../../server/src/api/service';
import { nodeOf, type GraphNode, type LineageGraph } from '../../server/src/model/graph';
import { buildGraph } from '../../server/src/views/graph/build';
import { GraphIndex } from '../../server/src/views/graph/graph-index';
import { traceGraph } from '../../server/src/views/graph/trace';

export const LICASA = path.join(__dirname, '../../../shared/corpus/CEID-GRUPO5__LICASA_DW');

export async function graphOfProject(project: string): Promise<LineageGraph> {
  return buildGraph(await new LineageService({ roots: [project] }).jobs());
}

/** For each column, every edge on its way in both directions, as `from -> to in job (doubt)`. */
export function columnPaths(graph: LineageGraph): Record<string, string[]> {
  const index = new GraphIndex(graph);
  const nameOf = ({ dataset, column }: GraphNode) => {
    const { namespace, name } = index.dataset(dataset);
    return `${namespace} ${name}:${column}`;
  };
  const starts = graph.datasets.flatMap((dataset) => dataset.columns.map(({ name }) => nodeOf(dataset, name)));
  const pathOf = (start: GraphNode) =>
    (['upstream', 'downstream'] as const)
      .flatMap((direction) => [...traceGraph(index, [start], { direction, rows: false }).stops.values()])
      .flatMap(({ edges }) => edges)
      .map(({ source, target, job, gaps }) => {
        const doubts = [...new Set(gaps.map(({ reason }) => reason))].sort();
        return `${nameOf(source)} -> ${nameOf(target)} in ${index.job(job).name} (${doubts})`;
      })
      .sort();
  return Object.fromEntries(starts.map((start) => [nameOf(start), pathOf(start)]));
}
