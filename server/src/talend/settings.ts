import { textAt, type Place, type PlacedText } from '../model/place';
import type { XmlElement } from './xml';

export type TableRow = Record<string, PlacedText | undefined>;

/** The `elementParameter` children of a job, a component or a link. */
export class Settings {
  private readonly elements = new Map<string, XmlElement>();
  /** A connection's settings are read for each component that uses it, and a child's for each call. */
  private texts?: Map<string, PlacedText>;

  constructor(owner: XmlElement | undefined) {
    for (const element of owner?.children ?? []) {
      if (element.name === 'elementParameter') this.elements.set(element.value('name') ?? '', element);
    }
  }

  get names(): string[] {
    return [...this.elements.keys()];
  }

  has(name: string): boolean {
    return this.elements.has(name);
  }

  text(name: string): PlacedText | undefined {
    const element = this.elements.get(name);
    if (!element) return undefined;
    const texts = (this.texts ??= new Map<string, PlacedText>());
    if (!texts.has(name)) texts.set(name, cellText(element));
    return texts.get(name);
  }

  value(name: string): string {
    return this.elements.get(name)?.value('value') ?? '';
  }

  isOn(name: string): boolean {
    return this.value(name) === 'true';
  }

  /** The kind of control that Studio shows, such as `PASSWORD`. */
  field(name: string): string | undefined {
    return this.elements.get(name)?.value('field');
  }

  place(name: string): Place | undefined {
    return this.elements.get(name)?.startTag;
  }

  /** Cells are stored as one flat list: a column that comes again starts the next row. */
  table(name: string): TableRow[] {
    const rows: TableRow[] = [];
    let row: TableRow | undefined;
    for (const cell of this.elements.get(name)?.children ?? []) {
      const column = cell.value('elementRef') ?? '';
      if (!row || column in row) rows.push((row = Object.create(null) as TableRow));
      row[column] = cellText(cell);
    }
    return rows;
  }
}

function cellText(element: XmlElement): PlacedText {
  const value = element.text('value') ?? textAt('', element.startTag);
  if (element.value('hexValue') !== 'true' || !/^(?:[\da-f]{2})*$/i.test(value.text)) return value;
  const bytes = Uint8Array.from(value.text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  return textAt(new TextDecoder().decode(bytes), value.place);
}
