import { textAt, type PlacedText } from '../model/place';
import type { XmlElement } from './xml-element';

export type TableRow = Record<string, PlacedText | undefined>;

/** The `elementParameter` children of a job, a component or a link. */
export class Settings {
  private readonly elements = new Map<string, XmlElement>();
  /** Decoded values are kept, because every component that uses a connection reads that connection's settings. */
  private texts?: Map<string, PlacedText>;

  constructor(owner: XmlElement | undefined) {
    for (const element of owner?.children ?? []) {
      if (element.name === 'elementParameter') this.elements.set(element.value('name') ?? '', element);
    }
  }

  names(): string[] {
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

  /** Talend stores a table's cells as one flat list, so a column that comes again starts the next row. */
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

/**
 * Newer components, such as Snowflake's, keep their settings in one JSON `PROPERTIES` value. This names those by their
 * path, as in `connection.account`. Other components' settings are returned as they are.
 */
export function componentSettings(settings: Settings): Settings {
  const known = withProperties.get(settings);
  if (known) return known;
  const blob = settings.text('PROPERTIES');
  const result = blob?.text.startsWith('{') ? new JsonSettings(settings, blob) : settings;
  withProperties.set(settings, result);
  return result;
}

const withProperties = new WeakMap<Settings, Settings>();

type JsonObject = Record<string, unknown>;

class JsonSettings extends Settings {
  private byId?: Map<unknown, JsonObject>;
  private readonly root: unknown;

  constructor(
    private readonly plain: Settings,
    private readonly blob: PlacedText,
  ) {
    super(undefined);
    try {
      this.root = JSON.parse(blob.text);
    } catch {
      // With damaged JSON every setting is missing, and the component's handler reports those that it needs.
    }
  }

  override names(): string[] {
    const below = (owner: unknown, prefix: string): string[] =>
      Object.entries(isObject(owner) ? owner : {}).flatMap(([key, value]) =>
        isObject(value) && 'storedValue' in value ? [prefix + key] : below(value, `${prefix}${key}.`),
      );
    return [...this.plain.names().filter((name) => name !== 'PROPERTIES'), ...below(this.root, '')];
  }

  override has(name: string): boolean {
    return this.text(name) !== undefined;
  }

  override text(name: string): PlacedText | undefined {
    const stored = this.stored(name);
    if (stored === undefined) return name === 'PROPERTIES' ? undefined : this.plain.text(name);
    return this.placed(this.scalar(stored));
  }

  override value(name: string): string {
    return this.text(name)?.text ?? '';
  }

  /** The JSON holds a table by column: `{ "key": ["a", "b"], "value": [1, 2] }`. */
  override table(name: string): TableRow[] {
    const table = this.at(name);
    if (!isObject(table)) return this.plain.table(name);
    const rows: TableRow[] = [];
    for (const column of Object.keys(table)) {
      const stored = this.resolve(this.stored(`${name}.${column}`));
      const cells = isObject(stored) ? stored['@items'] : stored;
      if (Array.isArray(cells))
        cells.forEach((cell, index) => ((rows[index] ??= {})[column] = this.placed(this.scalar(cell))));
    }
    return rows;
  }

  private stored(path: string): unknown {
    const property = this.at(path);
    return isObject(property) && 'storedValue' in property ? property.storedValue : undefined;
  }

  private at(path: string): unknown {
    return path.split('.').reduce((owner, key) => (isObject(owner) ? this.resolve(owner[key]) : undefined), this.root);
  }

  private resolve(value: unknown): unknown {
    return isObject(value) && '@ref' in value ? (this.byId ??= objectsById(this.root)).get(value['@ref']) : value;
  }

  private scalar(stored: unknown): string {
    const value = this.resolve(stored);
    const inner = isObject(value) ? (value.value ?? value.name) : value;
    return inner === null || inner === undefined || typeof inner === 'object' ? '' : String(inner);
  }

  private placed(text: string): PlacedText {
    const encoded = `"storedValue":${JSON.stringify(text)}`;
    const start = text ? this.blob.text.indexOf(encoded) : -1;
    return textAt(text, start < 0 ? this.blob.placeOf(0, 1) : this.blob.placeOf(start, start + encoded.length));
  }
}

function objectsById(root: unknown): Map<unknown, JsonObject> {
  const byId = new Map<unknown, JsonObject>();
  for (const pending = [root]; pending.length > 0;) {
    const value = pending.pop();
    if (isObject(value) && '@id' in value) byId.set(value['@id'], value);
    if (typeof value === 'object' && value !== null) for (const inner of Object.values(value)) pending.push(inner);
  }
  return byId;
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
