import { distinct } from '../../model/collections';
import type { Identity } from '../../model/dataset';
import { cardId, cardName, DEFAULT_VIEW, portKey, type Port } from '../../model/view';
import type { Canvas } from './canvas';
import { datasetPortOf, findColumns, litLinks, portOf } from './canvas-path';

/** The dataset's column that stands for a component's. One in the middle of a job stands for the only one it is written to. */
export function carriedOut(canvas: Canvas, port: Port): Port | undefined {
  const onward = findColumns(canvas, port).flatMap((start) =>
    litLinks(canvas, start, { ...DEFAULT_VIEW, direction: 'downstream', influences: false }),
  );
  const written = onward.flatMap(({ to }) => (to?.flow.role === 'written' && datasetPortOf(canvas, portOf(to))) || []);
  return datasetPortOf(canvas, port) ?? (distinct(written, portKey).length === 1 ? written[0] : undefined);
}

/** Another source may be of another context, where the same dataset has another namespace. */
export function carriedTo(datasets: Iterable<Identity>, port: Port | undefined): Port | undefined {
  if (!port) return undefined;
  const { kind, namespace, name } = cardName(port.card);
  const alike =
    kind === 'dataset' ? [...datasets].filter((each) => each.name.toLowerCase() === name.toLowerCase()) : [];
  if (alike.some((each) => each.namespace === namespace)) return port;
  const [only, other] = new Set(alike.map((each) => cardId('dataset', each)));
  return only && !other ? { ...port, card: only } : port;
}
