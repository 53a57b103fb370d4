import { textAt, type PlacedText } from '../model/place';
import type { Settings, TableRow } from './settings';

export type ComponentSettings = Pick<Settings, 'has' | 'text' | 'value' | 'isOn' | 'table'>;

/**
 * A component's settings, whichever way it stores them. Those in a JSON `PROPERTIES` blob are named by their path,
 * such as `connection.account`.
 */
export function componentSettings(settings: Settings): ComponentSettings {
  const known = withProperties.get(settings);
  if (known) return known;
  const blob = settings.text('PROPERTIES');
  const result = blob?.text.startsWith('{') ? new JsonSettings(settings, blob) : settings;
  withProperties.set(settings, result);
  return result;
}

const withProperties = new WeakMap<Settings, ComponentSettings>();

type JsonObject = Record<string, unknown>;

class JsonSettings implements ComponentSettings {
  private byId?: Map<unknown, JsonObject>;
  private readonly root: unknown;

  constructor(
    private readonly plain: Settings,
    private readonly blob: PlacedText,
  ) {
    try {
      this.root = JSON.parse(blob.text);
    } catch {
      // The settings are then missing, which their component reports.
    }
  }

  has(name: string): boolean {
    return this.text(name) !== undefined;
  }

  text(name: string): PlacedText | undefined {
    const stored = this.stored(name);
    if (stored === undefined) return name === 'PROPERTIES' ? undefined : this.plain.text(name);
    return this.placed(this.scalar(stored));
  }

  value(name: string): string {
    return this.text(name)?.text ?? '';
  }

  isOn(name: string): boolean {
    return this.value(name) === 'true';
  }

  /** A table is an object with one list for each of its columns. */
  table(name: string): TableRow[] {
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
