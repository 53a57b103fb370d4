import type { ComponentSheet } from '../../../../../server/src/model/component-sheet';

/** What the sheet of a component needs from the editor. */
export interface SheetHost {
  sheet(component: string): Promise<ComponentSheet | null>;
  /** In Markdown. */
  lineage(component: string, column: string): Promise<string | null>;
  /** Runs a fix, or a link of a column's lineage. */
  run(command: string, values: unknown[]): void;
}
