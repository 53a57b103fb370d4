import type { LineageGraph } from '../../model/graph';
import type { PagePictures } from '../../model/report-page';
import { pictureAcross } from './across';
import { CardIndex } from './card-index';
import { searchAcross } from './search';

/** In the HTML report there is no server to ask, so this is built to `dist/pictures.js` and answers in the page. */
export function picturesOf(graph: LineageGraph): PagePictures {
  const cardIndex = new CardIndex(graph);
  const { index } = cardIndex;
  return {
    picture: (view) => pictureAcross(cardIndex, view),
    search: (text) => searchAcross(cardIndex, text),
    portOf(id) {
      if (index.jobs.has(id)) return { card: cardIndex.jobCard(id) };
      if (index.datasets.has(id)) return { card: cardIndex.datasetCard(id) };
      const { dataset, column } = index.column(id);
      return { card: cardIndex.datasetCard(dataset.key), row: column.name };
    },
  };
}
