import { escapeDirectionMarks } from '../../../../server/src/model/text';

type Attributes = Record<string, string | number | boolean | undefined>;
/** A string becomes a text node, so nothing from a job is ever read as markup. */
type Child = Node | string | false | undefined;

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = html('button', { type: 'button', 'aria-label': attributes.title, ...attributes }, ...children);
  made.addEventListener('click', onClick);
  return made;
}

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}

function fill<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined)
      element.setAttribute(name, name === 'title' ? escapeDirectionMarks(String(value)) : String(value));
  for (const child of children)
    if (child) element.append(typeof child === 'string' ? escapeDirectionMarks(child) : child);
  return element;
}
