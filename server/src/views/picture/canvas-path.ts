import { groupBy } from '../../model/collections';
import type { Dataset } from '../../model/dataset';
import { originsOf } from '../../model/origins';
import { cardId, cardName, directionsOf, portKey, type Port, type View } from '../../model/view';
import type { Canvas, CanvasColumn, ColumnLink } from './canvas';

export function portOf({ component, id }: CanvasColumn): Port {
  return { card: componentId(component), row: id };
}

/** The column of a dataset that a component's column is written to or read from, for the view across jobs. */
export function datasetPortOf(canvas: Canvas, port: Port): Port | undefined {
  const [found] = findColumns(canvas, port);
  const written =
    found?.flow.role === 'written' && canvas.datasetsOf(found.component).find(({ name }) => name === found.flow.name);
  if (written) return { card: cardId('dataset', written), row: found.column.name };
  const origins = found?.column.steps.flatMap((step) => originsOf(step).origins) ?? [];
  const [only] = origins;
  return only?.kind === 'identity' && origins.length === 1
    ? { card: cardId('dataset', only.dataset), row: only.column }
    : undefined;
}

/** A dataset's column, as selected across jobs, is found wherever the job writes it, or else reads it. */
export function findColumns(canvas: Canvas, { card, row }: Port): CanvasColumn[] {
  const all = [...canvas.columns.values()].flat();
  const { kind, name, namespace } = cardName(card);
  if (kind === 'component') return all.filter(({ component, id }) => component.name === name && id === row);
  const isSame = (dataset: Dataset, column: string): boolean => {
    const fold = (text = ''): string => (dataset.ignoresColumnCase ? text.toLowerCase() : text);
    return dataset.namespace === namespace && fold(dataset.name) === fold(name) && fold(column) === fold(row);
  };
  const isWritten = ({ component, flow, column }: CanvasColumn): boolean =>
    flow.role === 'written' &&
    canvas.datasetsOf(component).some((dataset) => dataset.name === flow.name && isSame(dataset, column.name));
  const isRead = ({ component, column }: CanvasColumn): boolean =>
    component.reads.length > 0 &&
    column.steps.some((step) => originsOf(step).origins.some((origin) => isSame(origin.dataset, origin.column)));
  return all.filter(all.some(isWritten) ? isWritten : isRead);
}

/** The links that lead to a column and on from it, as far as the view wants them. */
export function litLinks(canvas: Canvas, start: CanvasColumn, view: View): ColumnLink[] {
  const columnLinks = canvas.columnLinks.filter((columnLink) => columnLink.to || view.influences);
  const keyOf = (column?: CanvasColumn): string => (column ? portKey(portOf(column)) : '');
  return directionsOf(view).flatMap((direction) => {
    const [near, far] = direction === 'upstream' ? (['to', 'from'] as const) : (['from', 'to'] as const);
    const onward = groupBy(columnLinks, (columnLink) => keyOf(columnLink[near]));
    const reached = new Set([start]);
    const path: ColumnLink[] = [];
    for (const column of reached) {
      for (const columnLink of onward.get(keyOf(column)) ?? []) {
        path.push(columnLink);
        const next = columnLink[far];
        if (next) reached.add(next);
      }
    }
    const deciding = new Set(direction === 'upstream' ? start.flow.influences.map(({ step }) => step) : []);
    return [...path, ...columnLinks.filter(({ influence }) => influence && deciding.has(influence.step))];
  });
}

export function componentId({ name }: { name: string }): string {
  return cardId('component', { name });
}
