/** Built to `dist/graph.js`, which defines the global `talendLineageGraph`, and `dist/graph.css`. */
import { pictureAcross } from '../../../../server/src/graph/picture/across';
import { CardIndex } from '../../../../server/src/graph/picture/atlas';
import { searchAcross } from '../../../../server/src/graph/picture/search';
import type { LineageGraph } from '../../../../server/src/model/graph';
import { DEFAULT_VIEW, focusedOn } from '../../../../server/src/model/view';
import { GraphView } from './graph-view';
import type { GraphHost } from './host';
import './graph.css';

export interface MountedGraph {
  /** Centres on a job or a dataset, or lights a column's path. The id is the graph's own. */
  reveal(id: string): Promise<void>;
}

/** Draws a whole graph that the page holds. The element needs a height. */
export function mountGraph(
  element: HTMLElement,
  graph: LineageGraph,
  callbacks: Pick<GraphHost, 'open'>,
): MountedGraph {
  const atlas = new CardIndex(graph);
  const { index } = atlas;
  const shown = new GraphView(element, {
    ...callbacks,
    picture: (view) => pictureAcross(atlas, view),
    search: (text) => searchAcross(atlas, text),
  });
  void shown.show(DEFAULT_VIEW);
  return {
    reveal(id) {
      if (index.jobs.has(id)) return shown.show(focusedOn(shown.view, atlas.jobCard(id)));
      if (index.datasets.has(id)) return shown.show(focusedOn(shown.view, atlas.datasetCard(id)));
      const { dataset, column } = index.column(id);
      const card = atlas.datasetCard(dataset.key);
      return shown.show(focusedOn(shown.view, card, { card, row: column.name }));
    },
  };
}
