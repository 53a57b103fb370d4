import type { Place } from '../../../../../server/src/model/place';
import { button, html } from '../dom';

/** A label that leads to its place in the text, if it has one. */
export function linkTo(place: Place | undefined, label: string, open: (place: Place) => void): HTMLElement {
  return place ? button({ class: 'tl-link' }, () => open(place), label) : html('b', {}, label);
}
