import { svg } from './dom';
import type { Scene } from './scene';

const PAINT = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-opacity',
  'stroke-width',
  'stroke-dasharray',
  'stroke-linecap',
  'stroke-linejoin',
  'opacity',
  'paint-order',
];
const TYPE = ['font-family', 'font-size', 'font-weight'];
/** Browsers refuse a larger canvas. */
const [MAX_SIDE, MAX_PIXELS] = [16_000, 60_000_000];

/** The whole picture as an SVG document that needs no style sheet. */
export function toSvg({ root, bounds }: Scene, background: string): string {
  const copy = root.cloneNode(true) as SVGElement;
  const originals = root.querySelectorAll('*');
  copy.querySelectorAll('*').forEach((element, index) => {
    if (element.matches('title')) return;
    const style = getComputedStyle(originals[index] as Element);
    const properties = element.matches('g') ? ['opacity'] : element.matches('text') ? [...PAINT, ...TYPE] : PAINT;
    for (const name of properties) element.setAttribute(name, style.getPropertyValue(name));
    for (const name of ['tabindex', 'role']) element.removeAttribute(name);
  });
  for (const reach of copy.querySelectorAll('.tl-reach')) reach.remove();
  const { x, y, width, height } = bounds;
  const page = svg(
    'svg',
    { viewBox: `${x} ${y} ${width} ${height}`, width, height },
    svg('rect', { ...bounds, fill: background }),
    copy,
  );
  // XML has no way to write control characters, which a name may hold.
  return new XMLSerializer().serializeToString(page).replace(/(?![\t\n\r])\p{Cc}/gu, '\uFFFD');
}

/** In base 64. */
export async function toPng(scene: Scene, background: string): Promise<string> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(toSvg(scene, background))}`;
  await image.decode();
  const { width, height } = scene.bounds;
  const scale = Math.min(2, MAX_SIDE / width, MAX_SIDE / height, Math.sqrt(MAX_PIXELS / (width * height)));
  const canvas = Object.assign(document.createElement('canvas'), { width: width * scale, height: height * scale });
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL('image/png').split(',')[1] ?? '';
}
