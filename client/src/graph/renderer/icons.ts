import { svg } from './dom';

/** Strokes in a square of 16. */
const PATHS = {
  table: 'M2.5 4c0-2.4 11-2.4 11 0s-11 2.4-11 0v8c0 2.4 11 2.4 11 0V4M2.5 8c0 2.4 11 2.4 11 0',
  file: 'M3.5 1.5h5.5l3.5 3.5v9.5h-9zM9 1.5V5h3.5M5.8 8.5h4.4M5.8 11.3h4.4',
  topic: 'M2 4h12M2 8h9M2 12h12M11.5 6l2.5 2-2.5 2',
  endpoint: 'M8 2a6 6 0 100 12A6 6 0 008 2zM2 8h12M8 2c-3.2 3-3.2 9 0 12M8 2c3.2 3 3.2 9 0 12',
  job: 'M8 1.5l5.7 3.2v6.6L8 14.5l-5.7-3.2V4.7zM6.6 5.7v4.6L10.4 8z',
  mapper: 'M1.5 4H4c4 0 3 8 7 8h3M1.5 12H4c4 0 3-8 7-8h3M12.3 2l2 2-2 2M12.3 10l2 2-2 2',
  component: 'M4.5 4.5h7v7h-7zM1.5 8h3M11.5 8h3',
  joblet: 'M2 2h5v5H2zM9 9h5v5H9zM7 4.5h4.5V9',
  column: 'M5.5 2h5v12h-5zM5.5 6h5',
  search: 'M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.3 10.3L14 14',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  close: 'M4 4l8 8M12 4l-8 8',
  back: 'M7 3.5L2.5 8 7 12.5M2.5 8h11',
  follow: 'M8 4a4 4 0 100 8 4 4 0 000-8zM8 1v4M8 11v4M1 8h4M11 8h4',
  overview: 'M2 2h5v5H2zM9 2h5v5H9zM2 9h5v5H2zM9 9h5v5H9z',
};

export type IconName = keyof typeof PATHS;

export function iconPath(name: IconName, x = 0, y = 0): SVGPathElement {
  return svg('path', { class: 'tl-icon', d: PATHS[name], transform: `translate(${x} ${y})` });
}

export function icon(name: IconName): SVGSVGElement {
  return svg('svg', { width: 16, height: 16, viewBox: '0 0 16 16', 'aria-hidden': true }, iconPath(name));
}
