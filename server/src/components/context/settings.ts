import { hole, text, withoutFileText, type Value } from '../../java/value';
import { groupBy } from '../../model/collections';
import type { PlacedText } from '../../model/place';
import type { NamePart } from '../../naming/name-part';
import { componentSettings, type Settings, type TableRow } from '../../talend/settings';
import type { ComponentContext } from './index';

const ADDRESS = /(?:host|hostname|server|url|account|endpoint|bucket|broker_list|fs_default_name)$/i;

/** A component's settings, as they are stored and as the Java that most of them are. */
export class ComponentSettings {
  private readonly stored: Settings;
  private readonly parts = new Map<string, NamePart>();
  private readonly hidden = new Set<string>();

  constructor(private readonly context: ComponentContext) {
    this.stored = componentSettings(context.component.settings);
  }

  /** Whether they are kept in one JSON value, as those of Snowflake's and Salesforce's components are. */
  get areJson(): boolean {
    return this.stored !== this.context.component.settings;
  }

  get names(): string[] {
    return this.stored.names();
  }

  /** From now on these count as missing. A handler says which in its `Declaration`. */
  hide(names: string[]): void {
    for (const name of names) this.hidden.add(name);
  }

  has(name: string): boolean {
    return !this.hidden.has(name) && this.stored.has(name);
  }

  /** The stored text, with its place, of the first of these settings that the component has. */
  text(...names: string[]): PlacedText | undefined {
    return this.shown(names)
      .map((name) => this.stored.text(name))
      .find(Boolean);
  }

  /** The first of these settings that is not blank. It suits a list's choice or a column's name, which are not Java. */
  value(...names: string[]): string {
    return (
      this.shown(names)
        .map((name) => this.stored.value(name))
        .find(Boolean) ?? ''
    );
  }

  /** Whether any of these checkboxes is ticked. */
  isOn(...names: string[]): boolean {
    return this.shown(names).some((name) => this.stored.isOn(name));
  }

  table(name: string): TableRow[] {
    return this.hidden.has(name) ? [] : this.stored.table(name);
  }

  /** One column of a table. With `checkbox`, only from the rows in which that other column is ticked. */
  cells(table: string, column: string, checkbox?: string): (PlacedText | undefined)[] {
    return this.table(table).flatMap((row) => (!checkbox || row[checkbox]?.text === 'true' ? [row[column]] : []));
  }

  /** The texts of `cells`, which usually name columns of the schema. */
  texts(table: string, column: string, checkbox?: string): string[] {
    return this.cells(table, column, checkbox).map((cell) => cell?.text ?? '');
  }

  /** The rows of a table by the text in one of its columns, which usually names a column of the schema. */
  rowsBy(table: string, column: string): Map<string, TableRow[]> {
    return groupBy(this.table(table), (row) => row[column]?.text ?? '');
  }

  evaluate(name: string): Value {
    return this.context.java.evaluate(this.text(name));
  }

  /** Evaluates the first of these settings that the component has, as a part of a dataset's name. */
  part(...names: string[]): NamePart {
    const name = names.find((each) => this.has(each)) ?? '';
    const part = this.parts.get(name) ?? this.underFirstUser(name, this.partOf(this.text(name)));
    this.parts.set(name, part);
    return part;
  }

  /** Evaluates a table's cell, or any other Java, as a part of a dataset's name. */
  partOf(code: PlacedText | undefined): NamePart {
    const { name, component, java } = this.context;
    const value = withoutFileText(java.evaluate(code));
    // A variable that is null here, as after `String path = null;`, gets its value in code that we did not follow.
    const pieces = value.type !== 'null' ? value.pieces : code?.text.trim() === 'null' ? [] : hole('runtime').pieces;
    return { pieces, place: code?.place ?? component.place, component: name };
  }

  /** A stored text that is not Java, as a part of a dataset's name. */
  plainPart(code: PlacedText): NamePart {
    return { pieces: text(code.text), place: code.place, component: this.context.name };
  }

  /** The newest components, such as S3Put, store `configuration.name` as Java or as text, and do not say which. */
  configurationPart(...names: string[]): NamePart {
    return this.textOrJavaPart(...names.map((name) => `configuration.${name}`));
  }

  /** For a setting that holds a list's choice, such as `Account`, or else Java, such as `"Account"`. */
  textOrJavaPart(...names: string[]): NamePart {
    const code = this.text(...names);
    return !code || /"|\bcontext\.\w|globalMap|^row\d+\./.test(code.text) ? this.part(...names) : this.plainPart(code);
  }

  /**
   * A server that is known only at run time is named after a component. Components that give it by the same Java, such
   * as `System.getenv("DB_HOST")`, all take the first one's name, so that they agree on their tables.
   */
  private underFirstUser(name: string, part: NamePart): NamePart {
    if (!ADDRESS.test(name) || !part.pieces.some(({ kind }) => kind === 'hole')) return part;
    const { walk, node } = this.context;
    const code = this.value(name).trim();
    const first = [...walk.graph.nodes.values()].find(
      ({ component, scope }) =>
        scope === node.scope && componentSettings(component.settings).value(name).trim() === code,
    );
    return { ...part, component: first?.name ?? part.component };
  }

  private shown(names: string[]): string[] {
    return this.hidden.size > 0 ? names.filter((name) => !this.hidden.has(name)) : names;
  }
}
